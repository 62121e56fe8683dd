"""From probes to a score for each label: MAC calls, and a decision has FAC choose."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import batched
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from wixkb.analogy.generalization import Generalization
from wixkb.cases import Case
from wixkb.learning.decisions import Decision, Probes, Weighing
from wixkb.learning.example import Example
from wixkb.learning.kernel_ridge import FacTables, Floats, Rows
from wixkb.learning.library import LabelledLibrary
from wixkb.learning.settings import Settings
from wixkb.learning.strangers import Bars
from wixkb.support.threads import on_all_cores

_NO_ENTRIES = np.empty(0, np.int64)


class Judgements(NamedTuple):
    """For each probe, the labels' scores, and the similarity of the best label's closest reminding."""

    scores: Floats
    nearest: Floats

    @classmethod
    def of(cls, weighing: Weighing, library: LabelledLibrary) -> Judgements:
        is_of_best = library.label_numbers[weighing.entries] == weighing.scores.argmax(axis=1)[:, None]
        return cls(weighing.scores, (weighing.similarities * is_of_best).max(axis=1))


class Recognizer:
    def __init__(
        self,
        pools: Mapping[str, Sequence[Generalization]],
        settings: Settings,
        *,
        decision: Decision | None = None,
        fac_tables: FacTables | None = None,
    ) -> None:
        self.settings, self.decision = settings, decision or settings.recipe.decision
        tables = WeakKeyDictionary() if fac_tables is None else fac_tables
        self.library = LabelledLibrary(pools, settings.variations_of, settings.rules, tables)

    @cached_property
    def bars(self) -> Bars:
        profiles = [self.settings.profiles[label] for label in self.library.labels]
        return self.settings.recipe.expectation(profiles, self.library.sizes)

    def judge(self, probes: Sequence[Case], *, left_out: bool = False) -> Judgements:
        """Score each probe. With `left_out`, probes are examples, and the items that hold them count for nothing."""
        scores, nearest = np.empty((len(probes), len(self.library.labels))), np.empty(len(probes))
        for rows, weighing in self._weighings(probes, left_out):
            scores[rows], nearest[rows] = Judgements.of(weighing, self.library)
        return Judgements(scores, nearest)

    def judge_left_out(self, examples: Sequence[Example], cases: Sequence[Case]) -> tuple[Judgements, Rows]:
        """Return how each example is judged without the item that holds it, and the number of its true label."""
        batches = on_all_cores(lambda batch: self.judge(batch, left_out=True), batched(cases, 25))
        numbers = {label: number for number, label in enumerate(self.library.labels)}
        truth = np.array([numbers[example.label] for example in examples])
        return Judgements(*map(np.concatenate, zip(*batches, strict=True))), truth

    def weigh(self, probe: Case) -> Weighing:
        """Return the working behind `judge` for one probe, as a single row."""
        return list(self._weighings([probe], False))[-1][1]

    def _weighings(self, probes: Sequence[Case], left_out: bool) -> Iterator[tuple[Rows, Weighing]]:
        mac = self.library.cases.content_scores(probes)
        absent = [self.library.entries_holding[probe.name] if left_out else _NO_ENTRIES for probe in probes]
        for row, entries in enumerate(absent if left_out else ()):
            mac[row, entries] = -1
        return self.decision.weighings(self.library, Probes(probes, mac, absent))
