"""Grouping a sheet of nothing but parallel bars, where nearness alone cannot tell minus signs from equals signs."""

import numpy as np
from numpy.typing import NDArray

_FEWEST_BARS, _MOST_BARS = 5, 1000
_THIN, _SHORTEST, _SPECK = 0.3, 0.35, 0.1
_OFFSET, _NEAR, _CLEARLY, _MOSTLY, _CROWDED, _MIDWAY = 0.7, 0.85, 0.9, 0.82, 0.25, 0.55
_FAR = 1.3
"""The cost of linking bars that have nothing to do with each other."""


def stacked_bars(boxes: NDArray[np.float64]) -> NDArray[np.intp] | None:
    """Return the number of each bar's drawing, or None unless all the boxes are bars that lie the same way."""
    if not _FEWEST_BARS <= len(boxes) <= _MOST_BARS:
        return None
    if np.median(boxes[:, 2] - boxes[:, 0]) < np.median(boxes[:, 3] - boxes[:, 1]):
        boxes = boxes[:, [1, 0, 3, 2]]
    left, top, right, bottom = boxes.T
    lengths = right - left
    is_bar = (bottom - top < _THIN * lengths) & (lengths > _SHORTEST * np.median(lengths))
    is_speck = np.maximum(lengths, bottom - top) < _SPECK * np.median(lengths)
    if not (is_bar | is_speck).all():
        return None
    # The bars of one drawing lie near each other, and begin and end together.
    middles = (top + bottom) / 2
    offsets = np.abs(left - left[:, None]) + np.abs(right - right[:, None])
    costs = (np.abs(middles - middles[:, None]) + _OFFSET * offsets) / np.maximum(lengths, lengths[:, None])
    np.fill_diagonal(costs, _FAR)
    for count in (2, 3):
        numbers = _linked(costs, _NEAR, count)
        is_within = numbers == numbers[:, None]
        is_full = is_within.sum(axis=1) == count
        inner = np.where(is_within & (costs < _FAR), costs, _FAR).min(axis=1)
        outer = np.where(is_within, _FAR, costs).min(axis=1)
        apart = np.array([outer[row].min() for row in is_within])
        if np.mean((is_full & (inner < _CLEARLY * apart))[is_bar]) > _MOSTLY:
            return numbers
    second_nearest = np.quantile(np.partition(costs, 1)[is_bar, 1], _CROWDED)  # That belongs to another drawing.
    return _linked(costs, _MIDWAY * min(float(second_nearest), _FAR), 3)


def _linked(costs: NDArray[np.float64], limit: float, most: int) -> NDArray[np.intp]:
    """Link the cheapest pairs first, up to a cost of `limit`, into groups of at most `most`."""
    numbers = np.arange(len(costs))
    pairs = np.argwhere(np.triu(costs < limit))
    for first, second in pairs[np.argsort(costs[tuple(pairs.T)], kind="stable")]:
        members = (numbers == numbers[first]) | (numbers == numbers[second])
        if members.sum() <= most:
            numbers[members] = numbers[first]
    return np.unique(numbers, return_inverse=True)[1]
