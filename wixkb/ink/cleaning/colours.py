"""Keeping the strokes of a yellow, pink or other pale pen beside those of a dark one."""

import cv2
import numpy as np

from wixkb.ink.drawing import STROKE_LEVEL, Pixels
from wixkb.ink.imaging import above, morphed, numbered, pen_width, resized

_LEAST_SATURATION = 75
"""Out of 255. Stains and the tint of a shadow have less."""
_FEWEST_PIXELS = 40


def with_pale_pens(marks: Pixels, pixels: Pixels, dark: Pixels, noise: int, surface: Pixels | None) -> Pixels:
    """Add what is too pale to count as ink, but vivid. Colouring inside or behind the dark strokes is left alone."""
    if pixels.ndim == 2:
        return marks
    shown = above(dark, max(1.5 * noise, 20))
    x, y, width, height = cv2.boundingRect(shown)
    area = np.s_[max(y - 4, 0) : y + height + 4, max(x - 4, 0) : x + width + 4]
    strokes = morphed(above(marks[area], STROKE_LEVEL), cv2.MORPH_DILATE, 3)
    pale: Pixels = cv2.subtract(shown[area], strokes)
    if cv2.countNonZero(pale) < _FEWEST_PIXELS:
        return marks
    pixels = pixels if pixels.shape[:2] == dark.shape else resized(pixels, dark.shape)
    is_bare = dark[::16, ::16] <= noise + 2
    if surface is not None:  # The desk has no darkness either, but its colour is not the paper's.
        is_bare &= resized(surface, is_bare.shape) == 255
    bare = pixels[::16, ::16][is_bare]
    if not bare.size:
        return marks
    paper = np.median(bare, axis=0) + 30  # Adding to both keeps noise in the dark from counting as colour.
    xs, ys = np.asarray(cv2.findNonZero(pale), np.int32).reshape(-1, 2).T
    balanced = cv2.transform(pixels[area][ys, xs][None], np.c_[np.diag(180 / paper), 30 * 180 / paper])
    vivid = np.zeros_like(pale)
    vivid[ys, xs] = above(cv2.cvtColor(balanced, cv2.COLOR_RGB2HSV)[..., 1], _LEAST_SATURATION)[0]
    if cv2.countNonZero(vivid) < _FEWEST_PIXELS:
        return marks
    count, patches = numbered(vivid)
    is_rim = morphed(vivid, cv2.MORPH_ERODE, 3) < vivid
    rims, is_beside_pen = patches[is_rim], morphed(strokes, cv2.MORPH_DILATE, 5)[is_rim] > 0
    lengths = np.bincount(rims, minlength=count)
    beside = np.bincount(rims, is_beside_pen, count)
    is_stain = (beside == 0) & (2 * np.bincount(patches[ys, xs], minlength=count) > 3 * pen_width(strokes) * lengths)
    is_pen = (beside < 0.5 * lengths) & (lengths > _FEWEST_PIXELS / 2) & ~is_stain
    pens = is_pen.view(np.uint8).take(patches) * np.uint8(255)
    joins = morphed(pens, cv2.MORPH_DILATE, 5) & strokes & above(dark[area], 20)
    marks[area] |= pens | joins
    return marks
