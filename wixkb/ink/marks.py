"""A page becomes marks: ink at full contrast on nothing, whatever the paper and the light."""

from dataclasses import replace

import cv2
import numpy as np

from wixkb.ink.contrast import at_full_contrast, ink_level, noise_level
from wixkb.ink.drawing import Pixels
from wixkb.ink.even import distance_from, even_paper
from wixkb.ink.imaging import histogram, quantile, reduced
from wixkb.ink.lighting import darkness, without_shade
from wixkb.ink.page import Page
from wixkb.ink.photographs import is_photograph
from wixkb.ink.plain import THUMBNAIL_SIDE
from wixkb.ink.ruling import without_ruling
from wixkb.ink.surface import drawing_surface

_WORKING_SIDE = 2048
_EVEN_SIDE = 3600


def marks_on(page: Page) -> Page | None:
    """Return the page's marks, 255 for full ink, or None if it is a photograph of something other than a drawing."""
    pixels = page.pixels
    if pixels[0].max() <= 16 and (highest := int(pixels.max())) <= 16:  # A mask of 0 and 1, or the like.
        pixels = pixels * (255 // max(highest, 1))
    paper = even_paper(pixels)
    if max(pixels.shape[:2]) <= THUMBNAIL_SIDE:
        dark = darkness(pixels, None) if paper is None else distance_from(pixels, paper)
        return replace(page, pixels=cv2.convertScaleAbs(dark, alpha=255 / ink_level(dark, 0)))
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


def _strokes(dark: Pixels, surface: Pixels | None) -> Pixels:
    noise = noise_level(dark, surface)
    if noise > 6 and quantile(histogram(dark), 1 - 200 / dark.size) < 8 * noise:
        dark = cv2.GaussianBlur(dark, (0, 0), 1.0 if noise < 40 else 1.4)
        noise = noise_level(dark, surface)
    return at_full_contrast(without_ruling(dark, noise, surface), noise)
