"""Small operations on 8-bit pictures that the cleaning steps share."""

from functools import reduce

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import Pixels

_GLIMPSE, _MOSTLY_FLAT, _PER_STEP = (40, 200), 0.7, 0.85
"""The last is an outline's length for each step along a row or column. A slanting one takes extra steps."""


def resized(pixels: NDArray, shape: tuple[int, ...]) -> Pixels:
    """Return the picture at the height and width of `shape`, averaged if smaller and interpolated if larger."""
    height, width = shape[:2]
    while pixels.shape[0] >= 2 * height and pixels.shape[1] >= 2 * width:  # Halving has a much faster routine.
        pixels = cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_LINEAR)


def reduced(pixels: Pixels, side: int) -> Pixels:
    """Return the picture with no side over `side`."""
    scale = side / max(pixels.shape[:2])
    return pixels if scale >= 1 else resized(pixels, tuple(max(1, round(n * scale)) for n in pixels.shape[:2]))


def channel_mean(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else cv2.transform(pixels, np.full((1, 3), 1 / 3))


def channel_max(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else reduce(cv2.max, cv2.split(pixels))


def sampled(pixels: Pixels, side: int) -> Pixels:
    """Return some of the picture's own pixels, evenly spread and with its border among them."""
    step = max(max(pixels.shape[:2]) / side, 1)
    rows, columns = (np.linspace(0, n - 1, min(n, max(round(n / step), side // 4))).round() for n in pixels.shape[:2])
    return pixels[rows.astype(int)].take(columns.astype(int), axis=1)


def is_digital(pixels: Pixels) -> bool:
    """Whether software made the picture. A camera's pixels differ from those a little way off."""
    glimpse = pixels[:: max(1, len(pixels) // _GLIMPSE[0]), :: max(1, pixels.shape[1] // _GLIMPSE[1])]
    return bool(np.count_nonzero(glimpse[:, 1:] == glimpse[:, :-1]) > _MOSTLY_FLAT * glimpse.size)


def morphed(pixels: NDArray, operation: int, height: int, width: int | None = None) -> Pixels:
    """Apply one of OpenCV's `MORPH_` operations with a rectangle whose sides are rounded up to odd numbers."""
    window = np.ones((height | 1, (height if width is None else width) | 1), np.uint8)
    return cv2.morphologyEx(pixels, operation, window)


def dilated(pixels: NDArray, side: int = 3) -> Pixels:
    return morphed(pixels, cv2.MORPH_DILATE, side)


def eroded(pixels: NDArray, side: int = 3) -> Pixels:
    return morphed(pixels, cv2.MORPH_ERODE, side)


def gradient(pixels: NDArray, side: int = 3) -> Pixels:
    return morphed(pixels, cv2.MORPH_GRADIENT, side)


def above(pixels: Pixels, level: float) -> Pixels:
    """Return 255 where the picture exceeds `level`, and 0 elsewhere."""
    return cv2.threshold(pixels, level, 255, cv2.THRESH_BINARY)[1]


def around(mask: Pixels, room: int = 0) -> tuple[slice, slice]:
    """Return the rows and columns that a mask is in. Most of a page is usually bare."""
    x, y, width, height = cv2.boundingRect(mask)
    return np.s_[max(y - room, 0) : y + max(height, 1) + room, max(x - room, 0) : x + max(width, 1) + room]


def histogram(pixels: Pixels, mask: Pixels | None = None) -> NDArray[np.int64]:
    return cv2.calcHist([pixels], [0], mask, [256], [0, 256]).ravel().astype(np.int64)


def quantile(counts: NDArray[np.int64], share: float) -> int:
    """Return the level at or under which `share` of a histogram lies."""
    return int(np.searchsorted(np.cumsum(counts), share * counts.sum()))


class Areas:
    """The connected areas of a mask, numbered from 1. An array about them has the background first."""

    def __init__(self, mask: Pixels) -> None:
        self.count, numbers = cv2.connectedComponents(mask)
        self.numbers, self._mask = np.asarray(numbers, np.int32), mask

    def along_rims(self, values: NDArray) -> NDArray:
        """Return the sum of some values along the rim of each."""
        is_rim = eroded(self._mask) < self._mask
        return np.bincount(self.numbers[is_rim], values[is_rim], self.count)

    def mask(self, is_chosen: NDArray[np.bool_]) -> Pixels:
        return np.asarray((255 * is_chosen.view(np.uint8)).take(self.numbers) & self._mask)


def border(pixels: NDArray) -> NDArray:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def pen_width(mask: Pixels) -> float:
    """Return the mean width of a mask's strokes: twice their area over the length of their outline."""
    steps = np.count_nonzero(mask[1:] != mask[:-1]) + np.count_nonzero(mask[:, 1:] != mask[:, :-1])
    return max(1.0, 2 * np.count_nonzero(mask) / max(_PER_STEP * steps, 1))


def typical(sizes: NDArray) -> float:
    """Return the median, with each size weighted by itself so that the smallest count for little."""
    ordered = np.sort(sizes)
    return float(ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)])
