"""A page becomes marks: ink at full contrast on nothing, whatever the paper and the light."""

from dataclasses import replace

import cv2
import numpy as np

from wixkb.ink.cleaning.borders import inside_frame, without_fittings
from wixkb.ink.cleaning.colours import with_pale_pens
from wixkb.ink.cleaning.contrast import BLANK, at_full_contrast, ink_level, noise_level
from wixkb.ink.cleaning.fast_path import THUMBNAIL_SIDE
from wixkb.ink.cleaning.lighting import darkness, without_shade
from wixkb.ink.cleaning.paper_colour import distance_from, even_paper
from wixkb.ink.cleaning.penwork import Penwork
from wixkb.ink.cleaning.photographs import is_photograph
from wixkb.ink.cleaning.ruling import without_ruling
from wixkb.ink.cleaning.surface import drawing_surface
from wixkb.ink.cleaning.window import canvas_of
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import histogram, is_digital, quantile, reduced
from wixkb.ink.page import Page
from wixkb.support.errors import WixkbError

_WORKING_SIDE = 2048
_EVEN_SIDE = 3600
_DIM = 100


def marks_on(page: Page) -> Page | None:
    """Return the page's marks, 255 for full ink, or None if it is a photograph of something other than a drawing."""
    page = canvas_of(page)
    pixels = page.pixels
    is_camera = not is_digital(pixels)
    if pixels[0].max() <= 16 and (highest := int(pixels.max())) <= 16:  # A mask of 0 and 1, or the like.
        pixels = pixels * (255 // max(highest, 1))
    elif pixels[0].max() < _DIM and is_camera and (highest := int(pixels.max())) < _DIM:
        pixels = cv2.convertScaleAbs(pixels, alpha=2 * _DIM / highest)
    paper = even_paper(pixels)
    if max(pixels.shape[:2]) <= THUMBNAIL_SIDE:
        dark = darkness(pixels, None) if paper is None else distance_from(pixels, paper)
        return replace(page, pixels=cv2.convertScaleAbs(dark, alpha=255 / ink_level(dark, 0)))
    surface = drawing_surface(pixels, paper)
    if paper is None or surface is not None:
        dark = darkness(reduced(pixels, _WORKING_SIDE), surface)
    else:
        dark = distance_from(pixels, paper)
        while max(dark.shape) > _EVEN_SIDE:  # Keeping the darkest of each four pixels keeps hairlines.
            dark = cv2.dilate(dark, np.ones((2, 2), np.uint8), anchor=(0, 0))[::2, ::2].copy()
    if is_camera and (board := inside_frame(dark)) is not None:
        surface = board
        dark = darkness(reduced(pixels, _WORKING_SIDE), surface)
    is_even = paper is not None and surface is None
    if is_photograph(dark, surface, is_even):
        return None
    unshaded = dark if is_even else without_shade(dark)
    marks = _strokes(unshaded, surface, pixels, shade=cv2.subtract(dark, unshaded))
    if surface is not None or is_camera:
        marks = without_fittings(marks, surface)
    if is_camera and (penwork := Penwork.of(marks, unshaded, pixels)):
        if penwork.is_blemish:
            raise WixkbError(BLANK)
        if penwork.is_scenery:
            return None
    return replace(page, pixels=marks, scale=page.scale * max(pixels.shape[:2]) / max(marks.shape))


def _strokes(dark: Pixels, surface: Pixels | None, pixels: Pixels, shade: Pixels) -> Pixels:
    noise = noise_level(dark, surface)
    if noise > 6 and quantile(histogram(dark), 1 - 200 / dark.size) < 8 * noise:
        dark = cv2.GaussianBlur(dark, (0, 0), 1.0 if noise < 40 else 1.4)
        noise = noise_level(dark, surface)
    dark = without_ruling(dark, noise, surface)
    # A pale, broad stroke may have been taken for shade.
    return with_pale_pens(at_full_contrast(dark, noise), pixels, cv2.add(dark, shade), noise, surface)
