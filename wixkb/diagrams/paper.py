"""The ink of a whole page, cleaned as any picture is, at the scale where the pen has a standard width."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from wixkb.diagrams.boxes import Boxes, Floats, Integers, from_corner_and_size, grown, sizes, window
from wixkb.ink.cleaning.levels import firm_ink, grain_of
from wixkb.ink.cleaning.marks import Sheet
from wixkb.ink.cleaning.paper import light_missing
from wixkb.ink.cleaning.perspective import View, seen_through
from wixkb.ink.cleaning.surface import on_surface
from wixkb.ink.drawing import STROKE_LEVEL, Pixels
from wixkb.ink.imaging import above, dilated, morphed, pen_width, reduced, resized
from wixkb.sketch.geometry.edges import Edges, trace
from wixkb.sketch.geometry.thinning import thin

PEN = 3.0
"""The standard width, in pixels."""

_MOST_ENLARGED, _MOST_PIXELS = 1.6, 24e6
_GLANCE_SIDE, _ROOM = 2400, 0.04
_BROADEST_STROKE, _BROADEST_AT_A_GLANCE = 10 * PEN, 1 / 40
"""In pixels, and as a share of the page. What is dark and broader than this is a shadow."""
_CLOSING, _LIT, _BRIGHTEST, _OFF_THE_PAGE = 7, 15, 0.9, 0.3
"""The last is the share of the brightest paper below which a page has ended."""
_FAINT, _CLEAR = 0.26, 0.5
"""As shares of firm ink."""
_VOTER = 32
_WIDTH = 2.35
"""A stroke's width is this times its area, over the steps in and out of it along rows and columns."""
_BORDER = 3


@dataclass(frozen=True, eq=False)
class PageInk:
    darkness: Pixels
    """0 on paper and ruling, and about 255 in firm ink."""
    mask: Pixels
    """1 for ink, with a blank border."""
    view: View
    """To the picture's pixels. Bare margins are left off, and a page that is askew is straightened."""

    @property
    def scale(self) -> float:
        """How many of these pixels one of the picture's is."""
        return float(abs(np.linalg.det(self.view[:2, :2])) ** -0.5)

    def from_picture(self, boxes: ArrayLike) -> Boxes:
        """Convert boxes by the middles of their sides, as turning their corners would enlarge them."""
        left, top, right, bottom = np.moveaxis(np.asarray(boxes, float), -1, 0)
        x, y = (left + right) / 2, (top + bottom) / 2
        return _bounds(np.linalg.inv(self.view), [left, x, right, x], [y, top, y, bottom])

    def to_picture(self, places: Floats | Integers) -> Floats:
        """Convert points or boxes."""
        if places.shape[-1] == 2:
            return seen_through(self.view, places)
        left, top, right, bottom = np.moveaxis(places, -1, 0)
        return _bounds(self.view, [left, right, right, left], [top, top, bottom, bottom])

    @cached_property
    def skeleton(self) -> Pixels:
        return thin(self.mask)

    @cached_property
    def edges(self) -> Edges:
        return trace(self.skeleton)

    @cached_property
    def components(self) -> tuple[Pixels, Boxes]:
        """The number of each pixel's connected piece of ink, from 1, and each number's box."""
        _, numbers, stats, _ = cv2.connectedComponentsWithStatsWithAlgorithm(self.mask, 8, cv2.CV_32S, cv2.CCL_GRANA)
        return numbers, np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]]).astype(np.float32)


def ink_of(grey: Pixels) -> PageInk:
    whole, view = on_surface(grey)
    inked, pen = _glance(whole)
    rows, columns = window(grown(inked, _ROOM * sizes(inked).max() + _BROADEST_STROKE))
    grey = whole[rows, columns]
    if max(whole.shape) > max(_GLANCE_SIDE, 1.25 * max(grey.shape)):  # A closer look.
        _, pen = _glance(grey)
    scale = min(PEN / pen, _MOST_ENLARGED, (_MOST_PIXELS / grey.size) ** 0.5)
    page = resized(grey, tuple(max(round(side * scale), 2 * _BORDER + 1) for side in grey.shape))
    view = view @ np.array([(1 / scale, 0, columns.start), (0, 1 / scale, rows.start), (0, 0, 1)])
    dark = _darkness(cv2.GaussianBlur(page, (3, 3), 0.6), _BROADEST_STROKE)
    marks, view = Sheet(page, view, dark, grain_of(dark), is_even=False).marks()
    marks[:_BORDER] = marks[-_BORDER:] = marks[:, :_BORDER] = marks[:, -_BORDER:] = 0
    strokes = above(marks, STROKE_LEVEL)
    return PageInk(marks & strokes, np.minimum(strokes, 1), view)


def _darkness(grey: Pixels, broadest: float) -> Pixels:
    """A diagram's pen is known, so the paper follows the light more closely than `cleaning.paper` can let it."""
    step = max(round(broadest / _CLOSING), 1)
    lightest, lit = dilated(grey, step)[::step, ::step].copy(), cv2.blur(grey[::step, ::step], (_LIT, _LIT))
    is_off = dilated((lit < _OFF_THE_PAGE * np.quantile(lit, _BRIGHTEST)).view(np.uint8))
    return light_missing(grey, morphed(lightest, cv2.MORPH_CLOSE, _CLOSING) * (1 - is_off))


def _bounds(view: Floats, xs: ArrayLike, ys: ArrayLike) -> Boxes:
    points = seen_through(view, np.stack([np.asarray(xs), np.asarray(ys)], axis=-1))
    return np.concatenate([points.min(axis=0), points.max(axis=0)], axis=-1).astype(np.float32)


def _glance(grey: Pixels) -> tuple[Boxes, float]:
    """Return the box around all that may be ink, and the pen's width."""
    small = reduced(grey, _GLANCE_SIDE)
    dark, step = _darkness(small, max(small.shape) * _BROADEST_AT_A_GLANCE), max(grey.shape) / max(small.shape)
    firm = firm_ink(dark, grain_of(dark)) or 255
    return from_corner_and_size(cv2.boundingRect(above(dark, _FAINT * firm)))[0] * step, _pen(
        above(dark, _CLEAR * firm)
    ) * step


def _pen(marks: Pixels) -> float:
    """Return the usual width of strokes. Each small tile has one vote, so that a few black things do not decide."""
    inked = marks[1:, 1:] & 1
    steps = (inked ^ (marks[:-1, 1:] & 1)) + (inked ^ (marks[1:, :-1] & 1))
    areas, outlines = (np.diff(np.diff(cv2.integral(each)[::_VOTER, ::_VOTER], axis=0)) for each in (inked, steps))
    is_inked = outlines > _VOTER / 2
    return float(np.median(_WIDTH * areas[is_inked] / outlines[is_inked])) if is_inked.any() else pen_width(marks)
