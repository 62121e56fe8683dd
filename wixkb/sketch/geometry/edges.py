"""Edges and junctions: the graph of a skeleton."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.support.jit import jit


class Edges(NamedTuple):
    """Runs of skeleton pixels. Each goes from a junction or free end to the next, or once around a plain loop."""

    points: NDArray[np.int32]
    """Rows of x, y and the number of branches there: 1 at a free end, 3 or more at a junction."""
    offsets: NDArray[np.int32]
    """Edge `k` is `points[offsets[k]:offsets[k + 1]]`."""

    def lines(self) -> list[NDArray[np.int32]]:
        return [self.points[start:stop, :2] for start, stop in pairwise(self.offsets.tolist())]

    def straightness(self, steps: int) -> NDArray[np.float64]:
        """Return the cosine of the turn at each point, between so many steps before and after. It is 1 at the ends."""
        places, lengths = np.arange(len(self.points)), np.diff(self.offsets)
        first, last = np.repeat(self.offsets[:-1], lengths), np.repeat(self.offsets[1:] - 1, lengths)
        points = self.points[:, 0] + 1j * self.points[:, 1]
        turns = (points[np.minimum(places + steps, last)] - points) * (
            points - points[np.maximum(places - steps, first)]
        ).conj()
        return np.asarray(np.divide(turns.real, np.abs(turns), out=np.ones(len(turns)), where=turns != 0))

    def cut_at(self, places: NDArray[np.integer]) -> Edges:
        """Return the edges with a new end and a new start at each of some points, given in rising order."""
        points = np.insert(self.points, places, self.points[places], axis=0)
        offsets = np.append(self.offsets + places.searchsorted(self.offsets), places + np.arange(len(places)) + 1)
        return Edges(points, np.sort(offsets).astype(np.int32))

    def junctions(self) -> NDArray[np.int32]:
        return np.unique(self.points[self.points[:, 2] > 2, :2], axis=0)


def trace(skeleton: NDArray[np.uint8]) -> Edges:
    """Split a skeleton, which has a blank border, into edges at its junctions.

    >>> tee = np.zeros((9, 9), np.uint8)
    >>> tee[1, 1:8] = tee[1:8, 4] = 1
    >>> len(trace(tee).lines()), trace(tee).junctions().tolist()
    (3, [[4, 1]])
    """
    return Edges(*_trace(skeleton.reshape(-1), skeleton.shape[1]))


@jit
def _trace(pixels: NDArray[np.uint8], width: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    around = (-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1)
    links, branches = np.zeros(len(pixels), np.uint8), np.zeros(len(pixels), np.uint8)
    inked, count = np.empty(len(pixels), np.int64), 0
    for pixel in range(len(pixels)):
        if pixels[pixel]:
            inked[count] = pixel
            count += 1
            for way in range(8):
                # A diagonal step counts only where no two straight ones make it, or each bend would be a junction.
                detour = way % 2 == 1 and (pixels[pixel + around[way - 1]] or pixels[pixel + around[(way + 1) % 8]])
                if pixels[pixel + around[way]] and not detour:
                    links[pixel] |= 1 << way
                    branches[pixel] += 1
    points, offsets = np.empty((4 * count, 3), np.int32), np.zeros(2 * count + 1, np.int32)
    used = edges = 0
    for loops in range(2):
        for start in inked[:count]:
            dot = branches[start] == 0 and loops == 0
            while dot or (links[start] and (loops or branches[start] != 2)):
                pixel, dot = int(start), False
                while True:
                    points[used, 0], points[used, 1], points[used, 2] = pixel % width, pixel // width, branches[pixel]
                    used += 1
                    if links[pixel] == 0 or (used > offsets[edges] + 1 and branches[pixel] != 2):
                        break
                    way = 0
                    while not links[pixel] >> way & 1:
                        way += 1
                    links[pixel] &= ~(1 << way)
                    pixel += around[way]
                    links[pixel] &= ~(1 << (way + 4) % 8)
                edges += 1
                offsets[edges] = used
    return points[:used], offsets[: edges + 1]
