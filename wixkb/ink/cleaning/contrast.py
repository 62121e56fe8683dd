"""Deciding how dark the paper's noise and the pen are, and bringing the pen to full contrast."""

import cv2
import numpy as np

from wixkb.ink.cleaning.fast_path import darker_pen_level, full_ink_level
from wixkb.ink.drawing import STROKE_LEVEL, Pixels
from wixkb.ink.imaging import above, histogram, morphed, numbered, quantile, resized
from wixkb.support.errors import WixkbError

BLANK = "the picture is blank. Check that the drawing shows in it."

_LEAST_CONTRAST = 10
_MOST_NOISE = 90


def noise_level(dark: Pixels, surface: Pixels | None) -> int:
    """Return the darkness that bare paper seldom exceeds, judged from the palest patches of the page."""
    peaks = morphed(dark, cv2.MORPH_DILATE, 7)[3::7, 3::7].copy() if min(dark.shape) > 3 else dark
    counts = histogram(peaks, None if surface is None else above(resized(surface, peaks.shape), 250))
    counts[_MOST_NOISE:] = 0
    return round(1.4 * quantile(counts, 0.3))


def ink_level(dark: Pixels, noise: int) -> int:
    """Return the darkness that counts as full ink, or raise if nothing stands out from the noise."""
    counts = histogram(dark)
    top = quantile(counts, 1 - min(20, counts[max(noise, _LEAST_CONTRAST) :].sum() / 4) / dark.size)
    if top < _LEAST_CONTRAST + noise:
        raise WixkbError(BLANK)
    counts[: max(noise + 1, top // (3 if noise else 4))] = 0
    return full_ink_level(counts)


def at_full_contrast(dark: Pixels, noise: int) -> Pixels:
    """Bring strokes to 255, the paler ones too, and drop whatever is not a stroke, its soft edge or a tint."""
    level = ink_level(dark, noise)
    x, y, width, height = cv2.boundingRect(above(dark, max(noise, level / 8)))
    marks, drawn = np.zeros_like(dark), dark[y : y + height, x : x + width]
    pen = darker_pen_level(histogram(drawn), level) or level
    tints = _tints(drawn, pen, noise)
    strokes = _strokes(drawn, level if tints is None else pen, noise)
    if tints is not None:
        cv2.copyTo(cv2.convertScaleAbs(drawn, alpha=255 / pen), tints, strokes)
    marks[y : y + height, x : x + width] = strokes
    return marks


def _tints(dark: Pixels, pen: int, noise: int) -> Pixels | None:
    """Return the areas of a middle tone that the pen's lines enclose, as in a coloured-in drawing."""
    tones = morphed(cv2.inRange(dark, max(noise + 1, 0.1 * pen), 0.75 * pen), cv2.MORPH_OPEN, 5)
    if cv2.countNonZero(tones) < 0.01 * dark.size:
        return None
    count, areas = numbered(tones)
    is_rim = morphed(tones, cv2.MORPH_ERODE, 3) < tones
    rims = areas[is_rim]
    is_beside_pen = morphed(dark, cv2.MORPH_DILATE, 5)[is_rim] > np.maximum(
        0.8 * pen, 1.3 * cv2.medianBlur(dark, 5)[is_rim]
    )
    is_tint = np.bincount(rims, is_beside_pen, count) > 0.75 * np.bincount(rims, minlength=count)
    tints = is_tint.view(np.uint8).take(areas)
    return morphed(tints, cv2.MORPH_DILATE, 5) if cv2.countNonZero(tints) > 0.01 * dark.size else None


def _strokes(dark: Pixels, level: int, noise: int) -> Pixels:
    palest = min(level, max(0.58 * level, 3 * noise))
    nearby = morphed(dark, cv2.MORPH_DILATE, 7).clip(round(palest), level)
    marks: Pixels = cv2.divide(dark, nearby, scale=255)
    # A pale mark counts only as part of a stroke that is firm somewhere.
    count, components = numbered(above(marks, STROKE_LEVEL))
    is_firm = np.zeros(count, np.uint8)
    is_firm[components[dark > max((0.42 if noise else 0.3) * level, min(2.2 * noise, 0.9 * level))]] = 255
    is_firm[0] = 0
    return marks & morphed(is_firm.take(components), cv2.MORPH_DILATE, 3)
