import cv2
import numpy as np
import pytest
from matplotlib.cbook import get_sample_data
from PIL import Image
from skimage import data
from sklearn.datasets import load_sample_images

from benchmarks.everyday import SCENES
from benchmarks.file_kinds import saved
from benchmarks.paper import KINDS, photographed, placed
from tests.ink.pens import HOUSE, HOUSE_STROKES, SHAPES, drawn, likeness
from wixkb import WixkbError
from wixkb.ink import split_page, to_drawing


def photo(ink, kind, seed=0):
    rng = np.random.default_rng(seed)
    cover = placed(ink, KINDS[kind], rng, (450, 600))
    picture, view = photographed(cover, KINDS[kind], rng)
    return picture, cv2.warpPerspective(cover, view, cover.shape[::-1]) * 255


@pytest.mark.parametrize("kind", KINDS)
def test_only_the_drawing_is_left_of_each_kind_of_paper(kind):
    picture, truth = photo(HOUSE, kind)
    drawing = to_drawing(picture)
    assert not drawing.is_photograph
    assert not drawing.looks_like_sheet
    assert np.allclose(drawing.box, cv2.boundingRect(np.uint8(truth > 110)), atol=8)
    assert kind == "hairline" or likeness(drawing.ink, truth) > 0.95


@pytest.mark.parametrize("kind", ["on a desk", "dim and noisy"])
def test_a_fine_pen_is_found_wherever_the_shadows_fall(kind):
    for seed in range(15):
        picture, truth = photo(drawn(HOUSE_STROKES, width=3), kind, seed)
        drawing = to_drawing(picture)
        assert not drawing.is_photograph
        assert np.allclose(drawing.box, cv2.boundingRect(np.uint8(truth > 60)), atol=8)


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize("kind", ["soft shadow", "ruled", "speckled scan"])
def test_drawn_lines_dots_and_fills_are_not_taken_for_paper(name, kind):
    picture, truth = photo(SHAPES[name], kind)
    assert likeness(to_drawing(picture).ink, truth) > 0.95


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("scene", SCENES)
def test_only_the_drawing_is_left_of_an_everyday_picture(scene, seed):
    picture, cover = SCENES[scene](HOUSE, np.random.default_rng(seed))
    drawing = to_drawing(picture)
    assert not drawing.is_photograph
    assert np.allclose(drawing.box, cv2.boundingRect(np.uint8(cover > 0.43)), atol=8)
    assert scene == "page at an angle" or likeness(drawing.ink, cover * 255) > 0.95


@pytest.mark.parametrize("seed", range(4))
def test_a_broad_pale_marker_beside_a_dark_one_is_kept(seed):
    picture, cover = SCENES["two inks"](drawn(HOUSE_STROKES, width=16), np.random.default_rng(seed))
    assert likeness(to_drawing(saved(Image.fromarray(picture), "JPEG")).ink, cover * 255) > 0.95


def test_a_box_drawn_around_a_drawing_is_not_taken_for_a_frame():
    boxed = np.maximum(SHAPES["box"], np.pad(cv2.resize(HOUSE, (100, 100)), 50))
    cover = cv2.resize(boxed, (600, 450)) / np.float32(255)
    picture, _ = photographed(cover, KINDS["uneven light"], np.random.default_rng(0))
    assert likeness(to_drawing(picture).ink, cover * 255) > 0.95


def test_colouring_inside_an_outline_is_not_taken_for_a_second_pen():
    page = np.full((200, 200, 3), 255, np.uint8)
    page[drawn(discs=[(100, 100, 80)]) > 0] = (255, 230, 40)
    ink = to_drawing(cv2.circle(page, (100, 100), 80, (0, 0, 0), 5)).ink
    assert ink[len(ink) // 2, len(ink) // 2] < 110


@pytest.mark.parametrize(
    "kind",
    [
        *("uneven light", "soft shadow", "ruled", "dim and noisy"),
    ],
)
def test_a_photo_of_bare_paper_is_blank(kind):
    picture, _ = photographed(np.zeros((450, 600), np.float32), KINDS[kind], np.random.default_rng(0))
    with pytest.raises(WixkbError, match="blank"):
        to_drawing(picture)


def test_a_photograph_of_the_world_is_marked_as_one():
    dusk = load_sample_images().images[0] // 5
    others = (dusk, data.moon(), data.rocket(), data.astronaut(), data.coffee(), data.chelsea(), data.camera())
    for picture in (*load_sample_images().images, get_sample_data("grace_hopper.jpg", asfileobj=False), *others):
        assert to_drawing(picture).is_photograph
        assert [drawing.is_photograph for drawing in split_page(picture)] == [True]


@pytest.mark.parametrize("depth", range(38, 46, 2))
def test_soft_faint_pencil_is_not_taken_for_writing_on_the_back(depth):
    cover = cv2.GaussianBlur(np.pad(drawn(HOUSE_STROKES, width=4), 100) / 255, (0, 0), 2.2)
    page = 235 - depth * cover / cover.max() + np.random.default_rng(0).normal(0, 1, cover.shape)
    assert likeness(to_drawing(page.astype(np.uint8)).ink, cover / cover.max() * 255) > 0.85


def test_a_fingers_shadow_seldom_leaves_a_trace():
    photos = [photo(drawn(HOUSE_STROKES, width=4), "shadow of a finger", seed) for seed in range(20)]
    assert sum(likeness(to_drawing(picture).ink, truth) > 0.95 for picture, truth in photos) >= 18
