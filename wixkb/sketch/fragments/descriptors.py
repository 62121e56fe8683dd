"""What is true of each edge fragment: where it lies, where it points, and what lies around it."""

import numpy as np
from numpy.typing import NDArray

from wixkb.sketch.fragments.contours import BEND, HEADING, SHARP_BEND, WEIGHT, Contours, X, Y
from wixkb.sketch.fragments.families import EDGES, LAYERS, PLACES, SILHOUETTE, THINGS, TURNS, Families
from wixkb.support.jit import jit

CONTENT_SIDE = 5
"""A content vector counts, in each of 5 by 5 places, eight things in each of `LAYERS`."""

_GRID = 33
_REACH = 0.8
_LANES, _SKIN = 80, 0.015
_TIP, _NOTCH = SHARP_BEND, -0.12
_CONTENT_REACH = 0.38
_CONTENT_BLUR = 0.1


def describe(contours: Contours, families: Families) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
    """Return the fragments' attributes as bits, and the drawing's content vector, not yet of unit length."""
    return _describe(contours, families.windows, families.neighbourhoods, families.scheme.words)


@jit
def _describe(
    contours: Contours, windows: NDArray[np.float32], neighbourhoods: NDArray[np.float32], words: int
) -> tuple[NDArray[np.uint64], NDArray[np.float32]]:
    points, middles = contours.points, contours.middles
    table = np.zeros((len(middles), 64 * words), np.uint8)
    for fragment, point in enumerate(middles):
        for column in range(len(windows)):
            quantity = np.uint32(windows[column, 0])
            off = points[point, quantity] - windows[column, 1]
            if quantity == HEADING:
                off -= np.floor(off + np.float32(0.5))
            table[fragment, column] = (-windows[column, 2] <= off) & (off < windows[column, 2])
    maps, column = _tally(points), len(windows)
    for family in neighbourhoods:
        _look_around(_blurred(maps[int(family[0])], family[2]), contours, family, table, column)
        column += PLACES * THINGS * int(family[4])
    return _packed(table), _content(maps)


@jit
def _tally(points: NDArray[np.float32]) -> NDArray[np.float32]:
    """Share each point's length among the nearest cells of a grid and the nearest headings, in each of `LAYERS`."""
    maps, is_exposed = np.zeros((len(LAYERS), _GRID, _GRID * THINGS), np.float32), _exposed(points)
    for point in range(len(points)):
        u, v = _on_grid(points[point, X]), _on_grid(points[point, Y])
        length, heading, bend = points[point, WEIGHT], points[point, HEADING], points[point, BEND]
        _add(maps, EDGES, u, v, 0, 8, heading, length)
        if is_exposed[point]:
            _add(maps, SILHOUETTE, u, v, 0, 8, heading, length)
        if bend > _TIP or bend < _NOTCH:
            _add(maps, TURNS, u, v, 0 if bend > 0 else 4, 4, heading, length)
    return maps


@jit
def _exposed(points: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Say which points can be seen from a side of the page. Unlike an outline, these do not leak in through a gap."""
    is_exposed = np.zeros(len(points), np.bool_)
    for along, across in ((X, Y), (Y, X)):
        lanes = np.empty(len(points), np.int64)
        nearest, farthest = np.full(_LANES, np.inf), np.full(_LANES, -np.inf)
        for point in range(len(points)):
            lanes[point] = lane = int((points[point, across] / _REACH + 1) * _LANES / 2)
            nearest[lane] = min(nearest[lane], points[point, along])
            farthest[lane] = max(farthest[lane], points[point, along])
        for point in range(len(points)):
            lane = lanes[point]
            is_exposed[point] |= (
                min(points[point, along] - nearest[lane], farthest[lane] - points[point, along]) < _SKIN
            )
    return is_exposed


@jit
def _add(
    maps: NDArray[np.float32], layer: int, u: float, v: float, first: int, ways: int, heading: float, length: float
) -> None:
    column, row, way = int(u), int(v), int(heading * ways)
    onward = heading * ways - way
    for down in range(2):
        for right in range(2):
            share = length * (u - column if right else column + 1 - u) * (v - row if down else row + 1 - v)
            cell = (column + right) * THINGS + first
            maps[layer, row + down, cell + (way & ways - 1)] += share * (1 - onward)
            maps[layer, row + down, cell + (way + 1 & ways - 1)] += share * onward


@jit
def _on_grid(coordinate: float) -> float:
    return (coordinate / _REACH + 1) * (_GRID - 1) / 2


@jit
def _blurred(grid: NDArray[np.float32], blur: float) -> NDArray[np.float32]:
    """Blur the grid as one long row. What wraps around lands in its empty rim."""
    deviation = blur * (_GRID - 1) / (2 * _REACH)
    reach = int(2.5 * deviation + 0.5)
    weights = np.empty(2 * reach + 1, np.float32)
    for tap in range(len(weights)):
        weights[tap] = np.exp(-((tap - reach) ** 2) / (2 * deviation**2))
    weights /= weights.sum()
    source = grid.reshape(-1)
    for stride in (THINGS, _GRID * THINGS):
        result = np.zeros(len(source), np.float32)
        for tap, weight in enumerate(weights):
            shift = (tap - reach) * stride
            read, written = source[max(shift, 0) :], result[max(-shift, 0) :]
            for cell in range(len(source) - abs(shift)):
                written[cell] += weight * read[cell]
        source = result
    return source.reshape(grid.shape)


@jit
def _look_around(
    grid: NDArray[np.float32], contours: Contours, family: NDArray[np.float32], table: NDArray[np.uint8], column: int
) -> None:
    seen = np.empty(PLACES * THINGS, np.float32)
    for fragment, point in enumerate(contours.middles):
        seen[:] = 0
        for place in range(PLACES):
            u = _on_grid(contours.points[point, X] + (place % 3 - 1) * family[1])
            v = _on_grid(contours.points[point, Y] + (place // 3 - 1) * family[1])
            if min(u, v) >= 0 and max(u, v) < _GRID - 1:
                row, cell = np.uint64(v), np.uint64(u) * np.uint64(THINGS)
                right, down = np.float32(u - int(u)), np.float32(v - int(v))
                for thing in range(np.uint64(THINGS)):
                    here, beside, below = cell + thing, cell + thing + np.uint64(THINGS), row + np.uint64(1)
                    upper = grid[row, here] + (grid[row, beside] - grid[row, here]) * right
                    lower = grid[below, here] + (grid[below, beside] - grid[below, here]) * right
                    seen[np.uint64(place * THINGS) + thing] = upper + (lower - upper) * down
        total = family[3]
        for thing in range(PLACES * THINGS):
            total += seen[thing]
        for level in range(int(family[4])):
            facts, least = table[fragment, column + level * PLACES * THINGS :], family[5 + level] * total
            for thing in range(PLACES * THINGS):
                facts[thing] = seen[thing] > least


@jit
def _packed(table: NDArray[np.uint8]) -> NDArray[np.uint64]:
    """The multiplication gathers the lowest bits of eight bytes into the highest byte."""
    eights = table.reshape(-1).view(np.uint64)
    octets = np.empty(len(eights), np.uint8)
    for octet in range(len(eights)):
        octets[octet] = eights[octet] * np.uint64(0x0102040810204080) >> np.uint64(56)
    return octets.view(np.uint64).reshape(len(table), table.shape[1] // 64)


def _content_weights() -> NDArray[np.float32]:
    offsets = np.linspace(-_CONTENT_REACH, _CONTENT_REACH, CONTENT_SIDE)[:, None] - np.linspace(-_REACH, _REACH, _GRID)
    return (np.exp(-(offsets**2) / (2 * _CONTENT_BLUR**2)) * (abs(offsets) < 2.8 * _CONTENT_BLUR)).astype(np.float32)


_CONTENT_WEIGHTS = _content_weights()


@jit
def _content(maps: NDArray[np.float32]) -> NDArray[np.float32]:
    """Count conjunctions of place and heading, under a square root so that no one of them dominates."""
    content = np.zeros((len(maps), CONTENT_SIDE, CONTENT_SIDE, THINGS), np.float32)
    band = np.empty(_GRID * THINGS, np.float32)
    for layer, grid in enumerate(maps):
        for row in range(CONTENT_SIDE):
            band[:] = 0
            for source, weight in enumerate(_CONTENT_WEIGHTS[row]):
                for cell in range(len(band) if weight else 0):
                    band[cell] += weight * grid[source, cell]
            for column in range(CONTENT_SIDE):
                for source, weight in enumerate(_CONTENT_WEIGHTS[column]):
                    for thing in range(THINGS if weight else 0):
                        content[layer, row, column, thing] += weight * band[source * THINGS + thing]
    return np.sqrt(content.reshape(-1))
