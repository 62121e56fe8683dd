"""The structure-mapping engine (Falkenhainer, Forbus and Gentner, 1989)."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wixkb.analogy.prolog.rules import Rules, RulesSource, load_rules
from wixkb.analogy.sme.comparison import Comparison, Constraints, Item, Pair
from wixkb.analogy.sme.consistency import completed, require_consistent, with_predicates
from wixkb.analogy.sme.constants import self_preferences, without_preferences
from wixkb.analogy.sme.general.network import NO_ATTRIBUTES
from wixkb.analogy.sme.general.search import QUICK, THOROUGH, search
from wixkb.analogy.sme.layout import Ids
from wixkb.analogy.sme.mapping import Mapping
from wixkb.analogy.sme.packed import pack_alike, shared_attribute_worth, with_attributes
from wixkb.analogy.sme.scores import normalize, self_score
from wixkb.cases import Case
from wixkb.support.errors import WixkbError

type NamedPairs = Iterable[Iterable[Item]]


class Alignment(NamedTuple):
    """The best mapping that a search finds, as numbers only."""

    score: float
    normalized_score: float
    pairs: Ids
    """(base item, target item) rows. Packed attributes are listed only if they had to be unpacked to be matched."""


def match(
    base: Case,
    target: Case,
    *,
    rules: RulesSource = None,
    required: NamedPairs = (),
    excluded: NamedPairs = (),
    identical_functions: bool = False,
    minimal_ascension: bool = False,
) -> list[Mapping]:
    """Return up to three distinct mappings of `base` to `target`, best first, each checked by Prolog.

    `required` and `excluded` list pairs of entities, expressions or predicates. `identical_functions` keeps different
    functions apart. `minimal_ascension` lets predicates with a direct superordinate in common pair as arguments.

    >>> from wixkb.cases import parse_case
    >>> sky = parse_case("(cause (attracts sun planet) (orbits planet sun))")
    >>> atom = parse_case("(attracts nucleus electron) (orbits electron nucleus)")
    >>> best = match(sky, atom)[0]
    >>> best.entities, best.inferences
    ([('sun', 'nucleus'), ('planet', 'electron')], ['(cause (attracts nucleus electron) (orbits electron nucleus))'])
    """
    required, excluded = (pairs if isinstance(pairs, dict) else list(pairs) for pairs in (required, excluded))
    comparison = _compare(base, target, rules, minimal_ascension, [*required, *excluded])
    if base.focus and target.focus and not (required or excluded):
        required = [(base.focus, target.focus)]
    constraints = Constraints(comparison.pairs(required), comparison.pairs(excluded), bool(identical_functions))
    merges = _merges(comparison, constraints)
    require_consistent(comparison, [pairs for _, pairs in merges])
    return [Mapping(comparison, pairs, constraints, score) for score, pairs in merges]


def align(base: Case, target: Case, rules: RulesSource = None) -> Alignment:
    """Return the best mapping, with no check, text or inferences: what retrieval and generalisation need."""
    rules = load_rules(rules)
    # Among the many near-equal kernels of packed cases, a quick search falls well short of `match`.
    effort = QUICK if base.attributes is None else THOROUGH._replace(mappings=1)
    if pack_alike(base, target, rules):
        left, right, worths = base, target, shared_attribute_worth(base, target, rules)
    else:
        left, right, worths = base.unpacked(), target.unpacked(), NO_ATTRIBUTES
    score, partners = search(left, right, rules.table(), effort, worths)[0]
    pairs = _item_pairs(partners, left)
    return Alignment(score, normalize(score, self_score(base, rules), self_score(target, rules)), pairs)


def check_alignment(base: Case, target: Case, pairs: Ids, rules: Rules) -> None:
    """Have Prolog check an alignment's pairs, and raise `InconsistentMapping` if they break a rule.

    Attributes that stayed packed need no check of their own: they pair by Prolog's verdict, wherever their entities do.
    """
    if pack_alike(base, target, rules):
        base, target = replace(base, attributes=None), replace(target, attributes=None)
    require_consistent(Comparison(base, target, rules), [[(left, right) for left, right in pairs.tolist()]])


def check_mapping(
    base: Case,
    target: Case,
    pairs: NamedPairs,
    *,
    rules: RulesSource = None,
    minimal_ascension: bool = False,
    complete: bool = True,
) -> Mapping:
    """Return a mapping of your own, scored by Prolog, or raise `InconsistentMapping` with the rule that it breaks.

    Items are named as in `match`, or by number, as in `Mapping.pairs`. Unless `complete` is false, the arguments of
    paired expressions are paired too and, where `pairs` has no expression, so are the facts that then match.
    """
    pairs = pairs if isinstance(pairs, dict) else list(pairs)
    comparison = _compare(base, target, rules, minimal_ascension, [*pairs])
    given = comparison.pairs(pairs)
    items = [pair for pair in given if pair[0] < comparison.base.size]
    if complete and items and all(left < len(base.entities) for left, _ in items):
        items = _merges(comparison, Constraints(given, no_other_entities=True))[0][1]
    elif complete:
        items = completed(comparison, items, given)
    require_consistent(comparison, [items])
    with_predicates(comparison, [*items, *given])
    predicates = tuple(pair for pair in given if pair[0] >= comparison.base.size)
    return Mapping(comparison, with_attributes(comparison, items), Constraints(predicates), None)


def empty_mapping(
    base: Case,
    target: Case,
    *,
    rules: RulesSource = None,
    excluded: NamedPairs = (),
    identical_functions: bool = False,
    minimal_ascension: bool = False,
) -> Mapping:
    """Return a mapping with no pairs, which can say why not where `match` finds nothing."""
    comparison = _compare(base, target, rules, minimal_ascension)
    return Mapping(comparison, [], Constraints((), comparison.pairs(excluded), identical_functions), 0.0)


def _compare(
    base: Case, target: Case, rules: RulesSource, minimal_ascension: bool, named: Sequence[Any] = ()
) -> Comparison:
    """Two pictures are compared by their parts, unless something else of them is `named`."""
    for case in (base, target):
        if not isinstance(case, Case):
            raise WixkbError(f"A {type(case).__name__} is not a case. Make one with read_case or parse_case.")
    if base.parts and target.parts and all(_are_of_parts(pair, base.parts, target.parts) for pair in named):
        base, target = base.parts, target.parts
    rules = load_rules(rules)
    return Comparison(base, target, replace(rules, minimal_ascension=True) if minimal_ascension else rules)


def _are_of_parts(pair: Iterable[Item], *cases: Case) -> bool:
    return all(isinstance(item, str) and item in case.texts for item, case in zip(pair, cases, strict=False))


def _merges(comparison: Comparison, constraints: Constraints) -> Sequence[tuple[float | None, list[Pair]]]:
    """Return the best merges with the required pairs in them. Scoring those is left to Prolog."""
    if not constraints.required:
        return [merge for merge in _search(comparison, constraints) if merge[1]]
    fixed = _settle(comparison, constraints)
    held = {pair for pair in fixed if pair[0] < comparison.base.size}
    merges = _search(comparison, constraints._replace(required=tuple(fixed)))
    return [(None, with_attributes(comparison, [*held.union(pairs)])) for _, pairs in merges]


def _search(comparison: Comparison, constraints: Constraints) -> list[tuple[float, list[Pair]]]:
    """Return each merge's score and its pairs of items, numbered as in the unpacked cases."""
    base, target = comparison.base.original, comparison.target.original
    active = constraints if any(constraints) else None
    named = [*constraints.required, *constraints.excluded]
    packed = pack_alike(base, target, comparison.rules) and all(
        b < len(base.entities) and t < len(target.entities) for b, t in named
    )
    if packed:
        found = search(
            base, target, comparison.table, THOROUGH, shared_attribute_worth(base, target, comparison.rules), active
        )
    else:
        base, target = comparison.base.case, comparison.target.case
        preferences = self_preferences(base, target, comparison.rules)
        found = search(base, target, comparison.table, THOROUGH, preferences, active)
        found = [without_preferences(each, base, preferences) for each in found]
    merges = []
    for score, partners in found:
        items = partners[: len(base.entities) + len(base.heads)].tolist()
        pairs = [(left, right) for left, right in enumerate(items) if right >= 0]
        merges.append((score, with_attributes(comparison, pairs) if packed else pairs))
    if len(merges) > 1:  # Of equal scores, the first is the one that more of the unmatched structure rests on.
        merges.sort(key=lambda merge: (-float(f"{merge[0]:.12g}"), -_connections(base, target, merge[1])))
    return merges


def _connections(base: Case, target: Case, pairs: list[Pair]) -> int:
    """Count the argument places that the mapped expressions fill, in both cases."""
    bases = {left for left, _ in pairs if left >= len(base.entities)}
    targets = {right for _, right in pairs if right >= len(target.entities)}
    return sum(map(bases.__contains__, base.arguments.tolist())) + sum(
        map(targets.__contains__, target.arguments.tolist())
    )


def _settle(comparison: Comparison, constraints: Constraints) -> list[Pair]:
    """Return the required pairs with all that they imply, or raise an error if they cannot all hold."""
    required, size = constraints.required, comparison.base.size
    items = [pair for pair in required if pair[0] < size]
    fixed = completed(comparison, items, required)
    require_consistent(comparison, [fixed])
    base = comparison.base
    if any(base.is_commutative(left) or comparison.target.is_commutative(right) for left, right in fixed):
        # The arguments may pair in several ways. Follow the best mapping that leaves the question open, if it allows.
        guided = completed(comparison, sorted({*items, *_search(comparison, constraints)[0][1]}), required)
        if not comparison.violation([guided]):
            below = {left for left, _ in fixed}
            fixed = [pair for pair in guided if pair[0] in below]
    fixed = with_predicates(comparison, [*fixed, *required])
    for left, right in fixed:
        names = base.text(left), comparison.target.text(right)
        if (left, right) in constraints.excluded:
            raise WixkbError(
                f"The pair of {names[0]} and {names[1]} is both required and excluded. Drop one constraint."
            )
        if constraints.identical_functions and left >= size and names[0] != names[1]:
            raise WixkbError(f"{names[0]} is required to pair with {names[1]}, so functions cannot be identical.")
    return fixed


def _item_pairs(partners: Ids, base: Case) -> Ids:
    mapped = (partners[: len(base.entities) + len(base.heads)] >= 0).nonzero()[0]
    return np.array([mapped, partners[mapped]], np.int32).T.copy()
