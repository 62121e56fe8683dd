"""A case as the compiled search reads it: each item with its shape, and the items of each shape together."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.prolog.verdicts import ENTITY_SHAPE, SEED, VerdictTable
from wixkb.cases import Case
from wixkb.support.errors import WixkbError
from wixkb.support.jit import jit

MAX_SHAPES_PER_CASE = 5000

Ids = NDArray[np.int32]
Floats = NDArray[np.float64]


class Layout(NamedTuple):
    """Shapes are numbered within the case, from 0 for entities. A *slot* is an item or, after those, a predicate."""

    offsets: Ids
    """Item `i` has `arguments[offsets[i]:offsets[i + 1]]`; an entity has none."""
    arguments: Ids
    shape_of: Ids
    rank: Ids
    """Each item's place among the items of its shape."""
    by_shape: Ids
    shape_offsets: Ids
    """Shape `s` has the items `by_shape[shape_offsets[s]:shape_offsets[s + 1]]`."""
    predicate_of_shape: Ids
    numbers: Ids
    """Each shape's number in the table of verdicts."""
    weights: NDArray[np.float64]
    """What trickle-down makes of a unit of local score on each item."""
    slots: int


def layout_of(case: Case, table: VerdictTable) -> Layout:
    """Return the layout of a case, which is remembered while the case lives."""
    layout: Layout | None = table.layouts.get(case)
    if layout is None:
        functions = np.array([predicate.kind == "function" for predicate in case.predicates], np.bool_)
        heads, offsets, arguments = (np.array(ids, np.int32) for ids in (case.heads, case.offsets, case.arguments))
        offsets, shape_of, rank, by_shape, shape_offsets, shapes, weights = _arrange(
            len(case.entities), heads, offsets, arguments, functions, table.trickle_down
        )
        if shapes.shape[1] > MAX_SHAPES_PER_CASE:
            raise WixkbError(f"{case.name} uses more than {MAX_SHAPES_PER_CASE:,} predicates. Split it to match it.")
        used, arities, first_order = shapes[:, 1:].tolist()
        described = list(zip(map(case.predicates.__getitem__, used), arities, first_order, strict=True))
        numbers = np.array([ENTITY_SHAPE, *table.numbers(described)], np.int32)
        grouping = shape_of, rank, by_shape, shape_offsets, shapes[0].copy()
        layout = Layout(offsets, arguments, *grouping, numbers, weights, len(shape_of) + len(functions))
        table.layouts[case] = layout
    return layout


def structure_self_score(case: Case, table: VerdictTable) -> float:
    """Return the score of pairing each expression with itself, leaving out those that the rules ignore."""
    ubiquitous = np.array([predicate.ubiquitous for predicate in case.predicates], np.bool_)
    return _self_score(layout_of(case, table), ubiquitous, *table.arrays)


@jit
def _arrange(
    entity_count: int, heads: Ids, own_offsets: Ids, arguments: Ids, functions: NDArray[np.bool_], trickle_down: float
) -> tuple[Ids, Ids, Ids, Ids, Ids, Ids, NDArray[np.float64]]:
    count = entity_count + len(heads)
    offsets, shape_of, rank = np.zeros(count + 1, np.int32), np.zeros(count, np.int32), np.zeros(count, np.int32)
    weights = np.ones(count)
    holds_statement = np.zeros(count, np.int32)
    last_parent = np.zeros(count, np.int32)
    shapes = np.zeros((3, len(heads) + 1), np.int32)  # Rows: predicate, arity, first-order.
    latest, earlier = np.zeros(len(functions), np.int32), np.zeros(len(heads) + 1, np.int32)  # A predicate's shapes.
    shape_count = 1
    for item in range(entity_count, count):
        head = heads[item - entity_count]
        offsets[item + 1] = own_offsets[item - entity_count + 1]
        arity, first_order = offsets[item + 1] - offsets[item], 1
        for argument in arguments[offsets[item] : offsets[item + 1]]:
            first_order &= 1 - holds_statement[argument]
            if last_parent[argument] != item:
                last_parent[argument] = item
                weights[item] += trickle_down * weights[argument]
        holds_statement[item] = not (first_order and functions[head])
        shape = latest[head]
        while shape and (shapes[1, shape] != arity or shapes[2, shape] != first_order):
            shape = earlier[shape]
        if not shape:
            shape, shape_count = shape_count, shape_count + 1
            shapes[0, shape], shapes[1, shape], shapes[2, shape] = head, arity, first_order
            earlier[shape], latest[head] = latest[head], shape
        shape_of[item] = shape

    shape_offsets, by_shape = np.zeros(shape_count + 1, np.int32), np.zeros(count, np.int32)
    for item in range(count):
        rank[item] = shape_offsets[shape_of[item] + 1]
        shape_offsets[shape_of[item] + 1] += 1
    for shape in range(shape_count):
        shape_offsets[shape + 1] += shape_offsets[shape]
    for item in range(count):
        by_shape[shape_offsets[shape_of[item]] + rank[item]] = item
    return offsets, shape_of, rank, by_shape, shape_offsets, shapes[:, :shape_count], weights


@jit
def _self_score(
    case: Layout, ubiquitous: NDArray[np.bool_], verdicts: NDArray[np.uint8], scores: NDArray[np.float64]
) -> float:
    counted = np.zeros(len(case.shape_of), np.int32)
    total = 0.0
    for item in range(len(counted) - 1, case.shape_offsets[1] - 1, -1):
        shape = case.shape_of[item]
        number = case.numbers[shape]
        if counted[item] or verdicts[number, number] & SEED or ubiquitous[case.predicate_of_shape[shape]]:
            total += scores[number, number] * case.weights[item]
            for argument in case.arguments[case.offsets[item] : case.offsets[item + 1]]:
                counted[argument] = 1
    return total
