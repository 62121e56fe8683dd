"""A photograph of things is a picture that the model of ink on paper does not explain.

The signs of that are weighed by a logistic regression. It was fitted to crops of 71 photographs against 1,700 real and
simulated drawings, and leans towards drawings: a photograph that is let through is still a stranger.
"""

import cv2
import numpy as np

from wixkb.ink.cleaning.levels import firm_ink
from wixkb.ink.cleaning.marks import Sheet
from wixkb.ink.imaging import Areas, above, channel_mean, dilated, reduced

_SIDE, _FINE, _LEAST_BARE, _PALE, _FEWEST_PIECES = 256, 7, 0.1, 0.15, 3
_DIM, _LEAST_DETAIL, _LEAST_SHARE = 20.0, 0.05, 0.01
"""Added before dividing, or taking a logarithm."""
_WEIGHTS, _BIAS = np.array([1.79, -6.37, 2.25, 1.67, 0.98, 0.82]), 4.3


def is_photograph(sheet: Sheet) -> bool:
    if sheet.is_even or max(sheet.dark.shape) < _SIDE / 2:
        return False
    firm = max(firm_ink(dark := reduced(sheet.unruled, _SIDE), sheet.grain), 1)
    if (pieces := Areas(ink := above(dark, firm / 2)).count) < _FEWEST_PIECES:
        return False
    grey, is_bare = channel_mean(pixels := reduced(sheet.pixels, _SIDE)), dilated(ink, _FINE) == 0
    is_bare |= is_bare.mean() < _LEAST_BARE
    colours = np.atleast_3d(cv2.medianBlur(pixels, _FINE - 2))[is_bare][::4] + _DIM
    hues = (colours / colours.mean(axis=1, keepdims=True)).std(axis=0).max() + _LEAST_SHARE
    detail = grey.astype(np.float32) - cv2.medianBlur(grey, _FINE)
    lighter, darker = (np.square(side).mean() + _LEAST_DETAIL for side in (detail.clip(0), detail.clip(None, 0)))
    lean = np.log(lighter / darker)  # A pen's fine marks go all one way, and mostly darker. A thing's go both ways.
    unexplained = np.mean(is_bare & (dark > _PALE * firm)) + _LEAST_SHARE
    signs = np.log(pieces), np.median(grey) / 255, -abs(lean), lean, np.log(hues), np.log(unexplained)
    return bool(_WEIGHTS @ signs + _BIAS > 0)
