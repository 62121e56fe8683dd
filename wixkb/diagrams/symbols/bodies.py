"""The outline that a symbol's own ink fills. A diamond's box has corners, in which lines and writing may lie."""

import cv2
import numpy as np

from wixkb.diagrams.boxes import Boxes, Integers, grown, sides, sizes, window
from wixkb.diagrams.paper import PEN, PageInk

_ROOM = 0.15
_SIDE = 120
"""Larger symbols are looked at in fewer pixels."""
_GAPS = (0.0, 0.06, 0.12, 0.2, 0.3)
"""Those that are closed in turn, as shares of the shorter side, until the symbol encloses enough of its box."""
_LEAST_HOLE, _ENOUGH, _NEARLY_ALL = 0.03, 0.3, 0.85
_OUTLINE = 1.5 * PEN


def body_of(ink: PageInk, box: Boxes) -> Integers:
    """Return the convex hull of what a symbol encloses, with its outline; or its box, if it is an open figure."""
    rows, columns = window(grown(box, _ROOM * sizes(box).max() + PEN))
    step, corner = 1 + int(sides(box)) // _SIDE, np.array([columns.start, rows.start])
    y, x = np.nonzero(ink.skeleton[rows, columns])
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
        hulls = [hull for hole in holes if _is_within(hull := _widened(hole, radius), own, area)]
        if hulls:
            bodies.append(cv2.convexHull(np.concatenate(hulls))[:, 0])
    areas = np.array([*map(cv2.contourArea, bodies)])
    if areas.max(initial=0) < _ENOUGH * area:
        left, top, right, bottom = grown(box, PEN / 2)
        return np.rint([(left, top), (right, top), (right, bottom), (left, bottom)]).astype(np.int32)
    body = bodies[int(np.argmax(areas >= _NEARLY_ALL * areas.max()))]
    return np.rint(_widened((body + 0.5) * step + corner - 0.5, _OUTLINE + step / 2)).astype(np.int32)


def _widened(points: Integers, radius: float) -> Integers:
    angles = np.arange(8) * np.pi / 4
    around = points[:, None] + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return cv2.convexHull(around.reshape(-1, 2).astype(np.float32))[:, 0]


def _is_within(hull: Integers, box: Boxes, area: float) -> bool:
    low, high = hull.min(axis=0), hull.max(axis=0)
    inside = (np.minimum(high, box[2:]) - np.maximum(low, box[:2])).clip(0).prod()
    return bool(cv2.contourArea(hull) > _LEAST_HOLE * area and inside > 0.7 * (high - low).prod())
