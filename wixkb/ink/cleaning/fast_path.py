"""The hot path: a small picture on perfectly even paper needs only its contrast set and its margins cut."""

import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import LONGEST_SIDE, MARGIN, STROKE_LEVEL, Box, Ink, Pixels
from wixkb.support.jit import jit

THUMBNAIL_SIDE = 64
"""Up to this size every pixel counts: nothing is taken for a speck, a ruled line or a shadow."""

_LARGEST_SIDE = 320
_LEAST_CONTRAST = 24
_FRINGE = 24
_MOST_LONE_PIXELS = 4


def plain_ink(pixels: Pixels) -> tuple[Ink, Box] | None:
    """Return the ink and its box, or None if the picture needs more care than this."""
    if pixels.ndim != 2 or max(pixels.shape) > _LARGEST_SIDE:
        return None
    grey = pixels.view()
    grey.setflags(write=False)  # Writable and read-only arrays would each be compiled for.
    ink, x, y = _plain_ink(grey)
    height, width = ink.shape
    return (ink, (x, y, width - 2 * MARGIN, height - 2 * MARGIN)) if height else None


@jit
def full_ink_level(counts: NDArray[np.int64]) -> int:
    """Return the contrast that counts as full ink, given how many pixels have each: half of all ink is darker."""
    total = 0
    for level in range(256):
        total += level * counts[level]
    darker = 0
    for level in range(255, 0, -1):
        darker += level * counts[level]
        if total > 0 and 2 * darker >= total:
            return level
    return 0


@jit
def darker_pen_level(counts: NDArray[np.int64], level: int) -> int:
    """If `level` may be a flat tint inside darker outlines, return the level of those. Otherwise return 0."""
    darker = counts.copy()
    marked = tinted = outlined = 0
    for contrast in range(256):
        marked += counts[contrast] * (2 * contrast > level)
        tinted += counts[contrast] * (abs(contrast - level) <= 6)
        darker[contrast] *= 3 * contrast > 4 * level
        outlined += darker[contrast]
    return full_ink_level(darker) if tinted > 0.35 * marked and outlined > 0.02 * marked else 0


@jit
def _plain_ink(grey: Pixels) -> tuple[Ink, int, int]:
    height, width = grey.shape
    declined = np.empty((0, 0), np.uint8), 0, 0
    paper = grey[0, 0]
    is_thumbnail = max(height, width) <= THUMBNAIL_SIDE

    contrast = np.empty((height, width), np.uint8)
    row_peaks, column_peaks = np.zeros(height, np.uint8), np.zeros(width, np.uint8)
    for y in range(height):
        peak = np.uint8(0)
        for x in range(width):
            value = np.uint8(max(grey[y, x], paper) - min(grey[y, x], paper))
            contrast[y, x] = value
            peak = max(peak, value)
            column_peaks[x] = max(column_peaks[x], value)
        row_peaks[y] = peak
    # Ink from edge to edge may be a tight crop, a ruled line or uneven light.
    if (row_peaks[0] and row_peaks[-1]) or (column_peaks[0] and column_peaks[-1]):
        return declined
    if contrast[0, -1] or contrast[-1, 0] or contrast[-1, -1]:
        return declined

    counts = np.zeros(256, np.int64)
    top, bottom = _span(row_peaks, 0)
    left, right = _span(column_peaks, 0)
    marked = 0
    for y in range(top, bottom):
        row = contrast[y, left:right]
        for x in range(len(row)):
            if row[x]:
                counts[row[x]] += 1
                marked += 1
    level = full_ink_level(counts)
    # So much ink may be a frame, or a sheet of paper on a desk.
    if level < _LEAST_CONTRAST or marked > (0.6 if is_thumbnail else 0.5) * height * width:
        return declined
    if not is_thumbnail and darker_pen_level(counts, level):
        return declined

    top, bottom = _span(row_peaks, _FRINGE * level // 255)
    left, right = _span(column_peaks, _FRINGE * level // 255)
    if max(bottom - top, right - left) + 2 * MARGIN > LONGEST_SIDE:
        return declined
    ink = np.zeros((bottom - top + 2 * MARGIN, right - left + 2 * MARGIN), np.uint8)
    gain = np.float32(255 / level)
    for y in range(top, bottom):
        row, ink_row = contrast[y, left:right], ink[y - top + MARGIN, MARGIN:]
        for x in range(len(row)):
            ink_row[x] = min(int(np.float32(row[x]) * gain + np.float32(0.5)), 255)
    if not is_thumbnail and _lone_pixels(ink) > _MOST_LONE_PIXELS:
        return declined
    return ink, left, top


@jit
def _span(peaks: NDArray[np.uint8], floor: int) -> tuple[int, int]:
    start, stop = 0, len(peaks)
    while start < stop and peaks[start] <= floor:
        start += 1
    while start < stop and peaks[stop - 1] <= floor:
        stop -= 1
    return start, stop


@jit
def _lone_pixels(ink: Ink) -> int:
    count = 0
    for y in range(1, len(ink) - 1):
        above, row, below = ink[y - 1], ink[y], ink[y + 1]
        for x in range(len(row) - 2):
            around = above[x] | above[x + 1] | above[x + 2] | row[x] | row[x + 2]
            count += (row[x + 1] > STROKE_LEVEL) & ((around | below[x] | below[x + 1] | below[x + 2]) == 0)
    return count
