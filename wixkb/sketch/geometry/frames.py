"""Frames: the boxes, rings and diamonds of a notation, with or without something inside."""

import cv2
import numpy as np

from wixkb.ink import STROKE_LEVEL, Ink
from wixkb.ink.imaging import above, morphed, pen_width

_GAP, _STUB = 0.1, 0.35
"""The widest gap in an outline, as a share of the drawing; and what is left off its body, as a share of that."""
_CONVEX, _MOST_OF_THE_BOX, _ROOMY = 0.88, 0.5, 1.8


def is_frame(ink: Ink) -> bool:
    """Whether a drawing is mostly one convex outline, with room inside for more than the pen.

    >>> is_frame(cv2.circle(np.zeros((64, 64), np.uint8), (32, 32), 28, 255, 2))
    True
    """
    gap = round(_GAP * max(ink.shape)) | 1
    strokes = np.pad(above(ink, STROKE_LEVEL), gap)
    outlines = cv2.findContours(morphed(strokes, cv2.MORPH_DILATE, gap), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    filled = morphed(cv2.drawContours(np.zeros_like(strokes), outlines, -1, 1, cv2.FILLED), cv2.MORPH_ERODE, gap)
    if (depth := cv2.distanceTransform(filled, cv2.DIST_L2, 3).max()) <= _ROOMY * pen_width(strokes):
        return False
    body = morphed(filled, cv2.MORPH_OPEN, round(2 * _STUB * depth))
    hull, (*_, width, height) = cv2.contourArea(cv2.convexHull(cv2.findNonZero(body))), cv2.boundingRect(body)
    return bool(body.sum() > _CONVEX * hull and width * height > _MOST_OF_THE_BOX * ink.size)
