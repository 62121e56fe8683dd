import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw
from sklearn.datasets import load_digits

from benchmarks.file_kinds import FILE_KINDS, saved
from tests.ink.pens import HOUSE, HOUSE_STROKES, SHAPES, cropped, drawn, likeness
from wixkb import WixkbError
from wixkb.ink import Strokes, to_drawing, to_drawings


def test_a_clean_picture_is_only_cropped():
    page = np.zeros((28, 28), np.uint8)
    page[5:20, 10:13] = [60, 255, 200]
    page[24, 25] = 255
    drawing = to_drawing(page)
    assert drawing.box == (10, 5, 16, 20)
    assert np.array_equal(drawing.ink, np.pad(page[5:25, 10:26], 2))


@pytest.mark.parametrize(
    "convert",
    [
        lambda ink: 255 - ink,
        lambda ink: ink > 110,
        lambda ink: np.uint8(ink > 110),
        lambda ink: ink / 255,
        lambda ink: 1 - ink.astype(np.float32) / 255,
        lambda ink: np.round(ink / 16),
        lambda ink: ink / 127.5 - 1,
        lambda ink: ink.astype(np.uint16) * 257,
        lambda ink: ink.astype(np.int64),
        lambda ink: ink.ravel(),
        lambda ink: ink[None],
        lambda ink: np.stack([ink, ink // 2, ink // 4]),
        lambda ink: np.dstack([255 - ink] * 3) / 255,
        lambda ink: np.dstack([ink * 0] * 3 + [ink]),
        lambda ink: np.asfortranarray(ink),
        lambda ink: ink.tolist(),
        lambda ink: Image.fromarray(ink),
        lambda ink: 200 - ink // 8,
    ],
)
def test_any_type_range_and_polarity_gives_the_same_drawing(convert):
    drawing = to_drawing(convert(HOUSE))
    assert drawing.ink.max() == 255
    assert likeness(drawing.ink, HOUSE) == 1


@pytest.mark.parametrize("kind", FILE_KINDS)
def test_each_kind_of_file_gives_the_same_drawing(kind):
    assert likeness(to_drawing(FILE_KINDS[kind](Image.fromarray(255 - HOUSE))).ink, HOUSE) > 0.99


def test_a_box_is_in_the_upright_pixels_of_a_large_turned_jpeg():
    page = np.full((3000, 2000), 255, np.uint8)
    page[400:600, 1200:1400] -= HOUSE
    box = to_drawing(FILE_KINDS["JPEG turned by EXIF"](Image.fromarray(page))).box
    assert np.allclose(box, np.add(to_drawing(HOUSE).box, (1200, 400, 0, 0)), atol=3)


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("is_light", [False, True])
def test_a_tight_crop_keeps_its_polarity_and_its_lines(name, is_light):
    ink = cropped(SHAPES[name])
    assert likeness(to_drawing(ink if is_light else 255 - ink).ink, ink) > 0.99


def rounded_box():
    image = Image.fromarray(np.pad(cv2.resize(HOUSE, (100, 100)), 30))
    ImageDraw.Draw(image).rounded_rectangle((0, 0, 159, 159), 25, outline=255, width=13)
    return np.asarray(image)


BOLD_CROPS = {
    "rounded box": rounded_box(),
    "play": cropped(drawn([[(30, 20), (170, 100), (30, 180), (30, 20)]], width=16)),
    "one": np.uint8([[60, 255, 255, 200]] * 12 + [[255, 255, 200, 30]] * 8),
    "disc against two sides": np.pad(cropped(SHAPES["disc"]), (0, 8)),
    "triangle on the bottom": np.pad(cropped(SHAPES["triangle"]), ((30, 0), (30, 30))),
}


@pytest.mark.parametrize("name", BOLD_CROPS)
@pytest.mark.parametrize("is_light", [False, True])
def test_bold_ink_along_the_border_is_not_taken_for_paper(name, is_light):
    ink = BOLD_CROPS[name]
    assert likeness(to_drawing(ink if is_light else 255 - ink).ink, ink) > 0.95


@pytest.mark.parametrize("margins", [((8, 0), (8, 0)), ((8, 0), (8, 8)), ((0, 0), (30, 30))])
def test_a_dark_square_against_the_border_is_the_drawing(margins):
    page = np.pad(np.zeros((200, 200), np.uint8), margins, constant_values=255)
    assert to_drawing(page).box == (margins[1][0], margins[0][0], 200, 200)


def test_digits_of_eight_pixels_are_light_on_dark():
    digits = load_digits().images
    for digit, drawing in zip(digits, to_drawings(digits), strict=True):
        x, y, width, height = drawing.box
        assert drawing.ink[2:-2, 2:-2].flat[digit[y : y + height, x : x + width].argmax()] == 255


@pytest.mark.parametrize("file_format", ["GIF", "PNG", "WEBP"])
def test_an_animation_is_read_at_its_fullest_frame(file_format):
    first, *rest = (Image.fromarray(255 - drawn(HOUSE_STROKES[:count])) for count in (0, 1, 2, 3, 1))
    assert likeness(to_drawing(saved(first, file_format, save_all=True, append_images=rest)).ink, HOUSE) > 0.99


@pytest.mark.parametrize("margin", [14, 60])
def test_a_filled_square_stays_filled(margin):
    square = np.pad(np.full((140, 140), 255, np.uint8), margin)
    for picture in (square, 255 - square):
        assert to_drawing(picture).ink[2:-2, 2:-2].min() == 255


def test_a_hairline_on_a_large_page_survives_at_full_contrast():
    page = cv2.circle(np.full((4000, 3000), 255, np.uint8), (1500, 2000), 1400, 0, 1)
    ink = to_drawing(page).ink
    assert ink.shape == (192, 192)
    assert cv2.connectedComponents(np.uint8(ink < 180), connectivity=4)[0] == 3  # The ring parts inside from outside.
    assert ink.sum() / 255 / (np.pi * 188) > 1.3


@pytest.mark.parametrize(("height", "width"), [(1, 1), (1, 150), (900, 1)])
def test_a_dot_or_a_one_pixel_line_is_a_drawing(height, width):
    page = np.full((1000, 800), 255, np.uint8)
    page[30 : 30 + height, 40 : 40 + width] = 0
    drawing = to_drawing(page)
    assert drawing.box == (40, 30, width, height)
    assert drawing.ink.max() == 255


def test_a_tint_inside_an_outline_stays_grey():
    outline = SHAPES["box"]
    ink = to_drawing(np.maximum(outline, drawn(filled=[[(20, 30), (180, 30), (180, 170), (20, 170)]]) // 3)).ink
    assert ink[70, 80] == 85
    assert likeness(np.uint8(ink > 110) * 255, outline) == 1


def test_strokes_are_drawn_alike_in_any_unit():
    plain = to_drawing(HOUSE_STROKES)
    tiny = to_drawing(Strokes([np.divide(stroke, 1024) for stroke in HOUSE_STROKES]))
    assert np.array_equal(plain.ink, tiny.ink)
    assert likeness(plain.ink, HOUSE) == 1
    assert np.allclose(plain.box, (20, 20, 160, 160), atol=6)
    assert to_drawing([[(3, 4)]]).ink.max() == 255


def test_a_batch_keeps_its_order_and_names():
    small = cv2.resize(SHAPES["disc"], (28, 28))
    ready = to_drawing(HOUSE)
    pictures = [HOUSE, small, ready, saved(Image.fromarray(SHAPES["i"]))] * 20
    drawings = to_drawings(pictures)
    assert [drawing.source for drawing in drawings[:4]] == ["picture #1", "picture #2", "picture", "picture #4"]
    assert all(
        np.array_equal(one.ink, to_drawing(picture).ink) for one, picture in zip(drawings, pictures, strict=True)
    )


@pytest.mark.parametrize(
    ("picture", "cause"),
    [
        (np.zeros((28, 28)), "blank"),
        (np.full((600, 800, 3), 250, np.uint8), "blank"),
        (Image.new("RGBA", (100, 100)), "blank"),
        (np.full((5, 5), np.nan), "NaN"),
        (np.zeros((0, 4)), "shape"),
        (np.zeros((9, 28, 28)), "shape"),
        (np.array([["a", "b"]]), "numbers"),
        ([[1, 2], [3]], "uneven"),
        ([], "no strokes"),
        ([[(0, 0), (np.inf, 1)]], "finite"),
        (None, "NoneType is not a picture"),
        (b"", "empty"),
        (b"Dear diary", "not a picture"),
        (saved(Image.fromarray(HOUSE))[:400], "truncated"),
        (saved(Image.fromarray(HOUSE), "JPEG")[:1500], "truncated"),
        (Image.open(io.BytesIO(saved(Image.fromarray(HOUSE))[:400])), "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_drawing_gets_one_line_that_names_the_cause(picture, cause):
    with pytest.raises(WixkbError, match=f"^picture: .*{cause}.*$"):
        to_drawing(picture)


def test_the_awkward_samples_give_the_ink_of_their_clean_namesakes(shared):
    paths = sorted(shared.glob("data/awkward/*/fish*"))
    clean = to_drawing(shared / "data/awkward/clean/fish.png").ink
    assert len(paths) > 20
    assert [drawing.source for drawing in to_drawings(paths) if likeness(drawing.ink, clean) < 0.95] == []


@pytest.mark.parametrize("turns", range(4))
def test_a_bar_along_the_edge_of_a_tight_crop_is_no_scanners_border(turns):
    at_most = np.rot90(cropped(drawn([[(170, 20), (20, 80), (170, 140)], [(20, 180), (170, 180)]], width=5)), turns)
    assert to_drawing(255 - at_most).box == (0, 0, *at_most.shape[::-1])


def test_a_large_coloured_diamond_among_writing_is_no_window():
    page = np.full((400, 400, 3), 255, np.uint8)
    cv2.fillConvexPoly(page, np.array([(200, 15), (385, 200), (200, 385), (15, 200)]), (255, 220, 120))
    for text, place in (("stop?", (150, 210)), ("yes it is", (10, 30)), ("no it is not", (280, 385))):
        cv2.putText(page, text, place, 0, 0.7, (0, 0, 0), 2)
    assert min(to_drawing(page).box[2:]) > 365
