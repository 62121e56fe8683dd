"""The sheet, board or canvas in a picture that also shows what is around it.

It is the largest smooth, four-sided area that has marks on it and differs from its surround.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.perspective import View, square_on, warped
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import (
    above,
    border,
    channel_max,
    channel_mean,
    dilated,
    eroded,
    gradient,
    is_digital,
    morphed,
    pen_width,
    reduced,
    resized,
)

_SIDE, _DETAIL_SIDE, _SMALLEST = 200, 600, 120
_RIM, _WELL_INSIDE, _ACROSS = 5, 17, 21
"""Widths, in pixels at `_SIDE`: of a surface's edge; of what may be a stroke cut by that edge; and of a frame."""
_LEAST_SHARE, _LARGE_SHARE, _MOST_SHARE, _MOST_CUT = 0.06, 0.35, 0.95, 0.85
_STEP, _FINE_STEP, _NOISE = 0.12, 0.05, 12
"""Changes of colour, as shares of the brightness; and what is added to that, so that noise in the dark is no change."""
_SHADOWS, _SAME_HUE = (0.3, 0.45, 0.6), 1.15
"""The shares of the light that a shadow may leave, and how much more it may dim one channel than another."""
_CORNER, _CONVEX, _BOXY, _UPRIGHT, _INSET = 0.012, 0.95, 0.9, 0.985, 0.024
"""As shares of an outline's length; of its hull, its least rectangle and its upright box; and of its size."""
_MOST_OF_THE_EDGE, _STRAY_MARKS, _FEWEST_CONTROLS = 0.7, 0.05, 8
_CLEAR, _TRAY, _BROADEST_PEN = 3, 1.3, 6
"""How many times the noise a mark or a frame is; how many times heavier a tray is than a frame; and in pixels."""


def on_surface(pixels: Pixels) -> tuple[Pixels, View]:
    """Return the surface alone, square on if its four sides show; or the whole picture if there is none."""
    if min(pixels.shape[:2]) < _SMALLEST or (outline := _outline(pixels)) is None:
        return pixels, np.eye(3)
    outline += _INSET * (outline.mean(axis=0) - outline)
    x, y, width, height = cv2.boundingRect(outline)
    corners = cv2.approxPolyN(outline, 4).reshape(4, 2)  # A corner that is out of view is where its sides would meet.
    middles = (corners + np.roll(corners, 1, axis=0)) / 2
    is_in_view = np.minimum(middles, pixels.shape[1::-1] - middles).min() > _INSET * max(width, height)
    if is_in_view and cv2.contourArea(outline) < _UPRIGHT * width * height and not is_digital(pixels):
        view, size = square_on(corners, pixels.shape)
        return warped(pixels, view, size), view
    pixels = pixels[y : y + height, x : x + width].copy()
    off = 255 - cv2.fillConvexPoly(np.zeros((height, width), np.uint8), (outline - (x, y)).astype(np.int32), 255)
    small = cv2.medianBlur(reduced(pixels, _SIDE // 2), 3)
    painted = cv2.inpaint(small, dilated(resized(off, small.shape)), 2, cv2.INPAINT_TELEA)
    return cv2.copyTo(resized(painted, pixels.shape), off, pixels), np.array([(1.0, 0, x), (0, 1, y), (0, 0, 1)])


def _outline(pixels: Pixels) -> NDArray[np.float32] | None:
    detail = reduced(pixels, _DETAIL_SIDE)
    ground, is_screen = cv2.medianBlur(reduced(detail, _SIDE), _RIM), is_digital(detail)
    size = np.array(ground.shape[1::-1])
    outlines = [
        outline
        for area in _smooth_areas(ground, is_screen)
        for outline in cv2.findContours(morphed(area, cv2.MORPH_OPEN, 3), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        if _LEAST_SHARE < -cv2.contourArea(outline, oriented=True) / size.prod() < _MOST_SHARE  # A hole's is positive.
    ]
    for outline in sorted(outlines, key=cv2.contourArea, reverse=True):
        area = cv2.contourArea(hull := cv2.convexHull(outline))
        corners = cv2.approxPolyDP(hull, _CORNER * cv2.arcLength(hull, True), True)[:, 0]
        in_view = np.count_nonzero(((corners > 1) & (corners < size - 2)).all(axis=1))
        is_boxy = len(corners) >= 4 and (in_view <= 4 or area > _BOXY * np.prod(cv2.minAreaRect(hull)[1]))
        is_boxy &= not is_screen or area > _BOXY * np.prod(cv2.boundingRect(hull)[2:])  # A window stands upright.
        inside = cv2.fillConvexPoly(np.zeros(size[::-1], np.uint8), hull, 255)
        is_central = area > _LARGE_SHARE * inside.size and inside[size[1] // 2, size[0] // 2]
        cut = border(inside).mean() / 255  # Less around it than a side is only something in a corner.
        is_placed = cut < _MOST_CUT if is_central else not (is_screen or cut)
        if is_boxy and is_placed and cv2.contourArea(outline) > _CONVEX * area and _is_surface(detail, ground, inside):
            return ((corners + 0.5) * pixels.shape[1::-1] / size).astype(np.float32)
    return None


def _smooth_areas(ground: Pixels, is_screen: bool) -> Iterator[Pixels]:
    """Yield what has no edge in it, and what is coloured like the middle: shade hardly changes the hue."""
    yield 255 - above(steps := _steps(ground), 255 * _FINE_STEP)
    if not is_screen:
        yield 255 - above(steps, 255 * _STEP)
        height, width = ground.shape[:2]
        middle = np.median(ground[height // 3 : -height // 3 : 2, width // 3 : -width // 3 : 2], axis=(0, 1))
        ratios = np.moveaxis((np.atleast_3d(ground) + np.float32(_NOISE)) / np.float32(middle + _NOISE), 2, 0).copy()
        highest, lowest = ratios.max(axis=0), ratios.min(axis=0)
        yield from (((highest < _SAME_HUE * lowest) & (lowest > shadow)).view(np.uint8) for shadow in _SHADOWS)


def _steps(pixels: Pixels) -> Pixels:
    brightness = cv2.add(channel_max(dilated(pixels)), _NOISE)
    return cv2.divide(channel_max(gradient(pixels)), brightness, scale=255)


def _is_surface(detail: Pixels, ground: Pixels, inside: Pixels) -> bool:
    """A filled shape has no marks within, a drawn box has the same paper around it, and a shadow has marks in it."""
    sides = ((inside, _RIM + 2), (255 - inside, _RIM + 2), (inside, _WELL_INSIDE))
    inner, outer, core = (resized(eroded(side, inset), detail.shape) > 128 for side, inset in sides)
    edges, is_screen, is_cut = _steps(detail), is_digital(detail), border(inside).any()
    strongest = cv2.medianBlur(edges, 3)[core].max(initial=0)
    if not outer.any() or strongest <= _NOISE + _CLEAR * np.median(edges[inner][::7]):
        return False
    if not (is_screen or is_cut) and _has_tray(ground, inside):
        return True
    (ratios, steps), marks = _across_the_edge(ground, inside), above(edges, int(strongest) / 2)
    is_edge = np.abs(ratios - 1).max(axis=1) > (_FINE_STEP if is_screen else _STEP)
    is_edge &= steps > (_STEP if is_cut and not is_screen else _FINE_STEP)  # A shadow's edge is softer than a page's.
    if is_edge.sum() <= _MOST_OF_THE_EDGE * len(is_edge):
        return False
    usual, paper = np.median(ratios, axis=0), np.median(detail[::4, ::4][inner[::4, ::4]], axis=0)
    if is_screen and cv2.connectedComponents(marks * outer)[0] > _FEWEST_CONTROLS:
        return True
    if is_cut and not is_screen and usual.min() > _SHADOWS[0] and usual.max() < _SAME_HUE * usual.min():
        return marks[outer | (inner & ~core)].sum() < _STRAY_MARKS * marks[inner].sum()
    # The bold outline of a tightly cropped box leaves the corners bare, or is no broader than the strokes within it.
    breadth = cv2.distanceTransform(255 - inside, cv2.DIST_C, 3).max()
    is_broad = breadth > min(2 * _pen(ground, inside), _ACROSS) and not (is_screen and usual.mean() > 1)
    return bool(is_broad and np.abs(detail[[0, 0, -1, -1], [0, -1, 0, -1]] - paper).max() > _NOISE)


def _pen(ground: Pixels, inside: Pixels) -> float:
    grey = channel_mean(ground)
    marks = cv2.absdiff(grey, cv2.medianBlur(grey, 2 * _ACROSS + 1)) & eroded(inside, _RIM + 2)
    return pen_width(above(marks, marks.max() / 2))


def _across_the_edge(ground: Pixels, inside: Pixels) -> tuple[NDArray, NDArray]:
    """Return, all along the edge, each channel's ratio of the paper outside to that inside, and the steepest step."""
    sides = [eroded(side, _RIM) for side in (inside, 255 - inside)]
    edge = (eroded(inside) < inside) & (dilated(sides[1], _ACROSS) > 0)
    bare = morphed(ground, cv2.MORPH_OPEN, 2 * _RIM)  # Without lines of chalk. The lightest of the rest is paper.
    papers = (dilated(cv2.bitwise_and(bare, bare, mask=side), _ACROSS) for side in sides)
    within, beyond = (np.atleast_3d(paper)[edge] + np.float32(_NOISE) for paper in papers)
    return beyond / within, dilated(_steps(ground), _RIM)[edge] / 255


def _has_tray(ground: Pixels, inside: Pixels) -> bool:
    """A board may be the colour of its wall. Then it shows by a frame that is heavier below, and broader than a pen."""
    left, top, width, height = cv2.boundingRect(inside)
    frame = morphed(channel_mean(ground), cv2.MORPH_BLACKHAT, _ACROSS) & (dilated(inside, _ACROSS) - inside)
    halves = np.split(frame[:, left + width // 3 : left + 2 * width // 3], [top + height // 2])
    upper, lower = (np.median(half.sum(axis=0)) for half in halves)
    is_broad = np.median(np.sum(halves[1] > halves[1].max(axis=0) / _CLEAR, axis=0)) > _BROADEST_PEN
    return bool(inside.mean() > 255 * _LARGE_SHARE and is_broad and lower > _TRAY * upper and upper > _CLEAR * _NOISE)
