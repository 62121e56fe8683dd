"""A page becomes one drawing, or many."""

import cv2
import numpy as np

from wixkb.ink import limits
from wixkb.ink.cleaning.contrast import BLANK
from wixkb.ink.cleaning.fast_path import THUMBNAIL_SIDE, plain_ink
from wixkb.ink.cleaning.marks import marks_on
from wixkb.ink.cleaning.shrinking import cropped_ink
from wixkb.ink.cleaning.specks import Choice, Components, one_drawing, without_speckle
from wixkb.ink.drawing import LONGEST_SIDE, MARGIN, Box, Drawing, Ink
from wixkb.ink.imaging import channel_mean, reduced
from wixkb.ink.page import Page
from wixkb.ink.splitting.grouping import groups_in_reading_order, is_sheet
from wixkb.support.errors import WixkbError

_SMALLEST_SHEET = 180


def whole_drawing(page: Page, source: str, label: str | None) -> Drawing:
    """Return everything drawn on the page as one drawing."""
    if found := plain_ink(page.pixels):
        ink, box = found[0], page.original_box(found[1])
    elif marked := _marked(page):
        marks, components, chosen = marked
        ink, box = _cut_out(marks, components, chosen if _is_thumbnail(page) else one_drawing(components, chosen))
    else:
        return _photograph(page, source, label)
    return Drawing(ink, source, label, box, False, max(ink.shape) >= _SMALLEST_SHEET and is_sheet(ink))


def separate_drawings(page: Page, source: str, label: str | None) -> list[Drawing]:
    """Return each drawing on the page, in reading order."""
    if not (marked := _marked(page)):
        return [_photograph(page, source, label)]
    marks, components, chosen = marked
    found = (_cut_out(marks, components, group) for group in groups_in_reading_order(components, chosen))
    return [Drawing(ink, f"{source}#{number}", label, box) for number, (ink, box) in enumerate(found, 1)]


def _is_thumbnail(page: Page) -> bool:
    return max(page.pixels.shape[:2]) <= THUMBNAIL_SIDE


def _marked(page: Page) -> tuple[Page, Components, Choice] | None:
    """Return the page's marks, their components and which of those are no speckle; or None for a photograph."""
    if not (marks := marks_on(page)):
        return None
    components = Components.of(marks.pixels)
    chosen = np.ones(len(components.areas), bool) if _is_thumbnail(page) else without_speckle(components)
    if not chosen.any():
        raise WixkbError(BLANK)
    return (marks, components, chosen) if chosen.sum() <= limits.PARTS else None


def _cut_out(marks: Page, components: Components, chosen: Choice) -> tuple[Ink, Box]:
    pixels, left, top = components.only(chosen)
    ink, (x, y, width, height) = cropped_ink(pixels)
    return ink, marks.original_box((left + x, top + y, width, height))


def _photograph(page: Page, source: str, label: str | None) -> Drawing:
    """A photograph's ink is its edges, within a frame so that there always is some."""
    grey = channel_mean(reduced(page.pixels, LONGEST_SIDE - 2 * MARGIN))
    edges = np.asarray(cv2.Canny(cv2.GaussianBlur(grey, (0, 0), 2), 40, 80), np.uint8)
    edges[[0, -1]] = edges[:, [0, -1]] = 255
    box = page.original_box((0, 0, page.pixels.shape[1], page.pixels.shape[0]))
    return Drawing(np.pad(edges, MARGIN), source, label, box, is_photograph=True)
