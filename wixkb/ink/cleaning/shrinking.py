"""Cropping a drawing out of its page, and shrinking it without losing its finest lines."""

import cv2
import numpy as np

from wixkb.ink.drawing import FRINGE_LEVEL, LONGEST_SIDE, MARGIN, STROKE_LEVEL, Box, Ink, Pixels
from wixkb.ink.imaging import above, dilated, eroded, pen_width
from wixkb.ink.measures import with_measures

_MOST_AT_ONCE, _COVERED, _BESIDE = 16, 160, 7


def cropped_ink(marks: Pixels) -> tuple[Ink, Box]:
    """Return the ink of a page on which only the drawing is left, and its box on that page."""
    x, y, width, height = cv2.boundingRect(above(marks, FRINGE_LEVEL))
    ink = marks[y : y + height, x : x + width]
    scale = (LONGEST_SIDE - 2 * MARGIN) / max(width, height)
    if scale >= 1:
        return np.pad(ink, MARGIN), (x, y, width, height)
    shrunk, size = _shrunk(ink, max(2, round(width * scale)), max(2, round(height * scale))), np.hypot(width, height)
    measures = {"size": size, "weight": pen_width(above(ink, STROKE_LEVEL)) / size}
    return with_measures(np.pad(shrunk, MARGIN), measures), (x, y, width, height)


def _shrunk(ink: Pixels, width: int, height: int) -> Pixels:
    """Shrink to twice the size, redraw there whatever is under three pixels wide, and halve."""
    while max(ink.shape) > _MOST_AT_ONCE * LONGEST_SIDE:  # Averaging so much at once would round a hairline to nothing.
        ink = dilated(ink)[::2, ::2]
    double = cv2.resize(ink, (2 * width, 2 * height), interpolation=cv2.INTER_AREA)
    cover = cv2.resize(above(ink, STROKE_LEVEL), (2 * width, 2 * height), interpolation=cv2.INTER_AREA)
    hairlines = (cover > dilated(cover) // 2) & (dilated(eroded(above(cover, _COVERED)), _BESIDE) == 0)
    double = np.maximum(double, dilated(255 * hairlines.view(np.uint8)))
    return np.asarray(cv2.resize(double, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
