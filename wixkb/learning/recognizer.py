"""From probes to a score for each label: MAC calls, and a decision has FAC choose."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wixkb.analogy.generalization import Generalization
from wixkb.cases import Case
from wixkb.learning.decisions import Decision, Probes, Weighing
from wixkb.learning.kernel_ridge import Floats, Rows
from wixkb.learning.library import LabelledLibrary, Memo
from wixkb.learning.settings import Settings

_NO_ENTRIES = np.empty(0, np.int64)


class Judgements(NamedTuple):
    """For each probe, the labels' scores and the best reminding's similarity."""

    scores: Floats
    nearest: Floats


class Recognizer:
    def __init__(
        self,
        pools: Mapping[str, Sequence[Generalization]],
        settings: Settings,
        *,
        decision: Decision | None = None,
        memo: Memo | None = None,
    ) -> None:
        self.settings, self.decision = settings, decision or settings.recipe.decision
        self.library = LabelledLibrary(pools, settings.variations_of, settings.rules, memo or Memo())

    def judge(self, probes: Sequence[Case], *, left_out: bool = False) -> Judgements:
        """Score each probe. With `left_out`, probes are examples, and the items that hold them count for nothing."""
        scores, nearest = np.empty((len(probes), len(self.library.labels))), np.empty(len(probes))
        for rows, weighing in self._weighings(probes, left_out):
            scores[rows], nearest[rows] = weighing.scores, weighing.similarities.max(axis=1)
        return Judgements(scores, nearest)

    def weigh(self, probe: Case) -> Weighing:
        """Return the working behind `judge` for one probe, as a single row."""
        return list(self._weighings([probe], False))[-1][1]

    def _weighings(self, probes: Sequence[Case], left_out: bool) -> Iterator[tuple[Rows, Weighing]]:
        mac = self.library.cases.content_scores(probes)
        absent = [self.library.entries_holding[probe.name] if left_out else _NO_ENTRIES for probe in probes]
        for row, entries in enumerate(absent if left_out else ()):
            mac[row, entries] = -1
        return self.decision.weighings(self.library, Probes(probes, mac, absent))
