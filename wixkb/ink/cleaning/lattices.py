"""Long lines that cross one another make a lattice of cells: a table, or squared paper."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.lines import Families, Line
from wixkb.ink.imaging import typical

_SHORT_BY = 0.02
"""By what share of the page a rule may stop short of another."""
_SPANNED, _SHOWN = 0.5, 0.8
"""Beside the better rules: how many others a rule must meet, and how much of it must show."""
_CLOSEST, _MISSING, _OPEN_CELL = 0.45, 0.75, 0.6
"""In cells: the least room between rules, the room in which a poor one is believed, and the least of a cut cell."""
_GUIDE = 0.3
"""Rules paler than this beside the others, if they all run one way, are guides for writing within the cells."""
_FEWEST_CELLS, _MOST_TRIED = 4, 12
_GOES_ON = 0.7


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
    for lattice in sorted(_candidates(lines, side), key=lambda each: -each.area):
        middle = lattice.corners.mean(axis=(0, 1))
        found += [lattice] if all(cv2.pointPolygonTest(other.outline, middle, False) < 0 for other in found) else []
    return found


def _candidates(lines: Families, side: int) -> Iterator[Lattice]:
    """Grow a lattice from the line that meets most others, and again from those that are left."""
    if min(map(len, lines)) < 2:
        return
    points, shortfalls = _crossings(*lines)
    meetings = (1 - shortfalls / (_SHORT_BY * side)).clip(0)
    unused = meetings.sum(axis=1)
    for _ in range(_MOST_TRIED):
        if unused.max() < 2:
            return
        columns = np.flatnonzero(meetings[(first := unused.argmax())])
        for _ in range(2):
            rows = np.flatnonzero(meetings[:, columns].sum(axis=1) >= 1.5)
            rows = _rules(rows, lines[0], points[:, columns], meetings[:, columns], [lines[1][n] for n in columns])
            columns = np.flatnonzero(meetings[rows].sum(axis=0) >= 1.5)
            columns = _rules(
                columns, lines[1], points[rows].swapaxes(0, 1), meetings[rows].T, [lines[0][n] for n in rows]
            )
        unused[first] = unused[rows] = 0
        rows, columns = _without_guides(lines, rows, columns)
        if min(len(rows), len(columns)) >= 2 and (len(rows) - 1) * (len(columns) - 1) >= _FEWEST_CELLS:
            across, down = [lines[0][n] for n in rows], [lines[1][n] for n in columns]
            corners = _completed(_completed(points[rows][:, columns], down).swapaxes(0, 1), across).swapaxes(0, 1)
            yield Lattice(corners.astype(np.float32), (across, down))


def _crossings(across: list[Line], down: list[Line]) -> tuple[NDArray, NDArray]:
    """Return where each pair would cross if both went on, and how far the one that falls shorter must go."""
    points, shortfalls = np.zeros((len(across), len(down), 2)), np.zeros((2, len(across), len(down)))
    points[:] = [line.points.mean(axis=0) for line in down]
    for _ in range(4):  # Each point moves to the nearest place on one line, and then on the other.
        for family, places, beyond in ((across, points, shortfalls[0]), (down, points.swapaxes(0, 1), shortfalls[1].T)):
            for line, near, far in zip(family, places, beyond, strict=True):
                own, along = line.points @ line.way, near @ line.way
                excess = along - along.clip(own[0], own[-1])
                near[:] = np.transpose([np.interp(along, own, each) for each in line.points.T]) + np.outer(
                    excess, line.way
                )
                far[:] = np.abs(excess)
    return points, shortfalls.max(axis=0)


def _rules(chosen: NDArray, family: list[Line], points: NDArray, meetings: NDArray, crossing: list[Line]) -> NDArray:
    """Return the lines of one family that are rules, in order. Rows of writing are broken, or lie close to a rule."""
    if len(chosen) < 3 or len(crossing) < 2:
        return chosen
    places, spans = (
        points[chosen].mean(axis=1) @ np.mean([line.way for line in crossing], axis=0),
        meetings[chosen].mean(axis=1),
    )
    covers = np.array([family[n].cover(points[n, [0, -1]])[0] for n in chosen])
    is_good = (spans >= _SPANNED * np.quantile(spans, 0.75)) & (covers >= _SHOWN * np.quantile(covers, 0.75))
    if is_good.sum() < 2:
        return chosen[:0]
    usual, kept = typical(np.diff(np.sort(places[is_good]))), list[int]()
    for index in np.argsort(-(spans * covers + is_good), kind="stable"):
        if np.all(np.abs(places[kept] - places[index]) > usual * (_CLOSEST if is_good[index] else _MISSING)):
            kept += [index] if is_good[index] or places[kept].min() < places[index] < places[kept].max() else []
    chosen = chosen[sorted(kept, key=places.__getitem__)]
    # The lattice ends where the crossing rules do. Of the runs of rows between such ends, take the longest.
    bands = np.quantile([line.cover(points[chosen, n]) for n, line in enumerate(crossing)], 0.4, axis=0)
    if not len(bands):
        return chosen
    return max(np.split(chosen, np.flatnonzero(bands < _GOES_ON * np.quantile(bands, 0.75)) + 1), key=len)


def _without_guides(lines: Families, *chosen: NDArray) -> list[NDArray]:
    tones = [np.array([family[n].darkness for n in each]) for family, each in zip(lines, chosen, strict=True)]
    are_firm = [each >= _GUIDE * np.quantile(each, 0.75) if len(each) else each > 0 for each in tones]
    is_one_way = sum(each.all() for each in are_firm) == 1
    return [
        each[is_firm] if is_one_way and is_firm.sum() < 0.7 * len(each) else each
        for each, is_firm in zip(chosen, are_firm, strict=True)
    ]


def _completed(corners: NDArray, crossing: list[Line]) -> NDArray:
    """Add an outer row at either end if the crossing rules go on for one, as when the border is missing or cut off."""
    for end in (0, -1):
        step = (corners[0] - corners[1]).mean(axis=0)
        reach = np.quantile([(line.points[end] - corners[0].mean(axis=0)) @ step for line in crossing], 0.2) / (
            step @ step
        )
        corners = (
            np.concatenate([[corners[0] + min(reach, 1) * step], corners]) if _OPEN_CELL < reach < 2 else corners
        )[::-1]
    return corners
