"""Finding the sheet, note or board in a picture that also shows the desk or wall around it."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.paper_colour import distance_from
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import above, border, channel_mean, morphed, pen_width, reduced, resized

_SIDE = 160
_DETAIL_SIDE = 640
_LEAST_SHARE = 0.06
_SHADOW_RATIO = 2.3
_HUE_RATIO = 1.22
_NOISE_FLOOR = 12
"""Added before dividing one brightness by another, so that noise in the dark does not count as a change."""


def drawing_surface(pixels: Pixels, paper: NDArray | None) -> Pixels | None:
    """Return a small mask of the four-sided surface that was drawn on, or None if it fills the picture.

    In a picture made by software a filled shape with details looks much the same, so there only a large light
    surface counts. `paper` is the colour of the paper, if that is even.
    """
    detail = reduced(pixels, _DETAIL_SIDE)
    small: Pixels = cv2.medianBlur(reduced(detail, _SIDE), 5)
    if min(small.shape[:2]) < 40:
        return None
    is_digital = paper is not None and bool((detail[::4, 1:] == detail[::4, :-1]).mean() > 0.75)
    if paper is not None and _is_tight_crop(distance_from(detail, paper)):
        return None
    found = (_four_sided(material, 0.5 if is_digital else _LEAST_SHARE) for material in _materials(small, is_digital))
    for surface in sorted((surface for surface in found if surface is not None), key=cv2.countNonZero, reverse=True):
        if _stands_out(small, surface) and _was_drawn_on(channel_mean(detail), surface, is_digital):
            return morphed(surface, cv2.MORPH_ERODE, 5)
    return None


def _is_tight_crop(dark: Pixels) -> bool:
    """Whether ink reaches every side and paper has the corners. What the outline encloses is then no surface."""
    is_ink = dark > dark.max() / 3
    touches_all = all(side.any() for side in (is_ink[0], is_ink[-1], is_ink[:, 0], is_ink[:, -1]))
    return bool(touches_all and is_ink[[0, 0, -1, -1], [0, -1, 0, -1]].sum() <= 1 and is_ink.mean() < 0.7)


def _materials(small: Pixels, is_digital: bool) -> Iterator[Pixels]:
    """Yield masks of what may be the surface: areas of one colour, and the largest smooth area clear of the edge."""
    grey = channel_mean(small)
    light = np.median(small[grey >= np.quantile(grey[::2, ::2], 0.92)], axis=0)
    yield _coloured_like(small, light, _SHADOW_RATIO)
    if not is_digital:
        yield from (_coloured_like(small, light, deeper * _SHADOW_RATIO) for deeper in (1.25, 2))
        steps = np.atleast_3d(morphed(small, cv2.MORPH_GRADIENT, 3))
        is_smooth = np.maximum.reduce(list(np.moveaxis(steps, 2, 0))) < 0.13 * grey + 3
        smooth = morphed(is_smooth.view(np.uint8), cv2.MORPH_OPEN, 3)
        _, areas, stats, _ = cv2.connectedComponentsWithStats(smooth, connectivity=4)
        is_clear = np.bincount(border(areas), minlength=len(stats)) < 0.2 * len(border(areas))
        if largest := (stats[1:, cv2.CC_STAT_AREA] * is_clear[1:]).max(initial=0):
            number = 1 + int(np.argmax(stats[1:, cv2.CC_STAT_AREA] == largest))
            yield morphed((areas == number).view(np.uint8) * np.uint8(255), cv2.MORPH_DILATE, 3)
        height, width = grey.shape
        middle = small[height // 3 : -height // 3, width // 3 : -width // 3]
        yield _coloured_like(small, np.median(middle, axis=(0, 1)), _SHADOW_RATIO)


def _coloured_like(small: Pixels, colour: NDArray, brightness_ratio: float) -> Pixels:
    """Light and shade change a surface's brightness, within limits, but hardly its hue."""
    levels = np.atleast_1d(colour + _NOISE_FLOOR).astype(np.float32)
    ratios = [(plane + np.float32(_NOISE_FLOOR)) / level for plane, level in zip(cv2.split(small), levels, strict=True)]
    highest, lowest = np.maximum.reduce(ratios), np.minimum.reduce(ratios)
    alike = (highest < _HUE_RATIO * lowest) & (highest < brightness_ratio) & (lowest > 1 / brightness_ratio)
    return morphed(alike.view(np.uint8) * np.uint8(255), cv2.MORPH_OPEN, 3)


def _four_sided(material: Pixels, least_share: float) -> Pixels | None:
    outlines = cv2.findContours(material, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return None
    outline = max(outlines, key=cv2.contourArea)
    hull = cv2.convexHull(outline)
    surface: Pixels = cv2.fillConvexPoly(np.zeros_like(material), hull, 255)
    inside = surface > 0
    if not least_share < inside.mean() < 0.99 or cv2.contourArea(outline) < 0.96 * cv2.contourArea(hull):
        return None
    corners = cv2.approxPolyDP(hull, 0.012 * cv2.arcLength(hull, True), True)[:, 0]
    in_view = ((corners > 1) & (corners < np.array(material.shape[::-1]) - 2)).all(axis=1)
    return surface if len(corners) >= 4 and in_view.sum() <= 4 and (material[inside] > 0).mean() > 0.5 else None


def _stands_out(small: Pixels, surface: Pixels) -> bool:
    """Whether it ends at a real edge. More of its colour beyond that would make it the inside of a drawn box."""
    steps = np.atleast_3d(morphed(small, cv2.MORPH_GRADIENT, 5))
    is_rim = morphed(surface, cv2.MORPH_ERODE, 3) < surface
    if (steps[is_rim].max(axis=1) > 0.16 * channel_mean(small)[is_rim] + 4).mean() < 0.7:
        return False
    alike = _coloured_like(small, np.median(small[surface > 0], axis=0), 1.2)
    return bool((alike[surface == 0] > 0).mean() < 0.25)


def _was_drawn_on(grey: Pixels, surface: Pixels, is_digital: bool) -> bool:
    """Whether it has marks of its own, and is not just part of a drawing or the lit part of a page."""

    def eroded(mask: Pixels, size: int) -> NDArray[np.bool_]:
        return resized(morphed(mask, cv2.MORPH_ERODE, size), grey.shape) > 128

    inner, outer = eroded(surface, 5), eroded(255 - surface, 7)
    edges = morphed(grey, cv2.MORPH_GRADIENT, 3)
    firm_edges = cv2.medianBlur(edges, 3)
    strongest = int(firm_edges[inner].max())
    level, around = np.median(grey[inner][::7]), np.median(grey[resized(surface, grey.shape) < 128][::7])
    if strongest < max(12 + 2 * np.median(edges[inner][::7]), 0.45 * (around - level)):
        return False
    is_strong = inner & (edges > 0.75 * strongest)
    at_rim = is_strong & ~eroded(surface, 9)
    lightest = morphed(grey, cv2.MORPH_DILATE, 5).astype(np.float32)
    is_mark_outside = outer & (edges > np.maximum(lightest * (0.55 * strongest / max(level, 1)), 20))
    if (is_mark_outside & (morphed(at_rim.view(np.uint8), cv2.MORPH_DILATE, len(grey) // 8) > 0)).sum() > 10:
        return False  # Strokes go on beyond it.
    if border(surface).mean() > 0.2 * 255:
        is_shadow = 0.2 * level < around < level and is_mark_outside.sum() > 0.2 * is_strong.sum()
        return not is_shadow and at_rim.sum() <= 0.03 * is_strong.sum()
    x, y, width, height = cv2.boundingRect(surface)
    margins = np.array([x, y, surface.shape[1] - x - width, surface.shape[0] - y - height])
    is_frame = is_digital or (margins.max() <= 1.3 * margins.min() + 2 and abs(around - level) > 0.45 * strongest)
    usual = resized(cv2.medianBlur(reduced(grey, _SIDE), 41), grey.shape)
    pen = pen_width(above(cv2.absdiff(grey, usual) * inner, 0.6 * strongest))
    return not is_frame or np.median(margins) / max(surface.shape) > min(2 * pen / max(grey.shape), 0.13)
