"""Which of a picture's two tones is the paper."""

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import THUMBNAIL_SIDE, Pixels
from wixkb.ink.imaging import around, border, dilated, gradient, morphed, reduced, resized

Tone = NDArray[np.bool_]

_NEIGHBOURHOOD, _BRIGHTER, _ODDS_AGAINST_CHALK = 31, 0.9, ((60, 120, 200), (1, 3, 12))
"""The odds go by the brightness of the page, at that quantile."""
_SURE, _LIGHT_IS_USUAL, _WEIGHTS = 10.0, 0.4, np.array([5.5, 0.4, 4.2, 1.3, 4.0, 3.6, -0.9, -2.0, -2.0])
"""Log-odds. The weights of `_traits` were fitted to crops of digits, letters, dingbats, sketches and filled shapes."""
_MOST, _MANY_MARKS, _FEW_MARKS, _ALL_AROUND, _ONE_STROKE = 0.65, 30, 7, 0.55, 6
_SOLID, _CONVEX, _CORNER, _OBLONG, _RIDGE = 0.98, 0.95, 0.03, 1.25, 0.3
_DARK_OUTLINE, _LIGHT_OUTLINE, _BOXY = 0.06, 0.03, 0.7
"""The greatest thickness of a tightly cropped box, as a share of its size; and how much of it has straight sides."""


def is_ink_dark(grey: Pixels) -> bool:
    """On uneven paper, ink is the side of a sharp edge that is narrow, and differs from most of its neighbourhood."""
    usual = resized(cv2.medianBlur(reduced(grey, 2 * _NEIGHBOURHOOD), _NEIGHBOURHOOD), grey.shape)
    edges, reach = gradient(grey).astype(np.float32), max(grey.shape) // 4
    lighter = edges * cv2.min(morphed(grey, cv2.MORPH_TOPHAT, reach), cv2.subtract(grey, usual))
    darker = edges * cv2.min(morphed(grey, cv2.MORPH_BLACKHAT, reach), cv2.subtract(usual, grey))
    odds = np.interp(np.quantile(usual[::4, ::4], _BRIGHTER), *_ODDS_AGAINST_CHALK)
    return bool(np.square(lighter).sum() <= odds * np.square(darker).sum())


def odds_of_light_paper(is_light: Tone) -> float:
    """Even paper surrounds its ink. In a tight crop, the ink is the tone that looks more like a pen's work."""
    if (is_plainly_light := _plain_case(is_light)) is not None:
        return _SURE if is_plainly_light else -_SURE
    return float(_WEIGHTS @ (_traits(is_light) - _traits(~is_light)) + _LIGHT_IS_USUAL)


def _plain_case(is_light: Tone) -> bool | None:
    rim, share = border(is_light).mean(), is_light.mean()
    is_one_sided = max(share, 1 - share) > _MOST
    if is_one_sided and cv2.connectedComponents((is_light != (share > 0.5)).view(np.uint8))[0] > _MANY_MARKS:
        return bool(share > 0.5)
    if rim in (0, 1):
        return bool(rim) != _is_outline(is_light != bool(rim), is_dark=not rim)
    if min(is_light.shape) <= min(_ONE_STROKE, max(is_light.shape) / 3):
        return bool(_middle(is_light).mean() < 0.5)
    dark = ~is_light[around((~is_light).view(np.uint8))]
    if share < _MOST and dark.mean() > _SOLID and max(dark.shape) < _OBLONG * min(dark.shape):
        return True  # What a large square leaves of the page could be an L or a U, so only its being dark decides.
    return bool(rim > 0.5) if is_one_sided and abs(rim + share - 1) > _ALL_AROUND else None


def _traits(tone: Tone) -> NDArray[np.float64]:
    count, pieces, stats, _ = cv2.connectedComponentsWithStats(padded := np.pad(tone.view(np.uint8), 1))
    corners = np.asarray(pieces, np.int32)[[1, 1, -2, -2], [1, -2, 1, -2]]
    rounded_off = np.count_nonzero(stats[corners[corners > 0], cv2.CC_STAT_AREA] < _CORNER * tone.size)
    depths = cv2.distanceTransform(padded, cv2.DIST_L2, 3)
    widths = depths[(depths > 0) & (depths >= dilated(depths) - _RIDGE)]
    is_on_all_sides = all(side.any() for side in (tone[0], tone[-1], tone[:, 0], tone[:, -1]))
    is_convex = count == 2 and tone.sum() > _CONVEX * cv2.contourArea(cv2.convexHull(cv2.findNonZero(padded)))
    at_the_edge = border(tone).mean(), np.count_nonzero(corners), rounded_off
    unlike_a_pen = np.log(min(count - 1, _FEW_MARKS)), np.log(widths.max()), widths.std() / widths.mean()
    return np.array([*at_the_edge, *unlike_a_pen, _middle(tone).mean(), is_on_all_sides, is_convex])


def _middle(tone: Tone) -> Tone:
    height, width = tone.shape
    return tone[height // 4 : height - height // 4, width // 4 : width - width // 4]


def _is_outline(inside: Tone, is_dark: bool) -> bool:
    """Whether an unbroken border is the stroke of a tightly cropped box, rather than a margin."""
    interior = inside[box := around(inside.view(np.uint8))]
    thickness = max(max(span.start, side - span.stop) for span, side in zip(box, inside.shape, strict=True))
    is_thin = thickness < (_DARK_OUTLINE if is_dark else _LIGHT_OUTLINE) * max(inside.shape)
    is_likely = max(inside.shape) > THUMBNAIL_SIDE / 2 if is_dark else interior.mean() < _SOLID
    return bool(is_thin and is_likely and border(interior).mean() >= _BOXY and interior.mean() >= _ALL_AROUND)
