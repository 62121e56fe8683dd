"""All the labels' pools as one case library."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.macfac import CaseLibrary
from wixkb.analogy.prolog.rules import Rules
from wixkb.cases import Case
from wixkb.learning.kernel_ridge import FacTables, Floats, RidgeSystem, Rows
from wixkb.sketch.fragments.variations import Variation

_ENOUGH_EXAMPLES = 10
_POWER_BELOW, _POWER_ABOVE = 0.75, 0.15
"""A label's score grows as about these powers of its examples, up to enough of them and beyond."""


class Entry(NamedTuple):
    """One way in which an item of a label's pool may appear."""

    label: str
    item: Generalization
    variation: Variation
    case: Case


class LabelledLibrary:
    """An entry for each generalisation and outlier, in each variation that its label allows."""

    def __init__(
        self,
        pools: Mapping[str, Sequence[Generalization]],
        variations_of: Callable[[str], list[Variation]],
        rules: Rules,
        fac_tables: FacTables,
    ) -> None:
        self.labels, self._fac_tables = tuple(sorted(pools)), fac_tables
        self.entries = [
            Entry(label, item, variation, variation.of_case(item.case))
            for label in self.labels
            for variation in variations_of(label)
            for item in pools[label]
        ]
        self.cases = CaseLibrary((entry.case for entry in self.entries), rules=rules)
        sizes = [len(pools[label]) * len(variations_of(label)) for label in self.labels]
        self.label_numbers = np.repeat(np.arange(len(self.labels)), sizes)
        self.sizes = np.array([sum(len(item.members) for item in pools[label]) for label in self.labels])
        few, many = np.minimum(self.sizes, _ENOUGH_EXAMPLES), np.maximum(self.sizes, _ENOUGH_EXAMPLES)
        self.balance = (few.max() / few) ** _POWER_BELOW * (many.max() / many) ** _POWER_ABOVE
        """What each label's score is multiplied by. One with fewer examples has fewer chances to be close."""

    @cached_property
    def ridge(self) -> RidgeSystem:
        return RidgeSystem(self.cases, self._fac_tables)

    @cached_property
    def entries_holding(self) -> dict[str, Rows]:
        """The entries that each example is in, by its id."""
        numbers: dict[Generalization, list[int]] = {}
        for number, entry in enumerate(self.entries):
            numbers.setdefault(entry.item, []).append(number)
        return {member: np.array(held) for item, held in numbers.items() for member in item.members}

    def one_hot(self, entries: Rows) -> Floats:
        """Return the entries' labels, along a new last axis."""
        return (self.label_numbers[entries][..., None] == np.arange(len(self.labels))).astype(float)

    def summed_by_label(self, entries: Rows, shares: Floats) -> Floats:
        scores = np.zeros((len(entries), len(self.labels)))
        np.add.at(scores, (np.arange(len(entries))[:, None], self.label_numbers[entries]), shares)
        return scores
