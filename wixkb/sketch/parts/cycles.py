"""Edge-cycles, and the decomposition tree in which they nest."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.sketch.geometry.skeleton import Skeleton

MOST_CYCLES = 16
PEN = 0.03
"""Strokes are redrawn this wide, whatever pen was used: a fraction of the drawing's size, or three pixels."""
SMALLEST_HOLE = 0.03


class Cycle(NamedTuple):
    contour: NDArray[np.int32]
    """Its pixels on the working page, clockwise."""
    parent: int
    """The index of the cycle just around it, or -1."""
    hole: bool
    filled: bool


def pen_radius(skeleton: Skeleton) -> int:
    return max(1, int(skeleton.size * PEN / 2))


def find_cycles(skeleton: Skeleton, radius: int) -> list[Cycle]:
    """Redraw the strokes, and return the cycles around each connected figure and inside each of its holes.

    They come largest first, so a parent precedes its children, and only the `MOST_CYCLES` largest are kept.
    """
    page = cv2.dilate(skeleton.pixels, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2))
    if skeleton.solid is not None:
        page = cv2.bitwise_or(page, skeleton.solid)
    contours, tree = cv2.findContours(page, cv2.RETR_TREE, cv2.CHAIN_APPROX_NONE)
    areas = [cv2.contourArea(contour, oriented=True) for contour in contours]
    cycles: list[Cycle] = []
    kept = {-1: -1}
    for index in sorted(range(len(areas)), key=lambda index: -abs(areas[index]))[:MOST_CYCLES]:
        parent = kept.get(int(tree[0, index, 3]))
        if parent is None:
            continue
        hole = parent >= 0 and not cycles[parent].hole
        if hole and abs(areas[index]) < (SMALLEST_HOLE * skeleton.size) ** 2:
            continue
        contour = np.ascontiguousarray(contours[index][:: -1 if areas[index] < 0 else 1, 0], np.int32)
        kept[index] = len(cycles)
        cycles.append(Cycle(contour, parent, hole, not hole and _is_filled(contour, skeleton.solid)))
    return cycles


def _is_filled(contour: NDArray[np.int32], solid: NDArray[np.uint8] | None) -> bool:
    if solid is None:
        return False
    inside = cv2.fillPoly(np.zeros_like(solid), [contour], 1)
    return 2 * cv2.countNonZero(cv2.bitwise_and(inside, solid)) > cv2.countNonZero(inside)
