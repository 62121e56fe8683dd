"""Which marks on a page make up each drawing, and the order in which to read them.

Nothing is known of the drawings' size or spacing, so both are read off the page: marks are joined in order of
nearness, and the stage at which they look most like separate things of one kind gives the scale.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.cleaning.specks import Choice, Components, gaps
from wixkb.ink.drawing import STROKE_LEVEL, Ink
from wixkb.ink.imaging import above
from wixkb.ink.splitting.bars import stacked_bars

Boxes = NDArray[np.float64]
Numbers = NDArray[np.intp]
"""For each box, the number of its group, counted from 0."""

_FEWEST_ON_A_SHEET = 5
_MOST_STAGES = 10


def groups_in_reading_order(components: Components, chosen: Choice) -> list[Choice]:
    """Return the components of each drawing among those chosen. Stray dots belong to none."""
    if (frame := _frame(components, chosen)) is not None:
        inside = groups_in_reading_order(components, chosen & ~frame)
        if _are_many_drawings(components, inside):
            return inside
    boxes = components.boxes[chosen].astype(np.float64)
    group_of = np.full(len(chosen), -1)
    group_of[chosen] = numbers = _grouped(boxes)
    drawings = _united(boxes, numbers)
    sizes = _sizes(drawings)
    (kept,) = np.nonzero(sizes >= 0.2 * _typical(sizes))
    return [group_of == kept[index] for index in _reading_order(drawings[kept])]


def is_sheet(ink: Ink) -> bool:
    """Whether an ink plainly holds many drawings."""
    if cv2.connectedComponents(above(ink, STROKE_LEVEL))[0] <= _FEWEST_ON_A_SHEET:
        return False
    components = Components.of(ink)
    if components.sizes.max() > 0.45 * max(ink.shape):
        return False
    return _are_many_drawings(components, groups_in_reading_order(components, np.ones(len(components.areas), bool)))


def _are_many_drawings(components: Components, groups: list[Choice]) -> bool:
    """Whether there are many of like size, and they are more than dots and dashes."""
    boxes = np.array([components.bounds(group) for group in groups], np.float64)
    sizes = _sizes(boxes)
    is_alike = sizes > 0.45 * _typical(sizes)
    is_dash = (boxes[:, 2:] - boxes[:, :2]).min(axis=1) < 0.2 * sizes
    if is_alike.sum() < _FEWEST_ON_A_SHEET or is_dash[is_alike].mean() > 0.5:
        return False
    return bool(components.pen_width(np.any(groups, axis=0)) < 0.4 * _typical(sizes))


def _frame(components: Components, chosen: Choice) -> Choice | None:
    """Return the largest component if it is a thin rectangle or table, far larger than whatever else is on the page."""
    sizes = components.sizes * chosen
    frame = np.arange(len(sizes)) == sizes.argmax()
    if chosen.sum() <= _FEWEST_ON_A_SHEET or sizes[~frame].max() > 0.35 * sizes.max():
        return None
    hull = cv2.convexHull(cv2.findNonZero(components.only(frame)[0]))
    area = cv2.contourArea(hull)
    return frame if area > 0.9 * np.prod(cv2.minAreaRect(hull)[1]) and components.areas[frame][0] < 0.2 * area else None


def _grouped(boxes: Boxes) -> Numbers:
    nested = _nested(boxes)
    boxes = _united(boxes, nested)
    if len(boxes) == 1:
        return nested
    if (stacks := stacked_bars(boxes)) is not None:
        return stacks[nested]
    size, spacing = _scale(boxes)
    return _joined(boxes, size, spacing)[nested]


def _nested(boxes: Boxes) -> Numbers:
    """Join each mark to the largest one whose box holds most of its own."""
    areas = (boxes[:, 2:] - boxes[:, :2]).prod(axis=1)
    numbers = np.full(len(boxes), -1)
    for count, index in enumerate(index for index in np.argsort(-areas, kind="stable") if numbers[index] < 0):
        numbers[(numbers < 0) & (_overlaps(boxes, boxes[index]) >= 0.5 * areas)] = count
    return numbers


def _scale(boxes: Boxes) -> tuple[float, float]:
    """Return the typical size of a drawing, and the typical gap between a drawing and its nearest neighbour."""
    mark_size = _typical(_sizes(boxes))
    links = _spanning_links(boxes)
    lengths = np.array([0.0, *(length for length, _, _ in links), np.inf]) / mark_size
    jumps = np.log((lengths[1:] + 0.06) / (lengths[:-1] + 0.06))
    stages = set(np.argsort(-jumps, kind="stable")[:_MOST_STAGES].tolist())
    numbers = np.arange(len(boxes))
    candidates = []
    for stage in range(len(boxes)):
        if stage:
            numbers[numbers == numbers[links[stage - 1][1]]] = numbers[links[stage - 1][2]]
        if stage in stages:
            drawings = _united(boxes, np.unique(numbers, return_inverse=True)[1])
            size = _typical(_sizes(drawings))
            large = drawings[_sizes(drawings) > 0.5 * size]
            spacing = (
                float(np.median([np.partition(gaps(large, box), 1)[1] for box in large])) if large[1:].size else size
            )
            candidates.append((_log_odds(drawings, spacing, lengths[stage], jumps[stage]), size, spacing))
    return max(candidates)[1:]


def _log_odds(drawings: Boxes, spacing: float, widest_gap: float, jump: float) -> float:
    """Score one stage of joining, after which the next gap is wider by `jump`, a logarithm.

    Drawings are of like size, compact, and much further from each other than their own strokes are. The weights are
    fitted to generated sheets of digits, letters, sketches and circuit symbols.
    """
    sizes, size = _sizes(drawings), _typical(_sizes(drawings))
    spread = np.average(np.abs(np.log(sizes / size)), weights=np.sqrt(sizes))
    aspects = sizes / (drawings[:, 2:] - drawings[:, :2]).min(axis=1)
    elongation = np.average(np.log(aspects.clip(2, 5) / 2), weights=sizes)
    crowding = -np.log(np.clip(spacing / size, 0.05, 0.6) / 0.6)
    separation = 2.3 * min(jump, 1.5) - 5.6 * crowding + 1.7 * np.log(len(drawings)) if len(drawings) > 1 else -2.2
    return float(separation - widest_gap - 5.6 * spread - 1.4 * elongation)


def _spanning_links(boxes: Boxes) -> list[tuple[float, int, int]]:
    """Return the links of the minimum spanning tree, shortest first (Prim's algorithm)."""
    nearest, lengths = np.zeros(len(boxes), int), np.full(len(boxes), np.inf)
    is_outside = np.ones(len(boxes), bool)
    links, newest = [], 0
    for _ in range(len(boxes) - 1):
        is_outside[newest], lengths[newest] = False, np.inf
        distances = gaps(boxes, boxes[newest])
        is_nearer = is_outside & (distances < lengths)
        lengths[is_nearer], nearest[is_nearer] = distances[is_nearer], newest
        newest = int(lengths.argmin())
        links.append((float(lengths[newest]), newest, int(nearest[newest])))
    return sorted(links)


def _joined(boxes: Boxes, size: float, spacing: float) -> Numbers:
    """Join the pair that is nearest for its sizes, again and again, while any is near enough."""
    boxes, numbers = boxes.copy(), np.arange(len(boxes))
    is_left = np.ones(len(boxes), bool)

    def best_partner(index: int) -> tuple[float, int]:
        strains = np.where(is_left, _strains(boxes, boxes[index], size, spacing), np.inf)
        strains[index] = np.inf
        return strains.min(), int(strains.argmin())

    strains, partners = (np.array(column) for column in zip(*map(best_partner, range(len(boxes))), strict=True))
    while strains[first := int(strains.argmin())] < 1:
        second = partners[first]
        boxes[first] = [
            *np.minimum(boxes[first, :2], boxes[second, :2]),
            *np.maximum(boxes[first, 2:], boxes[second, 2:]),
        ]
        numbers[numbers == second] = first
        is_left[second], strains[second] = False, np.inf
        for index in {first, *np.flatnonzero(is_left & ((partners == first) | (partners == second)))}:
            strains[index], partners[index] = best_partner(index)
    return np.unique(numbers, return_inverse=True)[1]


def _strains(boxes: Boxes, box: NDArray[np.float64], size: float, spacing: float) -> NDArray[np.float64]:
    """Return each box's gap from `box`, as a share of the widest gap at which the two would be one drawing.

    That is wider if together they are no larger than a drawing, and wider still if one is too small to be one.
    """
    together = (np.maximum(boxes[:, 2:], box[2:]) - np.minimum(boxes[:, :2], box[:2])).max(axis=1) / size
    smaller = np.minimum(_sizes(boxes), (box[2:] - box[:2]).max()) / size
    share = np.maximum(np.interp(together, [1.1, 1.9], [0.95, 0.2]), np.interp(smaller, [0.25, 0.55], [1.6, 0]))
    widest = share * np.clip(spacing, 0.05 * size, 0.7 * size)
    sides, (width, height) = boxes[:, 2:] - boxes[:, :2], box[2:] - box[:2]
    if height < 0.25 * width:  # The bars of an equals sign may be further apart than the signs on a line.
        is_other_bar = (sides[:, 1] < 0.25 * sides[:, 0]) & (together * size < 1.25 * np.minimum(sides[:, 0], width))
        widest[is_other_bar & (together < 1.5)] = max(0.55 * min(width, size), 0.95 * min(spacing, 0.7 * size))
    widest[smaller < 0.15] = widest[smaller < 0.15].clip(0.35 * size)
    return gaps(boxes, box) / widest


def _reading_order(boxes: Boxes) -> list[int]:
    """Return the rows from the top, each from the left. A row is followed box by box, since it may slope."""
    middles = (boxes[:, :2] + boxes[:, 2:]) / 2
    reach = 0.5 * np.maximum(boxes[:, 3] - boxes[:, 1], _typical(_sizes(boxes)))
    rows: list[list[int]] = []
    for index in np.argsort(middles[:, 0], kind="stable").tolist():
        ends = [row[-1] for row in rows]
        rises = np.abs(middles[ends, 1] - middles[index, 1])
        if rows and rises.min() < max(reach[index], reach[ends[rises.argmin()]]):
            rows[rises.argmin()].append(index)
        else:
            rows.append([index])
    return [index for row in sorted(rows, key=lambda row: middles[row, 1].mean()) for index in row]


def _united(boxes: NDArray, numbers: Numbers) -> Boxes:
    united = np.tile([np.inf, np.inf, -np.inf, -np.inf], (numbers.max() + 1, 1))
    np.minimum.at(united[:, :2], numbers, boxes[:, :2])
    np.maximum.at(united[:, 2:], numbers, boxes[:, 2:])
    return united


def _overlaps(boxes: Boxes, box: NDArray[np.float64]) -> NDArray[np.float64]:
    return (np.minimum(boxes[:, 2:], box[2:]) - np.maximum(boxes[:, :2], box[:2])).clip(0).prod(axis=1)


def _sizes(boxes: Boxes) -> NDArray[np.float64]:
    return (boxes[:, 2:] - boxes[:, :2]).max(axis=1)


def _typical(sizes: NDArray[np.float64]) -> float:
    """Return the median, with each size weighted by itself so that dots count for little."""
    ordered = np.sort(sizes)
    return float(ordered[np.searchsorted(ordered.cumsum(), ordered.sum() / 2)])
