"""Crops and tables from real pages, and sheets as people lay them out."""

import json
import logging

import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks.data import experiment
from benchmarks.paper import KINDS, Kind, photographed, wood
from tests.ink.pens import HOUSE, HOUSE_STROKES, SHAPES, drawn, likeness
from wixkb import KnowledgeBase, WixkbError
from wixkb.ink import Strokes, split_page, to_drawing
from wixkb.ink.cleaning.marks import Sheet
from wixkb.ink.cleaning.pieces import Pieces
from wixkb.ink.cleaning.strays import without_speckle


def holes(ink):
    return cv2.connectedComponents(np.uint8(ink <= 110), connectivity=4)[0] - 2


def pieces(ink):
    return np.count_nonzero(cv2.connectedComponentsWithStats(np.uint8(ink > 110))[2][1:, 4] > 6)


def test_no_real_crop_is_refused(shared):
    crops = sorted(shared.glob("faults/photos/*.png")) + sorted(shared.glob("data/symbols/pencil/*/*"))[::5]
    assert len(crops) > 50
    assert [path.name for path in crops if to_drawing(path).is_photograph] == []


@pytest.mark.parametrize(
    ("name", "count", "expected"),
    [
        ("blur-fills-holes", holes, 2),
        ("sliver-of-cell-line", pieces, 1),
        ("small-crop-inverted", pieces, 1),
        ("drawn-lines-erased", pieces, 4),
        ("gateway-is-a-photograph", holes, 1),
    ],
)
def test_a_real_crop_keeps_its_own_strokes_and_no_others(shared, name, count, expected):
    assert count(to_drawing(shared / f"faults/photos/{name}.png").ink) == expected


def test_real_tables_come_apart_into_their_cells(shared):
    protocol = experiment("real_protocol")
    listed = protocol.lines(shared / "data/tables/tables.jsonl")[::3]
    figures = protocol.tables(shared / "data/tables", listed)
    assert figures["found"] > 98 and figures["extra"] < 2
    assert len(split_page(shared / "faults/photos/table-outer-cells-lost.jpg")) == 9 * 12


def table(rows, dotted=False):
    """Each row is a list of inks, or None for an empty cell."""
    page = np.block(
        [
            [np.pad(cv2.resize(np.zeros((9, 9), np.uint8) if ink is None else ink, (80, 80)), 15) for ink in row]
            for row in rows
        ]
    )
    page, rules = np.pad(page, 90), np.zeros(np.add(page.shape, 180), np.uint8)
    for offset in (89, 90):
        rules[offset:-88:110, 89:-89] = rules[89:-89, offset:-88:110] = 255
    if dotted:
        rules[np.add.outer(*map(np.arange, rules.shape)) % 7 < 3] = 0
    return cv2.putText(np.maximum(page, rules), "Name and date", (90, 50), 0, 1.2, 255, 2)


@pytest.mark.parametrize("degrees", [0, 6, -25])
@pytest.mark.parametrize("dotted", [False, True])
def test_a_table_among_print_is_read_cell_by_cell_and_upright(dotted, degrees):
    rows = [[HOUSE, None, SHAPES["equals"], HOUSE], [SHAPES["i"], HOUSE, HOUSE, None], [HOUSE] * 4]
    page = np.pad(table(rows, dotted), 100)
    turn = cv2.getRotationMatrix2D(np.divide(page.shape[::-1], 2), degrees, 1)
    photo = photographed(
        cv2.warpAffine(page, turn, page.shape[::-1]) / np.float32(255), KINDS["uneven light"], np.random.default_rng(0)
    )[0]
    drawings = split_page(photo)
    assert [each.row for each in drawings] == [0] * 3 + [1] * 3 + [2] * 4
    assert all(
        likeness(each.ink, ink) > 0.9
        for each, ink in zip(drawings, (ink for row in rows for ink in row if ink is not None), strict=True)
    )
    x, y, width, height = drawings[0].box
    assert np.allclose((x + width / 2, y + height / 2), turn @ (245, 245, 1), atol=12)


def seen_by_a_camera(page, degrees):
    """Tip a page of 600 by 450 away from a pinhole camera."""
    tip, corners = np.radians(degrees), np.float32([(-300, -225), (300, -225), (300, 225), (-300, 225)])
    seen = [
        (x * 650 / (800 - y * np.sin(tip)) + 400, y * np.cos(tip) * 650 / (800 - y * np.sin(tip)) + 300)
        for x, y in corners
    ]
    return cv2.getPerspectiveTransform(np.float32(np.add(corners, (300, 225))), np.float32(seen))


def test_a_page_is_straightened_by_its_edges():
    rng, cover = np.random.default_rng(0), np.pad(HOUSE, ((125, 125), (200, 200))) / np.float32(255)
    page, view = photographed(cover, Kind(), rng)[0], seen_by_a_camera(cover, 45)
    desk = np.uint8(wood(np.zeros((600, 800)), rng).clip(0, 255))
    drawing = to_drawing(cv2.warpPerspective(page, view, (800, 600), desk, borderMode=cv2.BORDER_TRANSPARENT))
    assert likeness(drawing.ink, HOUSE) > 0.95
    assert np.allclose(
        drawing.box, cv2.boundingRect(np.uint8(cv2.warpPerspective(cover, view, (800, 600)) > 0.5)), atol=4
    )


def test_squared_paper_is_straightened_by_its_lines():
    page = np.full((1200, 1200), 240, np.uint8)
    page[::30] = page[:, ::30] = 170
    page[500:700, 500:700] = np.minimum(page[500:700, 500:700], 255 - HOUSE)
    photo = cv2.warpAffine(page, cv2.getRotationMatrix2D((600, 600), 20, 1), (1200, 1200))[300:900, 300:900]
    assert likeness(to_drawing(np.ascontiguousarray(photo)).ink, HOUSE) > 0.95


def test_ruling_goes_from_a_crop_and_a_line_drawn_along_it_stays():
    page = np.full((200, 200), 245, np.uint8)
    page[30::70] = page[:, 20::80] = 160
    box = drawn([[(20, 30), (180, 30), (180, 170), (20, 170), (20, 30)]], width=3)
    assert likeness(to_drawing(cv2.GaussianBlur(np.minimum(page, 255 - box // 5 * 4), (3, 3), 0)).ink, box) > 0.97


def test_drawings_far_apart_get_a_box_each_whatever_their_sizes():
    strokes = [
        np.multiply(stroke, size) + place
        for size, place in ((2, (0, 0)), (0.3, (700, 500)), (0.5, (100, 900)))
        for stroke in HOUSE_STROKES
    ]
    assert [round(each.box[2] / 160, 1) for each in split_page(Strokes(strokes))] == [2, 0.3, 0.5]


def test_a_form_comes_apart_and_a_circuit_says_that_it_does_not(shared, caplog):
    caplog.set_level(logging.WARNING, "wixkb")
    boxes = [each.box for each in split_page(shared / "faults/photos/separate-widgets-one-box.jpg")]
    assert sum(width > 330 for *_, width, _ in boxes) == 3 and not caplog.text
    assert len(split_page(shared / "faults/photos/circuit-dropped-text-kept.jpg")) == 1
    assert "did not come apart" in caplog.text


def test_a_whole_page_is_not_one_symbol(shared):
    with KnowledgeBase() as kb:
        crops = experiment("real_protocol").crops(shared / "data/diagrams/bpmn/teach")[:60]
        kb.learn(*zip(*crops, strict=True))
        (answer,) = kb.classify([shared / "faults/photos/bpmn-page-is-a-task.jpg"])
        assert (answer.doubt, answer.confidence) == ("page", 0)


def test_a_sheet_is_taught_row_by_row(command, tmp_path):
    Image.fromarray(255 - table([[HOUSE] * 3, [SHAPES["equals"]] * 3])).save(tmp_path / "sheet.png")
    assert (
        "2 rows were found, of 3, 3 drawings"
        in command("learn", "rows.wixkb", tmp_path / "sheet.png", "--rows", "a,b,c").err
    )
    command("learn", "rows.wixkb", tmp_path / "sheet.png", "--split", "--rows", 'house, "two, level"')
    answers = command("classify", "rows.wixkb", tmp_path / "sheet.png", "--split", "--json").out.splitlines()
    assert [json.loads(line)["label"] for line in answers] == ["house"] * 3 + ["two, level"] * 3


def test_what_is_left_out_or_guessed_is_said(caplog):
    caplog.set_level(logging.WARNING, "wixkb")
    page = np.hstack([255 - HOUSE, 255 - HOUSE // 4])
    drawing = to_drawing(np.uint8(0.9 * page + np.random.default_rng(0).normal(3, 1, page.shape)))
    assert drawing.box[2] < 200 and "paler than the pen" in caplog.text
    halves = np.zeros((80, 80), np.uint8)
    halves[:, 40:] = 255
    assert to_drawing(halves).box == (0, 0, 40, 80) and "either tone" in caplog.text


def test_pale_grey_strokes_on_a_screen_are_ink():
    assert to_drawing(np.hstack([255 - HOUSE, 255 - HOUSE // 4])).box[2] > 350


def test_a_frames_loose_side_stays_though_an_arrow_joins_it_to_the_edge_of_the_crop():
    crop = np.full((140, 300), 255, np.uint8)
    cv2.polylines(crop, [np.array([(25, 27), (25, 115), (275, 115), (275, 27)])], False, 0, 2)
    cv2.polylines(crop, [np.array([(31, 25), (269, 25)]), np.array([(150, 0), (150, 25)])], False, 0, 2)
    ink = to_drawing(crop).ink
    assert (ink[: len(ink) // 3, ink.shape[1] // 4] > 128).any()


def test_a_drawn_window_is_no_table_that_hides_the_drawings_beside_it():
    page = np.full((400, 1100), 255, np.uint8)
    for place in (60, 200, 340):
        cv2.polylines(page, [np.array([(place, 60), (place, 340)]), np.array([(60, place), (340, place)])], False, 0, 3)
    for centre in ((130, 130), (270, 130), (130, 270), (270, 270)):
        cv2.circle(page, centre, 35, 0, 3)
    assert len(split_page(page)) == 4
    for centre in ((620, 200), (950, 200)):
        cv2.circle(page, centre, 110, 0, 3)
    assert len(split_page(page)) == 3


def test_small_writing_all_over_a_page_is_no_speckle():
    page = cv2.rectangle(np.full((900, 1200), 255, np.uint8), (300, 300), (900, 600), 0, 3)
    for x, y in np.random.default_rng(0).integers((20, 40), (1100, 200), (30, 2)).tolist():
        for row in (y, 900 - y):
            cv2.putText(page, "so", (x, row), 0, 1, 0, 2)
    marks = Pieces.of(255 - page)
    assert len(marks.all) > 80 and len(without_speckle(marks)) == len(marks.all)


def test_no_real_page_loses_a_symbol_or_is_taken_for_a_photograph(shared):
    protocol = experiment("real_protocol")
    for truth in protocol.truths(shared / "data/diagrams/bpmn/tune")[::2]:
        drawing, boxes = to_drawing(truth["path"]), np.array([symbol["box"] for symbol in truth["symbols"]])
        middles = boxes[:, :2] + boxes[:, 2:] / 2 - drawing.box[:2]
        assert not drawing.is_photograph and ((middles > 0) & (middles < drawing.box[2:])).all(), truth["path"]


def test_no_real_box_loses_its_frame_as_if_it_were_a_board(shared):
    crops = experiment("real_protocol").crops(shared / "data/diagrams/bpmn/tune")
    tasks = [crop for crop, label in crops if label == "task"][::2]
    assert len(tasks) > 100
    assert min(max(to_drawing(crop).box[2:]) / max(crop.size) for crop in tasks) > 0.78


@pytest.mark.parametrize("bottom", [2, 4])
def test_a_box_whose_last_side_was_drawn_harder_keeps_its_frame(bottom):
    cover = cv2.rectangle(np.zeros((170, 240), np.float32), (22, 22), (218, 148), 0.5, 2)
    cv2.line(cover, (22, 148), (218, 148), 1, bottom)
    cv2.circle(cover, (120, 85), 25, 0.8, 2)
    assert to_drawing(photographed(cover, Kind(), np.random.default_rng(0))[0]).box[2] > 195


def test_a_wire_that_a_symbol_interrupts_is_not_ruling():
    cover = cv2.ellipse(np.zeros((80, 44), np.float32), (22, 40), (13, 24), 0, 0, 360, 0.6, 2)
    for ends in ([(22, 0), (22, 16)], [(22, 64), (22, 79)], [(22, 22), (22, 34)], [(22, 50), (22, 58)]):
        cv2.line(cover, *ends, 0.6, 2)
    cv2.line(cover, (22, 34), (22, 50), 0.15, 2)
    photo = photographed(cover, Kind(), np.random.default_rng(0))[0]
    assert not any(Sheet.of(photo).ruling) and to_drawing(photo).box[3] > 75


def test_ruling_that_may_take_strokes_with_it_is_reported(caplog):
    for tone, is_reported in ((0.15, False), (0.65, True)):
        cover = np.zeros((200, 200), np.float32)
        cover[20::40] = cover[21::40] = cover[:, 20::40] = cover[:, 21::40] = tone
        cv2.circle(cover, (100, 100), 70, 0.75, 3)
        to_drawing(photographed(cover, Kind(), np.random.default_rng(0))[0])
        assert ("may have gone with it" in caplog.text) == is_reported


def test_a_shape_drawn_in_chalk_is_not_taken_for_the_board():
    cover = np.pad(drawn([[(20, 30), (180, 30), (180, 170), (20, 170), (20, 30)], [(90, 90), (110, 110)]], width=6), 60)
    photo = photographed(cover / np.float32(255), KINDS["chalkboard"], np.random.default_rng(0))[0]
    assert likeness(to_drawing(photo).ink, cover) > 0.95


def test_a_page_is_straightened_though_a_corner_is_out_of_view():
    rng, cover = np.random.default_rng(0), np.pad(HOUSE, ((125, 125), (200, 200))) / np.float32(255)
    view = np.vstack([cv2.getRotationMatrix2D((300, 225), 20, 1), (0, 0, 1)])
    view[:2, 2] += (70, 50)
    desk = np.uint8(wood(np.zeros((600, 800)), rng).clip(0, 255))
    photo = cv2.warpPerspective(
        photographed(cover, Kind(), rng)[0], view, (800, 600), desk, borderMode=cv2.BORDER_TRANSPARENT
    )
    assert likeness(to_drawing(photo).ink, HOUSE) > 0.95


def test_a_rule_that_runs_on_into_faint_marks_is_still_a_rule():
    page = np.pad(table([[HOUSE] * 3] * 5), ((0, 0), (0, 250)))
    page[199:201, 421:] = page[309:311, 421:] = page[419:421, 421:] = 40
    assert len(split_page(255 - page)) == 15


def test_a_small_crop_that_is_crowded_with_pale_ink_is_not_blank():
    rings = np.zeros((56, 56), np.uint8)
    for radius in range(3, 40, 6):
        cv2.circle(rings, (28, 28), radius, 255, 1, cv2.LINE_AA)
    noise = np.random.default_rng(0).normal(0, 2, rings.shape)
    assert holes(to_drawing(np.uint8(200 - 0.35 * cv2.GaussianBlur(rings, (3, 3), 0) + noise)).ink) >= 3
    with pytest.raises(WixkbError, match="blank"):
        to_drawing(np.uint8(200 + noise))
