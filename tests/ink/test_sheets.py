import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks.sheets import BAR_SYMBOLS, PAPERS, freehand, matches, sheet
from tests.ink.pens import HOUSE, HOUSE_STROKES, SHAPES, drawn, likeness
from wixkb import WixkbError
from wixkb.ink import split_page, to_drawing
from wixkb.reports.annotated import write_annotated


@pytest.mark.parametrize("paper", PAPERS)
def test_drawings_are_found_whole_and_in_reading_order(paper):
    picture, boxes = sheet(list(SHAPES.values()) * 2, PAPERS[paper], np.random.default_rng(1))
    drawings = split_page(picture)
    assert len(drawings) == len(boxes)
    assert matches(boxes, [drawing.box for drawing in drawings]) == list(range(len(boxes)))
    assert drawings[2].source == "picture#3"
    assert likeness(drawings[0].ink, HOUSE) > 0.9
    assert to_drawing(picture).looks_like_sheet


@pytest.mark.parametrize("name", SHAPES)
def test_one_drawing_is_not_split(name):
    (drawing,) = split_page(SHAPES[name])
    assert likeness(drawing.ink, SHAPES[name]) == 1


def test_a_symbol_of_two_like_halves_stays_whole():
    half = drawn([[(10, 100), (86, 100)], [(86, 55), (86, 145)]])
    drawings = split_page(np.tile(np.pad(np.maximum(half, half[:, ::-1]), 30), (2, 5)))
    assert [drawing.box[2] for drawing in drawings] == [pytest.approx(186, abs=2)] * 10


@pytest.mark.parametrize("symbol", BAR_SYMBOLS)
@pytest.mark.parametrize("seed", [2, 3])
def test_a_crowded_sheet_of_bars_is_split_into_its_symbols(symbol, seed):
    rng = np.random.default_rng(seed)
    picture, boxes = sheet([freehand(BAR_SYMBOLS[symbol], rng) for _ in range(24)], PAPERS["clean"], rng)
    assert sorted(matches(boxes, [drawing.box for drawing in split_page(picture)])) == list(range(24))


def test_a_dotted_ring_is_not_taken_for_a_sheet():
    dots = [(round(100 + 90 * np.cos(turn)), round(100 + 90 * np.sin(turn)), 4) for turn in np.arange(12) * np.pi / 6]
    drawing = to_drawing(cv2.resize(drawn(discs=dots), (600, 600)))
    assert cv2.connectedComponents(np.uint8(drawing.ink > 110))[0] == 13
    assert not drawing.looks_like_sheet


def test_the_lines_of_a_table_are_no_drawing():
    cell = np.pad(np.pad(HOUSE, 20), 2, constant_values=255)
    drawings = split_page(np.pad(np.tile(cell, (3, 4)), 60))
    assert len(drawings) == 12
    assert all(likeness(drawing.ink, HOUSE) == 1 for drawing in drawings)


def test_strokes_are_split_with_boxes_in_their_own_units():
    strokes = [np.add(stroke, (1000 + 300 * column, -500)) for column in range(3) for stroke in HOUSE_STROKES]
    boxes = [drawing.box for drawing in split_page(strokes)]
    assert np.allclose(boxes, [(1020 + 300 * column, -480, 160, 160) for column in range(3)], atol=4)


def test_the_annotated_copy_boxes_each_drawing(tmp_path):
    page, copy = tmp_path / "page.png", tmp_path / "copy.png"
    Image.fromarray(255 - np.tile(np.pad(HOUSE, 100), (2, 3))).save(page)
    captions = [(drawing.box, "maison\nété") for drawing in split_page(page)]
    write_annotated(page, captions, copy)
    pixels = np.asarray(Image.open(copy)).astype(int)
    is_blue = pixels[..., 2] - pixels[..., 0] > 150
    assert len(captions) == 6
    for (x, y, width, height), _ in captions:
        assert is_blue[y + height + 2 : y + height + 6, x : x + width].any(axis=0).all()
        assert not is_blue[y + 2 : y + height, x : x + width].any()
    for path, cause in ((page, "the page itself"), (tmp_path / "a.doc", "format"), (tmp_path / "no/a.png", "Cannot")):
        with pytest.raises(WixkbError, match=cause):
            write_annotated(page, captions, path)


def test_a_frame_around_a_sheet_is_no_drawing():
    framed = np.pad(np.tile(np.pad(HOUSE, 40), (2, 4)), 3, constant_values=255)
    assert len(split_page(np.pad(framed, 40))) == 8
