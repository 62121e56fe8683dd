"""Small operations on 8-bit pictures that the cleaning steps share."""

from functools import reduce
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import Pixels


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


def as_scalar(colour: NDArray) -> Any:
    """Return a grey level or a colour in the form in which OpenCV applies it to every pixel."""
    return (*np.broadcast_to(colour, 3).tolist(), 0)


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
    glimpse = pixels[:: max(1, len(pixels) // 40), :: max(1, pixels.shape[1] // 200)]
    return bool(np.count_nonzero(glimpse[:, 1:] == glimpse[:, :-1]) > 0.7 * glimpse.size)


def morphed(pixels: NDArray, operation: int, height: int, width: int | None = None) -> Pixels:
    """Apply one of OpenCV's `MORPH_` operations with a rectangle whose sides are rounded up to odd numbers."""
    window = np.ones((height | 1, (height if width is None else width) | 1), np.uint8)
    return cv2.morphologyEx(pixels, operation, window)


def above(pixels: Pixels, level: float) -> Pixels:
    """Return 255 where the picture exceeds `level`, and 0 elsewhere."""
    return cv2.threshold(pixels, level, 255, cv2.THRESH_BINARY)[1]


def histogram(pixels: Pixels, mask: Pixels | None = None) -> NDArray[np.int64]:
    counts = np.zeros(256, np.int64)
    x, y, width, height = cv2.boundingRect(pixels if mask is None else mask)  # Most of a page is usually bare.
    if width:
        area = np.s_[y : y + height, x : x + width]
        counts[:] = cv2.calcHist([pixels[area]], [0], None if mask is None else mask[area], [256], [0, 256]).ravel()
    if mask is None:
        counts[0] += pixels.size - width * height
    return counts


def quantile(counts: NDArray[np.int64], share: float) -> int:
    """Return the level at or under which `share` of a histogram lies."""
    return int(np.searchsorted(np.cumsum(counts), share * counts.sum()))


def numbered(mask: Pixels, connectivity: int = 8) -> tuple[int, NDArray[np.int32]]:
    """Number the connected areas of a mask from 1, with 0 for the rest. Return also how many numbers there are."""
    count, numbers = cv2.connectedComponents(mask, connectivity=connectivity)
    return count, np.asarray(numbers, np.int32)


def border(pixels: NDArray) -> NDArray:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def pen_width(mask: Pixels) -> float:
    """Return the mean width of a mask's strokes: twice their area over the length of their outline."""
    steps = np.count_nonzero(mask[1:] != mask[:-1]) + np.count_nonzero(mask[:, 1:] != mask[:, :-1])
    return max(1.0, 2 * np.count_nonzero(mask) / max(0.85 * steps, 1))  # A slanting outline takes extra steps.


def typical(sizes: NDArray) -> float:
    """Return the median, with each size weighted by itself so that the smallest count for little."""
    ordered = np.sort(sizes)
    return float(ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)])
