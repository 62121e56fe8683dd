"""A place's content vector: how much edge of each direction lies in each cell of a grid over and around it."""

from functools import cache

import cv2
import numpy as np

from wixkb.diagrams.boxes import Boxes, Floats, Integers, sides, sizes
from wixkb.diagrams.paper import PEN, PageInk
from wixkb.support.jit import jit

VARIATIONS = 8
"""As drawn, then each quarter turn; then the same, mirrored."""

_CELLS, _DIRECTIONS = 9, 4
"""The outermost cells lie beyond the box, and the next ones on its sides."""
_WEIGHT, _CHANNELS = 4, 5
"""After the directions comes the pen's extra weight."""
_LOOSE_SHARE, _WEIGHT_WORTH = 0.35, 0.6
"""What ink counts for if it lies loose within or beside the place, as writing does; and what weight does."""
_ASPECT_WORTH, _SIZE_WORTH, _DENSITY_WORTH = 0.2, 0.1, 0.2
_BAND = 16
_POINTS_A_SIDE = 50


class Contents:
    """The edge points of one page, in bands from top to bottom and within each from left to right."""

    def __init__(self, ink: PageInk) -> None:
        outlines = cv2.findContours(ink.mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
        x, y = np.concatenate([np.empty((0, 1, 2), np.int32), *outlines])[::2, 0].T
        self._stride = ink.mask.shape[1] + 1
        self._keys = (y // _BAND).astype(np.int64) * self._stride + x
        order = self._keys.argsort(kind="stable")
        x, y, self._keys = x[order], y[order], self._keys[order]
        numbers, boxes = ink.components
        self._points = np.column_stack([x, y, *_directions_and_weights(ink.darkness, x, y), boxes[numbers[y, x]]])
        self._points = self._points.astype(np.float32)
        self._points[:, 3] = np.maximum(self._points[:, 3] / np.median(self._points[:, 3] if len(x) else 1) - 1, 0)

    def of(self, boxes: Boxes) -> Floats:
        """Return a row for each box. Rows are about 1 long, but for the last three numbers."""
        grids = np.abs(_grids(self._points, self._keys, self._stride, boxes))  # Rounding can give -1e-7.
        totals = grids.sum(axis=1) + 1e-3
        width, height = sizes(boxes).T
        extras = (
            _ASPECT_WORTH * np.log(width / height),
            _SIZE_WORTH * np.log(sides(boxes) / (20 * PEN)),
            _DENSITY_WORTH * np.log(totals / (width + height) + 0.1),
        )
        return np.column_stack([np.sqrt(grids / totals[:, None]), *extras]).astype(np.float32)


def varied(rows: Floats, variation: int) -> Floats:
    """Return the content vectors that the places would have if they were turned or mirrored."""
    result = rows[:, _order(variation)]
    result[:, -3] *= -1 if variation % 2 else 1
    return result


@cache
def _order(variation: int) -> Integers:
    grid = np.arange(_CELLS**2 * _CHANNELS).reshape(_CELLS, _CELLS, _CHANNELS)
    if variation >= 4:
        grid = grid[:, ::-1][..., [0, 3, 2, 1, _WEIGHT]]
    for _ in range(variation % 4):
        grid = np.rot90(grid)[..., [2, 3, 0, 1, _WEIGHT]]
    return np.append(grid.ravel(), grid.size + np.arange(3))


@jit
def _directions_and_weights(darkness: Integers, xs: Integers, ys: Integers) -> tuple[Floats, Floats]:
    """Return each point's direction, from the structure tensor around it, and the ink around it."""
    directions, weights = np.empty(len(xs), np.float32), np.empty(len(xs), np.float32)
    for point in range(len(xs)):
        across = diagonal = total = 0.0
        for y in range(ys[point] - 2, ys[point] + 3):
            for x in range(xs[point] - 2, xs[point] + 3):
                dx = float(darkness[y, x + 1]) - float(darkness[y, x - 1])
                dy = float(darkness[y + 1, x]) - float(darkness[y - 1, x])
                across, diagonal, total = across + dx * dx - dy * dy, diagonal + 2 * dx * dy, total + darkness[y, x]
        directions[point] = (np.arctan2(diagonal, across) / (2 * np.pi) + 1) * _DIRECTIONS
        weights[point] = total
    return directions, weights


@jit
def _grids(points: Floats, keys: Integers, stride: int, boxes: Boxes) -> Floats:
    """Share each point out among the four nearest cells and the two nearest directions."""
    grids = np.zeros((len(boxes), _CELLS * _CELLS * _CHANNELS), np.float32)
    grid = np.empty((_CELLS + 2, _CELLS + 2, _CHANNELS), np.float32)
    for place in range(len(boxes)):
        left, top, right, bottom = boxes[place]
        width, height = right - left, bottom - top
        across, down = width / (_CELLS - 3), height / (_CELLS - 3)
        step, skipped = 1 + int(min(width, height)) // (2 * _POINTS_A_SIDE), 0
        grid[:] = 0
        for band in range(max(int(top - 2 * down), 0) // _BAND, int(bottom + 2 * down) // _BAND + 1):
            first = np.searchsorted(keys, band * stride + max(int(left - 2 * across), 0))
            last = np.searchsorted(keys, band * stride + min(int(right + 2 * across) + 1, stride - 1))
            skipped += 1
            for point in range(first + skipped % step, last, step):
                x, y = (points[point, 0] - left) / across + 2, (points[point, 1] - top) / down + 2
                if not (0 <= x < _CELLS + 1 and 0 <= y < _CELLS + 1):
                    continue
                reach = max(
                    (points[point, 6] - points[point, 4]) / width, (points[point, 7] - points[point, 5]) / height
                )
                spans = min(max((reach - 0.5) * 4, 0.0), 1.0)  # Whether its piece of ink spans most of the place.
                share, direction = _LOOSE_SHARE + (1 - _LOOSE_SHARE) * spans, int(points[point, 2])
                turn, column, row = points[point, 2] - direction, int(x), int(y)
                for below in range(2):
                    for beside in range(2):
                        part = step * (1 - abs(x - column - beside)) * (1 - abs(y - row - below))
                        cell = grid[row + below, column + beside]
                        cell[direction % _DIRECTIONS] += part * share * (1 - turn)
                        cell[(direction + 1) % _DIRECTIONS] += part * share * turn
                        cell[_WEIGHT] += part * share * points[point, 3] * _WEIGHT_WORTH
        for row in range(_CELLS):
            for column in range(_CELLS):
                for channel in range(_CHANNELS):
                    grids[place, (row * _CELLS + column) * _CHANNELS + channel] = grid[row + 1, column + 1, channel]
    return grids
