import io

import numpy as np
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from wixkb.web import samples

MARKUP = '<img src=x onerror="console.error(1)">'
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


def strokes(name, seed=1, shift=(0, 0)):
    return [(line + shift).tolist() for line in samples.draw(name, np.random.default_rng(seed))]


def png(name, seed=1):
    image = Image.new("L", (300, 300), 255)
    for line in strokes(name, seed):
        ImageDraw.Draw(image).line([(25 + 2.5 * x, 25 + 2.5 * y) for x, y in line], 0, 4)
    file = io.BytesIO()
    image.save(file, "png")
    return file.getvalue()


def post(client, name, **body):
    response = client.post(f"api/{name}", json=body)
    assert response.status_code == 200, response.text
    return response.json()


def label_counts(client):
    return client.get("api/info").json()["labels"]


def draw(page, name, seed=1):
    box = page.get_by_role("application").bounding_box()
    for line in strokes(name, seed):
        points = [(box["x"] + 30 + 2.5 * x, box["y"] + 30 + 2.5 * y) for x, y in [*line[::4], line[-1]]]
        page.mouse.move(*points[0])
        page.mouse.down()
        for point in points[1:]:
            page.mouse.move(*point)
        page.mouse.up()


def teach(page, label):
    page.get_by_label("Teach this drawing as").fill(label)
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text(f"“{label}”")


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def upload(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def choose(page, button, files):
    with page.expect_file_chooser() as chooser:
        click(page, button)
    chooser.value.set_files(files)


def expect_status(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def page_png(sample):
    file = io.BytesIO()
    Image.fromarray(sample.pixels).save(file, "png")
    return file.getvalue()
