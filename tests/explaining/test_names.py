import cv2
import numpy as np
import pytest

from tests.explaining.drawings import draw, ring
from wixkb.explaining.figures import figure_of
from wixkb.ink import to_drawing
from wixkb.learning.options import Options
from wixkb.learning.recipes import recipe_for


def figure(picture):
    ink, recipe = to_drawing(picture).ink, recipe_for("drawing", Options())
    return figure_of(ink, recipe, recipe.matched.view(ink))


HOUSE = [[(20, 50), (60, 5), (100, 50), (100, 115), (20, 115), (20, 50), (100, 50)]]
FACE = [ring(60, 60, 55), ring(53, 35, 1), ring(67, 35, 1), ring(60, 60, 35)[4:17]]


@pytest.mark.parametrize(
    ("strokes", "names"),
    [
        ("ell", {"long upright stroke on the left", "horizontal stroke at the bottom"}),
        ("plus", {"long horizontal stroke in the middle", "long upright stroke in the middle"}),
        ([[(10, 110), (110, 10)]], {"long slanting stroke"}),
        ([ring(60, 60, 50)[:39]], {"large round nearly closed loop"}),
        ([ring(60, 60, 50)[9:31]], {"long curve (open to the right)"}),
        ([[(10, 10), (60, 35), (110, 10)]], {"long bent line (open upwards)"}),
        (HOUSE, {"large rectangular closed loop at the bottom", "triangular closed loop at the top"}),
        (
            FACE,
            {
                "large round closed loop",
                "left-hand dot at the top",
                "right-hand dot at the top",
                "curve at the bottom (open upwards)",
            },
        ),
    ],
)
def test_parts_are_named_as_a_reader_would(strokes, names):
    assert {part.name.removeprefix("the ") for part in figure(draw(strokes)).parts} == names


def test_a_filled_shape_is_no_loop():
    disc = cv2.circle(np.zeros((100, 100), np.uint8), (50, 50), 30, 255, -1)
    assert [part.name for part in figure(disc).parts] == ["the large round filled shape"]


def test_the_sides_of_a_large_loop_lie_where_they_are_said_to():
    found = figure(draw("ring"))
    height, width = found.ink.shape
    places = np.array([(width / 2, 0), (0, height / 2), (width, height / 2), (width / 2, height)])
    stretches = [found.sections[each].stretch for each in found.sections_at(places)]
    assert stretches == ["the top", "the left side", "the right side", "the bottom"]
