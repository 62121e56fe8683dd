"""Taking out what lines the edge of a photographed page or board: a spiral binding, a frame, pens on a tray."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import above, morphed, pen_width, reduced, resized

_SIDE = 512
_BAND = 0.13
"""How far in they may reach, as a share of the page's longer side."""
_FEWEST_RINGS = 8


def inside_frame(dark: Pixels) -> Pixels | None:
    """Return a mask of a board that has the colour of its wall, and so shows only by its frame.

    Unlike a drawn box, a frame is large and dead straight, and has a tray or is much broader than the pen.
    """
    small = reduced(dark, _SIDE)
    return next((inside for inside in map(_framed, _outlines(small)) if inside is not None), None)


def _outlines(dark: Pixels) -> Iterator[Pixels]:
    """Yield masks of what may be a frame. Glare makes a stretch of it faint, or wipes that out."""
    yield (firm := above(dark, 30))
    yield above(dark, 14)
    for along in ((1, _SIDE // 8), (_SIDE // 8, 1)):
        firm = firm | morphed(morphed(firm, cv2.MORPH_OPEN, *(n // 4 for n in along)), cv2.MORPH_CLOSE, *along)
    yield firm


def _framed(small: Pixels) -> Pixels | None:
    if cv2.countNonZero(small) > 0.3 * small.size:
        return None
    outlines, nesting = cv2.findContours(small, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [index for index in range(len(outlines)) if nesting[0, index, 3] >= 0]
    hole = max(holes, key=lambda index: cv2.contourArea(outlines[index]), default=None)
    if hole is None or cv2.contourArea(outlines[hole]) < 0.35 * small.size:
        return None
    hull = cv2.convexHull(outlines[hole])
    corners = cv2.approxPolyDP(hull, 0.02 * cv2.arcLength(hull, True), True)
    area = cv2.contourArea(hull)
    if len(corners) != 4 or cv2.contourArea(corners) < 0.965 * area or cv2.contourArea(outlines[hole]) < 0.88 * area:
        return None
    inside: Pixels = cv2.fillConvexPoly(np.zeros_like(small), hull, 255)
    frame = cv2.drawContours(np.zeros_like(small), [outlines[nesting[0, hole, 3]], outlines[hole]], -1, 255, cv2.FILLED)
    drawn = small & morphed(inside, cv2.MORPH_ERODE, _SIDE // 8)
    _, top, _, height = cv2.boundingRect(hull)
    has_tray = frame[top + height * 5 // 6 :].sum() > 1.5 * frame[: top + height // 6].sum()
    is_frame = drawn.any() and (has_tray or pen_width(frame) > 2.2 * pen_width(drawn))
    return morphed(inside, cv2.MORPH_ERODE, 9) if is_frame else None


def without_fittings(marks: Pixels, surface: Pixels | None) -> Pixels:
    """Return the marks without those, provided that a drawing lies further in."""
    x, y, width, height = cv2.boundingRect(marks)
    margin = min(x, y, marks.shape[1] - x - width, len(marks) - y - height)
    if surface is None and margin > _BAND * max(marks.shape):
        return marks
    small = above(reduced(marks, _SIDE), 20)
    inside = np.full_like(small, 255) if surface is None else above(resized(surface, small.shape), 128)
    depths = cv2.distanceTransform(np.pad(inside, 1), cv2.DIST_C, 3)[1:-1, 1:-1][small > 0]
    page = cv2.boundingRect(inside)
    band = _BAND * max(page[2:])
    if not depths.size or not depths.min() < band < depths.max():
        return marks
    count, numbers, stats, middles = cv2.connectedComponentsWithStats(small)
    owners = numbers[small > 0]
    is_inner = np.bincount(owners, depths > band, count) > 0
    is_outer = ~is_inner & (np.arange(count) > 0)
    is_fitting = _rings(stats[:, 2:4].max(axis=1), (middles - page[:2]) / page[2:], is_outer, is_inner)
    if surface is not None:
        is_shallow = np.bincount(owners, depths > band / 2, count) == 0
        is_fitting |= is_outer & is_shallow & (np.bincount(owners, depths <= 3, count) > 0)
    if not is_fitting.any():
        return marks
    fittings = morphed(
        is_fitting.view(np.uint8).take(np.asarray(numbers, np.int32)) * np.uint8(255), cv2.MORPH_DILATE, 3
    )
    return marks * (resized(fittings, marks.shape) == 0)


def _rings(sizes: NDArray, places: NDArray, is_outer: NDArray[np.bool_], is_inner: NDArray[np.bool_]) -> NDArray:
    """Return the marks in a straight row all along one side, unless the drawings further in are much like them."""
    is_ring = np.zeros_like(is_outer)
    for along, across in (places.T, places.T[::-1]):
        for is_near in (across < 0.2, across > 0.8):
            is_beside = is_outer & is_near
            if is_beside.sum() < _FEWEST_RINGS:
                continue
            size = np.quantile(sizes[is_beside], 0.7)
            row = is_beside & (sizes > size / 2) & (np.abs(across - np.median(across[is_beside])) < 0.06)
            steps = np.diff(np.sort(along[row]))
            is_row = row.sum() >= _FEWEST_RINGS and steps.sum() > 0.7 and steps.max() < 0.15
            if is_row and sizes[is_inner].max() > 1.8 * size and size > 8:
                is_ring |= is_beside & (np.abs(across - np.median(across[row])) < 0.08) & (sizes < 1.8 * size)
    return is_ring
