"""Which of a picture's two tones is the paper."""

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.fast_path import THUMBNAIL_SIDE
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import border, morphed, reduced, resized

Tone = NDArray[np.bool_]

_NEIGHBOURHOOD = 31
_ODDS_AGAINST_CHALK = (60, 120, 200), (1, 3, 12)
"""By the brightness of the page."""
_SURE, _LIGHT_IS_USUAL = 10.0, 0.4
"""Log-odds."""
_WEIGHTS = np.array([5.5, 0.4, 4.2, 1.3, 4.0, 3.6, -0.9, -2.0, -2.0])
"""Log-odds for each of `_traits`, fitted to crops of digits, letters, dingbats, sketches and filled shapes."""
_MOST, _MANY_MARKS, _ALL_AROUND = 0.65, 30, 0.55
_ONE_STROKE, _SOLID, _CORNER = 6, 0.98, 0.03
_DARK_OUTLINE, _LIGHT_OUTLINE, _BOXY = 0.06, 0.03, 0.7
"""The greatest thickness of a tightly cropped box, as a share of its size; and how much of it has straight sides."""


def is_ink_dark(grey: Pixels) -> bool:
    """On uneven paper, ink is the side of a sharp edge that is narrow, and differs from most of its neighbourhood."""
    usual = resized(cv2.medianBlur(reduced(grey, 2 * _NEIGHBOURHOOD), _NEIGHBOURHOOD), grey.shape)
    edges, reach = morphed(grey, cv2.MORPH_GRADIENT, 3).astype(np.float32), max(grey.shape) // 4
    lighter, darker = (
        np.square(edges * cv2.min(morphed(grey, narrow, reach), unusual)).sum()
        for narrow, unusual in (
            (cv2.MORPH_TOPHAT, cv2.subtract(grey, usual)),
            (cv2.MORPH_BLACKHAT, cv2.subtract(usual, grey)),
        )
    )
    return bool(lighter <= darker * np.interp(np.quantile(usual[::4, ::4], 0.9), *_ODDS_AGAINST_CHALK))


def odds_of_light_paper(is_light: Tone) -> float:
    """Even paper surrounds its ink. In a tight crop, the ink is the tone that looks more like a pen's work."""
    if (is_plainly_light := _plain_case(is_light)) is not None:
        return _SURE if is_plainly_light else -_SURE
    return float(_WEIGHTS @ (_traits(is_light) - _traits(~is_light)) + _LIGHT_IS_USUAL)


def _plain_case(is_light: Tone) -> bool | None:
    around, share = border(is_light).mean(), is_light.mean()
    is_one_sided = max(share, 1 - share) > _MOST
    if is_one_sided and cv2.connectedComponents((is_light != (share > 0.5)).view(np.uint8))[0] > _MANY_MARKS:
        return bool(share > 0.5)
    if around in (0, 1):
        return bool(around) != _is_outline(is_light != bool(around), is_dark=not around)
    if min(is_light.shape) <= min(_ONE_STROKE, max(is_light.shape) / 3):
        return bool(_middle(is_light).mean() < 0.5)
    _, _, width, height = cv2.boundingRect((~is_light).view(np.uint8))
    if 0.8 < width / height < 1.25 and (~is_light).sum() > max(_SOLID * width * height, (1 - _MOST) * is_light.size):
        return True  # What a large square leaves of the page could be an L or a U, so only its being dark decides.
    return bool(around > 0.5) if is_one_sided and abs(around + share - 1) > _ALL_AROUND else None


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
            np.count_nonzero(stats[corners[corners > 0], cv2.CC_STAT_AREA] < _CORNER * tone.size),  # Rounded off.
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


def _is_outline(inside: Tone, is_dark: bool) -> bool:
    """Whether an unbroken border is the stroke of a tightly cropped box, rather than a margin."""
    x, y, width, height = cv2.boundingRect(inside.view(np.uint8))
    interior = inside[y : y + height, x : x + width]
    thickness = max(x, y, inside.shape[1] - x - width, inside.shape[0] - y - height) / max(inside.shape)
    if border(interior).mean() < _BOXY or interior.mean() < _ALL_AROUND:
        return False
    if is_dark:
        return thickness < _DARK_OUTLINE and max(inside.shape) > THUMBNAIL_SIDE / 2
    return thickness < _LIGHT_OUTLINE and bool(interior.mean() < _SOLID)
