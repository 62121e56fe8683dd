"""Finding the canvas in a screenshot, among the toolbars and panels of its window."""

import cv2
import numpy as np

from wixkb.ink.cleaning.paper_colour import distance_from
from wixkb.ink.drawing import Box, Pixels
from wixkb.ink.imaging import above, channel_mean, histogram, is_digital, morphed
from wixkb.ink.page import Page

_SMALLEST_WINDOW = 400
_SEARCH_SIDE = 700
_FEWEST_CONTROLS = 8


def canvas_of(page: Page) -> Page:
    """Return the canvas if the page is a screenshot, and otherwise the page."""
    if max(page.pixels.shape[:2]) < _SMALLEST_WINDOW or not is_digital(page.pixels):
        return page
    step = -(-max(page.pixels.shape[:2]) // _SEARCH_SIDE)
    if not (box := _canvas(np.ascontiguousarray(page.pixels[::step, ::step]))):
        return page
    x, y, width, height = (step * value for value in box)
    origin = page.origin[0] + x * page.scale, page.origin[1] + y * page.scale
    return Page(page.pixels[y : y + height, x : x + width].copy(), page.scale, origin)


def _canvas(screen: Pixels) -> Box | None:
    """Return a large upright rectangle of one colour with marks on it, if many small controls lie on other colours."""
    grey = channel_mean(screen)
    commonest = int(histogram(grey).argmax())
    is_bare = 255 - above(distance_from(grey, np.array(commonest)), 2)
    outline = max(cv2.findContours(is_bare, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    x, y, width, height = cv2.boundingRect(outline)
    if not 0.3 < width * height / grey.size < 0.98 or cv2.contourArea(cv2.convexHull(outline)) < 0.98 * width * height:
        return None
    is_outside = np.ones(grey.shape, bool)
    is_outside[y : y + height, x : x + width] = False
    if (is_bare[is_outside] > 0).mean() > 0.6 or is_bare[y + 2 : y + height - 2, x + 2 : x + width - 2].all():
        return None
    edges = above(morphed(grey, cv2.MORPH_GRADIENT, 3), 40) * is_outside
    sizes = cv2.connectedComponentsWithStats(edges)[2][1:, 2:4].min(axis=1)
    has_controls = np.count_nonzero((sizes > 4) & (sizes < 0.07 * max(grey.shape))) >= _FEWEST_CONTROLS
    return (x + 2, y + 2, width - 4, height - 4) if has_controls else None
