"""Packed attributes in a match. Each counts as a root `(C x)`; cases that pack them alike need not write them out."""

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.prolog.rules import Rules
from wixkb.analogy.sme.comparison import Comparison, Pair
from wixkb.analogy.sme.layout import Ids
from wixkb.cases import Case


def packs_cleanly(case: Case) -> bool:
    """Whether a case has packed attributes, none of which is also the predicate of an expression."""
    return case.attributes is not None and {each.name for each in case.predicates}.isdisjoint(
        case.attributes.scheme.names
    )


def pack_alike(base: Case, target: Case, rules: Rules) -> bool:
    """Whether the attributes that two entities share can be counted from their bits: each pairs only with itself."""
    if base.attributes is None or target.attributes is None or base.attributes.scheme != target.attributes.scheme:
        return False
    return packs_cleanly(base) and packs_cleanly(target) and not _cross(base, target, rules)


def _cross(base: Case, target: Case, rules: Rules) -> bool:
    """Whether the rules let a packed attribute pair with anything but its namesake."""
    unary = frozenset(each for case in (base, target) for each in case.predicates if each.arity == 1)
    return any(case.attributes is not None and rules.crosses(case.attributes.scheme, unary) for case in (base, target))


def shared_attribute_worth(base: Case, target: Case, rules: Rules) -> NDArray[np.float64]:
    """Return what the packed attributes common to each base and each target entity add to a mapping that pairs them."""
    if base.attributes is None or target.attributes is None:
        return np.zeros((len(base.entities), len(target.entities)))
    scheme, columns = base.attributes.scheme, {name: k for k, name in enumerate(target.attributes.scheme.names)}
    ours = [column for column, name in enumerate(scheme.names) if name in columns]
    theirs = target.attributes.unpacked()[:, [columns[scheme.names[column]] for column in ours]]
    return np.einsum("ba,ta->bt", (base.attributes.unpacked() * rules.attribute_worths(scheme))[:, ours], theirs * 1.0)


def own_pairs(pairs: Ids, base: Case, target: Case) -> Ids:
    """Return the pairs that name no unpacked attribute."""
    sizes = [len(case.entities) + len(case.heads) for case in (base, target)]
    return pairs[(pairs[:, 0] < sizes[0]) & (pairs[:, 1] < sizes[1])]


def with_attributes(comparison: Comparison, pairs: list[Pair]) -> list[Pair]:
    """Return the pairs, sorted, with the packed attributes that their entities share.

    Under rules that cross attributes, which of them pair is for a search to say, and so none is added.
    """
    base, target = comparison.base, comparison.target
    if _cross(base.original, target.original, comparison.rules):
        return sorted(pairs)
    schemes = {side.original.attributes.scheme for side in (base, target) if side.original.attributes is not None}
    names = {
        name
        for scheme in schemes
        for name, worth in zip(scheme.names, comparison.rules.attribute_worths(scheme), strict=True)
        if worth
    }
    partners, taken = dict(pairs), {right for _, right in pairs}
    for item, term in enumerate(base.case.terms if names else ()):
        if not isinstance(term, str) and term[0] in names and len(term) == 2 and isinstance(term[1], str):
            entity = partners.get(base.items_by_text[term[1]])
            partner = None if entity is None else target.items_by_text.get(f"({term[0]} {target.text(entity)})")
            if partner is not None and partner not in taken:
                partners.setdefault(item, partner)
    return sorted(partners.items())
