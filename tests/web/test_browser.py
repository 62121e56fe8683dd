import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.helpers import MARKUP, label_counts, png, post, strokes

PATIENCE = 180_000  # Milliseconds: a first run compiles kernels.


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab that fails the test if its console shows an error."""
    errors = []
    with browser.new_context() as context:
        context.set_default_timeout(PATIENCE)
        tab = context.new_page()
        tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
        tab.on("pageerror", errors.append)
        yield tab
    assert errors == []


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


def test_a_scene_that_the_dictionary_lacks_is_admitted(empty, page):
    post(empty, "scenes/learn-everyday")
    page.goto(str(empty.base_url))
    click(page, "Scenes", "link")
    page.locator("#scene-words").fill("The priest saw a bat, but no stove")
    for told in ("Not sure", "None of these", "do not settle “bat”", "not to be there: stove"):
        expect(page.locator("#scene-result")).to_contain_text(told)


def test_teach_recognise_explain_query_and_forget(empty, page):
    page.goto(str(empty.base_url))
    expect(page.get_by_role("heading", name="Teach it your own symbols")).to_be_visible()
    for name in ("boat", "star"):
        draw(page, name)
        teach(page, name)
    draw(page, "boat", seed=2)
    expect(page.locator("#verdict")).to_contain_text("“boat”")
    click(page, "Why not star?")
    expect(page.locator("#why-title")).to_have_text("Why “boat”, and not “star”?")
    expect(page.locator("#why-body")).to_contain_text("star")
    assert page.locator("#why img").first.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0

    click(page, "Query", "link")
    page.get_by_role("button", name="How many examples has each label").click()
    expect(page.locator("#query-result td:first-child")).to_have_text(["boat", "star"])

    click(page, "Browse", "link")
    page.get_by_role("link", name=re.compile("^star")).click()
    page.get_by_role("button", name="Example drawing-2").click()
    click(page, "Forget example")
    expect(page.locator("#label-cards h2")).to_have_text(["boat"])
    assert label_counts(empty) == {"boat": 1}


def test_a_wrong_label_is_corrected_in_one_step_and_undone(taught, page):
    taught.post("api/learn?label=mug", content=png("cup"))
    page.goto(str(taught.base_url))
    page.locator("#draw-pad input").set_input_files({"name": "cup.png", "mimeType": "image/png", "buffer": png("cup")})
    expect(page.locator("#verdict")).to_contain_text("“mug”")
    teach(page, "cup")
    assert label_counts(taught) == {"boat": 3, "cup": 1, "fish": 3, "star": 3}
    click(page, "Undo")
    expect(page.get_by_role("status")).to_contain_text("undone")
    expect(page.locator("#draw-pad image")).to_be_visible()
    assert label_counts(taught) == {"boat": 3, "fish": 3, "mug": 1, "star": 3}


def test_the_keyboard_alone_draws_and_teaches_behind_a_token(start, page):
    client = start("s3cret")
    page.goto(f"{client.base_url}#token=s3cret")
    page.get_by_role("application").focus()
    for key in ["Space", *["ArrowDown"] * 4, *["ArrowRight"] * 4, "Space", *["Tab"] * 4, "L", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#summary")).to_contain_text("1 label")
    assert "s3cret" not in page.url


def test_markup_stays_text_and_every_page_fits_a_phone(taught, page):
    post(taught, "rename", label="fish", to=MARKUP)
    post(taught, "scenes/learn", scene=MARKUP, words=f"boat, {MARKUP}")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(str(taught.base_url))

    def check(selector):
        expect(page.locator(selector)).to_contain_text(MARKUP)
        assert page.locator("img[src=x]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

    draw(page, "fish")
    check("#verdict")
    check("#why-body")
    click(page, "Browse", "link")
    check("#label-cards")
    page.get_by_role("link", name=MARKUP).click()
    check("#one-label h1")
    click(page, "Query", "link")
    expect(page.get_by_label("SPARQL query")).not_to_be_empty()
    click(page, "Run")
    check("#query-result")
    click(page, "Scenes", "link")
    check("#scene-list")
    page.get_by_label("Where would you find these?").fill("boat")
    check("#scene-result")
    check("#scene-graph")
