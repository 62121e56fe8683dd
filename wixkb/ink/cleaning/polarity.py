"""Which of a picture's two tones is the paper."""

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.fast_path import THUMBNAIL_SIDE
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import border, morphed, reduced, resized

Tone = NDArray[np.bool_]

_WEIGHTS = np.array([5.5, 0.4, 4.2, 1.3, 4.0, 3.6, -0.9, -2.0, -2.0])
"""Log-odds for each of `_traits`, fitted to crops of digits, letters, dingbats, sketches and filled shapes."""
_ODDS_OF_LIGHT_PAPER = 0.4
_MOST, _MANY_MARKS = 0.6, 30
_NEIGHBOURHOOD, _NEIGHBOURHOODS = 31, 2
_ODDS_AGAINST_CHALK = (60, 120, 200), (1, 3, 12)
"""By the brightness of the page."""


def is_ink_dark(grey: Pixels) -> bool:
    """On uneven paper, ink is the side of a sharp edge that differs from most of the neighbourhood."""
    usual = resized(cv2.medianBlur(reduced(grey, _NEIGHBOURHOODS * _NEIGHBOURHOOD), _NEIGHBOURHOOD), grey.shape)
    edges, reach = morphed(grey, cv2.MORPH_GRADIENT, 3).astype(np.float32), max(grey.shape) // 4
    lighter, darker = (
        np.square(edges * cv2.min(morphed(grey, narrow, reach), unusual)).sum()
        for narrow, unusual in ((cv2.MORPH_TOPHAT, cv2.subtract(grey, usual)), (cv2.MORPH_BLACKHAT, cv2.subtract(usual, grey)))
    )
    return bool(lighter <= darker * np.interp(np.quantile(usual[::4, ::4], 0.9), *_ODDS_AGAINST_CHALK))


def is_paper_light(is_light: Tone) -> bool:
    """Paper surrounds the ink. In a tight crop, the ink is the tone that looks more like a pen's work."""
    around, is_most = border(is_light).mean(), is_light == (is_light.mean() > 0.5)
    if is_most.mean() > _MOST and cv2.connectedComponents((~is_most).view(np.uint8))[0] > _MANY_MARKS:
        return bool(is_light.mean() > 0.5)
    if min(is_light.shape) <= min(6, max(is_light.shape) / 3) and 0 < around < 1:
        return bool(_middle(is_light).mean() < 0.5)  # It is so narrow that one stroke fills it.
    if around in (0, 1):
        return bool(around) != _is_outline(is_light != bool(around), is_dark=not around)
    if _is_large_square(~is_light):
        return True
    if abs(around + is_light.mean() - 1) > 0.55 and abs(is_light.mean() - 0.5) > 0.15:
        return bool(around > 0.5)
    return bool(_WEIGHTS @ (_traits(is_light) - _traits(~is_light)) > -_ODDS_OF_LIGHT_PAPER)


def _traits(tone: Tone) -> NDArray[np.float64]:
    padded = cv2.copyMakeBorder(tone.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(padded)
    corners = np.asarray(pieces, np.int32)[[1, 1, -2, -2], [1, -2, 1, -2]]
    depths = cv2.distanceTransform(padded, cv2.DIST_L2, 3)
    half_widths = depths[(depths > 0) & (depths >= morphed(depths, cv2.MORPH_DILATE, 3) - 0.3)]
    return np.array(
        [
            border(tone).mean(),
            np.count_nonzero(corners),
            # What a rounded corner cuts off is paper.
            np.count_nonzero(stats[corners[corners > 0], cv2.CC_STAT_AREA] < 0.03 * tone.size),
            np.log(min(count - 1, 7)),
            np.log(half_widths.max()),
            half_widths.std() / half_widths.mean(),
            _middle(tone).mean(),
            all(side.any() for side in (tone[0], tone[-1], tone[:, 0], tone[:, -1])),
            count == 2 and tone.sum() > 0.95 * cv2.contourArea(cv2.convexHull(cv2.findNonZero(padded))),
        ]
    )


def _middle(tone: Tone) -> Tone:
    height, width = tone.shape
    return tone[height // 4 : height - height // 4, width // 4 : width - width // 4]


def _is_large_square(tone: Tone) -> bool:
    """What such a square leaves of the page could be a tightly cropped L or U, so only its being dark decides."""
    _, _, width, height = cv2.boundingRect(tone.view(np.uint8))
    return 0.8 < width / height < 1.25 and tone.sum() > max(0.99 * width * height, 0.4 * tone.size)


def _is_outline(inside: Tone, is_dark: bool) -> bool:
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
