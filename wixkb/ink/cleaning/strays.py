"""Pieces of ink that belong to the paper and not to a drawing: speckle, and whatever lines the page's edge."""

import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.pieces import Choice, Pieces, gaps, sizes_of

_MANY, _FEW, _COUNTLESS, _MOST_COMPARED = 8, 20, 100, 500
_SMALL, _NEAR, _DUST, _LARGE = 0.12, 0.1, 0.1, 0.3
"""As shares of the largest piece's size."""
_BAND, _CUT, _FRINGE, _CROP_MARGIN = 0.15, 0.01, 0.04, 0.35
"""As shares of the page: how far in a scrap may reach, how near the edge it starts, and a crop's widest margin."""
_SIDE = 0.5
"""As a share of the drawing's length that way."""
_ALIKE, _BLOT, _FINE_DOT, _GRAIN = 0.12, 0.6, 0.7, 0.15
"""The last three are areas: as a share of the piece's own square, and twice as one of the pen's."""
_REACHES, _SIMPLE = (0.02, 0.3, 0.9), 2.5
"""How far from a drawing a grain may lie, a dot, and the dot of one that has only so many lengths of line."""


def without_speckle(pieces: Pieces) -> Choice:
    """Leave out the smallest pieces if many like them are strewn all over the page."""
    sizes, areas = sizes_of(pieces.boxes), pieces.areas
    is_small = sizes <= max(_SMALL * sizes.max(initial=0), 3)
    if is_small.all() or is_small.sum() < _MANY:
        return pieces.all
    is_small &= sizes <= 3 * np.median(sizes[is_small]) + 2
    large = np.argsort(-sizes)[: min(np.count_nonzero(~is_small), _MOST_COMPARED)]
    is_stray = is_small.copy()
    for index in large:
        is_stray &= gaps(pieces.boxes, pieces.boxes[index]) > _NEAR * sizes[index]
    if is_stray.sum() < _MANY or (2 * np.ptp(pieces.boxes[is_stray, :2], axis=0) < pieces.marks.shape[::-1]).any():
        return np.flatnonzero((areas > 2) | ~is_stray)
    area, size = (np.quantile(each[is_stray], 0.95) for each in (areas, sizes))
    most = area * (1.5 + (is_stray.sum() > _COUNTLESS))  # Specks that touch make a few larger ones.
    # So few may well be drawn, unless they are too fine for the pen.
    if is_stray.sum() < _FEW + min(2 * len(large), _FEW):
        most = min(most, _FINE_DOT * pieces.pen_width(large) ** 2)
    return np.flatnonzero((areas > most) | (sizes > 2 * size + 2))


def without_scraps(pieces: Pieces, chosen: Choice, *, is_one_photo: bool) -> Choice:
    """Leave out what lines the page's edge: a scanner's black border, a spiral binding, or a neighbour in a crop."""
    boxes, extent = pieces.boxes[chosen], np.tile(pieces.marks.shape[::-1], 2)
    # How near each piece comes to each of the four edges, and how far from it it reaches.
    near, far = (np.where([True, True, False, False], each, extent - each) for each in (boxes, np.roll(boxes, 2, 1)))
    is_along, is_cut = far < np.minimum(_BAND * extent.max(), 2 * _BAND * extent), near <= 1 + _CUT * extent
    is_edging = _edging(pieces, chosen)
    for side in np.flatnonzero(is_along.sum(axis=0) >= _MANY):
        is_edging |= _binding(boxes, is_along[:, side], extent)
    is_near = (near <= _FRINGE * extent.max()) & is_one_photo | is_cut
    is_rest = ~is_edging & ~(is_along & is_near).any(axis=1)
    if not is_rest.any() or is_cut[~is_edging].any(axis=0).all():  # In a tight crop, the drawing itself is cut.
        return chosen
    margins = near[~is_edging & ~(is_along & is_cut).any(axis=1)].min(axis=0)
    is_crop = np.maximum(margins, np.roll(margins, 2)) < _CROP_MARGIN * extent
    is_sliver = far < _FRINGE * extent.max()
    rest = pieces.bounds(chosen[is_rest])
    distances, spans = (
        gaps(boxes, rest)[:, None],
        ((boxes[:, 2:] - boxes[:, :2]) / (rest[2:] - rest[:2]))[:, [1, 0, 1, 0]],
    )
    is_a_side = (spans > _SIDE) & (distances <= _CUT * extent.max())  # Of a frame, with the line that leads to it.
    is_apart = distances > _BAND * extent.max()
    return chosen[
        ~is_edging & ~(is_along & (is_cut & (is_crop & ~is_a_side | is_sliver) | is_near & is_apart)).any(axis=1)
    ]


def _edging(pieces: Pieces, chosen: Choice) -> NDArray[np.bool_]:
    """Say which pieces run all along a side and never far from the edge, while the opposite side is bare."""
    numbers, inset = pieces.numbers, round(_BAND / 2 * min(pieces.numbers.shape)) + 1
    is_edging = np.zeros(len(chosen), bool)
    for turned in (np.rot90(numbers, turns) for turns in range(4)):
        number, opposite = np.bincount(turned[0]).argmax(), turned[-1]
        if number and not opposite[inset:-inset].any() and not (numbers[inset:-inset, inset:-inset] == number).any():
            is_edging |= chosen + 1 == number
    return is_edging


def _binding(boxes: NDArray, is_along: NDArray[np.bool_], extent: NDArray) -> NDArray[np.bool_]:
    """Say which pieces lie along a side, if that has a long row of one shape that is found nowhere else."""
    sides = boxes[:, 2:] - boxes[:, :2]
    ring = np.quantile(sides[is_along], 0.7, axis=0)
    is_like = (np.abs(sides - ring) <= _ALIKE * ring + 1).all(axis=1)
    is_row = is_like.sum() >= _MANY and is_along[is_like].all() and (np.ptp(boxes[is_like], axis=0) > extent / 2).any()
    return is_along & is_row


def without_dust(pieces: Pieces, chosen: Choice) -> Choice:
    """Keep the strokes, and the dots that are near enough to belong with them, like that of an i."""
    boxes, areas = pieces.boxes[chosen], pieces.areas[chosen]
    sizes = sizes_of(boxes)
    is_kept = (sizes >= _LARGE * sizes.max()) | ((sizes > _DUST * sizes.max()) & (areas < _BLOT * sizes**2))
    if is_kept.all():
        return chosen
    pen = pieces.pen_width(chosen[is_kept])
    while True:
        bounds = pieces.bounds(chosen[is_kept])
        is_simple = areas[is_kept].sum() < _SIMPLE * pen * sizes_of(bounds)
        reach = np.where(areas < _GRAIN * pen**2, _REACHES[0], _REACHES[1 + is_simple])
        if not (joining := ~is_kept & (gaps(boxes, bounds) <= reach * sizes_of(bounds))).any():
            return chosen[is_kept]
        is_kept |= joining
