"""Packed attributes in a match. Each counts as a root `(C x)`; cases that pack them alike need not write them out."""

from wixkb.analogy.sme.comparison import Comparison, Pair
from wixkb.analogy.sme.layout import Ids
from wixkb.cases import Case


def packs_cleanly(case: Case) -> bool:
    """Whether a case has packed attributes, none of which is also the predicate of an expression."""
    return case.attributes is not None and {each.name for each in case.predicates}.isdisjoint(
        case.attributes.scheme.names
    )


def pack_alike(base: Case, target: Case) -> bool:
    """Whether the attributes that two entities share can be counted from their bits."""
    if base.attributes is None or target.attributes is None or base.attributes.scheme != target.attributes.scheme:
        return False
    return packs_cleanly(base) and packs_cleanly(target)


def own_pairs(pairs: Ids, base: Case, target: Case) -> Ids:
    """Return the pairs that name no unpacked attribute."""
    sizes = [len(case.entities) + len(case.heads) for case in (base, target)]
    return pairs[(pairs[:, 0] < sizes[0]) & (pairs[:, 1] < sizes[1])]


def with_attributes(comparison: Comparison, pairs: list[Pair]) -> list[Pair]:
    """Return the pairs, sorted, with the packed attributes that their entities share."""
    base, target = comparison.base, comparison.target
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
