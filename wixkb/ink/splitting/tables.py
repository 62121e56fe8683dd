"""A table is a lattice whose cells hold a drawing each. On squared paper, drawings run across the cells."""

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.lattices import Lattice, lattices
from wixkb.ink.cleaning.marks import Sheet
from wixkb.ink.cleaning.perspective import View, covering, warped
from wixkb.ink.cleaning.pieces import Pieces, sides_of
from wixkb.ink.cleaning.ruling import uncovered
from wixkb.ink.drawing import STROKE_LEVEL, Pixels
from wixkb.ink.imaging import above, dilated, typical

_HELD, _MOST_HELD = 0.7, 0.6
"""The share of a piece that makes it one cell's, and the share of a table's ink that is in such pieces."""
_FEWEST_FILLED, _SURELY_A_TABLE, _PEER = 3, 12, (0.15, 0.4)
"""A lattice with few filled cells, beside a drawing with those shares of its size, is a drawing too: a window, say."""
_BY_THE_RULE, _CLEAR_OF_IT = 0.06, 0.2
"""What is left of a rule lies within this share of a cell from it. Of a stroke, at least the other share does not."""
_SPECK = 0.1
"""As a share of the usual drawing's ink."""
_LEAST_TABLE, _LESSER_TABLE, _LEAST_SLANT, _BESIDE = 0.35, 0.3, 0.05, 15
"""A table's length as a share of the page, and its area as a share of the largest table's."""

Cell = tuple[Pieces, View]


def table_rows(sheet: Sheet) -> list[list[Cell]]:
    """Return the filled cells of a page's tables, square on and row by row."""
    found = lattices(sheet.lines, max(sheet.dark.shape))
    found = [each for each in found if each.area > _LESSER_TABLE * found[0].area]
    found = [each for each in found if np.ptp(each.outline, axis=0).max() > _LEAST_TABLE * min(sheet.dark.shape)]
    return [*_rows(lattice, sheet) for lattice in sorted(found, key=lambda each: each.corners[0, 0, 1])]


def _rows(lattice: Lattice, sheet: Sheet) -> list[list[Cell]]:
    corners, columns = lattice.corners, lattice.corners.shape[1] - 1
    cells = np.stack([corners[:-1, :-1], corners[:-1, 1:], corners[1:, 1:], corners[1:, :-1]], axis=2).reshape(-1, 4, 2)
    numbers = np.zeros(sheet.dark.shape, np.int32)
    for number, cell in enumerate(cells, 1):
        cv2.fillConvexPoly(numbers, np.rint(cell).astype(np.int32), number)
    across, down = ([line._replace(darkness=255) for line in family] for family in lattice.rules)
    is_inside: Pixels = (numbers > 0).view(np.uint8) * np.uint8(255)
    # Pale rules can be taken out from under a stroke, which then still shows whether it crosses them.
    is_ruling = all(len(ruling) >= len(rules) for ruling, rules in zip(sheet.ruling, lattice.rules, strict=True))
    unruled = sheet.unruled if is_ruling else sheet.dark & uncovered(sheet.weight, (across, down))
    pieces = Pieces.of(marks := sheet.at_full_contrast(unruled & is_inside))
    reach = round(2 * _BY_THE_RULE * np.sqrt(cv2.countNonZero(is_inside) / len(cells))) + 1
    by_rules = cv2.polylines(np.zeros_like(marks), list(np.rint(cells).astype(np.int32)), True, 1, reach)
    ys, xs = np.nonzero(pieces.numbers)
    piece, is_clear = pieces.numbers[ys, xs] - 1, by_rules[ys, xs] == 0
    is_stroke = np.bincount(piece, is_clear, len(pieces.areas)) > _CLEAR_OF_IT * pieces.areas
    holders = numbers[tuple((pieces.boxes[:, :2] + pieces.boxes[:, 2:]).T[::-1] // 2)]
    holders *= np.bincount(piece, numbers[ys, xs] == holders[piece], len(holders)) > _HELD * pieces.areas
    if pieces.areas[is_stroke & (holders > 0)].sum() <= _MOST_HELD * pieces.areas[is_stroke].sum():
        return []
    owners = np.where(holders[piece] > 0, holders[piece], numbers[ys, xs]) * is_stroke[piece]  # The rest are cut up.
    inks = np.bincount(owners, is_clear)[1:]
    filled, order = np.flatnonzero(inks > _SPECK * typical(inks)), np.argsort(owners, kind="stable")
    places = np.split(np.column_stack([xs, ys])[order], np.searchsorted(owners[order], np.arange(len(inks)) + 1))[1:]
    if len(filled) < _FEWEST_FILLED or (len(filled) < _SURELY_A_TABLE and _has_peers(lattice, sheet, is_inside)):
        return []
    rows = np.split(filled, np.flatnonzero(np.diff(filled // columns)) + 1)
    return [[_square_on(marks, places[number], cells[number], sheet.view) for number in row] for row in rows]


def _has_peers(lattice: Lattice, sheet: Sheet, is_inside: Pixels) -> bool:
    """Whether something outside it is about as large, and is no mere line of print."""
    outside = 255 - dilated(is_inside, _BESIDE)
    boxes = Pieces.of(above(sheet.unruled, int(sheet.unruled.max()) / 2) & outside).boxes
    sides = np.sort(sides_of(boxes), axis=1) / np.sqrt(lattice.area)
    return bool((sides > _PEER).all(axis=1).any())


def _square_on(marks: Pixels, places: NDArray, cell: NDArray[np.float32], view: View) -> Cell:
    """Return the marks at some places with their soft edges, turned as their cell is, and their view."""
    left, top = corner = (places.min(axis=0) - 1).clip(0)
    marks = marks[top : places[:, 1].max() + 2, left : places[:, 0].max() + 2]
    own = np.zeros_like(marks)
    own[tuple((places - corner).T[::-1])] = 255
    marks = marks & (own | (dilated(own) & ~above(marks, STROKE_LEVEL)))
    view = view @ np.array([(1, 0, left), (0, 1, top), (0, 0, 1)])
    axes = np.transpose([cell[1] + cell[2] - cell[0] - cell[3], cell[2] + cell[3] - cell[0] - cell[1]])
    axes /= np.linalg.norm(axes, axis=0)
    if np.abs(axes - np.eye(2)).max() < _LEAST_SLANT:
        return Pieces.of(marks), view
    turn, size = covering(np.block([[axes, np.zeros((2, 1))], [0, 0, 1]]), (0, 0, *marks.shape[::-1]))
    return Pieces.of(warped(marks, turn, size, cv2.BORDER_CONSTANT)), view @ turn
