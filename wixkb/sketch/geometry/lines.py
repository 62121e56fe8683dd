"""Lines on the ink, and the elements that are made of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Line = NDArray[np.float64]
"""Rows of (x, y), with y pointing down."""


class Element(NamedTuple):
    kind: str
    """Such as `closed loop`, `stroke`, `dot` or `filled shape`."""
    lines: list[Line]
    """The ink that is its own. A line between two loops belongs to the smaller."""
    extent: Line
    """A stroke from end to end, or the whole way around anything else."""


def length(line: Line) -> float:
    steps = line[1:] - line[:-1]
    return float(np.hypot(steps[:, 0], steps[:, 1]).sum())


def corners_of(points: Line) -> Line:
    """Return the upper left and lower right corners of the box around some points."""
    return np.array([points.min(axis=0), points.max(axis=0)])


def nearest_of(groups: Sequence[Line], places: Line) -> NDArray[np.int64]:
    """Return, for each place, the number of the group that has the point nearest to it; -1 if there are no groups."""
    if not groups:
        return np.full(len(places), -1)
    points, numbers = np.concatenate(groups), np.repeat(np.arange(len(groups)), [*map(len, groups)])
    return numbers[((points**2).sum(axis=1) - 2 * places @ points.T).argmin(axis=1)]
