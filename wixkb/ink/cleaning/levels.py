"""How dark the paper's grain and the pen are, and which darkness is therefore ink."""

import cv2
import numpy as np

from wixkb.ink.cleaning.tones import tints_and_shade
from wixkb.ink.drawing import STROKE_LEVEL, Pixels
from wixkb.ink.imaging import Areas, above, around, dilated, gradient, histogram, pen_width, quantile

_PATCH, _BARE, _ABOVE_GRAIN, _MOST_GRAIN = 7, 0.25, 1.4, 70
"""A patch's side; the share of patches that are surely bare; and how far grain may exceed theirs, and in all."""
_FAINTEST, _OUTLIERS, _ROOM, _TO_THE_PEAK, _MOST_NEARBY = 10, 12, 8, 5, 15
_FIRM, _NEARLY_FIRM = 0.6, 0.85
"""The share of strokes' edges that firm ink is darker than; and the most of that which is asked of any stroke."""
_PALE, _ALWAYS_INK, _ON_A_SCREEN, _FADED = 0.42, 80, 40, 0.75
"""A stroke is somewhere this share of firm ink, or so dark, and may then fade. Writing on the back is paler."""
_STEEP, _MIDWAY, _STEEPER_EDGES, _MOST_BLUR = 1.3, (0.35, 0.65), 0.75, 5
"""A soft stroke ends well up its slope, which is steepened by this factor, and measured midway."""
_SHARPENING, _UNSHARP = ((1.1, 2.2), (0, 4.5)), (0.3, 1.1)
"""The amount, by the blur's standard deviation in pixels; and the two blurs that are subtracted, as shares of it."""


def grain_of(dark: Pixels) -> int:
    """Return the darkness that bare paper seldom exceeds."""
    peaks = dilated(dark, _PATCH)[::_PATCH, ::_PATCH]
    return round(_ABOVE_GRAIN * quantile(np.bincount(peaks.ravel(), minlength=256)[:_MOST_GRAIN], _BARE))


def firm_ink(dark: Pixels, grain: int) -> int:
    """Return the darkness of a firm stroke, or 0 if nothing stands out. Edges vote, so that a fill does not decide."""
    counts = histogram(dark := dark[around(above(dark, grain + _FAINTEST - 1), _ROOM)])
    darkest = quantile(counts, 1 - min(_OUTLIERS * bool(grain), counts[grain + _FAINTEST :].sum() / 4) / dark.size)
    if darkest < _ABOVE_GRAIN * grain + _FAINTEST:
        return 0
    palest = round(max(grain + _FAINTEST, min(_PALE * darkest, _ALWAYS_INK)))
    peaks = dilated(dark := dark[around(above(dark, palest), _ROOM)], _TO_THE_PEAK)
    is_edge = cv2.compare(gradient(dark), cv2.convertScaleAbs(peaks, alpha=1 / 3), cv2.CMP_GT)
    return quantile(histogram(peaks, is_edge & above(peaks, palest)), _FIRM) or darkest


def at_full_contrast(dark: Pixels, grain: int, firm: int, ruling: float, *, is_soft: bool) -> Pixels:
    """Bring strokes to 255, the paler ones too, and drop whatever is not a stroke, its soft edge or a tint."""
    pale = min(_PALE * firm, _ALWAYS_INK if is_soft or grain or ruling else _ON_A_SCREEN)
    palest = min(max(pale, _ABOVE_GRAIN * grain, grain + _FAINTEST), _NEARLY_FIRM * firm)
    surely, area = max(palest, min(_ABOVE_GRAIN * ruling, _NEARLY_FIRM * firm)), around(above(dark, palest), _ROOM)
    marks, dark = np.zeros_like(dark), dark[area]
    if tones := tints_and_shade(dark, grain, firm):
        tints, shade = tones
        dark = cv2.subtract(dark, shade)
    reach = min(round(2 * pen_width(above(dark, max(firm / 2, palest)))) + 3, _MOST_NEARBY)
    nearby = dilated(dark, reach).clip(round(min(_FADED * (palest + surely) / 2 * 255 / STROKE_LEVEL, firm)), firm)
    strokes: Pixels = cv2.divide(_sharpened(dark, firm) if is_soft else dark, nearby, scale=255)
    if is_soft:
        strokes = cv2.addWeighted(strokes, _STEEP, strokes, 0, 255 * (1 - _STEEP))
    pieces = Areas(above(strokes, STROKE_LEVEL))
    strokes &= dilated(pieces.mask(np.bincount(pieces.numbers[dark > surely], minlength=pieces.count) > 0))
    if tones:
        cv2.copyTo(cv2.convertScaleAbs(dark, alpha=255 / firm).clip(max=STROKE_LEVEL - 1), tints, strokes)
    marks[area] = strokes
    return marks


def _sharpened(dark: Pixels, firm: int) -> Pixels:
    """Undo blur, which would fill small holes. The steepness of the pen's edge tells how much there is."""
    steps = histogram(gradient(dark), cv2.inRange(dark, _MIDWAY[0] * firm, _MIDWAY[1] * firm))
    blur = min(firm / max(quantile(steps, _STEEPER_EDGES), 2), _MOST_BLUR)
    if not (amount := np.interp(blur, *_SHARPENING)):
        return dark
    fine, coarse = (cv2.GaussianBlur(dark, (0, 0), blur * share) for share in _UNSHARP)
    return cv2.addWeighted(fine, 1 + amount, coarse, -amount, 0)
