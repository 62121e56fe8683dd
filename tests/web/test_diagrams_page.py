import json

import networkx
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.web.helpers import choose, click, expect_status, label_counts, page_png, upload
from wixkb import KnowledgeBase
from wixkb.diagrams import samples


def on_screen(page, sample, x, y):
    paper = page.locator("#stage .paper").bounding_box()
    scale = paper["width"] / sample.pixels.shape[1]
    return paper["x"] + scale * x, paper["y"] + scale * y


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def saved(page, format_="reading.json"):
    click(page, "Download…")
    page.get_by_label("Format").select_option(format_)
    with page.expect_download() as download:
        click(page, "Download")
    return download.value.path()


@pytest.fixture
def reading(kb_path, start, page):
    """The page has a circuit open, and read by a base that knows others."""
    with KnowledgeBase(kb_path) as kb:
        kb.learn([samples.circuit(seed).boxed() for seed in range(3)])
    sample = samples.circuit(9)
    page.goto(f"{start().base_url}#diagrams")
    choose(page, "Open pages…", upload("nine.png", page_png(sample)))
    expect(page.locator("#stage .symbol")).to_have_count(len(sample.truth.symbols))
    return sample


def test_pages_are_boxed_and_taught_from_an_empty_base_and_the_next_is_read(empty, page):
    first, second = samples.flowchart(1), samples.flowchart(2)
    page.goto(f"{empty.base_url}#diagrams")
    choose(page, "Open pages…", [upload("1.png", page_png(first)), upload("2.png", page_png(second))])
    expect(page.locator("#sheet-counts")).to_contain_text("knows no symbols")
    for symbol in first.truth.symbols:
        x, y, width, height = symbol.box
        drag(page, on_screen(page, first, x, y), on_screen(page, first, x + width, y + height))
        page.keyboard.type(f"{symbol.label}\n")
    click(page, "Next page (1 left)")
    expect(page.get_by_role("dialog")).to_contain_text("Discard your changes")
    click(page, "Cancel")
    click(page, "Teach this page")
    expect_status(page, "Learned 1.png")
    assert sum(label_counts(empty).values()) == len(first.truth.symbols)

    click(page, "Next page (1 left)")
    expect(page.locator("#sheet-counts")).to_contain_text("arrow")
    count = page.locator("#stage .symbol").count()
    page.locator("#stage").press("n")
    page.get_by_label("Label", exact=True).fill("odd one")
    click(page, "Teach this page")
    expect_status(page, "Learned 2.png")
    counts = label_counts(empty)
    assert (counts["odd one"], sum(counts.values())) == (1, len(first.truth.symbols) + count)


def test_corrections_reach_the_downloads_and_can_be_undone(reading, page):
    before = json.loads(saved(page).read_text())
    one, other = (page.locator(f"#stage .symbol[data-key='{key}']") for key in (1, 2))
    x, y = middle(one)
    drag(page, (x, y), (x + 20, y))
    page.get_by_label("Caption").fill("R1")
    click(page, "Arrow")
    drag(page, middle(one), middle(other))
    click(page, "Reverse")
    click(page, "Wire")
    drag(page, middle(one), middle(other))
    after = json.loads(saved(page).read_text())
    assert after["symbols"][0]["caption"] == "R1" and after["symbols"][0]["box"][0] > before["symbols"][0]["box"][0]
    assert [(each["source"], each["target"]) for each in after["links"]] == [(2, 1)]
    assert after["wires"] == [*before["wires"], [1, 2]]
    assert networkx.read_graphml(saved(page, "graphml")).nodes["1"]["name"] == "R1"
    assert json.loads(saved(page, "json").read_text())["images"][0]["file_name"] == "nine.png"
    assert Image.open(saved(page, "png")).format == "PNG"
    page.locator("#stage").press("Delete")
    for _ in range(6):
        page.keyboard.press("Control+z")
    assert json.loads(saved(page).read_text()) == before


def test_a_page_is_compared_and_questioned_with_its_symbols_lit(reading, page):
    click(page, "Keep")
    page.get_by_text("Compare with a model").click()
    page.get_by_label("Model", exact=True).select_option(label="nine.png")
    expect(page.locator("#comparison")).to_contain_text("No difference")
    page.locator("#stage").press("n")
    page.get_by_label("Label", exact=True).fill("fuse")
    page.locator("#comparison").get_by_role("button", name="not 'fuse'").click()
    expect(page.locator("#stage .lit")).to_have_attribute("data-key", "1")
    page.get_by_text("Ask about this page").click()
    page.get_by_label("Question", exact=True).fill("(isa ?x resistor)")
    click(page, "Ask")
    resistors = page.locator("#contents button", has_text="resistor").filter(has_not_text="Wire").count()
    expect(page.locator("#page-answers summary")).to_have_count(resistors)
    expect(page.locator("#stage .lit")).to_have_count(resistors)


def test_the_view_zooms_and_pans_by_wheel_keys_and_fingers(reading, page):
    def moves(action, side, by):
        before = page.locator("#stage .paper").bounding_box()[side]
        action()
        page.wait_for_function(
            "([side, before, by]) => by * (stage.querySelector('.paper').getBoundingClientRect()[side] - before) > 5",
            arg=[side, before, by],
        )

    def pinch():
        touches = page.context.new_cdp_session(page)
        for kind, reach in [("touchStart", 20), ("touchMove", 60), ("touchMove", 120), ("touchEnd", None)]:
            points = [{"x": x + side * reach, "y": y, "id": side + 1} for side in (-1, 1)] if reach else []
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    x, y = middle(page.locator("#stage"))
    page.mouse.move(x, y)
    moves(lambda: page.mouse.wheel(0, -100), "width", 1)
    moves(lambda: page.locator("#stage").press("-"), "width", -1)
    moves(lambda: page.locator("#stage").press("ArrowRight"), "x", -1)
    moves(pinch, "width", 1)
