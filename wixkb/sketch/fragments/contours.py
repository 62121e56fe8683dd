"""The lines between ink and paper on a page, measured point by point and cut into fragments of equal weight."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.sketch.fragments.focus import Emphasis
from wixkb.support.jit import jit

QUANTITIES = ("x", "y", "heading", "bend", "outline size", "hole size", "in row", "in column", "length", "weight")
X, Y, HEADING, BEND, OUTLINE_SIZE, HOLE_SIZE, IN_ROW, IN_COLUMN, LENGTH, WEIGHT = range(len(QUANTITIES))

NO_SIZE = 99.0
SHARP_BEND = 0.2
_FEWEST_POINTS = 10
_LANES_A_WIDTH, _LANES = 25, 50
"""Lines are counted in lanes, which cover two drawing widths."""


class Contours(NamedTuple):
    points: NDArray[np.float32]
    """A row of `QUANTITIES` for each pixel edge between ink and paper, in the units that the ontology gives."""
    middles: NDArray[np.int32]
    """The point in the middle of each fragment."""
    links: NDArray[np.int32]
    """Each fragment that has a next one, followed by that one, as one flat list."""


@jit
def trace_contours(skeleton: NDArray[np.uint8], width: int, chord: int, fragments: int, emphasis: Emphasis) -> Contours:
    """Draw over `skeleton` with a thin pen, follow both sides of each line, and cut them into `fragments`.

    Headings and bends are measured over `chord` pixels each way.
    """
    side = len(skeleton)
    lines, pixels = skeleton.reshape(-1), np.zeros(side * side, np.uint8)
    above, left, here, right, below = lines, lines[side - 1 :], lines[side:], lines[side + 1 :], lines[2 * side :]
    drawn = pixels[side:]
    for pixel in range(len(below)):
        drawn[pixel] = above[pixel] | left[pixel] | here[pixel] | right[pixel] | below[pixel]
    places, starts = _follow(pixels, side)
    points = np.empty((len(places), len(QUANTITIES)), np.float32)
    for cycle in range(len(starts) - 1):
        _measure(
            places[starts[cycle] : starts[cycle + 1]], side, width, chord, points[starts[cycle] : starts[cycle + 1]]
        )
    _count_lines(points, places, width)
    _weigh(points, emphasis)
    middles, links = _cut(points, starts, fragments)
    return Contours(points, middles, links)


@jit
def _follow(pixels: NDArray[np.uint8], side: int) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """Walk along pixel edges with the ink on the right. Returns their midpoints, and where each cycle starts."""
    step, step_x, step_y = (1, side, -1, -side), (1, 0, -1, 0), (0, 1, 0, -1)
    edges = np.zeros(len(pixels), np.uint8)
    inner, outer = pixels[side:], edges[side:]
    for pixel in range(len(inner)):
        outer[pixel] = inner[pixel] > pixels[pixel]
    places, starts = np.empty((2 * len(pixels), 2), np.float32), np.zeros(len(pixels) // 4, np.int64)
    total = cycles = 0
    for first in range(len(pixels)):
        if not edges[first]:
            continue
        pixel, way, x, y = first, 0, first % side, first // side
        while True:
            out = (way + 3) & 3
            if way == 0:
                edges[pixel] = 0
            places[total, 0], places[total, 1] = x + step_x[out] / 2, y + step_y[out] / 2
            total += 1
            if pixels[pixel + step[way] + step[out]]:
                pixel, x, y = (
                    pixel + step[way] + step[out],
                    x + step_x[way] + step_x[out],
                    y + step_y[way] + step_y[out],
                )
                way = out
            elif pixels[pixel + step[way]]:
                pixel, x, y = pixel + step[way], x + step_x[way], y + step_y[way]
            else:
                way = (way + 1) & 3
            if pixel == first and way == 0:
                break
        if total - starts[cycles] < _FEWEST_POINTS:
            total = starts[cycles]
        else:
            cycles += 1
            starts[cycles] = total
    return places[:total], starts[: cycles + 1]


@jit
def _measure(places: NDArray[np.float32], side: int, width: int, chord: int, points: NDArray[np.float32]) -> None:
    """Fill in the quantities of one cycle. Negative indices wrap around it."""
    count, area = len(places), 0.0
    far = min(chord, count // 4)
    near = (far + 1) // 2
    for point in range(count):
        area += (places[point - 1, 0] * places[point, 1] - places[point - 1, 1] * places[point, 0]) / 2
        ahead = point - count
        dx = places[ahead + far, 0] + places[ahead + near, 0] - places[point - far, 0] - places[point - near, 0]
        dy = places[ahead + far, 1] + places[ahead + near, 1] - places[point - far, 1] - places[point - near, 1]
        turn = np.arctan2(dy, dx) / (2 * np.pi)
        points[point, X] = (places[point, 0] - (side - 1) / 2) / width
        points[point, Y] = (places[point, 1] - (side - 1) / 2) / width
        points[point, HEADING] = turn - np.floor(turn)
        # A staircase is longer than the slope that it stands for.
        points[point, LENGTH] = np.sqrt(dx * dx + dy * dy + 1e-6) / (abs(dx) + abs(dy) + 1e-3) / width
    size = np.log(np.sqrt(abs(area)) / width + 0.01)
    for point in range(count):
        bend = points[point - count + far, HEADING] - points[point - far, HEADING]
        points[point, BEND] = bend - np.floor(bend + 0.5)
        points[point, OUTLINE_SIZE], points[point, HOLE_SIZE] = (size, NO_SIZE) if area > 0 else (NO_SIZE, size)


@jit
def _count_lines(points: NDArray[np.float32], places: NDArray[np.float32], width: int) -> None:
    """Fill in how many lines each point's row crosses, and its column. That is what counts flags, bars and teeth."""
    counts = np.zeros((2, _LANES), np.float32)
    for axis in (X, Y):
        across = X + Y - axis
        for point in range(1, len(points)):
            # A line has two sides. A longer step is from one cycle to the next.
            step = abs(places[point, across] - places[point - 1, across])
            if step <= 1:
                lane = (points[point, across] + 1) * _LANES_A_WIDTH
                counts[axis, int(lane)] += step * (int(lane) + 1 - lane)
                counts[axis, int(lane) + 1] += step * (lane - int(lane))
        for point in range(len(points)):
            lane = (points[point, across] + 1) * _LANES_A_WIDTH
            here, beyond = counts[axis, int(lane)], counts[axis, int(lane) + 1]
            points[point, IN_ROW + axis] = (here + (beyond - here) * (lane - int(lane))) * _LANES_A_WIDTH / width / 2


@jit
def _weigh(points: NDArray[np.float32], emphasis: Emphasis) -> None:
    """Share the whole length among the points again, as the emphasis has it."""
    length = weight = 0.0
    for point in range(len(points)):
        share = 1 + emphasis.bends * min(abs(points[point, BEND]) / SHARP_BEND, 1)
        if emphasis.middle:
            squared = (points[point, X] ** 2 + points[point, Y] ** 2) / emphasis.deviation**2
            share *= 1 + emphasis.middle * np.exp(-squared / 2)
        points[point, WEIGHT] = share * points[point, LENGTH]
        length, weight = length + points[point, LENGTH], weight + points[point, WEIGHT]
    for point in range(len(points)):
        points[point, WEIGHT] *= length / weight


@jit
def _cut(
    points: NDArray[np.float32], starts: NDArray[np.int64], fragments: int
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Give each cycle its share of the fragments. Shares are rounded cumulatively, so that specks get some too."""
    lengths = np.zeros(len(starts) - 1)
    for cycle in range(len(lengths)):
        for point in range(starts[cycle], starts[cycle + 1]):
            lengths[cycle] += points[point, WEIGHT]
    middles, links = np.empty(fragments, np.int32), np.empty(2 * fragments, np.int32)
    made = linked = 0
    whole, covered = lengths.sum(), 0.0
    for cycle, length in enumerate(lengths):
        covered += length
        first, share, walked = made, min(fragments, int(covered / whole * fragments + 0.5)) - made, 0.0
        for point in range(starts[cycle], starts[cycle + 1]):
            walked += points[point, WEIGHT]
            if made - first < share and walked >= (made - first + 0.5) * length / share:
                middles[made] = point
                made += 1
        for fragment in range(first, made if made - first > 1 else first):
            links[linked], links[linked + 1] = fragment, fragment + 1 if fragment + 1 < made else first
            linked += 2
    return middles[:made], links[:linked]
