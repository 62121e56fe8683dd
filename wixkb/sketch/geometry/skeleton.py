"""From ink to tidy strokes: thinned, rid of overshoots, with the small gaps of real drawing bridged."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink import STROKE_LEVEL
from wixkb.sketch.geometry.edges import trace
from wixkb.sketch.geometry.thinning import thin
from wixkb.support.jit import jit

SMALLEST_PAGE = 64
"""Smaller ink is enlarged to this many pixels. The lengths below are fractions of the drawing's longer side."""
MARGIN = 0.12
OVERSHOOT = 0.08
WIDEST_GAP = 0.14
GAP_BETWEEN_STROKES = 0.07
LOOP_PER_GAP = 9
"""A gap is bridged only if the loop that it closes is this many times as long."""
MOST_GAPS = 200


@dataclass(frozen=True, eq=False)
class Skeleton:
    """A drawing on a working page, where `to_ink` leads back to the ink's pixels."""

    pixels: NDArray[np.uint8]
    solid: NDArray[np.uint8] | None
    """Where the ink is a filled region and not a line, if anywhere."""
    bridges: NDArray[np.int32]
    """The gaps that were closed, each as two points."""
    size: int
    margin: int
    scale: float

    def to_ink(self, points: NDArray[np.int32]) -> NDArray[np.float64]:
        return (points + (0.5 - self.margin)) / self.scale - 0.5


def find_skeleton(ink: NDArray[np.uint8], *, closed_only: bool) -> Skeleton:
    """Thin the ink and tidy it. With `closed_only`, drop the edges that enclose nothing, unless that leaves nothing."""
    scale = max(1.0, SMALLEST_PAGE / max(ink.shape))
    page = cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC) if scale > 1 else ink
    size = max(page.shape)
    margin = round(MARGIN * size)
    inked = (page > min(STROKE_LEVEL, page.max() // 2)).view(np.uint8)
    mask = np.asarray(cv2.copyMakeBorder(inked, margin, margin, margin, margin, cv2.BORDER_CONSTANT), np.uint8)
    skeleton = thin(mask)
    solid = _solid_regions(mask, skeleton, size)
    _trim(skeleton, *trace(skeleton), OVERSHOOT * size)
    bridges = _bridge(skeleton, *trace(skeleton), size)
    if solid is not None:
        skeleton |= solid
    if closed_only:
        closed = _enclosing(skeleton)
        skeleton = closed if solid is not None or closed.any() else skeleton
    if solid is not None:
        skeleton &= 1 - solid
    return Skeleton(skeleton, solid, bridges, size, margin, scale)


def _solid_regions(mask: NDArray[np.uint8], skeleton: NDArray[np.uint8], size: int) -> NDArray[np.uint8] | None:
    """Find ink that is much thicker than the pen, or than any pen would be: thinning would turn it into a twig."""
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
    along = np.sort(depth[skeleton.view(np.bool_)])
    if not len(along):
        return None
    least = min(0.15 * size, max(0.04 * size, 3 * float(along[len(along) // 3])))
    if along[-1] <= least:
        return None
    from_core = cv2.distanceTransform((depth <= least).view(np.uint8), cv2.DIST_L2, 3)
    return mask & (from_core <= 2 * least)


def _enclosing(skeleton: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Keep the pixels that have different regions of paper on their two sides."""
    regions = cv2.connectedComponents(1 - skeleton, connectivity=4, ltype=cv2.CV_16U)[1]
    square = np.ones((3, 3), np.uint8)
    highest = cv2.dilate(regions, square)
    regions[skeleton != 0] = np.iinfo(np.uint16).max
    return skeleton & (cv2.erode(regions, square) < highest)


@jit
def _trim(skeleton: NDArray[np.uint8], points: NDArray[np.int32], offsets: NDArray[np.int32], longest: float) -> None:
    """Rub out the short edges that lead from a junction to nowhere."""
    for edge in range(len(offsets) - 1):
        start, stop = offsets[edge], offsets[edge + 1]
        first, last = points[start, 2], points[stop - 1, 2]
        if stop - start <= longest and min(first, last) == 1 and max(first, last) > 2:
            for k in range(start, stop):
                if points[k, 2] < 3:
                    skeleton[points[k, 1], points[k, 0]] = 0


@jit
def _bridge(
    skeleton: NDArray[np.uint8], points: NDArray[np.int32], offsets: NDArray[np.int32], size: int
) -> NDArray[np.int32]:
    """Join each free end to the nearest ink that is close by on paper and far away along the strokes.

    Ink of another figure must lie ahead of the end. Dots are never joined: they are eyes, or the dots of an i.
    """
    width, reach = skeleton.shape[1], GAP_BETWEEN_STROKES * size
    dot = np.zeros(len(points), np.bool_)
    for edge in range(len(offsets) - 1):
        start, stop = offsets[edge], offsets[edge + 1]
        dot[start:stop] = stop - start < reach and points[start, 2] + points[stop - 1, 2] <= 2
    bridges, found, tried = np.empty((MOST_GAPS, 2, 2), np.int32), 0, 0
    for end in range(2 * len(offsets) - 2):
        start, stop = offsets[end // 2], offsets[end // 2 + 1] - 1
        back = min(stop - start, int(reach))
        tip, behind = (start, start + back) if end % 2 else (stop, stop - back)
        if points[tip, 2] != 1 or stop - start < reach or tried == MOST_GAPS:
            continue
        tried += 1
        x, y = points[tip, 0], points[tip, 1]
        ahead_x, ahead_y = x - points[behind, 0], y - points[behind, 1]
        steps = _steps_from(y * width + x, skeleton.reshape(-1), width)
        nearest, best = WIDEST_GAP * size, -1
        for k in range(len(points)):
            dx, dy = points[k, 0] - x, points[k, 1] - y
            gap = np.sqrt(dx * dx + dy * dy)
            if 0 < gap < nearest and not dot[k]:
                loop = steps[points[k, 1] * width + points[k, 0]]
                facing = dx * ahead_x + dy * ahead_y > 0.3 * gap * np.sqrt(ahead_x * ahead_x + ahead_y * ahead_y)
                if loop > LOOP_PER_GAP * gap or (not loop and facing and gap < reach):
                    nearest, best = gap, k
        if best >= 0:
            bridges[found, 0, 0], bridges[found, 0, 1] = x, y
            bridges[found, 1, 0], bridges[found, 1, 1] = points[best, 0], points[best, 1]
            found += 1
            dx, dy = points[best, 0] - x, points[best, 1] - y
            length = max(abs(dx), abs(dy))
            for k in range(length):
                skeleton[y + round(dy * k / length), x + round(dx * k / length)] = 1
    return bridges[:found]


@jit
def _steps_from(start: int, pixels: NDArray[np.uint8], width: int) -> NDArray[np.uint16]:
    """Count the pixels on the shortest way along the strokes to each pixel; 0 where there is no way."""
    steps, queue = np.zeros(len(pixels), np.uint16), np.empty(len(pixels), np.int32)
    queue[0], steps[start], head, tail = start, 1, 0, 1
    while head < tail:
        for way in (-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1):
            pixel = queue[head] + way
            if pixels[pixel] and not steps[pixel]:
                steps[pixel], queue[tail] = steps[queue[head]] + 1, pixel
                tail += 1
        head += 1
    return steps
