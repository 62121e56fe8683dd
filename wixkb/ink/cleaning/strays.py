"""Pieces of ink that belong to the paper and not to a drawing: speckle, whatever lines the page's edge, and dust."""

import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.pieces import Choice, Pieces, gaps, sides_of, sizes_of

_MANY, _COUNTLESS, _MOST_COMPARED, _PINPOINT = 8, 30, 500, 3
_SMALL, _NEAR, _LARGE = 0.1, 0.1, 0.3
"""As shares of a larger piece's size."""
_SPECK, _BLOT = 8, 0.6
"""The size, in pixels, up to which anything may be a speck; and the share of its own square that a blot fills."""
_MOST_SPECKS, _CLUMP = 0.95, 2.5
"""The share of specks that lie alone, and how many times their area those have that touch."""
_LEAST_LETTER, _FINE_DOT, _GRAIN = 2.5, 0.7, 0.15
"""Areas, as shares of the pen's width squared."""
_CUT, _FRINGE, _BAND, _CROP_MARGIN = 0.01, 0.04, 0.15, 0.35
"""Shares of the page: how near the edge a scrap starts, and in a photo; how far in it goes; a crop's widest margin."""
_SIDE, _OFF_CENTRE, _ALIKE, _SLENDER = 0.5, 0.2, 0.12, 0.15
_REACHES, _SIMPLE = (0.02, 0.3, 0.9), 2.5
"""How far from a drawing a grain may lie, a dot, and the dot of one that has only so many lengths of line."""


def without_speckle(pieces: Pieces) -> Choice:
    """Leave out specks, if many are strewn all over the page. A letter has too much line to be one."""
    sizes, areas = sizes_of(pieces.boxes), pieces.areas
    is_speck = sizes <= max(_SMALL * sizes.max(), _PINPOINT)
    if is_speck.all() or is_speck.sum() < _MANY:
        return pieces.all
    pen = pieces.pen_width(np.flatnonzero(~is_speck))
    is_speck &= (sizes <= _SPECK) | (areas < _LEAST_LETTER * pen**2)
    is_stray, strokes = is_speck.copy(), np.argsort(-sizes * ~is_speck)[: min(np.sum(~is_speck), _MOST_COMPARED)]
    for index in strokes:
        is_stray &= gaps(pieces.boxes, pieces.boxes[index]) > _NEAR * sizes[index]
    if is_stray.sum() < _MANY or (2 * np.ptp(pieces.boxes[is_stray, :2], axis=0) < pieces.marks.shape[::-1]).any():
        return pieces.all
    most = _CLUMP * float(np.quantile(areas[is_stray], _MOST_SPECKS))
    if is_stray.sum() < _COUNTLESS:  # So few may well be drawn, unless they are too fine for the pen.
        most = min(most, _FINE_DOT * pen**2)
    return np.flatnonzero((areas > most) | ~is_speck)


def without_scraps(pieces: Pieces, chosen: Choice, *, is_one_photo: bool, is_ruled: bool) -> Choice:
    """Leave out what lines the page's edge: a scanner's black border, a spiral binding, or a neighbour in a crop."""
    boxes, extent = pieces.boxes[chosen], np.tile(pieces.marks.shape[::-1], 2)
    # How near each piece comes to each of the four edges, and how far from it it reaches.
    near, far = (np.where([True, True, False, False], each, extent - each) for each in (boxes, np.roll(boxes, 2, 1)))
    is_along, is_cut = far < np.minimum(_BAND * extent.max(), 2 * _BAND * extent), near <= 1 + _CUT * extent
    is_edging = _is_border(pieces, chosen, is_cut) | _is_binding(boxes, is_along, extent)
    if is_ruled:  # Lines that only graze the page are hard to follow.
        is_sliver = far - near < np.maximum(_SLENDER * sizes_of(boxes)[:, None], _CUT * extent)
        is_edging |= (is_sliver & (near < _FRINGE * extent)).any(axis=1)
    is_near = (near <= _FRINGE * extent.max()) & is_one_photo | is_cut
    is_rest = ~is_edging & ~(is_along & is_near).any(axis=1)
    if not is_rest.any() or is_cut[~is_edging].any(axis=0).all():  # In a tight crop, the drawing itself is cut.
        return chosen[~(is_edging & is_ruled)]
    margins, rest = near[~is_edging & ~(is_along & is_cut).any(axis=1)].min(axis=0), pieces.bounds(chosen[is_rest])
    is_crop = np.maximum(margins, np.roll(margins, 2)) < _CROP_MARGIN * extent
    distances, spans = gaps(boxes, rest)[:, None] / extent.max(), sides_of(boxes) / sides_of(rest)
    is_a_side = (spans[:, [1, 0, 1, 0]] > _SIDE) & (distances <= _CUT)  # Of a frame, with the line that leads to it.
    is_scrap = is_cut & (is_crop & ~is_a_side | (far < _FRINGE * extent.max())) | is_near & (distances > _BAND)
    return chosen[~is_edging & ~(is_along & is_scrap).any(axis=1)]


def _is_border(pieces: Pieces, chosen: Choice, is_cut: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Say which pieces go from edge to edge, never come far in, and are on one side. A frame goes all round."""
    is_border = np.any(is_cut[:, :2] & is_cut[:, 2:], axis=1)
    inset = round(_BAND / 2 * min(pieces.marks.shape)) + 1
    for index in np.flatnonzero(is_border):
        own = pieces.numbers == chosen[index] + 1
        is_aside = np.abs(np.mean(np.nonzero(own), axis=1) / own.shape - 0.5).max() > _OFF_CENTRE
        is_border[index] = is_aside and not own[inset:-inset, inset:-inset].any()
    return is_border & ~is_cut[np.argmax(pieces.areas[chosen] * ~is_border)].any()  # Or else it is a tight crop.


def _is_binding(boxes: NDArray, is_along: NDArray[np.bool_], extent: NDArray) -> NDArray[np.bool_]:
    """Say which pieces lie along the busiest side, if that has a long row of one shape that is found nowhere else."""
    sides, is_along = sides_of(boxes), is_along[:, is_along.sum(axis=0).argmax()]
    ring = np.median(sides[is_along], axis=0) if is_along.any() else 0
    is_like = (np.abs(sides - ring) <= _ALIKE * ring + 1).all(axis=1)
    is_row = is_like.sum() >= _MANY and is_along[is_like].all() and (np.ptp(boxes[is_like], axis=0) > extent / 2).any()
    return is_along & is_row


def without_dust(pieces: Pieces, chosen: Choice) -> Choice:
    """Keep the strokes, and the dots that are near enough to belong with them, like that of an i."""
    boxes, areas, sizes = pieces.boxes[chosen], pieces.areas[chosen], sizes_of(pieces.boxes[chosen])
    is_kept = (sizes >= _LARGE * sizes.max()) | ((sizes > _SMALL * sizes.max()) & (areas < _BLOT * sizes**2))
    pen = 0 if is_kept.all() else pieces.pen_width(chosen[is_kept])
    while True:
        bounds = pieces.bounds(chosen[is_kept])
        is_simple = areas[is_kept].sum() < _SIMPLE * pen * sizes_of(bounds)
        reach = np.where(areas < _GRAIN * pen**2, _REACHES[0], _REACHES[1 + is_simple])
        if not (joining := ~is_kept & (gaps(boxes, bounds) <= reach * sizes_of(bounds))).any():
            return chosen[is_kept]
        is_kept |= joining
