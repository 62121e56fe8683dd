"""Paper is whatever is lightest nearby, and darkness is the share of its light that is missing."""

from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.fast_path import THUMBNAIL_SIDE
from wixkb.ink.cleaning.polarity import is_ink_dark, odds_of_light_paper
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import (
    as_scalar,
    border,
    channel_max,
    channel_mean,
    morphed,
    numbered,
    reduced,
    resized,
    sampled,
)

_GLANCE_SIDE = 400
_SAME_TONE = 2
_AT_THE_EXTREMES, _EVEN_RIM = 0.4, 0.9
"""Paper is even if this share of the picture is its very lightest or darkest, or that share of its border one tone."""
_MOST_TONED = 0.2
"""With more than this share in broad areas of changing tone, an even border is only a margin."""
_STRONG_EDGE = 0.5
"""As a share of the strongest."""
_CLOSED_OVER = 0.8
_REACHES = (7, 11, 17, 25, 37, 55, 81)
_LEAST_FILL, _SHARP = 0.15, 0.62
"""A filled shape is this dark, and takes this much of the step from paper to ink at once. A shadow is softer."""
_DIMMEST, _OFF_THE_PAGE = 24, 0.3
"""The least light that is divided by; and the share of the brightest paper below which a page has ended."""


def even_paper(pixels: Pixels) -> NDArray | None:
    """Return the paper's colour if it is the same all over, as software and scanners make it."""
    sample = sampled(pixels, _GLANCE_SIDE // 2)
    grey = channel_mean(sample)
    low, high, rim = int(grey.min()), int(grey.max()), border(grey)
    tone = int(np.bincount(rim).argmax())
    is_clipped = ((grey == low) | (grey == high)).mean() > _AT_THE_EXTREMES
    if not is_clipped and (np.abs(rim.astype(int) - tone) <= _SAME_TONE).mean() < _EVEN_RIM:
        return None
    if high - low > _SAME_TONE and (is_clipped or min(tone - low, high - tone) <= (high - low) / 8):
        is_light = grey > (low + high) / 2
        is_paper = is_light == (odds_of_light_paper(is_light) > 0)
        tone = int(np.bincount(rim[border(is_paper)] if border(is_paper).mean() > 0.5 else grey[is_paper]).argmax())
    paper = np.median(sample[grey == tone], axis=0)
    is_toned = morphed(distance_from(sample, paper), cv2.MORPH_ERODE, 5) > _SAME_TONE
    return (
        paper
        if (is_clipped and max(grey.shape) <= THUMBNAIL_SIDE)
        or (is_toned & (morphed(grey, cv2.MORPH_GRADIENT, 3) > 0)).mean() < _MOST_TONED
        else None
    )


def distance_from(pixels: Pixels, paper: NDArray) -> Pixels:
    """Return the darkness on even paper, where ink is any other colour."""
    missing = cv2.absdiff(pixels, as_scalar(paper))
    return cv2.addWeighted(channel_max(missing), 0.5, channel_mean(missing), 0.5, 0)


def grey_of(pixels: Pixels) -> Pixels:
    """Return a picture as dark ink on light paper. A coloured pen is darkest in one channel, which is the one taken."""
    glance = reduced(pixels, _GLANCE_SIDE)
    if not is_ink_dark(channel_mean(glance)):
        pixels, glance = 255 - pixels, 255 - glance
    if pixels.ndim == 2:
        return pixels
    paper = np.median(glance[::4, ::4], axis=(0, 1))
    return reduce(cv2.min, cv2.split(cv2.add(pixels, as_scalar(paper.max() - paper))))


def darkness(grey: Pixels, broadest: float | None = None) -> Pixels:
    """`broadest` is the width of the broadest stroke. Without it that is measured, and filled shapes are kept too."""
    if broadest is None:
        small = cv2.GaussianBlur(reduced(grey, _GLANCE_SIDE), (3, 3), 0)
        reach = _reach(small)
        padded = cv2.copyMakeBorder(
            small, reach, reach, reach, reach, cv2.BORDER_REPLICATE
        )  # So a shadow at the edge stays broad.
        ground = morphed(padded, cv2.MORPH_CLOSE, reach)[reach:-reach, reach:-reach]
        paper = _over_fills(ground, morphed(small, cv2.MORPH_CLOSE, reach))
    else:
        step = max(round(broadest / 7), 1)
        lightest, lit = morphed(grey, cv2.MORPH_DILATE, step)[::step, ::step], cv2.blur(grey[::step, ::step], (15, 15))
        is_off = morphed((lit < _OFF_THE_PAGE * np.quantile(lit, 0.9)).view(np.uint8), cv2.MORPH_DILATE, 3)
        paper = morphed(np.ascontiguousarray(lightest), cv2.MORPH_CLOSE, 7) * (1 - is_off)
    paper = resized(morphed(paper, cv2.MORPH_ERODE, 3), grey.shape)  # Beside a sharp shadow, err towards the shadow.
    return cv2.divide(cv2.subtract(paper, grey), cv2.max(paper, _DIMMEST), scale=255)


def _reach(grey: Pixels) -> int:
    """Return a width that is well over that of most strokes, which are what lies beside the strong edges."""
    reaches = [reach for reach in _REACHES if reach < 0.6 * max(grey.shape)] or [_REACHES[0]]
    depths = [cv2.subtract(morphed(grey, cv2.MORPH_CLOSE, reach), grey) for reach in reaches]
    edges = morphed(depths[-1], cv2.MORPH_GRADIENT, 3)
    is_strong = edges >= _STRONG_EDGE * edges.max()
    found = np.array([np.quantile(morphed(depth, cv2.MORPH_DILATE, 5)[is_strong], 0.4) for depth in depths])
    return reaches[min(int(np.argmax(found >= _CLOSED_OVER * found[-1])) + 2, len(reaches) - 1)]


def _over_fills(ground: Pixels, to_the_edge: Pixels) -> Pixels:
    """Paint over the dark patches that have sharp edges and paper all around."""
    if not (morphed(ground, cv2.MORPH_GRADIENT, 5) > _LEAST_FILL * ground.max()).any():
        return ground
    coarse = reduced(to_the_edge, _GLANCE_SIDE // 4)
    water, before = coarse.copy(), coarse
    water[1:-1, 1:-1] = 255
    while not np.array_equal(water, before):  # Reconstruction by erosion: what cannot drain off the page stays.
        water, before = cv2.max(morphed(water, cv2.MORPH_ERODE, 3), coarse), water
    around = cv2.max(resized(water, ground.shape), to_the_edge)
    depth = cv2.subtract(around, ground)
    patches = cv2.compare(depth, cv2.convertScaleAbs(around, alpha=_LEAST_FILL), cv2.CMP_GT)
    if not patches.any():
        return ground
    count, numbers = numbered(patches)
    is_rim = morphed(patches, cv2.MORPH_ERODE, 3) < patches
    near, far = (np.bincount(numbers[is_rim], morphed(ground, cv2.MORPH_GRADIENT, n)[is_rim], count) for n in (5, 21))
    fills = morphed((near > _SHARP * far).view(np.uint8).take(numbers), cv2.MORPH_DILATE, 5)
    return np.maximum(ground, around * fills)
