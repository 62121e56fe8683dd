"""The hot path: a small picture on perfectly even paper needs only its contrast set and its margins cut."""

import cv2
import numpy as np

from wixkb.ink.drawing import FRINGE_LEVEL, LONGEST_SIDE, MARGIN, STROKE_LEVEL, THUMBNAIL_SIDE, Box, Ink, Pixels
from wixkb.ink.imaging import above
from wixkb.support.jit import jit

_LARGEST_SIDE, _LEAST_CONTRAST = 320, 24
_MOST_INK, _MOST_LONE_PIXELS = 0.55, 4
_SAME_TONE, _TINTED, _OUTLINED = 6, 0.35, 0.02


def plain_ink(pixels: Pixels) -> tuple[Ink, Box] | None:
    """Return the ink and its box, or None if the picture needs more care than this."""
    if pixels.ndim != 2 or max(pixels.shape) > _LARGEST_SIDE:
        return None
    grey, is_thumbnail = pixels.view(), max(pixels.shape) <= THUMBNAIL_SIDE
    grey.setflags(write=False)  # Writable and read-only arrays would each be compiled for.
    ink, x, y = _plain_ink(grey, is_thumbnail)
    if not ink.size or not (is_thumbnail or _lone_pixels(ink) <= _MOST_LONE_PIXELS):
        return None
    return ink, (x, y, ink.shape[1] - 2 * MARGIN, len(ink) - 2 * MARGIN)


def _lone_pixels(ink: Ink) -> int:
    neighbours = cv2.dilate(ink, np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8))
    return int(np.count_nonzero(above(ink, STROKE_LEVEL)[neighbours == 0]))


@jit
def _plain_ink(grey: Pixels, is_thumbnail: bool) -> tuple[Ink, int, int]:
    (height, width), paper, declined = grey.shape, grey[0, 0], (np.empty((0, 0), np.uint8), 0, 0)
    contrast, counts = np.empty((height, width), np.uint8), np.zeros(256, np.int64)
    row_peaks, column_peaks = np.zeros(height, np.uint8), np.zeros(width, np.uint8)
    for y in range(height):
        for x in range(width):
            contrast[y, x] = value = np.uint8(max(grey[y, x], paper) - min(grey[y, x], paper))
            if value:
                counts[value] += 1
                row_peaks[y], column_peaks[x] = max(row_peaks[y], value), max(column_peaks[x], value)
    # Ink from edge to edge may be a tight crop or a ruled line, and so much of it a frame or a sheet on a desk.
    is_cut = (row_peaks[0] and row_peaks[-1]) or (column_peaks[0] and column_peaks[-1])
    if is_cut or contrast[0, -1] or contrast[-1, 0] or contrast[-1, -1] or counts.sum() > _MOST_INK * grey.size:
        return declined
    paler = np.cumsum(counts * np.arange(256))
    level = int(np.sum(2 * paler <= paler[-1]))  # Full ink is the level that half of all the ink is darker than.
    marked, tinted = counts[level // 2 + 1 :].sum(), counts[max(level - _SAME_TONE, 0) : level + _SAME_TONE + 1].sum()
    is_tint = tinted > _TINTED * marked and counts[4 * level // 3 + 1 :].sum() > _OUTLINED * marked
    if not paler[-1] or level < _LEAST_CONTRAST or (is_tint and not is_thumbnail):
        return declined
    fringe = FRINGE_LEVEL * level // 255
    rows, columns = np.flatnonzero(row_peaks > fringe), np.flatnonzero(column_peaks > fringe)
    top, bottom, left, right = int(rows[0]), int(rows[-1]) + 1, int(columns[0]), int(columns[-1]) + 1
    if max(bottom - top, right - left) + 2 * MARGIN > LONGEST_SIDE:
        return declined
    ink, gain = np.zeros((bottom - top + 2 * MARGIN, right - left + 2 * MARGIN), np.uint8), np.float32(255 / level)
    for y in range(top, bottom):
        for x in range(left, right):
            ink[y - top + MARGIN, x - left + MARGIN] = min(int(contrast[y, x] * gain + np.float32(0.5)), 255)
    return ink, left, top
