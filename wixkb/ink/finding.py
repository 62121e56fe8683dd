"""A page becomes one drawing, or many."""

import cv2
import numpy as np

from wixkb.errors import WixkbError
from wixkb.ink.drawing import Drawing
from wixkb.ink.page import Page
from wixkb.ink.plain import full_ink_level, plain_ink
from wixkb.ink.shrinking import cropped_ink


def whole_drawing(page: Page, source: str, label: str | None) -> Drawing:
    found = plain_ink(page.pixels)
    if not found:
        grey = page.pixels if page.pixels.ndim == 2 else page.pixels.mean(axis=2).astype(np.uint8)
        paper = np.median(np.r_[grey[0], grey[-1], grey[:, 0], grey[:, -1]])
        marks = np.abs(grey - paper).astype(np.uint8)
        level = full_ink_level(np.bincount(marks.ravel(), minlength=256))
        if not level:
            raise WixkbError("the picture is blank. Draw something on it.")
        found = cropped_ink(cv2.convertScaleAbs(marks, alpha=255 / level))
    return Drawing(found[0], source, label, page.original_box(found[1]))


def separate_drawings(page: Page, source: str, label: str | None) -> list[Drawing]:
    return [whole_drawing(page, f"{source}#1", label)]
