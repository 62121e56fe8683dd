"""Pictures on even paper, as software and scanners make them: which colour is the paper?"""

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import above, as_scalar, border, channel_mean, histogram, morphed, quantile
from wixkb.ink.plain import THUMBNAIL_SIDE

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
        tone = is_light if _is_paper_light(is_light) else ~is_light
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


def _is_paper_light(is_light: NDArray[np.bool_]) -> bool:
    """Paper surrounds the ink. In a tight crop it still has the corners, is cut into more pieces, and is broader."""
    around = border(is_light).mean()
    if around in (0, 1):
        return bool(around) != _is_outline(is_light != bool(around), is_dark=not around)
    if abs(around + is_light.mean() - 1) > 0.55:
        return bool(around > 0.5)
    corners = is_light[[0, 0, -1, -1], [0, -1, 0, -1]].mean()
    light, dark = (np.pad(tone.view(np.uint8), 1) for tone in (is_light, ~is_light))
    pieces = (cv2.connectedComponents(light)[0] - 1) / (cv2.connectedComponents(dark)[0] - 1)
    breadth = cv2.distanceTransform(light, cv2.DIST_C, 3).max() / cv2.distanceTransform(dark, cv2.DIST_C, 3).max()
    # Log-odds, fitted to tight crops of digits, letters, sketches and filled shapes. Most paper is light.
    odds = 5.5 * (around - 0.5) + 7.3 * (corners - 0.5) + 3.1 * np.clip(np.log(pieces), -2, 2) + 2.3 * np.log(breadth)
    return bool(odds > -0.4)


def _is_outline(inside: NDArray[np.bool_], is_dark: bool) -> bool:
    """Whether an unbroken border is the stroke of a tightly cropped box, rather than a margin."""
    x, y, width, height = cv2.boundingRect(inside.view(np.uint8))
    interior = inside[y : y + height, x : x + width]
    thickness = max(x, y, inside.shape[1] - x - width, inside.shape[0] - y - height) / max(inside.shape)
    if border(interior).mean() < 0.7 or interior.mean() < 0.55:
        return False
    is_solid = interior.mean() > 0.98
    if is_dark:
        return thickness < (0.055 if is_solid else 0.065) and max(inside.shape) > THUMBNAIL_SIDE / 2
    return thickness < 0.03 and not is_solid
