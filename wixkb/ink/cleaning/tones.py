"""Broad areas that are paler than the pen. The rim of each tells what it is.

With the pen all round, it is a tint, as in a coloured-in drawing. With an edge much softer than the pen's, it is shade.
Otherwise it is the stroke of a pale marker.
"""

from typing import NamedTuple

import cv2
import numpy as np

from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import border, morphed, numbered, reduced, resized

_SIDE, _BROAD = 500, 5
_PALEST, _DARKEST, _PEN = 0.1, 0.75, 0.85
"""As shares of firm ink."""
_OUTLINED, _SOFTER, _LEAST_BREADTH = 0.75, 0.5, 0.025


class Tones(NamedTuple):
    tints: Pixels
    shade: Pixels


def tones_in(dark: Pixels, grain: int, firm: int) -> Tones | None:
    small = reduced(dark, _SIDE)
    is_middling = cv2.inRange(small, max(grain + 1, _PALEST * firm), _DARKEST * firm)
    tones = morphed(is_middling, cv2.MORPH_OPEN, _BROAD)
    if not tones.any():
        return None
    count, areas = numbered(tones)
    steps, peaks = morphed(small, cv2.MORPH_GRADIENT, 3), morphed(small, cv2.MORPH_DILATE, _BROAD)
    is_rim, is_by_pen = morphed(tones, cv2.MORPH_ERODE, 3) < tones, peaks > _PEN * firm
    is_free = is_rim & ~is_by_pen
    lengths, free = (np.bincount(areas[each], minlength=count) for each in (is_rim, is_free))
    abruptness = morphed(steps, cv2.MORPH_DILATE, 3)[is_free] / np.maximum(
        morphed(small, cv2.MORPH_DILATE, 15)[is_free], 1
    )
    of_pen = np.quantile(steps[at_pen], 0.7) / firm if (at_pen := is_by_pen & (small < _DARKEST * firm)).any() else 0
    breadths = np.bincount(areas.ravel(), minlength=count) / np.maximum(lengths, 1)
    is_tint = (free < (1 - _OUTLINED) * lengths) & (breadths > max(_LEAST_BREADTH * max(small.shape), _BROAD / 2))
    is_shade = ~is_tint & (np.bincount(areas[is_free], abruptness, count) < _SOFTER * of_pen * free)
    is_shade &= is_shade[border(areas)].any()  # A shadow comes from outside.
    tints, shade = (
        resized(morphed(255 * each.view(np.uint8).take(areas), cv2.MORPH_DILATE, _BROAD), dark.shape)
        for each in (is_tint, is_shade)
    )
    return Tones(tints, shade & cv2.inRange(dark, 0, _DARKEST * firm))
