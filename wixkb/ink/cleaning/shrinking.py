"""Cropping a drawing out of its page, and shrinking it without losing its finest lines."""

import cv2
import numpy as np

from wixkb.ink.drawing import LONGEST_SIDE, MARGIN, STROKE_LEVEL, Box, Ink, Pixels
from wixkb.ink.imaging import above, pen_width
from wixkb.ink.measures import with_measures

_SQUARE_3, _SQUARE_5 = np.ones((3, 3), np.uint8), np.ones((5, 5), np.uint8)


def cropped_ink(marks: Pixels) -> tuple[Ink, Box]:
    """Return the ink of a page on which only the drawing is left, and its box on that page."""
    x, y, width, height = cv2.boundingRect(cv2.threshold(marks, 24, 255, cv2.THRESH_BINARY)[1])
    ink = marks[y : y + height, x : x + width]
    scale = (LONGEST_SIDE - 2 * MARGIN) / max(width, height)
    if scale >= 1:
        return np.pad(ink, MARGIN), (x, y, width, height)
    shrunk, size = _shrunk(ink, max(2, round(width * scale)), max(2, round(height * scale))), np.hypot(width, height)
    measures = {"size": size, "weight": pen_width(above(ink, STROKE_LEVEL)) / size}
    return with_measures(np.pad(shrunk, MARGIN), measures), (x, y, width, height)


def _shrunk(ink: Pixels, width: int, height: int) -> Pixels:
    """Shrink to twice the size, redraw there whatever is under three pixels wide, and halve."""
    while max(ink.shape) > 16 * LONGEST_SIDE:  # Averaging so much at once would round a hairline to nothing.
        ink = cv2.dilate(ink, _SQUARE_3)[::2, ::2]
    double = cv2.resize(ink, (2 * width, 2 * height), interpolation=cv2.INTER_AREA)
    strokes = cv2.threshold(ink, STROKE_LEVEL, 255, cv2.THRESH_BINARY)[1]
    cover = cv2.resize(strokes, (2 * width, 2 * height), interpolation=cv2.INTER_AREA)
    broad = cv2.morphologyEx((cover > 160).view(np.uint8), cv2.MORPH_OPEN, _SQUARE_3)
    hairlines = (cover > cv2.dilate(cover, _SQUARE_3) // 2) & (cv2.dilate(broad, _SQUARE_5) == 0)
    double = np.maximum(double, cv2.dilate(hairlines.view(np.uint8), _SQUARE_3) * np.uint8(255))
    return np.asarray(cv2.resize(double, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
