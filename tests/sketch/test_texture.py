import cv2
import numpy as np
import pytest

from tests.sketch.figures import FISH, arc, box, filled, ink, lines, page
from wixkb.sketch.geometry.texture import strip_texture
from wixkb.sketch.parts import decompose, part_facts

BODY = filled(arc(95, 80, 58, 40)) > 0


def ruled(degrees, spacing):
    along = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    across = along[::-1] * (-1, 1)
    strokes = [[80 + offset * across + end * along for end in (-120, 120)] for offset in range(-120, 120, spacing)]
    return lines(*strokes, pen=1)


def dots(spacing):
    return lines(*([place, place] for place in np.mgrid[0:160:spacing, 0:160:spacing].reshape(2, -1).T), pen=2)


TEXTURES = {
    "fine hatching": (ruled(45, 6), "Hatched"),
    "stripes": (ruled(90, 13), "Hatched"),
    "level stripes": (ruled(0, 9), "Hatched"),
    "cross-hatching": (np.maximum(ruled(45, 10), ruled(135, 10)), "Hatched"),
    "scribble": (np.maximum(ruled(60, 5), ruled(80, 5)), "Shaded"),
    "tint": (page() + 80, "Shaded"),
    "dots": (dots(11), "Dotted"),
}


def astray(strokes, from_strokes):
    return np.mean(cv2.dilate(from_strokes, np.ones((5, 5), np.uint8))[strokes > 110] <= 110)


@pytest.mark.parametrize("name", TEXTURES)
def test_a_textured_fish_becomes_a_plain_one_that_has_the_texture(name):
    marks, texture = TEXTURES[name]
    plain, regions = strip_texture(np.maximum(lines(FISH), marks * BODY))
    assert {region.texture for region in regions} == {texture}
    assert astray(plain, lines(FISH)) < 0.08
    assert astray(lines(FISH), plain) < 0.02
    parts = decompose(plain, textures=regions)
    holes = [cycle for cycle in parts.cycles if cycle.kind == "hole"]
    assert ("isa", holes[0].name, texture) in part_facts(parts)


def test_only_the_textured_region_has_the_texture():
    house = lines(box(20, 70, 140, 150), [(20, 70), (80, 10), (140, 70)])
    plain, regions = strip_texture(np.maximum(house, ruled(45, 7) * (filled(box(20, 70, 140, 150)) > 0)))
    holes = [cycle for cycle in decompose(plain, textures=regions).cycles if cycle.kind == "hole"]
    assert [hole.texture for hole in holes] == ["Hatched", None]


def test_a_stroke_across_the_hatching_is_kept():
    gill = [(120, 48), (120, 112)]
    plain, _ = strip_texture(np.maximum(lines(FISH, gill), ruled(30, 8) * BODY))
    assert astray(lines(gill), plain) == 0


def grid(cells):
    steps = np.linspace(10, 150, cells + 1)
    return lines(*([(10, at), (150, at)] for at in steps), *([(at, 10), (at, 150)] for at in steps), pen=2)


LADDER = lines([(55, 5), (55, 155)], [(105, 5), (105, 155)], *([(55, y), (105, y)] for y in range(16, 150, 14)))
PLAIN = {
    "fish": lines(FISH),
    "ladder": LADDER,
    "leaning ladder": cv2.warpAffine(LADDER, cv2.getRotationMatrix2D((80, 80), 25, 0.9), (160, 160)),
    **{f"grid of {cells}": grid(cells) for cells in (3, 8, 12)},
    "comb": lines([(10, 50), (150, 50)], *([(x, 50), (x, 110)] for x in range(10, 151, 10))),
    "rain": ruled(70, 12) * (filled(box(10, 10, 150, 150)) > 0),
    "die": lines(box(10, 10, 150, 150), *([(x, y), (x, y)] for x in (50, 110) for y in (40, 80, 120)), pen=7),
    "dotted line": lines(box(10, 10, 150, 150), *([place, place] for place in arc(80, 80, 50)[:-1:5])),
    "wheel": lines(arc(80, 80, 70), *([(80, 80), place] for place in arc(80, 80, 70)[::10])),
    "target": lines(*(arc(80, 80, radius) for radius in range(12, 80, 14))),
    "filled": filled(FISH),
    "grey": filled(FISH, 150),
    **{letter: cv2.putText(page(), letter, (20, 130), 0, 4.5, 255, 8) for letter in "BEMW#"},
}


@pytest.mark.parametrize("name", PLAIN)
def test_a_drawing_without_texture_is_left_alone(name):
    given = ink(PLAIN[name])
    plain, regions = strip_texture(given)
    assert regions == []
    assert plain is given


def test_any_ink_keeps_its_shape_and_some_strokes():
    random = np.random.default_rng(0)
    for _ in range(60):
        noise = (random.random(random.integers(1, 188, 2)) < random.uniform(0.02, 0.95)).astype(np.uint8) * 255
        scrawl = lines(*random.integers(0, 160, (random.integers(1, 30), 5, 2)), pen=int(random.integers(1, 6)))
        for given in (np.pad(noise, 2), scrawl, cv2.blur(np.pad(noise, 2), (5, 5))):
            plain, regions = strip_texture(given)
            assert (plain.shape, plain.dtype) == (given.shape, given.dtype)
            assert (plain > 110).any() == (given > 110).any()
            assert decompose(plain, textures=regions).parts or not given.any()
