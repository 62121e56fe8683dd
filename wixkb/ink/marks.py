"""A page becomes marks: ink at full contrast on nothing, whatever the paper and the light."""

from dataclasses import replace

import cv2
import numpy as np

from wixkb.errors import WixkbError
from wixkb.ink.drawing import STROKE_LEVEL, Pixels
from wixkb.ink.even import distance_from, even_paper
from wixkb.ink.imaging import above, histogram, morphed, quantile, reduced, resized
from wixkb.ink.lighting import darkness, without_shade
from wixkb.ink.page import Page
from wixkb.ink.photographs import is_photograph
from wixkb.ink.plain import THUMBNAIL_SIDE, full_ink_level
from wixkb.ink.ruling import without_ruling
from wixkb.ink.surface import drawing_surface

BLANK = "the picture is blank. Check that the drawing shows in it."

_WORKING_SIDE = 2048
_EVEN_SIDE = 3600
_LEAST_CONTRAST = 10
_MOST_NOISE = 90


def marks_on(page: Page) -> Page | None:
    """Return the page's marks, 255 for full ink, or None if it is a photograph of something other than a drawing."""
    pixels = page.pixels
    if pixels[0].max() <= 16 and (highest := int(pixels.max())) <= 16:  # A mask of 0 and 1, or the like.
        pixels = pixels * (255 // max(highest, 1))
    paper = even_paper(pixels)
    if max(pixels.shape[:2]) <= THUMBNAIL_SIDE:
        dark = darkness(pixels, None) if paper is None else distance_from(pixels, paper)
        return replace(page, pixels=cv2.convertScaleAbs(dark, alpha=255 / _ink_level(dark, 0)))
    surface = drawing_surface(pixels, is_even=paper is not None)
    if paper is None or surface is not None:
        dark = darkness(reduced(pixels, _WORKING_SIDE), surface)
    else:
        dark = distance_from(pixels, paper)
        while max(dark.shape) > _EVEN_SIDE:  # Keeping the darkest of each four pixels keeps hairlines.
            dark = cv2.dilate(dark, np.ones((2, 2), np.uint8), anchor=(0, 0))[::2, ::2].copy()
    is_even = paper is not None and surface is None
    if is_photograph(dark, surface, is_even):
        return None
    marks = _strokes(dark if is_even else without_shade(dark), surface)
    return replace(page, pixels=marks, scale=page.scale * max(pixels.shape[:2]) / max(marks.shape))


def _noise(dark: Pixels, surface: Pixels | None) -> int:
    """Return the darkness that bare paper seldom exceeds, judged from the palest patches of the page."""
    peaks = morphed(dark, cv2.MORPH_DILATE, 7)[3::7, 3::7].copy() if min(dark.shape) > 3 else dark
    counts = histogram(peaks, None if surface is None else above(resized(surface, peaks.shape), 250))
    counts[_MOST_NOISE:] = 0
    return round(1.4 * quantile(counts, 0.3))


def _ink_level(dark: Pixels, noise: int) -> int:
    counts = histogram(dark)
    top = quantile(counts, 1 - min(20 / dark.size, counts[max(noise, _LEAST_CONTRAST) :].sum() / dark.size / 4))
    if top < _LEAST_CONTRAST + noise:
        raise WixkbError(BLANK)
    counts[: max(noise + 1, top // 4)] = 0
    return full_ink_level(counts)


def _strokes(dark: Pixels, surface: Pixels | None) -> Pixels:
    noise = _noise(dark, surface)
    if noise > 6 and quantile(histogram(dark), 1 - 200 / dark.size) < 8 * noise:
        dark = cv2.GaussianBlur(dark, (0, 0), 1.0 if noise < 40 else 1.4)  # type: ignore[assignment]
        noise = _noise(dark, surface)
    dark = without_ruling(dark, noise, surface)
    level = _ink_level(dark, noise)
    x, y, width, height = cv2.boundingRect(above(dark, max(noise, level / 8)))
    marks = np.zeros_like(dark)
    marks[y : y + height, x : x + width] = _full_contrast(dark[y : y + height, x : x + width], level, noise)
    return marks


def _full_contrast(dark: Pixels, level: int, noise: int) -> Pixels:
    """Bring strokes to 255, the paler ones too, and drop whatever is neither stroke nor a stroke's soft edge."""
    palest = min(level, max(0.58 * level, 3 * noise))
    nearby = morphed(dark, cv2.MORPH_DILATE, 7).clip(round(palest), level)
    marks: Pixels = cv2.divide(dark, nearby, scale=255)  # type: ignore[assignment]
    # A pale mark counts only as part of a stroke that is firm somewhere.
    count, parts = cv2.connectedComponents(above(marks, STROKE_LEVEL))
    is_firm = np.zeros(count, np.uint8)
    is_firm[parts[dark > max(0.4 * level, min(2.2 * noise, 0.9 * level))]] = 255
    is_firm[0] = 0
    return marks & morphed(is_firm.take(parts), cv2.MORPH_DILATE, 3)
