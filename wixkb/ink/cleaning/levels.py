"""How dark the paper's grain and the pen are, and which darkness is therefore ink."""

import cv2
import numpy as np

from wixkb.ink.cleaning.tones import tones_in
from wixkb.ink.drawing import STROKE_LEVEL, Pixels
from wixkb.ink.imaging import above, histogram, morphed, numbered, pen_width, quantile

_PATCH, _BARE, _ABOVE_GRAIN = 7, 0.25, 1.4
"""A patch's side; the share of patches that are surely bare; and how far grain may exceed theirs."""
_MOST_GRAIN = 70
_FAINTEST, _ROOM = 10, 8
_OUTLIERS = 12
"""So many of the darkest pixels may be noise."""
_FIRM = 0.6
"""The share of strokes' edges that firm ink is darker than."""
_PALE, _ALWAYS_INK = 0.42, 80
"""A stroke is somewhere this share of firm ink, or else this dark. Writing on the back is paler."""
_ON_A_SCREEN = 40
"""The same, where there is no paper for anything to show through."""
_FADED = 0.75
"""The share of that to which it may fade."""
_SHARPENING = (1.1, 2.2), (0, 4.5)
"""By the blur's standard deviation, in pixels."""
_STEEP, _MOST_BLUR = 1.3, 5
"""A soft stroke ends well up its slope, which is steepened by this factor."""
_NEARLY_FIRM = 0.85


def grain_of(dark: Pixels) -> int:
    """Return the darkness that bare paper seldom exceeds."""
    peaks = morphed(dark, cv2.MORPH_DILATE, _PATCH)[::_PATCH, ::_PATCH]
    counts = np.bincount(peaks.ravel(), minlength=256)[:_MOST_GRAIN]
    return round(_ABOVE_GRAIN * quantile(counts, _BARE))


def firm_ink(dark: Pixels, grain: int) -> int:
    """Return the darkness of a firm stroke, or 0 if nothing stands out. Edges vote, so that a fill does not decide."""
    counts = histogram(dark)
    darkest = quantile(counts, 1 - min(_OUTLIERS * bool(grain), counts[grain + _FAINTEST :].sum() / 4) / dark.size)
    if darkest < _ABOVE_GRAIN * grain + _FAINTEST:
        return 0
    palest = round(max(grain + _FAINTEST, min(_PALE * darkest, _ALWAYS_INK)))
    dark = dark[_around(above(dark, palest))]
    peaks = morphed(dark, cv2.MORPH_DILATE, 5)
    is_edge = cv2.compare(morphed(dark, cv2.MORPH_GRADIENT, 3), cv2.convertScaleAbs(peaks, alpha=1 / 3), cv2.CMP_GT)
    votes = histogram(peaks, is_edge & above(peaks, palest))
    return quantile(votes, _FIRM) or darkest


def _around(mask: Pixels) -> tuple[slice, slice]:
    x, y, width, height = cv2.boundingRect(mask)
    return np.s_[max(y - _ROOM, 0) : y + height + _ROOM, max(x - _ROOM, 0) : x + width + _ROOM]


def at_full_contrast(dark: Pixels, grain: int, firm: int, ruling: float, *, is_soft: bool) -> Pixels:
    """Bring strokes to 255, the paler ones too, and drop whatever is not a stroke, its soft edge or a tint."""
    palest = min(
        max(
            min(_PALE * firm, _ALWAYS_INK if is_soft or grain or ruling else _ON_A_SCREEN),
            _ABOVE_GRAIN * grain,
            grain + _FAINTEST,
        ),
        _NEARLY_FIRM * firm,
    )
    surely = max(palest, min(_ABOVE_GRAIN * ruling, _NEARLY_FIRM * firm))
    area = _around(above(dark, palest))
    marks, dark = np.zeros_like(dark), dark[area]
    if tones := tones_in(dark, grain, firm):
        dark = cv2.subtract(dark, tones.shade)
    pen = pen_width(above(dark, max(firm / 2, palest)))
    sharp = _sharpened(dark, firm) if is_soft else dark
    floor = min(_FADED * max(palest, (palest + surely) / 2) * 255 / STROKE_LEVEL, firm)
    nearby = morphed(dark, cv2.MORPH_DILATE, min(round(2 * pen) + 3, 15)).clip(round(floor), firm)
    strokes: Pixels = cv2.divide(sharp, nearby, scale=255)
    if is_soft:
        strokes = cv2.addWeighted(strokes, _STEEP, strokes, 0, 255 * (1 - _STEEP))
    count, pieces = numbered(above(strokes, STROKE_LEVEL))
    is_firm = np.zeros(count, np.uint8)
    is_firm[pieces[dark > surely]], is_firm[0] = 255, 0
    strokes &= morphed(is_firm[pieces], cv2.MORPH_DILATE, 3)
    marks[area] = (
        cv2.copyTo(cv2.convertScaleAbs(dark, alpha=255 / firm).clip(max=STROKE_LEVEL - 1), tones.tints, strokes)
        if tones
        else strokes
    )
    return marks


def _sharpened(dark: Pixels, firm: int) -> Pixels:
    """Undo blur, which would fill small holes. The steepness of the pen's edge tells how much there is."""
    steps = morphed(dark, cv2.MORPH_GRADIENT, 3)
    slope = quantile(histogram(steps, cv2.inRange(dark, 0.35 * firm, 0.65 * firm)), 0.75) / 2
    blur = min(firm / max(slope, 1) / 2, _MOST_BLUR)
    if not (amount := np.interp(blur, *_SHARPENING)):
        return dark
    fine, coarse = (cv2.GaussianBlur(dark, (0, 0), blur * share) for share in (0.3, 1.1))
    return cv2.addWeighted(fine, 1 + amount, coarse, -amount, 0)
