"""The sheet, board or canvas in a picture that also shows what is around it.

It is the largest smooth, four-sided area that has marks on it and differs from its surround.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.perspective import View, square_on, warped
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import above, border, channel_max, channel_mean, is_digital, morphed, pen_width, reduced, resized

_SIDE, _DETAIL_SIDE, _SMALLEST = 200, 600, 120
_LEAST_SHARE, _MOST_SHARE, _LARGE_SHARE = 0.06, 0.95, 0.35
_STEPS = (0.25, 0.12, 0.05)
"""The changes of colour, as shares of the brightness, that are tried for the surface's edge."""
_SHADOWS, _SAME_HUE = (0.3, 0.45, 0.6), 1.15
"""The shares of the light that a shadow may leave, and how much more it may dim one channel than another."""
_BOXY, _WHOLE = 0.9, 0.5
_NOISE = 12
"""Added before one brightness is divided by another, so that noise in the dark does not count as a change."""
_CORNER, _CONVEX, _MOST_OF_THE_EDGE = 0.012, 0.95, 0.7
_ACROSS_THE_EDGE, _OUTLINE = 21, 0.6
_FEWEST_CONTROLS, _STRAY_MARKS, _TRAY = 8, 0.05, 1.3
_INSET, _UPRIGHT, _CLEAR, _BROADEST_STROKE = 0.012, 0.985, 3, 0.1


def on_surface(pixels: Pixels) -> tuple[Pixels, View]:
    """Return the surface alone, square on if its four corners show; or the whole picture if there is none."""
    if (outline := surface_in(pixels)) is None:
        return pixels, np.eye(3)
    outline += 2 * _INSET * (outline.mean(axis=0) - outline)
    x, y, width, height = cv2.boundingRect(outline)
    is_in_view = min(x, y, pixels.shape[1] - x - width, len(pixels) - y - height) > 2 * _INSET * max(width, height)
    is_askew = cv2.contourArea(outline) < _UPRIGHT * width * height and not is_digital(pixels)
    if len(outline) == 4 and is_in_view and is_askew:
        view, size = square_on(outline, pixels.shape)
        return warped(pixels, view, size), view
    pixels = pixels[y : y + height, x : x + width].copy()
    off = 255 - cv2.fillConvexPoly(np.zeros((height, width), np.uint8), (outline - (x, y)).astype(np.int32), 255)
    small = cv2.medianBlur(reduced(pixels, _SIDE // 2), 3)
    painted = cv2.inpaint(small, morphed(resized(off, small.shape), cv2.MORPH_DILATE, 3), 2, cv2.INPAINT_TELEA)
    return cv2.copyTo(resized(painted, pixels.shape), off, pixels), np.array([(1.0, 0, x), (0, 1, y), (0, 0, 1)])


def surface_in(pixels: Pixels) -> NDArray[np.float32] | None:
    if min(pixels.shape[:2]) < _SMALLEST:
        return None
    detail = reduced(pixels, _DETAIL_SIDE)
    ground, is_screen = cv2.medianBlur(reduced(detail, _SIDE), 5), is_digital(detail)
    steps, size = _steps(ground), np.array(ground.shape[1::-1])
    areas = [255 - above(steps, 255 * step) for step in _STEPS]
    outlines = [
        outline
        for area in (areas[-1:] if is_screen else [*areas, *_coloured_like_the_middle(ground)])
        for outline in cv2.findContours(morphed(area, cv2.MORPH_OPEN, 3), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        if _LEAST_SHARE < -cv2.contourArea(outline, oriented=True) / steps.size < _MOST_SHARE  # A hole's is positive.
    ]

    def rank(outline: NDArray) -> tuple[bool, float]:
        """A large one that is all in view comes first. Light that fades toward the corners makes larger ones."""
        area = cv2.contourArea(outline)
        return bool(area > _WHOLE * steps.size and ((outline > 0) & (outline < size - 1)).all()), area

    for outline in sorted(outlines, key=rank, reverse=True):
        hull = cv2.convexHull(outline)
        corners = cv2.approxPolyDP(hull, _CORNER * cv2.arcLength(hull, True), True)[:, 0]
        in_view = np.count_nonzero(((corners > 1) & (corners < size - 2)).all(axis=1))
        is_boxy = in_view <= 4 or cv2.contourArea(hull) > _BOXY * np.prod(cv2.minAreaRect(hull)[1])
        if not (len(corners) >= 4 and is_boxy and cv2.contourArea(outline) > _CONVEX * cv2.contourArea(hull)):
            continue
        inside = cv2.fillConvexPoly(np.zeros_like(steps), hull, 255)
        is_central = inside.mean() > 255 * _LARGE_SHARE and inside[size[1] // 2, size[0] // 2]
        is_cut = border(inside).any()
        if is_screen:
            is_plausible = is_central and cv2.countNonZero(inside) > _UPRIGHT * np.prod(cv2.boundingRect(hull)[2:])
        else:  # A shadow's edge is softer than a page's.
            at_edge = morphed(steps, cv2.MORPH_DILATE, 5)[_rim(inside)] > 255 * _STEPS[-2 if is_cut else -1]
            is_plausible = (is_central or not is_cut) and at_edge.sum() > _MOST_OF_THE_EDGE * len(at_edge)
        if is_plausible and _was_drawn_on(detail, ground, inside, is_screen):
            return ((corners + 0.5) * pixels.shape[1::-1] / size).astype(np.float32)
    return None


def _steps(pixels: Pixels) -> Pixels:
    brightness = cv2.add(channel_max(morphed(pixels, cv2.MORPH_DILATE, 3)), _NOISE)
    return cv2.divide(channel_max(morphed(pixels, cv2.MORPH_GRADIENT, 3)), brightness, scale=255)


def _rim(mask: Pixels) -> NDArray[np.bool_]:
    return morphed(mask, cv2.MORPH_ERODE, 3) < mask


def _coloured_like_the_middle(ground: Pixels) -> Iterator[Pixels]:
    """Light and shade change a surface's brightness, but hardly its hue."""
    height, width = ground.shape[:2]
    middle = np.median(ground[height // 3 : -height // 3 : 2, width // 3 : -width // 3 : 2], axis=(0, 1))
    ratios = np.moveaxis((np.atleast_3d(ground) + np.float32(_NOISE)) / np.float32(middle + _NOISE), 2, 0).copy()
    highest, lowest = ratios.max(axis=0), ratios.min(axis=0)
    return (((highest < _SAME_HUE * lowest) & (lowest > shadow)).view(np.uint8) for shadow in _SHADOWS)


def _was_drawn_on(detail: Pixels, ground: Pixels, inside: Pixels, is_screen: bool) -> bool:
    """A filled shape has no marks within, a drawn box has the same paper around it, and a shadow has marks in it."""
    inner, outer, core = (
        resized(morphed(side, cv2.MORPH_ERODE, inset), detail.shape) > 128
        for side, inset in ((inside, 7), (255 - inside, 7), (inside, 17))
    )
    edges = _steps(detail)
    strongest = cv2.medianBlur(edges, 3)[core].max(initial=0)
    if not outer.any() or strongest <= _NOISE + _CLEAR * np.median(edges[inner][::7]):
        return False
    ratios, is_same = _across_the_edge(ground, inside)
    if is_same.mean() > 1 - _MOST_OF_THE_EDGE:
        return not (is_screen or border(inside).any()) and _has_tray(ground, inside)
    marks, usual = above(edges, strongest / 2), np.median(ratios, axis=0)
    if is_screen:
        has_controls = cv2.connectedComponents(marks * outer)[0] > _FEWEST_CONTROLS
        return has_controls or (usual.mean() < 1 and _is_broad(detail, inside, inner))
    if border(inside).any() and usual.min() > _SHADOWS[0] and usual.max() < _SAME_HUE * usual.min():
        return marks[outer | (inner & ~core)].sum() < _STRAY_MARKS * marks[inner].sum()
    return _is_broad(detail, inside, inner)


def _across_the_edge(ground: Pixels, inside: Pixels) -> tuple[NDArray, NDArray[np.bool_]]:
    """Return, all along the edge, each channel's ratio of outside to inside, and whether both may be one paper."""
    sides = [morphed(side, cv2.MORPH_ERODE, 5) for side in (inside, 255 - inside)]
    edge = _rim(inside) & (morphed(sides[1], cv2.MORPH_DILATE, _ACROSS_THE_EDGE) > 0)
    within, beyond = (
        np.atleast_3d(morphed(cv2.bitwise_and(ground, ground, mask=side), cv2.MORPH_DILATE, _ACROSS_THE_EDGE))[edge]
        + np.float32(_NOISE)
        for side in sides
    )
    between = np.atleast_3d(morphed(ground, cv2.MORPH_ERODE, 9))[edge] + np.float32(_NOISE)
    is_outlined = (between < _OUTLINE * np.minimum(within, beyond)).any(axis=1)
    return beyond / within, np.abs(beyond / within - 1).max(axis=1) < np.where(is_outlined, _STEPS[0], _STEPS[-1])


def _has_tray(ground: Pixels, inside: Pixels) -> bool:
    """A board may be the colour of its wall. Then it shows by its broad frame, which is heavier at the bottom."""
    left, top, width, height = cv2.boundingRect(inside)
    around = morphed(inside, cv2.MORPH_DILATE, _ACROSS_THE_EDGE) - inside
    frame = morphed(channel_mean(ground), cv2.MORPH_BLACKHAT, _ACROSS_THE_EDGE) & around
    halves = np.split(frame[:, left + width // 3 : left + 2 * width // 3], [top + height // 2])
    upper, lower = (np.median(half.sum(axis=0)) for half in halves)
    return bool(inside.mean() > 255 * _LARGE_SHARE and lower > _TRAY * upper and upper > _CLEAR * _NOISE)


def _is_broad(detail: Pixels, inside: Pixels, inner: NDArray[np.bool_]) -> bool:
    """Whether the surround fills the corners, and is so much broader than the strokes within as not to be one."""
    corners, grey = detail[[0, 0, -1, -1], [0, -1, 0, -1]], channel_mean(detail)
    if np.abs(corners - np.median(detail[::4, ::4][inner[::4, ::4]], axis=0)).max() < _NOISE:
        return False
    marks = cv2.absdiff(grey, resized(cv2.medianBlur(reduced(grey, _SIDE // 2), _ACROSS_THE_EDGE), grey.shape)) * inner
    breadth = cv2.distanceTransform(255 - inside, cv2.DIST_C, 3).max() / max(inside.shape)
    return bool(breadth > min(2 * pen_width(above(marks, marks.max() / 2)) / max(grey.shape), _BROADEST_STROKE))
