"""Instantiating Prolog's verdicts on shapes: every match hypothesis between two cases."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.prolog.verdicts import ANY_ORDER, PAIRS, REVERSED, SEED
from wixkb.analogy.sme.layout import Floats, Ids, Layout
from wixkb.support.jit import jit, jit_inline

MAX_HYPOTHESES = 20_000_000
"""A limit on the pairs of items that may pair, and on the pairs of their arguments."""

NOT_JUDGED, TOO_MANY = -1, -2


class Hypotheses(NamedTuple):
    """Pairs of expressions, parents first; from `first_binding`, of entities; from `item_pairs`, of predicates."""

    bases: Ids
    targets: Ids
    worths: Floats
    predicate_pairs: Ids
    """The pair of predicates that each pair of expressions implies, or 0 if no other pair contests them."""
    arities: Ids
    link_offsets: Ids
    links: Ids
    """Pair `p` has the rows from `link_offsets[p]`: a base argument's position, a target argument's, and their pair."""
    first_binding: int
    item_pairs: int


@jit
def survey(base: Layout, target: Layout, known: NDArray[np.uint8]) -> tuple[int, int, Ids]:
    """Return how many pairs of items may pair (or `NOT_JUDGED` or `TOO_MANY`), how many links those have, and blocks.

    Each two shapes that may pair get a block of cells, one for each pair of their items. Others get -1.
    """
    blocks = np.empty((len(base.numbers), len(target.numbers)), np.int32)
    cells = links = 0
    for left in range(len(base.numbers)):
        example = base.by_shape[base.shape_offsets[left]] if left else 0
        arity = base.offsets[example + 1] - base.offsets[example] if left else 0
        for right in range(len(target.numbers)):
            verdict = known[base.numbers[left], target.numbers[right]]
            if verdict == 0:
                return NOT_JUDGED, 0, blocks
            blocks[left, right] = cells if verdict & PAIRS else -1
            if verdict & PAIRS:
                size = _shape_size(base, left) * _shape_size(target, right)
                cells += size
                links += size * arity * (arity if verdict & ANY_ORDER else 1)
    return TOO_MANY if max(cells, links) > MAX_HYPOTHESES else cells, links, blocks


@jit
def propose(
    base: Layout,
    target: Layout,
    known: NDArray[np.uint8],
    scores: Floats,
    cells: int,
    most_links: int,
    blocks: Ids,
    entity_worths: Floats,
    all_predicates: bool,
) -> Hypotheses:
    """Return the seeds, the pairs of their arguments at every depth, and the pairs of their predicates."""
    number_of = np.zeros(cells, np.int32)  # 1 once a parent wants the cell; its number once the loop has reached it.
    room = cells + min(cells, blocks.size) + 1
    bases, targets, worths = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room)
    arities, link_offsets = np.empty(room, np.int32), np.empty(room, np.int32)
    links = np.empty((most_links, 3), np.int32)
    count = linked = first_binding = 0
    for b in range(len(base.shape_of) - 1, -1, -1):
        left, arity = base.shape_of[b], base.offsets[b + 1] - base.offsets[b]
        for right in range(len(target.numbers)):
            if blocks[left, right] < 0:
                continue
            verdict, width = known[base.numbers[left], target.numbers[right]], _shape_size(target, right)
            worth = scores[base.numbers[left], target.numbers[right]] * base.weights[b]
            for rank in range(width - 1, -1, -1):
                t = target.by_shape[target.shape_offsets[right] + rank]
                cell = blocks[left, right] + base.rank[b] * width + rank
                attributes = entity_worths[b, t] if left == 0 and len(entity_worths) else 0.0
                if not (verdict & SEED or number_of[cell] or attributes > 0):
                    continue
                bases[count], targets[count], worths[count] = b, t, worth + attributes
                number_of[cell], arities[count], link_offsets[count] = count, arity, linked
                count += 1
                for position in range(arity):
                    facing = arity - 1 - position if verdict & REVERSED else position
                    first, last = (0, arity) if verdict & ANY_ORDER else (facing, facing + 1)
                    for other in range(first, last):
                        x, y = base.arguments[base.offsets[b] + position], target.arguments[target.offsets[t] + other]
                        block = blocks[base.shape_of[x], target.shape_of[y]]
                        if block >= 0:
                            below = block + base.rank[x] * _shape_size(target, target.shape_of[y]) + target.rank[y]
                            links[linked, 0], links[linked, 1], links[linked, 2] = position, other, below
                            number_of[below] = 1
                            linked += 1
        if left:
            first_binding = count
    link_offsets[count] = linked
    for link in range(linked):
        links[link, 2] = number_of[links[link, 2]]

    # A pair of predicates can conflict only if one of them has another possible partner.
    predicates = base.slots - len(base.shape_of), target.slots - len(target.shape_of)
    partner_of = np.zeros(predicates[0] + predicates[1], np.int32)  # The only partner plus one, or -1 for several.
    by_predicates, predicate_pairs = np.zeros(predicates[0] * predicates[1], np.int32), np.zeros(count, np.int32)
    total = count
    for sweep in range(2):
        for pair in range(first_binding):
            p = base.predicate_of_shape[base.shape_of[bases[pair]]]
            q = target.predicate_of_shape[target.shape_of[targets[pair]]]
            if sweep == 0:
                partner_of[p] = q + 1 if partner_of[p] == 0 or partner_of[p] == q + 1 else -1
                other = predicates[0] + q
                partner_of[other] = p + 1 if partner_of[other] == 0 or partner_of[other] == p + 1 else -1
            elif all_predicates or partner_of[p] < 0 or partner_of[predicates[0] + q] < 0:
                if not by_predicates[p * predicates[1] + q]:
                    by_predicates[p * predicates[1] + q] = total
                    bases[total], targets[total], worths[total] = len(base.shape_of) + p, len(target.shape_of) + q, 0.0
                    total += 1
                predicate_pairs[pair] = by_predicates[p * predicates[1] + q]
    return Hypotheses(
        bases[:total],
        targets[:total],
        worths[:total],
        predicate_pairs,
        arities,
        link_offsets,
        links,
        first_binding,
        count,
    )


@jit_inline
def _shape_size(case: Layout, shape: int) -> int:
    return case.shape_offsets[shape + 1] - case.shape_offsets[shape]
