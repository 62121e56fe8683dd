"""A photograph of things is a picture that the model of ink on paper does not explain.

The signs of that are weighed by a logistic regression. It was fitted to crops of 57 photographs against 1,800 real and
simulated drawings, and leans towards drawings: a photograph that is let through is still a stranger.
"""

from typing import NamedTuple

import cv2
import numpy as np

from wixkb.ink.cleaning.levels import firm_ink
from wixkb.ink.cleaning.marks import Sheet
from wixkb.ink.imaging import above, channel_mean, morphed, reduced

_SIDE, _FEWEST_PIECES = 256, 5
_PALE, _STEP = 0.15, 0.04
_DIM = 20.0
"""Added to a brightness before dividing by it."""


class _Signs(NamedTuple):
    middle_tones: float
    """The log of the share of the page that is away from ink, and yet not bare."""
    steps: float
    """The log of the share in which the paper itself has edges."""
    pieces: float
    """The log of their number."""
    brightness: float
    symmetry: float
    """The log of how near the fine light marks and the fine dark ones are to being as strong as each other."""
    hues: float
    """The log of the spread in the paper's hue."""
    blur: float
    """Of the ink's edge."""


_WEIGHTS, _BIAS = _Signs(0.26, 1.28, 0.86, -5.01, 0.71, 0.62, 4.14), 4.8


def is_photograph(sheet: Sheet, pieces: int) -> bool:
    if sheet.is_even or pieces < _FEWEST_PIECES or max(sheet.dark.shape) < _SIDE / 2:
        return False
    dark, pixels = reduced(sheet.unruled, _SIDE), reduced(sheet.pixels, _SIDE)
    grey = channel_mean(pixels)
    firm = max(firm_ink(dark, sheet.grain), 1)
    ink = above(dark, firm / 2)
    if not ink.any():
        return False
    is_bare = morphed(ink, cv2.MORPH_DILATE, 7) == 0
    is_bare |= is_bare.mean() < 0.1
    paper = morphed(grey if grey[ink > 0].mean() <= grey[is_bare].mean() else 255 - grey, cv2.MORPH_CLOSE, 15)
    detail = grey.astype(np.float32) - cv2.medianBlur(grey, 7)
    lighter, darker = (np.square(side).mean() + 0.05 for side in (detail.clip(0), detail.clip(None, 0)))
    colours = np.atleast_3d(cv2.medianBlur(pixels, 5))[is_bare][::4] + _DIM
    signs = _Signs(
        middle_tones=np.log(((dark > _PALE * firm) & is_bare).mean() + 0.01),
        steps=np.log((morphed(paper, cv2.MORPH_GRADIENT, 3) > _STEP * (paper + _DIM)).mean() + 0.005),
        pieces=np.log(pieces),
        brightness=float(np.median(grey[is_bare])) / 255,
        symmetry=np.log(min(lighter, darker) / max(lighter, darker)),
        hues=np.log((colours / colours.mean(axis=1, keepdims=True)).std(axis=0).max() + 0.01),
        blur=-np.log(
            np.quantile(
                morphed(dark, cv2.MORPH_GRADIENT, 3)[morphed(ink, cv2.MORPH_GRADIENT, 3) >= ink.max() - ink.min()], 0.7
            )
            / firm
            + 0.05
        ),
    )
    return bool(np.dot(_WEIGHTS, signs) + _BIAS > 0)
