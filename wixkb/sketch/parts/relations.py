"""Spatial relations between parts: position, the side on which segments meet, and RCC8."""

import math
from bisect import bisect

import numpy as np
from numpy.typing import NDArray

from wixkb.sketch.parts.decomposition import Part
from wixkb.sketch.parts.segments import Polygon
from wixkb.support.jit import jit

SIDES = ("Right", "LowerRight", "Bottom", "LowerLeft", "Left", "UpperLeft", "Top", "UpperRight")
PLACES = ("UpperLeft", "Top", "UpperRight", "Left", "Middle", "Right", "LowerLeft", "Bottom", "LowerRight")


def is_above(upper: Part, lower: Part) -> bool:
    """Say whether the first lies over the second: some of it directly, and with each centroid clear of the other."""
    a, b = upper.measures, lower.measures
    return a.y < b.top and a.bottom < b.y and a.left < b.right and b.left < a.right


def is_left_of(left: Part, right: Part) -> bool:
    a, b = left.measures, right.measures
    return a.x < b.left and a.right < b.x and a.top < b.bottom and b.top < a.bottom


def place_in(part: Part, whole: Part) -> str:
    """Return which of the nine `PLACES` of the whole's bounding box holds the part's centroid."""
    a, b = part.measures, whole.measures
    column = bisect((0.4, 0.6), (a.x - b.left) / (b.right - b.left or 1))
    row = bisect((0.36, 0.64), (a.y - b.top) / (b.bottom - b.top or 1))
    return PLACES[3 * row + column]


def side_of(segment: Part, closure: NDArray[np.float64]) -> str:
    """Return which of the eight `SIDES` of a segment a closure lies on."""
    (x0, y0), (x1, y1) = closure.tolist()
    turns = math.atan2((y0 + y1) / 2 - segment.measures.y, (x0 + x1) / 2 - segment.measures.x) / math.tau
    return SIDES[round(turns * len(SIDES)) % len(SIDES)]


def topology(segment: Part, cycle: Part, pen: float) -> str | None:
    """Return how a cycle lies to a segment of its parent (Randell, Cui and Cohn, 1992), or None if they are apart.

    Boundaries that are a pen's width apart are two sides of one line, so they touch.
    """
    inside, outside, nearest = _overlap(segment.polygon, cycle.polygon, 0.6 * pen)
    touching = nearest < 1.5 * pen
    if inside and outside:
        return "rcc8-PO"
    if inside or not outside:
        return "rcc8-TPP" if touching else "rcc8-NTPP"
    return "rcc8-EC" if touching else None


@jit
def _overlap(region: Polygon, other: Polygon, slack: float) -> tuple[int, int, float]:
    """Count the other's points that are well inside the region and well outside, and find the least distance."""
    inside = outside = 0
    nearest = 1e18
    for k in range(len(other)):
        x, y, within, distance = other[k, 0], other[k, 1], False, 1e18
        for j in range(len(region)):
            ax, ay, bx, by = region[j - 1, 0] - x, region[j - 1, 1] - y, region[j, 0] - x, region[j, 1] - y
            if (ay > 0) != (by > 0) and (ax * by > bx * ay) == (by > ay):
                within = not within
            distance = min(distance, ax * ax + ay * ay)
        nearest = min(nearest, distance)
        if distance > slack * slack:
            inside, outside = inside + within, outside + (not within)
    return inside, outside, np.sqrt(nearest)
