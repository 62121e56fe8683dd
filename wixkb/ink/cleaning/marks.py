"""A page becomes marks: ink at full contrast on nothing, whatever the paper and the light."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from wixkb.ink.cleaning.lattices import lattices
from wixkb.ink.cleaning.levels import at_full_contrast, firm_ink, grain_of
from wixkb.ink.cleaning.lines import Families, long_lines
from wixkb.ink.cleaning.paper import darkness, distance_from, even_paper, grey_of
from wixkb.ink.cleaning.perspective import View, covering, square_on, warped
from wixkb.ink.cleaning.ruling import ruling_among, uncovered
from wixkb.ink.cleaning.surface import on_surface
from wixkb.ink.drawing import THUMBNAIL_SIDE, Pixels
from wixkb.ink.imaging import is_digital

_MOST_SIDE, _MOST_IN_A_MASK = 3600, 16
_FINE_GRAIN, _COARSE_GRAIN, _CLEAR_OF_GRAIN, _SMOOTHING = 6, 40, 8, (0.8, 1.3)
_SQUARED, _LEANING, _ASKEW = 6, 0.1, np.radians(7)
"""Paper with so many lines each way is straightened if this share of them lean by more than that."""


@dataclass(frozen=True)
class Sheet:
    """The surface that was drawn on, with the paper's own colour and light taken out."""

    pixels: Pixels
    view: View
    dark: Pixels
    grain: int
    is_even: bool

    @staticmethod
    def of(page: Pixels) -> Sheet:
        pixels, view = on_surface(page)
        if pixels[0].max() <= _MOST_IN_A_MASK and (highest := int(pixels.max())) <= _MOST_IN_A_MASK:
            pixels = pixels * (255 // max(highest, 1))
        dark = darkness(grey_of(pixels)) if (paper := even_paper(pixels)) is None else distance_from(pixels, paper)
        while max(dark.shape) > _MOST_SIDE:  # Keeping the darkest of each four pixels keeps hairlines.
            dark = cv2.dilate(dark, np.ones((2, 2), np.uint8), anchor=(0, 0))[::2, ::2].copy()
            view = view @ np.diag([2.0, 2.0, 1.0])
        grain = grain_of(dark) if paper is None or max(dark.shape) > THUMBNAIL_SIDE else 0
        if grain > _FINE_GRAIN and firm_ink(dark, grain) < _CLEAR_OF_GRAIN * grain:
            dark = cv2.GaussianBlur(dark, (0, 0), _SMOOTHING[grain > _COARSE_GRAIN])
            grain = grain_of(dark)
        if max(dark.shape) <= THUMBNAIL_SIDE:  # So small a picture may have no bare patch to measure.
            grain = min(grain, int(dark.max()) // 3)
        return Sheet(pixels, view, dark, grain, paper is not None)

    @cached_property
    def weight(self) -> Pixels:
        """Blurred, a line's darkness tells of its width too."""
        return cv2.GaussianBlur(self.dark, (3, 3), 0)

    @cached_property
    def lines(self) -> Families:
        return long_lines(self.weight, self.grain)

    @cached_property
    def _ruling_and_pen(self) -> tuple[Families, int]:
        return ruling_among(self.lines, self.weight, self.grain)

    @property
    def ruling(self) -> Families:
        return self._ruling_and_pen[0]

    @property
    def ruling_darkness(self) -> float:
        return float(np.median([line.darkness for family in self.ruling for line in family] or 0))

    @cached_property
    def unruled(self) -> Pixels:
        return self.dark & uncovered(self.weight, *self._ruling_and_pen) if any(self.ruling) else self.dark

    def marks(self) -> tuple[Pixels, View]:
        """Return the marks, straightened if squared paper shows them to be askew, and their view of the page."""
        marks = self.at_full_contrast(self.unruled, self.ruling_darkness)
        leans = [np.arcsin(np.abs(line.way).min()) for family in self.ruling for line in family]
        is_askew = min(map(len, self.ruling)) >= _SQUARED and np.quantile(leans, 1 - _LEANING) > _ASKEW
        squares = lattices(self.ruling, max(marks.shape)) if is_askew and marks.any() else []
        if not squares or min(squares[0].corners.shape[:2]) < _SQUARED:
            return marks, self.view
        view, size = covering(square_on(squares[0].outline, marks.shape)[0], cv2.boundingRect(marks))
        return warped(marks, view, size, cv2.BORDER_CONSTANT), self.view @ view

    def at_full_contrast(self, dark: Pixels, ruling: float = 0) -> Pixels:
        firm = firm_ink(dark, self.grain)
        is_sharp = self.is_even and (self.pixels.min() == 0 or self.pixels.max() == 255 or is_digital(self.pixels))
        return at_full_contrast(dark, self.grain, firm, ruling, is_soft=not is_sharp) if firm else np.zeros_like(dark)
