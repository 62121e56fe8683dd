"""Paper is whatever is lightest nearby, and darkness is the share of its light that is missing."""

from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.polarity import is_ink_dark, odds_of_light_paper
from wixkb.ink.drawing import THUMBNAIL_SIDE, Pixels
from wixkb.ink.imaging import (
    Areas,
    border,
    channel_max,
    channel_mean,
    dilated,
    eroded,
    gradient,
    morphed,
    reduced,
    resized,
    sampled,
)

_GLANCE_SIDE, _SAME_TONE, _DIMMEST, _NEARLY, _WIDEST = 400, 2, 24, 1 / 8, 0.6
_AT_THE_EXTREMES, _EVEN_RIM, _MOST_TONED = 0.4, 0.9, 0.2
"""Even paper is this share of the picture at an extreme, or that share of its border, and has little shading."""
_REACHES, _STRONG_EDGE, _MOST_STROKES, _CLOSED_OVER = (7, 11, 17, 25, 37, 55, 81), 0.5, 0.6, 0.8
"""The widths that are tried. Of the strokes, by their strong edges, one must close over most, nearly to their depth."""
_LEAST_FILL, _SHARP, _AT_ONCE, _IN_ALL = 0.15, 0.62, 5, 21
"""A filled shape is this dark, and takes this much of its step from the paper in a few pixels. A shadow is softer."""


def even_paper(pixels: Pixels) -> NDArray | None:
    """Return the paper's colour if it is the same all over, as software and scanners make it."""
    grey = channel_mean(sample := sampled(pixels, _GLANCE_SIDE // 2))
    low, high, rim = int(grey.min()), int(grey.max()), border(grey)
    tone, is_clipped = int(np.bincount(rim).argmax()), ((grey == low) | (grey == high)).mean() > _AT_THE_EXTREMES
    if not is_clipped and (np.abs(rim.astype(int) - tone) <= _SAME_TONE).mean() < _EVEN_RIM:
        return None
    if high - low > _SAME_TONE and (is_clipped or min(tone - low, high - tone) <= _NEARLY * (high - low)):
        is_light = grey > (low + high) / 2
        is_paper = is_light == (odds_of_light_paper(is_light) > 0)
        tone = int(np.bincount(rim[border(is_paper)] if border(is_paper).mean() > 0.5 else grey[is_paper]).argmax())
    paper = np.median(sample[grey == tone], axis=0)
    is_shaded = (eroded(distance_from(sample, paper), _AT_ONCE) > _SAME_TONE) & (gradient(grey) > 0)
    return paper if is_shaded.mean() < _MOST_TONED or (is_clipped and max(grey.shape) <= THUMBNAIL_SIDE) else None


def distance_from(pixels: Pixels, paper: NDArray) -> Pixels:
    """Return the darkness on even paper, where ink is any other colour."""
    missing = cv2.absdiff(pixels, np.append(np.broadcast_to(paper, 3), 0.0))  # OpenCV takes four numbers for a colour.
    return cv2.addWeighted(channel_max(missing), 0.5, channel_mean(missing), 0.5, 0)


def grey_of(pixels: Pixels) -> Pixels:
    """Return a picture as dark ink on light paper. A coloured pen is darkest in one channel, which is the one taken."""
    if not is_ink_dark(channel_mean(glance := reduced(pixels, _GLANCE_SIDE))):
        pixels, glance = 255 - pixels, 255 - glance
    paper = np.median(glance[::4, ::4], axis=(0, 1))
    channels = zip(cv2.split(pixels), np.ravel(paper.max() - paper).tolist(), strict=True)
    return reduce(cv2.min, (cv2.add(channel, lack, dst=channel) for channel, lack in channels))


def darkness(grey: Pixels) -> Pixels:
    small = cv2.GaussianBlur(reduced(grey, _GLANCE_SIDE), (3, 3), 0)
    reach = _reach(small)
    padded = np.pad(small, reach, "edge")  # So a shadow at the edge stays broad.
    ground = morphed(padded, cv2.MORPH_CLOSE, reach)[reach:-reach, reach:-reach]
    if (gradient(ground, _AT_ONCE) > _LEAST_FILL * ground.max()).any():
        ground = _over_fills(ground, morphed(small, cv2.MORPH_CLOSE, reach))
    return light_missing(grey, ground)


def light_missing(grey: Pixels, ground: Pixels) -> Pixels:
    paper = resized(eroded(ground), grey.shape)  # Beside a sharp shadow, err towards the shadow.
    return cv2.divide(cv2.subtract(paper, grey), cv2.max(paper, _DIMMEST), scale=255)


def _reach(grey: Pixels) -> int:
    """Return the next width after that which closes over most strokes."""
    reaches = [reach for reach in _REACHES if reach < _WIDEST * max(grey.shape)] or [_REACHES[0]]
    depths = [morphed(grey, cv2.MORPH_BLACKHAT, reach) for reach in reaches]
    is_strong = (edges := gradient(depths[-1])) >= _STRONG_EDGE * edges.max()
    found = np.array([np.quantile(dilated(depth, _AT_ONCE)[is_strong], 1 - _MOST_STROKES) for depth in depths])
    return reaches[min(int(np.argmax(found >= _CLOSED_OVER * found[-1])) + 1, len(reaches) - 1)]


def _over_fills(ground: Pixels, to_the_edge: Pixels) -> Pixels:
    """Paint over the dark patches that have sharp edges and paper all around."""
    before = coarse = reduced(to_the_edge, _GLANCE_SIDE // 4)
    water = coarse.copy()
    water[1:-1, 1:-1] = 255
    while not np.array_equal(water, before):  # Reconstruction by erosion: what cannot drain off the page stays.
        water, before = cv2.max(eroded(water), coarse), water
    around = cv2.max(resized(water, ground.shape), to_the_edge)
    patches = Areas(cv2.compare(cv2.convertScaleAbs(around, alpha=1 - _LEAST_FILL), ground, cv2.CMP_GT))
    at_once, in_all = (patches.along_rims(gradient(ground, width)) for width in (_AT_ONCE, _IN_ALL))
    return np.maximum(ground, around & dilated(patches.mask(at_once > _SHARP * in_all), _AT_ONCE))
