"""Broad areas that are paler than the pen. The rim of each tells what it is.

With the pen all round, it is a tint, as in a coloured-in drawing. With an edge much softer than the pen's, it is shade.
Otherwise it is the stroke of a pale marker.
"""

import cv2
import numpy as np

from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import Areas, border, dilated, gradient, morphed, reduced, resized

_SIDE, _BROAD, _WHOLE_SLOPE = 500, 5, 15
_PALEST, _DARKEST, _PEN = 0.1, 0.75, 0.85
"""As shares of firm ink."""
_OUTLINED, _LEAST_BREADTH, _SOFTER, _STEEPER_EDGES = 0.75, 0.025, 0.5, 0.7


def tints_and_shade(dark: Pixels, grain: int, firm: int) -> tuple[Pixels, Pixels] | None:
    small = reduced(dark, _SIDE)
    tones = morphed(cv2.inRange(small, max(grain + 1, _PALEST * firm), _DARKEST * firm), cv2.MORPH_OPEN, _BROAD)
    if not tones.any():
        return None
    areas, steps, is_free = Areas(tones), gradient(small), dilated(small, _BROAD) <= _PEN * firm
    lengths, free = areas.along_rims(np.ones_like(small)), areas.along_rims(is_free)
    abruptness = areas.along_rims(is_free * dilated(steps) / np.maximum(dilated(small, _WHOLE_SLOPE), 1))
    at_pen = steps[~is_free & (small < _DARKEST * firm)]
    is_broad = np.bincount(areas.numbers.ravel()) > lengths * max(_LEAST_BREADTH * max(small.shape), _BROAD / 2)
    is_tint = is_broad & (free < (1 - _OUTLINED) * lengths)
    is_shade = ~is_tint & (abruptness < _SOFTER * free * (at_pen.size and np.quantile(at_pen, _STEEPER_EDGES) / firm))
    is_shade &= is_shade[border(areas.numbers)].any()  # A shadow comes from outside.
    tints, shade = (resized(dilated(areas.mask(each), _BROAD), dark.shape) for each in (is_tint, is_shade))
    return tints, shade & cv2.inRange(dark, 0, _DARKEST * firm)
