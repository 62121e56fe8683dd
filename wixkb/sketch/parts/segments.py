"""The medial axis of an edge-cycle, its closures, and the segments that they cut it into.

Polygons are rows of (x, y) with y pointing down, and run clockwise as seen on the page.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.support.jit import jit

type Polygon = NDArray[np.float64]

MEAN_ANGLE = 3.05
"""The paper says "sum", but that would make its limit on the sharper angle redundant."""
SHARPER_ANGLE = 2.85
LONGEST_CLOSURE = 1 / 6
CLOSURE_RANGE = 1 / 20
SMALLEST_SEGMENT = 0.02
"""As a share of the cycle's area."""
MOST_CLOSURES = 9
STEP = 1 / 32
"""The distance between the points of an outline, as a fraction of the drawing's size."""
ARM = 4
"""The angle at a point is that between the points this many steps before and after it."""


class Segmentation(NamedTuple):
    medial_axis: Polygon
    closures: NDArray[np.float64]
    """The two ends of each closure."""
    segments: list[Polygon]
    joins: list[tuple[int, int, int]]
    """A segment, the one that it meets, and the closure at which they meet."""


def smooth_outline(contour: Polygon, size: float) -> Polygon:
    """Return a contour as evenly spaced points, rid of the staircase of its pixels."""
    return _resample(contour, STEP * size)


def segment(outline: Polygon) -> Segmentation:
    """Cut an evenly spaced outline at its closures. One that has none is its own only segment."""
    axis, opposite = _medial_axis(outline)
    angles = _outer_angles(outline, min(ARM, len(outline) // 8))
    cuts = _closures(outline, opposite, angles, 2 * MEAN_ANGLE)
    points, offsets, around = _cut(outline, cuts)
    segments = [points[start:stop] for start, stop in pairwise(offsets.tolist())]
    joins = [(closure + 1, outer, closure) for closure, outer in enumerate(around.tolist())]
    # The fifth constraint: a small segment that leads nowhere else is dropped.
    meeting = [*join[:2] for join in joins]
    smallest = SMALLEST_SEGMENT * area(outline)
    kept = [k for k, polygon in enumerate(segments) if meeting.count(k) != 1 or area(polygon) >= smallest]
    joins = [(kept.index(a), kept.index(b), closure) for a, b, closure in joins if a in kept and b in kept]
    return Segmentation(axis, outline[cuts], [segments[k] for k in kept], joins)


@jit
def area(polygon: Polygon) -> float:
    twice = 0.0
    for k in range(len(polygon)):
        twice += polygon[k - 1, 0] * polygon[k, 1] - polygon[k, 0] * polygon[k - 1, 1]
    return abs(twice) / 2


@jit
def _resample(contour: Polygon, step: float) -> Polygon:
    n = len(contour)
    smooth, along = np.zeros((n + 1, 2)), np.zeros(n + 1)
    for k in range(n + 1):
        for near in range(-2, 3):
            for axis in range(2):
                smooth[k, axis] += contour[(k + near) % n, axis] * (3 - abs(near)) / 9
        if k:
            along[k] = along[k - 1] + np.hypot(smooth[k, 0] - smooth[k - 1, 0], smooth[k, 1] - smooth[k - 1, 1])
    points = np.empty((min(max(int(along[n] / step), 16), 240), 2))
    k = 0
    for point in range(len(points)):
        target = along[n] * point / len(points)
        while along[k + 1] < target:
            k += 1
        share = (target - along[k]) / (along[k + 1] - along[k] + 1e-12)
        for axis in range(2):
            points[point, axis] = smooth[k, axis] + share * (smooth[k + 1, axis] - smooth[k, axis])
    return points


@jit
def _medial_axis(outline: Polygon) -> tuple[Polygon, NDArray[np.int64]]:
    """Return where the grassfire from each point goes out, and the point whose fire it meets there.

    That place is the centre of the largest disc that fits inside the outline and touches it at the point.
    """
    n = len(outline)
    axis, opposite = np.empty((n, 2)), np.zeros(n, np.int64)
    for i in range(n):
        x, y = outline[i, 0], outline[i, 1]
        inward_x, inward_y = outline[i - 1, 1] - outline[(i + 1) % n, 1], outline[(i + 1) % n, 0] - outline[i - 1, 0]
        tightest = 1e-9
        for j in range(n):
            dx, dy = outline[j, 0] - x, outline[j, 1] - y
            bend = 2 * (dx * inward_x + dy * inward_y) / (dx * dx + dy * dy + 1e-12)
            if bend > tightest:
                tightest, opposite[i] = bend, j
        axis[i, 0], axis[i, 1] = x + inward_x / tightest, y + inward_y / tightest
    return axis, opposite


@jit
def _outer_angles(outline: Polygon, arm: int) -> NDArray[np.float64]:
    """Measure each point's angle outside the shape, so that a concave point's is below pi."""
    angles = np.empty(len(outline))
    for i in range(len(outline)):
        after = (i + arm) % len(outline)
        in_x, in_y = outline[i, 0] - outline[i - arm, 0], outline[i, 1] - outline[i - arm, 1]
        out_x, out_y = outline[after, 0] - outline[i, 0], outline[after, 1] - outline[i, 1]
        angles[i] = np.pi + np.arctan2(in_x * out_y - in_y * out_x, in_x * out_x + in_y * out_y)
    return angles


@jit
def _closures(
    outline: Polygon, opposite: NDArray[np.int64], angles: NDArray[np.float64], angle_sum: float
) -> NDArray[np.int64]:
    """Choose pairs of points under the paper's first four constraints, smallest angle sum first."""
    n = len(outline)
    perimeter = n * np.hypot(outline[1, 0] - outline[0, 0], outline[1, 1] - outline[0, 1])
    sums = np.empty(n)
    for i in range(n):
        j = opposite[i]
        short = np.hypot(outline[i, 0] - outline[j, 0], outline[i, 1] - outline[j, 1]) < LONGEST_CLOSURE * perimeter
        fit = short and min(angles[i], angles[j]) < SHARPER_ANGLE and 2 < abs(i - j) < n - 2
        sums[i] = angles[i] + angles[j] if fit else angle_sum
    cuts = np.empty((MOST_CLOSURES, 2), np.int64)
    for found in range(MOST_CLOSURES):
        best = 0
        for i in range(n):
            if sums[i] < sums[best]:
                best = i
        if sums[best] >= angle_sum:
            return cuts[:found]
        a, b = min(best, opposite[best]), max(best, opposite[best])
        cuts[found, 0], cuts[found, 1] = a, b
        for i in range(n):
            j = opposite[i]
            crossing = (a < i < b and not a <= j <= b) or (a < j < b and not a <= i <= b)
            for end in (i, j):
                if crossing or min(abs(end - a), n - abs(end - a), abs(end - b), n - abs(end - b)) < CLOSURE_RANGE * n:
                    sums[i] = angle_sum
    return cuts


@jit
def _cut(outline: Polygon, cuts: NDArray[np.int64]) -> tuple[Polygon, NDArray[np.int64], NDArray[np.int64]]:
    """Return the segments' points and offsets, and for each cut the segment outside it.

    Segment `k + 1` lies between the ends of cut `k`, less what other cuts take from it. Segment 0 is the rest.
    """
    n = len(outline)
    step = np.hypot(outline[1, 0] - outline[0, 0], outline[1, 1] - outline[0, 1]) + 1e-9
    points = np.empty((n * (len(cuts) + 2), 2))
    offsets, around = np.zeros(len(cuts) + 2, np.int64), np.zeros(len(cuts), np.int64)
    used = 0
    for piece in range(len(cuts) + 1):
        first, last = (cuts[piece - 1, 0], cuts[piece - 1, 1]) if piece else (0, n)
        here = first
        while here <= last and here < n:
            there, crossed = here + 1 if here < last else first, -1
            for cut in range(len(cuts)):
                if cut != piece - 1 and cuts[cut, 0] == here and max(here, there) < cuts[cut, 1] <= last:
                    there, crossed = cuts[cut, 1], cut
            if crossed >= 0:
                around[crossed] = piece
            dx, dy = outline[there % n, 0] - outline[here, 0], outline[there % n, 1] - outline[here, 1]
            count = min(max(1, int(np.hypot(dx, dy) / step + 0.5)), n // 2) if there != here + 1 else 1
            for k in range(count):
                points[used, 0], points[used, 1] = outline[here, 0] + dx * k / count, outline[here, 1] + dy * k / count
                used += 1
            here = there if here < last else n
        offsets[piece + 1] = used
    return points[:used], offsets, around
