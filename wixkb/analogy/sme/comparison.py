"""Two cases under one rule set, as users name their parts and as Prolog reads them."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from wixkb.analogy.prolog.rules import Rules
from wixkb.analogy.prolog.worker import quoted
from wixkb.analogy.sme.layout import layout_of
from wixkb.cases import Case, Term, format_term
from wixkb.cases.sexpr import Form, Text, parse_forms
from wixkb.cases.terms import as_attribute
from wixkb.support.errors import WixkbError, did_you_mean

type Item = Term | int
"""An entity, an expression or a predicate, as text or a tuple; or an item's number."""

type Pair = tuple[int, int]


class Side:
    """One of the two cases, with its packed attributes written out. Its slots are its items, then its predicates."""

    def __init__(self, case: Case, role: str) -> None:
        self.original, self.case, self.role = case, case.unpacked(), role
        self.size = len(case.entities) + len(self.case.heads)

    @cached_property
    def items_by_text(self) -> dict[str, int]:
        return {text: item for item, text in enumerate(self.case.texts)}

    @cached_property
    def _predicates_by_name(self) -> dict[str, int]:
        return {predicate.name: slot for slot, predicate in enumerate(self.case.predicates, self.size)}

    def text(self, slot: int) -> str:
        return self.case.texts[slot] if slot < self.size else self.case.predicates[slot - self.size].name

    def predicate_slot(self, expression: int) -> int:
        return self.size + int(self.case.heads[expression - len(self.case.entities)])

    def is_commutative(self, item: int) -> bool:
        first = len(self.case.entities)
        return item >= first and self.case.predicates[self.case.heads[item - first]].commutative

    def prolog(self, slot: int) -> str:
        return str(slot) if slot < self.size else f"predicate({quoted(self.text(slot))})"

    def find(self, item: Item) -> list[int]:
        """Return the slots that `item` may mean, an entity before a predicate of the same name."""
        if isinstance(item, int | np.integer):
            if 0 <= item < self.size:
                return [int(item)]
            raise WixkbError(f"The {self.role} {self.case.name} has no item number {item}. It has {self.size} items.")
        text = canonical_text(item)
        for spelling in (text, text.lower()):  # A .dgr file was read in lower case.
            found = [names[spelling] for names in (self.items_by_text, self._predicates_by_name) if spelling in names]
            if found:
                return found
        advice = did_you_mean(
            text,
            [*self.items_by_text, *self._predicates_by_name][:5000],
            "Name an entity, a predicate or a whole expression.",
        )
        raise WixkbError(f"The {self.role} {self.case.name} has no {text!r}. {advice}")


def canonical_text(item: Term) -> str:
    """Return an item as a case spells it.

    >>> canonical_text("(likes  Ann (isa Rex Dog) )")
    '(likes Ann (Dog Rex))'
    """

    def term(part: Any) -> Term:
        if isinstance(part, Form | tuple | list):
            return as_attribute(tuple(map(term, part))) if part else ()
        return part.quoted() if isinstance(part, Text) else str(part)

    if isinstance(item, str) and item.lstrip().startswith("("):
        return " ".join(format_term(term(form)) for form in parse_forms(item, repr(item)))
    return format_term(term(item))


class Constraints(NamedTuple):
    """Pairs of slots that must and must not correspond."""

    required: tuple[Pair, ...] = ()
    excluded: tuple[Pair, ...] = ()
    identical_functions: bool = False
    no_other_entities: bool = False
    """Whether only the required entities may correspond."""


class Comparison:
    """What the mappings between two cases share."""

    def __init__(self, base: Case, target: Case, rules: Rules) -> None:
        self.base, self.target, self.rules = Side(base, "base"), Side(target, "target"), rules
        self.table = rules.table()

    def __reduce__(self) -> tuple[Any, ...]:
        return Comparison, (self.base.original, self.target.original, self.rules)  # The table stays in this process.

    def pair(self, base: Item, target: Item) -> Pair:
        """Return the slots of two items, or of two predicates."""
        for left in self.base.find(base):
            for right in self.target.find(target):
                if (left < self.base.size) == (right < self.target.size):
                    return left, right
        raise WixkbError(f"Only one of {base!r} and {target!r} is a predicate. Pair a predicate with a predicate.")

    def pairs(self, named: Iterable[Iterable[Item]]) -> tuple[Pair, ...]:
        """Return the distinct slot pairs of `[(base, target), ...]` or of a dictionary."""
        pairs = []
        for entry in named.items() if isinstance(named, dict) else named:
            items = [entry] if isinstance(entry, str | int) else list(entry)
            if len(items) != 2:
                raise WixkbError(f"{entry!r} is not a pair. Give a list of (base item, target item).")
            pairs.append(self.pair(*items))
        return tuple(dict.fromkeys(pairs))

    def violation(self, mappings: list[list[Pair]]) -> Any:
        """Return the first rule that any of the mappings breaks, as Prolog gives it, or `None`."""
        every = [*pairs for pairs in mappings]
        bases = self._items(self.base, [base for base, _ in every])
        targets = self._items(self.target, [target for _, target in every])
        texts = map("-".join, zip(bases, targets, strict=True))
        lists = [f"[{','.join(islice(texts, len(pairs)))}]" for pairs in mappings]
        reasons = self.table.ask(f"violations({self.table.term},[{','.join(lists)}])")
        return reasons[0] if reasons else None

    def prolog_pairs(self, pairs: Iterable[Pair]) -> str:
        return f"[{','.join(f'{self.base.prolog(base)}-{self.target.prolog(target)}' for base, target in pairs)}]"

    def analogy(self, pairs: Iterable[Pair], required: Iterable[Pair] = ()) -> str:
        """Return both cases and a mapping as one Prolog term. Of the `required` pairs, it takes those of predicates."""
        predicates = self.prolog_pairs(pair for pair in required if pair[0] >= self.base.size)
        return f"analogy({self.table.term},{self._cases},{self.prolog_pairs(pairs)},{predicates})"

    @cached_property
    def _cases(self) -> str:
        return ",".join(f"items({','.join(self._items(side, range(side.size)))})" for side in (self.base, self.target))

    def _items(self, side: Side, items: Iterable[int]) -> list[str]:
        layout = layout_of(side.case, self.table)
        shapes = layout.numbers[layout.shape_of].tolist()
        arguments, offsets = layout.arguments.tolist(), layout.offsets.tolist()
        return [
            f"expression({item},{shapes[item]},{arguments[offsets[item] : offsets[item + 1]]})"
            if shapes[item]
            else f"entity({item})"
            for item in items
        ]
