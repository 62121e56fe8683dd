"""Which of the target's entities and facts an alignment's score is owed to."""

import numpy as np

from wixkb.analogy.prolog.rules import Rules
from wixkb.analogy.sme.layout import Floats, Ids, layout_of
from wixkb.analogy.sme.packed import pack_alike
from wixkb.cases import Case, PackedAttributes


def entity_worths(base: Case, target: Case, pairs: Ids, rules: Rules) -> Floats:
    """Return each target entity's part of the score. An expression's worth is split evenly among its arguments."""
    if pack_alike(base, target, rules):
        worths, entities = _expression_worths(base, target, pairs, rules), pairs[pairs[:, 0] < len(base.entities)]
        worths[entities[:, 1]] = _shared_attribute_worths(base, target, entities, rules)
    else:
        base, target = base.unpacked(), target.unpacked()
        worths = _expression_worths(base, target, pairs, rules)
    first, arities = len(target.entities), np.diff(target.offsets)
    while worths[first:].any():  # Each round hands worth down by one level of nesting.
        handed = np.repeat(worths[first:] / np.maximum(arities, 1), arities)
        worths[first:] = 0
        worths += np.bincount(target.arguments, handed, len(worths))
    return worths[:first]


def root_worths(base: Case, target: Case, pairs: Ids, rules: Rules) -> Floats:
    """Return each target root's part of the score. A nested expression's worth is split evenly among its holders."""
    worths = _expression_worths(base, target, pairs, rules)
    holders = np.bincount(target.arguments, minlength=len(worths))
    for item, (_, *arguments) in enumerate(target.expressions(), len(target.entities)):
        worths[item] += (worths[arguments] / holders[arguments]).sum()
    return worths[target.roots]


def attribute_overlaps(base: Case, target: Case, entities: Ids, rules: Rules) -> Floats:
    """Return Dice's coefficient of the packed attributes of each pair of entities; 1 where there are none to differ."""
    ours, theirs = (
        _shared_attribute_worths(case, case, entities[:, [side, side]], rules)
        for side, case in enumerate((base, target))
    )
    shared = _shared_attribute_worths(base, target, entities, rules)
    return np.divide(2 * shared, ours + theirs, out=np.ones(len(entities)), where=ours + theirs > 0)


def _expression_worths(base: Case, target: Case, pairs: Ids, rules: Rules) -> Floats:
    """Return, for each target item, its pair's local score times its weight by trickle-down."""
    table = rules.table()
    ours, theirs = layout_of(base, table), layout_of(target, table)
    table.judge(ours.numbers, theirs.numbers)
    bases, targets = pairs.T
    local_scores = table.arrays[1][ours.numbers[ours.shape_of[bases]], theirs.numbers[theirs.shape_of[targets]]]
    worths = np.zeros(len(theirs.shape_of))
    worths[targets] = local_scores * ours.weights[bases]
    return worths


def _shared_attribute_worths(base: Case, target: Case, entities: Ids, rules: Rules) -> Floats:
    if base.attributes is None or target.attributes is None:
        return np.zeros(len(entities))
    common = base.attributes.bits[entities[:, 0]] & target.attributes.bits[entities[:, 1]]
    return PackedAttributes(base.attributes.scheme, common).unpacked() @ rules.attribute_worths(base.attributes.scheme)
