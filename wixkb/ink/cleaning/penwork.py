"""Whether the marks found in a camera's picture were made by a pen.

Cleaning brings the strongest thing on a page to full contrast, so with no drawing there it finds a shadow or a stain.
"""

from typing import NamedTuple

import cv2
import numpy as np

from wixkb.ink.drawing import STROKE_LEVEL, Pixels
from wixkb.ink.imaging import above, border, channel_mean, histogram, morphed, pen_width, quantile, reduced, resized

_SIDE = 512
_DEEPEST_SHADOW = 165


class Penwork(NamedTuple):
    """Measures of a page's marks. Lengths are shares of the page's longer side."""

    darkness: int
    evenness: float
    """How dark their paler places are, as a share of the darkest."""
    sharpness: float
    """How much of the step from paper to mark is taken within three pixels."""
    roughness: float
    """The steps in the paper itself, as a share of that."""
    on_border: float
    pieces: int
    size: float
    width: float
    spread: float
    """The share of the page that their box covers."""

    @staticmethod
    def of(marks: Pixels, dark: Pixels, pixels: Pixels) -> "Penwork | None":
        """Return None if there are no marks, or if they are so dark and even that there is no doubt."""
        is_stroke = above(marks, STROKE_LEVEL)
        tones = histogram(dark, is_stroke)
        darkness, evenness = quantile(tones, 0.75), quantile(tones, 0.25) / max(quantile(tones, 0.9), 1)
        if darkness >= _DEEPEST_SHADOW and evenness > 0.7:
            return None
        strokes = above(reduced(is_stroke, _SIDE), 60)
        if not strokes.any():
            return None
        smooth = cv2.GaussianBlur(resized(pixels, strokes.shape), (3, 3), 0)
        rim, paper = morphed(strokes, cv2.MORPH_GRADIENT, 3), 255 - morphed(strokes, cv2.MORPH_DILATE, 11)

        def step(reach: int, where: Pixels, share: float) -> int:
            return quantile(histogram(channel_mean(morphed(smooth, cv2.MORPH_GRADIENT, reach)), where), share)

        contrast = max(step(15, rim, 0.5), 1)
        x, y, width, height = cv2.boundingRect(strokes)
        stats = cv2.connectedComponentsWithStats(strokes[y : y + height, x : x + width])[2][1:]
        return Penwork(
            darkness=darkness,
            evenness=evenness,
            sharpness=step(3, rim, 0.6) / contrast,
            roughness=step(7, paper, 0.8) / contrast,
            on_border=float(border(strokes).mean() / 255),
            pieces=len(stats),
            size=float(np.average(stats[:, 2:4].max(axis=1), weights=stats[:, 4])) / max(strokes.shape),
            width=pen_width(strokes) / max(strokes.shape),
            spread=width * height / strokes.size,
        )

    @property
    def is_blemish(self) -> bool:
        """Whether they are a crease, a stain or writing on the back, or a shadow that falls across the page."""
        if self.darkness < 36:
            # Faint pencil is as soft as writing on the back, and only a little darker.
            return (self.darkness < 31 and self.sharpness < 0.56) or self.roughness > 0.5
        if self.darkness < 60 and self.roughness > 0.7:
            return True
        is_across = self.darkness < _DEEPEST_SHADOW and self.pieces <= 2 and self.size > 0.7 and self.width > 0.04
        return is_across and (self.on_border > 0.3 or (self.on_border > 0.03 and self.sharpness < 0.25))

    @property
    def is_scenery(self) -> bool:
        """Whether they are lights, blurred blobs or strewn specks, like stars, and not strokes."""
        # In dim light a fine pen is uneven and soft too, but it still makes a few long lines.
        is_lines = self.pieces < 20 and self.size > 8 * self.width and self.spread < 0.5
        if self.evenness < 0.4 and self.sharpness < 0.5 and not is_lines:
            return True
        if self.sharpness < 0.29 and (self.evenness < 0.46 or self.width > 0.3 * self.size):
            return True
        is_strewn = self.pieces > 150 and self.spread > 0.85 and self.size < 0.045
        return is_strewn and (self.evenness < 0.45 or self.size < 3 * self.width)
