"""Frames: the boxes, rings and diamonds of a notation, with or without something inside."""

from typing import Literal

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink import STROKE_LEVEL, Ink
from wixkb.ink.imaging import above, dilated, eroded, pen_width

_GAP, _STUB = 0.1, 0.35
"""The widest gap in an outline, as a share of the drawing; and what is left off its body, as a share of that."""
_CONVEX, _LEAST_OF_THE_BOX, _ROOMY = 0.94, 0.35, 1.8
_INSIDE, _LEAST_MARK = 0.45, 0.6
"""As shares of the depth of a frame's middle: how far in its inside begins, and the shortest line that is a mark."""
_LINE_OF_WRITING = 1.6
"""Writing is in several pieces, and so much wider than it is tall."""


def is_frame(ink: Ink) -> bool:
    """Whether a drawing is mostly one convex outline, with room inside for more than the pen.

    >>> is_frame(cv2.circle(np.zeros((64, 64), np.uint8), (32, 32), 28, 255, 2))
    True
    """
    gap = round(_GAP * max(ink.shape)) | 1
    strokes = np.pad(above(ink, STROKE_LEVEL), gap)
    outlines = cv2.findContours(dilated(strokes, gap), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    filled = eroded(cv2.drawContours(np.zeros_like(strokes), outlines, -1, 1, cv2.FILLED), gap)
    depths = _depths(filled)
    if depths.max() <= _ROOMY * pen_width(strokes):
        return False
    radius = _STUB * depths.max()  # Opened by a disc, since a square would cut the tips off a diamond.
    body = (_depths((depths < radius).view(np.uint8)) < radius).view(np.uint8)
    hull, (*_, width, height) = cv2.contourArea(cv2.convexHull(cv2.findNonZero(body))), cv2.boundingRect(body)
    return bool(body.sum() > _CONVEX * hull and width * height > _LEAST_OF_THE_BOX * ink.size)


def inside_of(ink: Ink) -> Literal["nothing", "a mark", "writing"]:
    """Say what lies well within a drawing's convex hull, which a gap in its frame does not change."""
    strokes = above(ink, STROKE_LEVEL)
    hull = cv2.fillConvexPoly(np.zeros_like(strokes), cv2.convexHull(cv2.findNonZero(strokes)), 1)
    depths = _depths(hull)
    inside = strokes * (depths > _INSIDE * depths.max())
    if np.count_nonzero(inside) < _LEAST_MARK * depths.max() * pen_width(strokes):
        return "nothing"
    *_, width, height = cv2.boundingRect(inside)
    pieces = cv2.connectedComponents(inside)[0] - 1
    return "writing" if pieces > 1 and width > _LINE_OF_WRITING * height else "a mark"


def _depths(mask: NDArray) -> NDArray:
    return cv2.distanceTransform(mask, cv2.DIST_L2, 3)
