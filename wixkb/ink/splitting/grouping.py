"""Which marks on a page make up each drawing, and the order in which to read them.

Nothing is known of the drawings' size or spacing, so both are read off the page: marks are joined in order of
nearness, and the stage at which they look most like separate things of one kind gives the scale.
"""

import cv2
import numpy as np
from numpy.typing import NDArray
lazy from scipy.cluster.hierarchy import linkage
lazy from scipy.sparse.csgraph import connected_components

from wixkb.ink.cleaning.pieces import Choice, Pieces, gaps, sides_of, sizes_of
from wixkb.ink.drawing import STROKE_LEVEL, Ink
from wixkb.ink.imaging import above, typical
from wixkb.ink.splitting.bars import stacked_bars

Boxes = NDArray[np.float64]
Numbers = NDArray[np.intp]
"""For each box, the number of its group, counted from 0."""

_MANY, _LIKE_SIZE = 5, 0.45
_DOT, _STROKE = 0.15, 6
"""A drawing is larger than this share of the usual one, or than so many widths of the pen."""
_FRAMED, _PLAIN = 0.35, 0.02
_MOST_STAGES, _NO_GAP, _CLEAR_JUMP, _ROOMY, _ASPECTS = 10, 0.06, 1.5, 0.6, (2, 5)
_APART, _ALIKE, _ALONE = (2.3, -5.6, 1.7), (-1, -5.6, -1.4), -2.2
"""The weights in `_log_odds`, fitted to generated sheets of digits, letters, sketches and circuit symbols."""
_BY_SIZE_TOGETHER, _BY_SMALLER_SIZE, _SPACINGS = ((1.1, 1.9), (0.95, 0.2)), ((0.25, 0.55), (1.6, 0)), (0.05, 0.7)
"""The widest gap within a drawing, as a share of the spacing between drawings; and the limits of that. In sizes."""
_FURTHEST, _OF_A_DOT, _BAR, _BOLDEST = 0.58, 0.33, 0.25, 0.35
_IN_A_LINE, _BETWEEN_LINES, _LARGEST_BLOCK = 1.3, 0.05, 1 / 3
"""Gaps in writing, as shares of its height; and a share of the page."""


def rows_of_groups(pieces: Pieces, chosen: Choice) -> list[list[Choice]]:
    """Return the pieces of each drawing among those chosen, row by row. Stray dots belong to none."""
    inside = _within_frame(pieces, chosen)
    if inside is not None and _are_many(pieces, rows := rows_of_groups(pieces, inside)):
        return rows
    boxes = pieces.boxes[chosen].astype(np.float64)
    drawings = _united(boxes, numbers := _grouped(boxes))
    sizes = sizes_of(drawings)
    (kept,) = np.nonzero(sizes >= min(_DOT * typical(sizes), _STROKE * pieces.pen_width(chosen)))
    return [[chosen[numbers == kept[index]] for index in row] for row in _rows(drawings[kept])]


def is_sheet(ink: Ink) -> bool:
    """Whether an ink plainly holds many drawings."""
    if cv2.connectedComponents(above(ink, STROKE_LEVEL))[0] <= _MANY:
        return False
    pieces = Pieces.of(ink)
    are_small = bool(sizes_of(pieces.boxes).max() < _LIKE_SIZE * max(ink.shape))
    return are_small and _are_many(pieces, rows_of_groups(pieces, pieces.all))


def _are_many(pieces: Pieces, rows: list[list[Choice]]) -> bool:
    """Whether there are many drawings of like size, and they are more than dots and dashes."""
    groups = [*row for row in rows]
    boxes = np.array([pieces.bounds(group) for group in groups], np.float64)
    usual = typical(sizes := sizes_of(boxes))
    is_dash = (sides_of(boxes).min(axis=1) < _DOT * sizes)[sizes > _LIKE_SIZE * usual]
    are_figures = len(is_dash) >= _MANY and 2 * is_dash.sum() <= len(is_dash)
    return bool(are_figures and pieces.pen_width(np.concatenate(groups)) < _BOLDEST * usual)


def _within_frame(pieces: Pieces, chosen: Choice) -> Choice | None:
    """Return the other pieces, if the largest is a plain rectangle and far larger than they."""
    sizes = sizes_of(pieces.boxes[chosen])
    if len(chosen) <= _MANY or np.sort(sizes)[-2] > _FRAMED * sizes.max():
        return None
    frame = above(pieces.only(chosen[[sizes.argmax()]])[0], STROKE_LEVEL)
    hull = cv2.convexHull(cv2.findNonZero(frame))
    corners = cv2.approxPolyDP(hull, _PLAIN * sizes.max(), True)
    sides = cv2.polylines(np.zeros_like(frame), [corners], True, 255, round(2 * _PLAIN * sizes.max()) + 4)
    return np.delete(chosen, sizes.argmax()) if len(corners) == 4 and not cv2.subtract(frame, sides).any() else None


def _grouped(boxes: Boxes) -> Numbers:
    if len(boxes := _united(boxes, nested := _nested(boxes))) == 1:
        return nested
    if (stacks := stacked_bars(boxes)) is not None:
        return stacks[nested]
    numbers = _joined(boxes, *_scale(boxes))
    return (numbers if numbers.any() else _blocks(boxes))[nested]


def _blocks(boxes: Boxes) -> Numbers:
    """Part what lies too close to be told by nearness, as on a form, into lines of writing and shapes between them."""
    heights = boxes[:, 3] - boxes[:, 1]
    lower = np.minimum(heights, heights[:, None]).clip(np.median(heights) / 2)
    apart = np.maximum(boxes[:, :2] - boxes[:, None, 2:], boxes[:, None, :2] - boxes[:, 2:])
    _, numbers = connected_components((apart[..., 0] < _IN_A_LINE * lower) & (apart[..., 1] < _BETWEEN_LINES * lower))
    shares = sides_of(_united(boxes, numbers)).prod(axis=1) / np.ptp(boxes.reshape(-1, 2), axis=0).prod()
    return np.asarray(numbers * (_MANY <= len(shares) <= len(boxes) / 2 and shares.max() < _LARGEST_BLOCK))


def _nested(boxes: Boxes) -> Numbers:
    """Join each mark to the largest one whose box holds most of its own."""
    areas, numbers = sides_of(boxes).prod(axis=1), np.full(len(boxes), -1)
    for count, index in enumerate(index for index in np.argsort(-areas, kind="stable") if numbers[index] < 0):
        shared = np.minimum(boxes[:, 2:], boxes[index, 2:]) - np.maximum(boxes[:, :2], boxes[index, :2])
        numbers[(numbers < 0) & (2 * shared.clip(0).prod(axis=1) >= areas)] = count
    return numbers


def _scale(boxes: Boxes) -> tuple[float, float]:
    """Return the typical size of a drawing, and the typical gap between a drawing and its nearest neighbour."""
    links = linkage(np.concatenate([gaps(boxes[first + 1 :], box) for first, box in enumerate(boxes)]), "single")
    lengths = np.r_[0, links[:, 2], np.inf] / typical(sizes_of(boxes))
    jumps = np.diff(np.log(lengths + _NO_GAP))
    stages, numbers, candidates = set(np.argsort(-jumps, kind="stable")[:_MOST_STAGES]), np.arange(len(boxes)), []
    for stage in range(len(boxes)):
        if stage:
            numbers[np.isin(numbers, links[stage - 1, :2])] = len(boxes) + stage - 1
        if stage in stages:
            drawings = _united(boxes, np.unique(numbers, return_inverse=True)[1])
            large = drawings[sizes_of(drawings) > (size := typical(sizes_of(drawings))) / 2]
            spacing = np.median([np.partition(gaps(large, box), 1)[1] for box in large]) if large[1:].size else size
            candidates.append((_log_odds(drawings, spacing / size, lengths[stage], jumps[stage]), size, float(spacing)))
    return max(candidates)[1:]


def _log_odds(drawings: Boxes, spacing: float, widest_gap: float, jump: float) -> float:
    """Drawings are of like size, compact, and much further from each other than their own strokes are."""
    sizes = sizes_of(drawings)
    spread = np.average(np.abs(np.log(sizes / typical(sizes))), weights=np.sqrt(sizes))
    aspects = sizes / sides_of(drawings).min(axis=1)
    elongation = np.average(np.log(aspects.clip(*_ASPECTS) / _ASPECTS[0]), weights=sizes)
    crowding = -np.log(np.clip(spacing, _SPACINGS[0], _ROOMY) / _ROOMY)
    apart = np.dot(_APART, (min(jump, _CLEAR_JUMP), crowding, np.log(len(drawings)))) if len(drawings) > 1 else _ALONE
    return float(apart + np.dot(_ALIKE, (widest_gap, spread, elongation)))


def _joined(boxes: Boxes, size: float, spacing: float) -> Numbers:
    """Join the pair that is nearest for its sizes, again and again, while any is near enough."""
    boxes, numbers, is_left = boxes.copy(), np.arange(len(boxes)), np.ones(len(boxes), bool)

    def best_partner(index: int) -> tuple[float, int]:
        strains = np.where(is_left, _strains(boxes, boxes[index], size, spacing), np.inf)
        strains[index] = np.inf
        return strains.min(), int(strains.argmin())

    strains, partners = (np.array(column) for column in zip(*map(best_partner, range(len(boxes))), strict=True))
    while strains[first := int(strains.argmin())] < 1:
        second = partners[first]
        boxes[first], numbers[numbers == second] = _together(boxes[first], boxes[second]), first
        is_left[second], strains[second] = False, np.inf
        for index in {first, *np.flatnonzero(is_left & ((partners == first) | (partners == second)))}:
            strains[index], partners[index] = best_partner(index)
    return np.unique(numbers, return_inverse=True)[1]


def _strains(boxes: Boxes, box: Boxes, size: float, spacing: float) -> NDArray[np.float64]:
    """Return each box's gap from `box`, as a share of the widest gap at which the two would be one drawing.

    That is wider if together they are no larger than a drawing, and wider still if one is too small to be one. But
    whatever the page is like, two marks are apart if their gap is wide for the larger of them.
    """
    together, sizes = sizes_of(_together(boxes, box)), sizes_of(boxes)
    smaller, larger = np.minimum(sizes, sizes_of(box)), np.maximum(sizes, sizes_of(box))
    share = np.maximum(np.interp(together / size, *_BY_SIZE_TOGETHER), np.interp(smaller / size, *_BY_SMALLER_SIZE))
    # The bars of an equals sign may be further apart than the signs on a line, and so may a dot from its stem.
    are_stacked = _is_level(boxes) & _is_level(box) & (together < (1 + _BAR) * smaller)
    least = np.where(are_stacked, _FURTHEST * np.minimum(smaller, size), (smaller < _DOT * size) * _OF_A_DOT * size)
    return gaps(boxes, box) / np.clip(share * np.clip(spacing / size, *_SPACINGS) * size, least, _FURTHEST * larger)


def _is_level(boxes: Boxes) -> NDArray[np.bool_]:
    return sides_of(boxes)[..., 1] < _BAR * sides_of(boxes)[..., 0]


def _together(boxes: Boxes, box: Boxes) -> Boxes:
    return np.concatenate([np.minimum(boxes, box)[..., :2], np.maximum(boxes, box)[..., 2:]], axis=-1)


def _rows(boxes: Boxes) -> list[list[int]]:
    """Return the rows from the top, each from the left. A row is followed box by box, since it may slope."""
    middles = (boxes[:, :2] + boxes[:, 2:]) / 2
    reach = 0.5 * np.maximum(boxes[:, 3] - boxes[:, 1], typical(sizes_of(boxes)))
    rows: list[list[int]] = []
    for index in np.argsort(middles[:, 0], kind="stable").tolist():
        ends = [row[-1] for row in rows]
        rises = np.abs(middles[ends, 1] - middles[index, 1])
        if rows and rises.min() < max(reach[index], reach[ends[rises.argmin()]]):
            rows[rises.argmin()].append(index)
        else:
            rows.append([index])
    return sorted(rows, key=lambda row: middles[row, 1].mean())


def _united(boxes: NDArray, numbers: Numbers) -> Boxes:
    united = np.tile([np.inf, np.inf, -np.inf, -np.inf], (int(numbers.max()) + 1, 1))
    np.minimum.at(united[:, :2], numbers, boxes[:, :2])
    np.maximum.at(united[:, 2:], numbers, boxes[:, 2:])
    return united
