"""What cleaning cannot be sure of, and therefore tells the user."""

from collections.abc import Iterator

import cv2
import numpy as np

from wixkb.ink.cleaning.levels import firm_ink
from wixkb.ink.cleaning.marks import Sheet
from wixkb.ink.cleaning.polarity import odds_of_light_paper
from wixkb.ink.cleaning.ruling import FEWEST_TO_AGREE
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import above, border, channel_mean, dilated, morphed, reduced, sampled

_SIDE, _CLOSE_CALL, _TIGHT = 400, 2.0, 0.3
_DARK_RULING, _FAINT, _MUCH, _BROADEST, _HALO = 0.45, 0.12, 0.3, 15, 7
"""As shares of firm ink's darkness, and of its area; and in pixels."""


def doubts(sheet: Sheet, marks: Pixels) -> Iterator[str]:
    firm = firm_ink(dark := reduced(sheet.unruled, _SIDE), sheet.grain)
    if sheet.is_even and border(dark > firm / 2).mean() > _TIGHT:
        grey = channel_mean(sampled(sheet.pixels, _SIDE // 2))
        if abs(odds := odds_of_light_paper(grey > (int(grey.min()) + int(grey.max())) / 2)) < _CLOSE_CALL:
            taken = "dark" if odds > 0 else "light"
            yield f"it is cropped so tightly that either tone could be ink. The {taken} one was taken; leave a margin."
    if sheet.ruling_darkness > _DARK_RULING * firm:
        yield "its ruling is about as dark as its paler strokes, and any that run along it may have gone with it."
    if marks.shape == sheet.dark.shape and sum(map(len, sheet.ruling)) < FEWEST_TO_AGREE:
        kept = above(reduced(marks, _SIDE), 0)
        faint = above(morphed(dark, cv2.MORPH_TOPHAT, _BROADEST), sheet.grain + _FAINT * firm) > dilated(kept, _HALO)
        if np.count_nonzero(faint) > _MUCH * cv2.countNonZero(kept):
            yield "marks much paler than the pen were left out, as if they showed through from the back."
