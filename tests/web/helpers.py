import io

import numpy as np
from PIL import Image, ImageDraw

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
