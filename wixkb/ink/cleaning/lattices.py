"""Long lines that cross one another make a lattice of cells: a table, or squared paper."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.lines import Families, Line
from wixkb.ink.imaging import typical

_SHORT_BY, _MOST_TRIED, _FEWEST_CELLS, _FEWEST_MET = 0.02, 12, 4, 1.5
"""A rule may stop short of another by this share of the page, and then counts as meeting it in part."""
_BETTER, _SPANNED, _SHOWN = 0.75, 0.5, 0.8
"""Beside the rules at this quantile: how many others a rule must meet, and how much of it must show."""
_GOES_ON, _MOST, _NEARLY_ALL = 0.7, 0.6, 0.8
_CLOSEST, _MISSING, _OPEN_CELL = 0.45, 0.75, 0.6
"""In cells: the least room between rules, the room in which a poor one is believed, and the least of a cut cell."""
_GUIDE, _MANY_GUIDES = 0.3, 0.3
"""Many rules paler than this beside the others, if they all run one way, are guides for writing within the cells."""


class Lattice(NamedTuple):
    corners: NDArray[np.float32]
    """x and y, by row and column."""
    rules: Families

    @property
    def outline(self) -> NDArray[np.float32]:
        return self.corners[[0, 0, -1, -1], [0, -1, -1, 0]]

    @property
    def area(self) -> float:
        return cv2.contourArea(self.outline)


def lattices(lines: Families, side: int) -> list[Lattice]:
    """Return the lattices, largest first, leaving out those within another."""
    found: list[Lattice] = []
    for lattice in sorted(_candidates(lines, side) if all(lines) else (), key=lambda each: -each.area):
        middle = lattice.corners.mean(axis=(0, 1)).tolist()
        found += [lattice] if all(cv2.pointPolygonTest(other.outline, middle, False) < 0 for other in found) else []
    return found


def _candidates(lines: Families, side: int) -> Iterator[Lattice]:
    """Grow a lattice from the line that meets most others, and again from those that are left."""
    points, shortfalls = _crossings(*lines)
    meetings = (1 - shortfalls / (_SHORT_BY * side)).clip(0)
    unused, turned = meetings.sum(axis=1), points.swapaxes(0, 1)
    for _ in range(_MOST_TRIED):
        if unused[first := unused.argmax()] < 2:
            return
        columns = np.flatnonzero(meetings[first])
        for _ in range(2):
            rows = _rules(lines[0], [lines[1][n] for n in columns], points[:, columns], meetings[:, columns])
            columns = _rules(lines[1], [lines[0][n] for n in rows], turned[:, rows], meetings[rows].T)
        unused[first] = unused[rows] = 0
        if len(rows[1:]) * len(columns[1:]) >= _FEWEST_CELLS:
            rows, columns = _without_guides(lines, points[rows][:, columns], rows, columns)
        if len(rows[1:]) * len(columns[1:]) >= _FEWEST_CELLS:
            across, down = [lines[0][n] for n in rows], [lines[1][n] for n in columns]
            corners = _completed(_completed(points[rows][:, columns], down).swapaxes(0, 1), across).swapaxes(0, 1)
            yield Lattice(corners.astype(np.float32), (across, down))


def _crossings(across: list[Line], down: list[Line]) -> tuple[NDArray, NDArray]:
    """Return where each pair would cross if both went on, and how far the one that falls shorter must go."""
    points, shortfalls = np.zeros((len(across), len(down), 2)), np.zeros((2, len(across), len(down)))
    points[:] = [line.points.mean(axis=0) for line in down]
    for _ in range(3):  # Each point moves to the nearest place on one line, and then on the other.
        for family, places, beyond in ((across, points, shortfalls[0]), (down, points.swapaxes(0, 1), shortfalls[1].T)):
            for line, near, far in zip(family, places, beyond, strict=True):
                own, along = line.points @ line.way, near @ line.way
                far[:] = along - along.clip(own[0], own[-1])
                near.T[:] = [np.interp(along, own, each) for each in line.points.T] + np.outer(line.way, far)
    return points, np.abs(shortfalls).max(axis=0)


def _rules(family: list[Line], crossing: list[Line], points: NDArray, meetings: NDArray) -> NDArray:
    """Return the lines of one family that are rules, in order. Rows of writing are broken, or lie close to a rule."""
    if len(chosen := np.flatnonzero(meetings.sum(axis=1) >= _FEWEST_MET)) < 3:
        return chosen
    places = points[chosen].mean(axis=1) @ np.mean([line.way for line in crossing], axis=0)
    spans, covers = meetings[chosen].mean(axis=1), np.array([family[n].cover(points[n, [0, -1]])[0] for n in chosen])
    is_good = _is_up_to(spans, _SPANNED) & _is_up_to(covers, _SHOWN)
    if is_good.sum() < 2:
        return chosen[:0]
    usual, kept = typical(np.diff(np.sort(places[is_good]))), list[int]()
    for index in np.argsort(-(spans * covers + is_good), kind="stable"):
        if np.all(np.abs(places[kept] - places[index]) > usual * (_CLOSEST if is_good[index] else _MISSING)):
            kept += [index] if is_good[index] or places[kept].min() < places[index] < places[kept].max() else []
    chosen = chosen[sorted(kept, key=places.__getitem__)]
    # The lattice ends where the crossing rules do. Of the runs of rows between such ends, take the longest.
    bands = np.quantile([line.cover(points[chosen, n]) for n, line in enumerate(crossing)], 1 - _MOST, axis=0)
    return max(np.split(chosen, np.flatnonzero(~_is_up_to(bands, _GOES_ON)) + 1), key=len)


def _is_up_to(values: NDArray, share: float) -> NDArray[np.bool_]:
    return values >= (share * np.quantile(values, _BETTER) if len(values) else 0)


def _without_guides(lines: Families, corners: NDArray, *chosen: NDArray) -> list[NDArray]:
    firm = []
    for family, numbers, ends in zip(lines, chosen, (corners, corners.swapaxes(0, 1)), strict=True):
        tones = [family[n].darkness_between(each) for n, each in zip(numbers, ends, strict=True)]
        firm.append(numbers[_is_up_to(np.array(tones), _GUIDE)])
    pale = sorted(1 - len(kept) / len(each) for kept, each in zip(firm, chosen, strict=True))
    return firm if not pale[0] and pale[1] > _MANY_GUIDES else [*chosen]


def _completed(corners: NDArray, crossing: list[Line]) -> NDArray:
    """Add an outer row at either end if the crossing rules go on for one, as when the border is missing or cut off."""
    for end in (0, -1):
        step = (corners[0] - corners[1]).mean(axis=0)
        beyond = [(line.points[end] - corners[0].mean(axis=0)) @ step / (step @ step) for line in crossing]
        if _OPEN_CELL < (reach := np.quantile(beyond, 1 - _NEARLY_ALL)) < 2:
            corners = np.concatenate([[corners[0] + min(reach, 1) * step], corners])
        corners = corners[::-1]
    return corners
