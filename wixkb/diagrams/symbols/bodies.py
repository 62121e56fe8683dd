"""The outline that a symbol's own ink fills. A diamond's box has corners, in which lines and writing may lie."""

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.diagrams.boxes import Boxes, Integers, grown, sides, sizes, window
from wixkb.diagrams.paper import PEN, PageInk

_ROOM = 0.15
_SIDE = 120
"""Larger symbols are looked at in fewer pixels."""
_GAPS = (0.0, 0.06, 0.12, 0.2, 0.3)
"""Those that are closed in turn, as shares of the shorter side, until the symbol encloses enough of its box."""
_LEAST_HOLE, _ENOUGH, _PLAINLY, _NEARLY_ALL = 0.045, 0.3, 0.75, 0.85
_MOSTLY, _OUTLINE = 0.7, 1.5 * PEN
_OCTAGON = np.column_stack([function(np.arange(8) * np.pi / 4) for function in (np.cos, np.sin)])


def body_of(enclosed: Integers | None, box: Boxes) -> Integers:
    """Return a symbol's enclosure or, for an open figure, the corners of its box."""
    left, top, right, bottom = grown(box, PEN / 2)
    corners = np.rint([(left, top), (right, top), (right, bottom), (left, bottom)]).astype(np.int32)
    return corners if enclosed is None else enclosed


def enclosure(ink: PageInk, box: Boxes) -> Integers | None:
    """Return the convex hull of what the ink in a box encloses, with its outline, if that is much of the box."""
    rows, columns = window(grown(box, _ROOM * sizes(box).max() + PEN))
    step, corner = 1 + int(sides(box)) // _SIDE, np.array([columns.start, rows.start])
    y, x = np.nonzero(ink.skeleton[rows, columns].view(np.bool_))
    own, area = (box - np.tile(corner, 2)) / step, float(sizes(box).prod()) / step**2
    bodies = []
    for gap in _GAPS if len(x) else ():
        radius = 1 + round(gap * sizes(own).min() / 2)
        lines = np.zeros((y.max() // step + 2 * radius + 3, x.max() // step + 2 * radius + 3), np.uint8)
        lines[y // step + radius + 1, x // step + radius + 1] = 1
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2) if radius > 1 else np.ones((3, 3))
        paper = 1 - cv2.dilate(lines, disc.astype(np.uint8))
        cv2.floodFill(paper, None, (0, 0), (0,))
        holes = [
            hole[:, 0] - radius - 1 for hole in cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        ]
        hulls = [_widened(hole, radius) for hole in holes if _is_within(hole, radius, own, area)]
        if hulls:
            bodies.append(cv2.convexHull(np.concatenate(hulls))[:, 0])
            if cv2.contourArea(bodies[-1]) > _PLAINLY * area:
                break
    areas = np.array([*map(cv2.contourArea, bodies)])
    if areas.max(initial=0) < _ENOUGH * area:
        return None
    body = bodies[int(np.argmax(areas >= _NEARLY_ALL * areas.max()))]
    return np.rint(_widened((body + 0.5) * step + corner - 0.5, _OUTLINE + step / 2)).astype(np.int32)


def _widened(points: NDArray, radius: float) -> NDArray:
    around = cv2.convexHull(points.astype(np.float32)) + radius * _OCTAGON
    return cv2.convexHull(around.reshape(-1, 2).astype(np.float32))[:, 0]


def _is_within(hole: NDArray, radius: int, box: Boxes, area: float) -> bool:
    x, y, width, height = cv2.boundingRect(hole)
    own = (width + 2 * radius) * (height + 2 * radius)
    if own < _LEAST_HOLE * area:
        return False
    left, top, right, bottom = box.tolist()
    across, down = (
        min(x + width + radius, right) - max(x - radius, left),
        min(y + height + radius, bottom) - max(y - radius, top),
    )
    return bool(across > 0 and across * down > _MOSTLY * own)
