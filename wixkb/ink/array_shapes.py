"""What an array or a nested list of numbers means: one picture, a stack of pictures, or pen strokes.

Where the shape fits two meanings, the values decide: neighbouring pixels are alike, and so are a picture's channels.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import Strokes
from wixkb.support.errors import WixkbError

ROWS_LOOKED_AT = 1000
"""`is_stack` needs no more of a large array."""

_MOST_CHANNELS = 4
_FEWEST_ROWS = 8
"""Of a picture, where strokes would fit the shape too."""
_INKED_ROWS, _UNRELATED, _PERIODIC, _CORRELATED = 0.95, 1.4, 0.5, 0.9


def is_stack(array: NDArray) -> bool:
    """Whether an array's first axis counts pictures.

    >>> is_stack(np.eye(16)), is_stack(np.tile(np.eye(4).ravel(), (3, 1))), is_stack(np.zeros((9, 28, 28)))
    (False, True, True)
    """
    if array.ndim == 2:
        return _are_flat_pictures(array[:ROWS_LOOKED_AT].astype(np.float32))
    if array.ndim == 3 and array.shape[2] > _MOST_CHANNELS and len(array) in (3, 4):
        return not _are_channels(array.reshape(len(array), -1).astype(np.float32))
    return array.ndim > 3 or (array.ndim == 3 and array.shape[2] > _MOST_CHANNELS)


def as_one_picture(array: NDArray) -> NDArray:
    """Return an array that is known to be one picture as rows, columns and perhaps channels."""
    if array.dtype.kind not in "buif":
        raise WixkbError(f"an array of {array.dtype} is not a picture. Give numbers.")
    if array.ndim == 1:
        if (side := math.isqrt(array.size)) ** 2 != array.size:
            raise WixkbError(f"a row of {array.size} numbers is no square picture. Give it the shape (height, width).")
        array = array.reshape(side, side)
    if array.ndim == 3 and array.shape[2] > _MOST_CHANNELS and len(array) in (1, 3, 4):
        array = np.moveaxis(array, 0, 2)
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.size == 0 or array.ndim not in (2, 3) or (array.ndim == 3 and array.shape[2] > _MOST_CHANNELS):
        raise WixkbError(f"an array of shape {array.shape} is not a picture. Give (height, width), RGB or RGBA.")
    return array


def as_strokes(given: Any) -> Strokes | None:
    """Return the strokes, if this is one stroke or a list of them. A point is (x, y), (x, y, t) or (x, y, t, force)."""
    if isinstance(given, np.ndarray) and given.dtype != object:
        return Strokes([given]) if given.dtype.itemsize > 1 and _is_stroke(given) else None
    if not isinstance(given, list | tuple):
        return None
    if given and _is_stroke(given):
        return Strokes([given])
    if not all(_is_stroke(line) or (isinstance(line, list | tuple) and not line) for line in given):
        return None
    is_rgb = (
        len(given) >= _FEWEST_ROWS and len({np.shape(line) for line in given}) == 1 and np.shape(given[0])[1:] != (2,)
    )
    return None if is_rgb and not all((np.diff(np.asarray(line)[:, 2]) > 0).all() for line in given) else Strokes(given)


def _is_stroke(line: Any) -> bool:
    if (
        not isinstance(line, list | tuple | np.ndarray)
        or not len(line)
        or not isinstance(line[0], list | tuple | np.ndarray)
    ):
        return False
    if not 2 <= len(line[0]) <= _MOST_CHANNELS or np.ndim(line[0][0]):
        return False
    return all(isinstance(point, list | tuple | np.ndarray) and len(point) == len(line[0]) for point in line)


def _are_flat_pictures(rows: NDArray[np.float32]) -> bool:
    """Each row of a stack has ink, is unrelated to the next, and resembles itself one picture's width further on."""
    side = math.isqrt(rows.shape[1])
    if (
        side < _MOST_CHANNELS
        or side**2 != rows.shape[1]
        or not len(rows)
        or (np.ptp(rows, axis=1) > 0).mean() < _INKED_ROWS
    ):
        return False
    if not _MOST_CHANNELS <= len(rows) <= _FEWEST_ROWS * rows.shape[1]:  # As one picture it would be a mere sliver.
        return True
    beside, halfway, below = (np.abs(rows[:, lag:] - rows[:, :-lag]).mean() for lag in (1, side // 2, side))
    next_row = np.median(np.abs(np.diff(rows, axis=0)).mean(axis=1))
    return bool(
        below < _PERIODIC * halfway
        or (next_row > _UNRELATED * min(beside, below) and next_row > _PERIODIC * max(beside, below))
    )


def _are_channels(planes: NDArray[np.float32]) -> bool:
    varied = planes[np.ptp(planes, axis=1) > 0]
    return len(varied) < len(planes) or bool(np.abs(np.triu(np.corrcoef(varied), 1)).max() > _CORRELATED)
