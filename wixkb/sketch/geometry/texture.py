"""Hatching, shading and dots, taken out of the ink and kept as a property of the region that they fill.

Lengths are fractions of the drawing's longer side, and areas are fractions of its square.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink import STROKE_LEVEL, Ink
from wixkb.support.jit import jit

type Mask = NDArray[np.bool_]
Texture = Literal["Hatched", "Shaded", "Dotted"]

SMALLEST_INK = 64
"""Ink of fewer pixels across than this has no room for a texture."""
SMALLEST_REGION = 0.025
WIDEST_SPACING = 0.13
FINE_SPACING = 0.035
"""Lines closer than this are a texture even if they make a ladder or a grid."""
FEWEST_LINES = 7
FEWEST_CELLS = 14
FEWEST_DOTS = 13
LARGEST_DOT = 0.055
_DIRECTIONS = 18


class TexturedRegion(NamedTuple):
    texture: Texture
    """The collection that the region's cycle belongs to."""
    polygon: NDArray[np.float64]
    """Rows of (x, y) in the ink's pixels."""


def strip_texture(ink: Ink) -> tuple[Ink, list[TexturedRegion]]:
    """Return the ink without the textures that lie inside its outlines, and where they were.

    Ink that has none is returned as it is. So are marks that are the drawing itself, as a ladder's or a grid's are.

    >>> ring = cv2.circle(np.zeros((130, 130), np.uint8), (65, 65), 60, 255, 3)
    >>> tint = cv2.circle(np.zeros((130, 130), np.uint8), (65, 65), 60, 90, -1)
    >>> plain, regions = strip_texture(np.maximum(ring, tint))
    >>> int(plain[65, 65]), [region.texture for region in regions]
    (0, ['Shaded'])
    """
    regions: list[TexturedRegion] = []
    if max(ink.shape) >= SMALLEST_INK:
        for strip in (_strip_tint, _strip_dots, _strip_lines):
            ink, found = strip(ink)
            regions += found
    return ink, regions


def texture_within(cycles: Sequence[NDArray[np.float64]], regions: Sequence[TexturedRegion]) -> dict[int, Texture]:
    """Say which of the cycles, given largest first, have which texture.

    Those that a region mostly covers have its texture. If it covers none, the smallest one around it has.
    """
    textures: dict[int, Texture] = {}
    for texture, polygon in regions:
        side = int(max(points.max() for points in (polygon, *cycles))) + 2
        region, *insides = (_filled((side, side), points) for points in (polygon, *cycles))
        shared = [np.count_nonzero(inside & region) for inside in insides]
        covered = [k for k, inside in enumerate(insides) if 2 * shared[k] > np.count_nonzero(inside)]
        around = [k for k in range(len(cycles)) if 2 * shared[k] > np.count_nonzero(region)]
        textures |= dict.fromkeys(covered or around[-1:], texture)
    return textures


def _strip_tint(ink: Ink) -> tuple[Ink, list[TexturedRegion]]:
    """Subtract patches of grey that are broader than a stroke and paler than the strokes around them."""
    size = max(ink.shape)
    square = np.ones((round(0.025 * size) * 2 + 1,) * 2, np.uint8)
    floor = cv2.erode(ink, square, borderValue=0)
    grey = cv2.inRange(floor, 20, 190)
    if cv2.countNonZero(grey) < SMALLEST_REGION * size**2:
        return ink, []
    # The soft edge of a broad stroke is grey too, but not level.
    patches = (grey > 0) & (cv2.morphologyEx(floor, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < 20)
    if np.count_nonzero(patches) < SMALLEST_REGION * size**2 / 2:
        return ink, []
    tint = cv2.dilate(floor * patches, square)
    pale = tint > 0
    level = float(np.median(ink[pale])) + 2 * float(np.median(ink[pale] - tint[pale]))
    # The tint's narrow corners are not in the patches, so all ink as pale as they are goes.
    plain = np.clip((ink - level - 10) * (255 / max(245 - level, 1)), 0, 255).astype(np.uint8)
    if _inked_share(_grown(pale, 2) & ~pale, plain > STROKE_LEVEL, 4) < 0.5:
        return ink, []
    return plain, _regions("Shaded", pale)


def _strip_dots(ink: Ink) -> tuple[Ink, list[TexturedRegion]]:
    """Rub out small separate marks where one figure surrounds many, unless they trace a dotted line."""
    size = max(ink.shape)
    inked = (ink > STROKE_LEVEL).view(np.uint8)
    if cv2.connectedComponents(inked, ltype=cv2.CV_16U)[0] <= FEWEST_DOTS + 1:
        return ink, []
    _, marks, boxes, centres = cv2.connectedComponentsWithStats(inked)
    extents = boxes[:, 2:4].max(axis=1)
    loose = extents <= LARGEST_DOT * size
    regions, rubbed = [], np.zeros(len(boxes), np.bool_)
    for figure in (1 + np.argsort(-extents[1:]))[:4]:
        hull = _filled(ink.shape, cv2.convexHull(cv2.findNonZero((marks == figure).view(np.uint8))))
        dots = loose & hull[centres[:, 1].astype(int), centres[:, 0].astype(int)]
        if dots.sum() >= FEWEST_DOTS and not _in_single_file(centres[dots][:200]):
            # A mark much larger than the others is an eye or a button.
            rubbed |= dots & (boxes[:, cv2.CC_STAT_AREA] < 3 * np.median(boxes[dots, cv2.CC_STAT_AREA]))
            loose &= ~dots
            regions.append(
                TexturedRegion("Dotted", cv2.convexHull(centres[dots].astype(np.float32))[:, 0].astype(float))
            )
    return (ink * ~_grown(rubbed[marks.astype(np.intp)], 1.5) if regions else ink), regions


def _in_single_file(points: NDArray[np.float64]) -> bool:
    """Say whether most points have just two near neighbours, on opposite sides."""
    places = points[:, 0] + 1j * points[:, 1]
    offsets = places - places[:, None]
    first, second, third = np.take_along_axis(offsets, np.argsort(abs(offsets))[:, 1:4], axis=1).T
    return bool(np.mean((abs(first + second) < 0.8 * abs(first)) & (abs(third) > 1.5 * abs(first))) > 0.5)


def _strip_lines(ink: Ink) -> tuple[Ink, list[TexturedRegion]]:
    """Rub out hatching and scribble, and keep the strokes that bound them."""
    size = max(ink.shape)
    smallest = SMALLEST_REGION * size**2
    crowded = _crowded(np.ascontiguousarray(ink), STROKE_LEVEL, WIDEST_SPACING * size, FEWEST_LINES)
    if cv2.countNonZero(crowded) < smallest:
        return ink, []
    square = np.ones((size // 40 * 2 + 1,) * 2, np.uint8)
    crowds = cv2.morphologyEx(cv2.morphologyEx(crowded, cv2.MORPH_OPEN, square), cv2.MORPH_CLOSE, square)
    if cv2.countNonZero(crowds) < smallest:
        return ink, []
    count, patches = cv2.connectedComponents(crowds)
    regions, done = [], np.zeros(ink.shape, np.bool_)
    for patch in range(1, count):
        crowd = (patches == patch) & ~done
        if np.count_nonzero(crowd) >= smallest / 2 and (found := _line_texture(ink, crowd)):
            texture, zone, marks = found
            ink, done = ink * ~marks, done | zone
            regions += _regions(texture, zone)
    return ink, regions


def _line_texture(ink: Ink, crowd: Mask) -> tuple[Texture, Mask, Mask] | None:
    """Judge a crowd of lines. Return its texture, the zone that it fills and the pixels to clear."""
    size = max(ink.shape)
    inked = ink > STROKE_LEVEL
    paper, lines = crowd & ~inked, crowd & inked
    if not paper.any() or not lines.any():
        return None
    gap = 2 * float(np.quantile(_distance_from(inked)[paper], 0.9)) + 1
    pen = min(2 * float(np.quantile(_distance_from(~inked)[lines], 0.8)), 0.025 * size)
    directions = _directions(ink)
    way, share = _commonest(directions[lines & ~_grown(~crowd, pen + 1)])
    cells = _pieces(np.pad(~inked, 1, constant_values=True))[1:-1, 1:-1]
    small = np.bincount(cells.ravel()) < (WIDEST_SPACING * size) ** 2 / 2
    meshed = len(np.unique(cells[paper & small[cells]])) >= FEWEST_CELLS and small[cells[paper]].mean() > 0.7
    scribbled = gap < FINE_SPACING * size and lines.sum() > 0.9 * paper.sum()
    if not (scribbled or meshed or share > 0.65):
        return None

    outside = cells == 1
    leaks = outside[paper].mean() > 0.2
    depth = _distance_from(_open_paper(inked, 0.7 * gap + 1) | (outside & ~leaks))
    zone = _touching(depth > pen + 0.5, crowd)
    # A small crowd in a much larger busy zone is a knot of details that happen to line up.
    if crowd.sum() < min(0.07 * size**2, 0.55 * zone.sum()):
        return None
    rim = _grown(zone, pen + 1) & (depth > 0) & ~zone
    # Lines that nothing fences in are teeth, legs or rain. A broad patch may have a gap in its fence.
    if leaks and (_inked_share(rim & (depth < 2), inked, 1) < 0.93 or zone.sum() < 0.1 * size**2):
        return None
    spans_drawing = max(cv2.boundingRect(zone.view(np.uint8))[2:]) > 0.6 * size
    if (
        spans_drawing
        and not scribbled
        and gap + pen > FINE_SPACING * size
        and _is_lattice(directions[rim & inked], way)
    ):
        return None
    if scribbled or (meshed and share < 0.8):
        return "Shaded" if scribbled else "Hatched", zone | rim, zone
    kept = inked & ~(zone & np.append(way | np.roll(way, 1) | np.roll(way, -1), False)[directions])
    _, pieces, boxes, _ = cv2.connectedComponentsWithStats(kept.view(np.uint8))
    kept &= (boxes[:, 2:4].max(axis=1) > 3 * pen)[pieces]
    return "Hatched", zone | rim, zone & ~(kept | _grown(kept, 1) & ~inked)


def _open_paper(inked: Mask, radius: float) -> Mask:
    """Return the paper on which a disc of this radius can be laid."""
    margin = int(radius) + 2
    centres = _distance_from(np.pad(inked, margin)) > radius
    return _grown(centres, radius + 1)[margin:-margin, margin:-margin] & ~inked


def _commonest(directions: NDArray[np.uint8]) -> tuple[Mask, float]:
    """Return the 30 degrees that hold the most of these directions, and their share."""
    votes = np.bincount(directions, minlength=_DIRECTIONS)[:_DIRECTIONS]
    near = votes + np.roll(votes, 1) + np.roll(votes, -1)
    return (np.arange(_DIRECTIONS) - near.argmax() + 1) % _DIRECTIONS < 3, near.max() / max(votes.sum(), 1)


def _is_lattice(frame: NDArray[np.uint8], rungs: Mask) -> bool:
    """Say whether the frame runs only along the lines and squarely across them, as a ladder's or a grid's does."""
    frame = frame[frame < _DIRECTIONS]
    rails, _ = _commonest(frame[~rungs[frame]])
    square = (rails & np.roll(rungs, _DIRECTIONS // 2)).any()
    return bool(square and (rails | rungs)[frame].sum() > 0.82 * len(frame))


def _directions(ink: Ink) -> NDArray[np.uint8]:
    """Return the direction of the stroke at each pixel, or `_DIRECTIONS` where strokes meet and there is none."""
    dx, dy = (cv2.Scharr(ink, cv2.CV_32F, *order) for order in ((1, 0), (0, 1)))
    xx, xy, yy = (cv2.GaussianBlur(product, (7, 7), 1.5) for product in (dx * dx, dx * dy, dy * dy))
    strength, angle = cv2.cartToPolar(xx - yy, 2 * xy)
    directions = (angle * (_DIRECTIONS / (2 * np.pi)) + 0.5).astype(np.uint8) % _DIRECTIONS
    directions[strength <= 0.35 * (xx + yy)] = _DIRECTIONS
    return directions


@jit
def _crowded(ink: Ink, level: int, widest: float, fewest: int) -> NDArray[np.uint8]:
    """Mark the stretches of each row and column that cross many strokes, none far from the last."""
    height, width = ink.shape
    pixels, marked = ink.reshape(-1), np.zeros(height * width, np.uint8)
    for line in range(height + width):
        origin, step, length = (line * width, 1, width) if line < height else (line - height, width, height)
        start = last = crossed = 0
        before = False
        for k in range(length + 1):
            here = k < length and pixels[origin + k * step] > level
            if k == length or (here and not before):
                if k == length or k - last > widest or not crossed:
                    if crossed >= fewest:
                        for inside in range(start, last):
                            marked[origin + inside * step] = 1
                    start, crossed = k, 0
                last, crossed = k, crossed + 1
            before = here
    return marked.reshape(height, width)


def _distance_from(mask: Mask) -> NDArray[np.float32]:
    return np.asarray(cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3))


def _grown(mask: Mask, radius: float) -> Mask:
    return _distance_from(mask) <= radius


def _touching(mask: Mask, seed: Mask) -> Mask:
    """Return the connected pieces of `mask` that overlap `seed`."""
    pieces = _pieces(mask)
    return (np.bincount(pieces[seed & mask], minlength=pieces.max() + 1) > 0)[pieces]


def _pieces(mask: Mask) -> NDArray[np.int32]:
    return np.asarray(cv2.connectedComponents(mask.view(np.uint8), connectivity=4)[1], np.int32)


def _inked_share(border: Mask, inked: Mask, within: float) -> float:
    return float(_grown(inked, within)[border].mean()) if border.any() else 0.0


def _filled(shape: tuple[int, ...], polygon: NDArray[np.float64]) -> Mask:
    return cv2.fillPoly(np.zeros(shape, np.uint8), [polygon.round().astype(np.int32)], 1) > 0


def _regions(texture: Texture, mask: Mask) -> list[TexturedRegion]:
    contours = cv2.findContours(mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    return [TexturedRegion(texture, contour[:, 0].astype(float)) for contour in contours]
