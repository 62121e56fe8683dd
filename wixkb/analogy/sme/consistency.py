"""Having Prolog complete and check sets of pairs."""

from collections.abc import Iterable
from itertools import pairwise

from wixkb.analogy.sme.comparison import Comparison, Pair
from wixkb.analogy.sme.proofs import InconsistentMapping, Proof, read_claim


def require_consistent(comparison: Comparison, mappings: list[list[Pair]]) -> None:
    """Have Prolog check the mappings, and raise `InconsistentMapping` for the first rule that one breaks."""
    if reason := comparison.violation(mappings):
        raise InconsistentMapping(read_claim(reason, comparison))


def completed(comparison: Comparison, items: list[Pair], required: Iterable[Pair]) -> list[Pair]:
    """Return the pairs of items with the argument pairs that follow from them."""
    pairs = comparison.table.ask(f"complete({comparison.analogy(items, required)})")
    return [(left, right) for _, left, right in pairs]


def with_predicates(comparison: Comparison, pairs: list[Pair]) -> list[Pair]:
    """Return the pairs with those of their predicates, having made sure that no predicate has two partners."""
    base, target = comparison.base, comparison.target
    expressions = [pair for pair in pairs if len(base.case.entities) <= pair[0] < base.size]
    every = sorted({*pairs, *((base.predicate_slot(b), target.predicate_slot(t)) for b, t in expressions)})
    for own, other, ordered in ((base, target, every), (target, base, sorted(pair[::-1] for pair in every))):
        for (slot, first), (same, second) in pairwise(ordered):
            if slot == same:
                raise InconsistentMapping(
                    Proof("two_partners", (own.text(slot), other.text(first), other.text(second)))
                )
    return every
