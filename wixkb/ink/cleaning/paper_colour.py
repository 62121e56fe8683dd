"""Pictures on even paper, as software and scanners make them: which colour is the paper?"""

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.fast_path import THUMBNAIL_SIDE
from wixkb.ink.cleaning.polarity import is_paper_light
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import above, as_scalar, border, channel_mean, histogram, morphed, quantile

_SAMPLE_SIDE = 200
_TOLERANCE = 5


def even_paper(pixels: Pixels) -> NDArray | None:
    """Return the paper's colour, or None if it varies across the page."""
    rows, columns = (np.linspace(0, n - 1, min(n, _SAMPLE_SIDE)).round().astype(int) for n in pixels.shape[:2])
    sample = pixels[rows].take(columns, axis=1)
    grey = channel_mean(sample)
    is_thumbnail = max(pixels.shape[:2]) <= THUMBNAIL_SIDE
    low, high = int(grey.min()), int(grey.max())
    is_light = grey > (low + high) / 2
    if high - low > 4 * _TOLERANCE and (is_thumbnail or _has_two_tones(grey, is_light)):
        tone = (
            is_light
            if is_paper_light(is_light if is_thumbnail else _in_proportion(is_light, pixels.shape))
            else ~is_light
        )
        colour = np.median(sample[tone], axis=0)
        # In a tiny picture most pixels are blends, and the paper is the extreme that recurs.
        counts = histogram(grey, tone.view(np.uint8))
        if is_thumbnail and counts.max() > 0.2 * counts.sum():
            return sample[grey == counts.argmax()][0]
        return colour if not is_thumbnail or grey[tone].std() < 3 * _TOLERANCE or grey.size < 500 else None
    colour = np.median(border(sample), axis=0)
    is_paper = distance_from(sample, colour) <= _TOLERANCE
    least_share = 0.1 if np.ptp(border(grey)) == 0 else 0.5
    return colour if border(is_paper).mean() > 0.97 and is_paper.mean() > least_share else None


def distance_from(pixels: Pixels, colour: NDArray) -> Pixels:
    return channel_mean(cv2.absdiff(pixels, as_scalar(colour)))


def _in_proportion(sample: NDArray[np.bool_], shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """Stretch a sample back to the picture's proportions, within reason."""
    steps = np.divide(shape[:2], sample.shape)
    down, across = (steps / steps.min()).clip(max=4)
    return cv2.resize(sample.view(np.uint8), None, fx=across, fy=down, interpolation=cv2.INTER_NEAREST) > 0


def _has_two_tones(grey: Pixels, is_light: NDArray[np.bool_]) -> bool:
    """Whether every broad area is the darkest tone or the lightest, with blends only along edges."""
    dark, light = (quantile(histogram(grey, side.view(np.uint8)), 0.5) for side in (~is_light, is_light))
    off_tone = above(np.minimum(distance_from(grey, np.array(dark)), distance_from(grey, np.array(light))), _TOLERANCE)
    near_edge = morphed(is_light.view(np.uint8), cv2.MORPH_GRADIENT, 7) > 0
    broad = morphed(off_tone, cv2.MORPH_ERODE, 3) > 0
    if (broad & ~near_edge).mean() > 0.002 or (off_tone > 0).mean() > 0.35:
        return False
    # A flat shadow is a second tone too, but then the ink is a third, beyond it.
    broad_dark = grey[morphed(grey, cv2.MORPH_DILATE, 3) < light - 4 * _TOLERANCE]
    return broad_dark.size < 0.005 * grey.size or bool(np.median(broad_dark) - grey.min() <= 30)
