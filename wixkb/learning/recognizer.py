"""From a probe's remindings to a score for each label.

The paper takes the label of the best reminding. For fragments, remindings are weighed against each other instead, which
is how near misses count: kernel ridge regression on SME's scores, with the probe and among the remindings themselves,
gives each a share of the probe. What two rivals have in common then cancels, and what tells them apart decides.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.retrieval import CaseLibrary, best_columns
from wixkb.cases import Case
from wixkb.learning.contrasts import Contrasts
from wixkb.learning.settings import Settings
from wixkb.sketch.families import Detail
from wixkb.sketch.variations import AS_DRAWN, Variation

RIDGE = 0.12
CONTENT_WEIGHT = 0.25
"""How much a label's contrast counts beside its remindings' shares, and in calling its items to mind."""
_BALANCE = 0.25
_PAPER_REMINDINGS = 3

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]


class Effort(NamedTuple):
    """How many remindings are weighed at first, and how many if the best label then leads by less than `clear_lead`."""

    first: int
    second: int = 0
    clear_lead: float = 0.0


EFFORTS: dict[Detail, Effort] = {"coarse": Effort(10, 48, 0.7), "fine": Effort(24, 160, 0.3)}


class Entry(NamedTuple):
    """One way in which an item of a label's pool may appear."""

    label: str
    position: int
    item: Generalization
    variation: Variation
    case: Case


class Weighing(NamedTuple):
    """A row per probe. The first three have a column per reminding, and the last two a column per label."""

    entries: Rows
    similarities: Floats
    """SME's normalised scores."""
    shares: Floats
    contrasts: Floats
    """What the content vector adds."""
    scores: Floats
    """A label's contrast plus its remindings' shares."""


class Judgements(NamedTuple):
    """For each probe, the labels' scores and the best reminding's similarity."""

    scores: Floats
    nearest: Floats


_varied_cases: WeakKeyDictionary[Generalization, dict[Variation, Case]] = WeakKeyDictionary()


class Recognizer:
    """A fixed view of all the pools as one case library."""

    def __init__(
        self, pools: Mapping[str, Sequence[Generalization]], settings: Settings, effort: Effort | None = None
    ) -> None:
        self.settings = settings
        self.effort = effort or (
            EFFORTS[settings.encoder.detail] if settings.uses_fragments else Effort(_PAPER_REMINDINGS)
        )
        self.labels = tuple(sorted(pools))
        self.entries = [
            Entry(label, position, item, variation, self._varied(item, variation))
            for label in self.labels
            for variation in settings.variations_of(label)
            for position, item in enumerate(pools[label])
        ]
        self.library = CaseLibrary(entry.case for entry in self.entries)
        sizes = [len(pools[label]) * len(settings.variations_of(label)) for label in self.labels]
        self.label_numbers = np.repeat(np.arange(len(self.labels)), sizes)
        examples = np.array([sum(len(item.members) for item in pools[label]) for label in self.labels])
        # A label with few examples has fewer chances to be close, which would otherwise count against it.
        self.balance = np.maximum(np.median(examples) / examples, 1) ** _BALANCE

    @cached_property
    def contrasts(self) -> Contrasts:
        return Contrasts(_vectors(list(self.library)), self.label_numbers)

    def judge(self, probes: Sequence[Case], *, left_out: bool = False) -> Judgements:
        """Score each probe. With `left_out`, probes are examples, and the items that hold them count for nothing."""
        scores, nearest = np.empty((len(probes), len(self.labels))), np.empty(len(probes))
        for rows, weighing in self._weighings(probes, left_out):
            scores[rows], nearest[rows] = weighing.scores, weighing.similarities.max(axis=1)
        return Judgements(scores, nearest)

    def weigh(self, probe: Case) -> Weighing:
        """Return the working behind `judge` for one probe, as a single row."""
        return list(self._weighings([probe], False))[-1][1]

    def kernel(self, similarities: Floats) -> Floats:
        return np.exp(self.settings.sharpness * (similarities - 1))

    def mix(self, entries: Rows, wanted: Floats) -> Floats:
        """Return the mix of each row's remindings that comes closest to having the `wanted` kernel values with them."""
        mutual = self.kernel(self.library.mutual_similarities(entries))
        return np.linalg.solve(mutual + RIDGE * np.eye(entries.shape[1]), wanted)

    def _weighings(self, probes: Sequence[Case], left_out: bool) -> Iterator[tuple[Rows, Weighing]]:
        """Yield a weighing of all the probes, then longer ones of those that were close calls."""
        calls, contrasts, available = self._calls(probes, left_out)
        everyone, first = np.arange(len(probes)), min(self.effort.first, available)
        weighing = self._weigh(probes, best_columns(calls, first)[0], contrasts)
        yield everyone, weighing
        second = min(self.effort.second, available)
        if second > first and len(self.labels) > 1:
            leaders = np.sort(weighing.scores)[:, -2:]
            close = np.flatnonzero(leaders[:, 1] - leaders[:, 0] < self.effort.clear_lead)
            step = 1 + 2**17 // second**2
            for rows in (close[start : start + step] for start in range(0, len(close), step)):
                yield (
                    rows,
                    self._weigh([probes[row] for row in rows], best_columns(calls[rows], second)[0], contrasts[rows]),
                )

    def _calls(self, probes: Sequence[Case], left_out: bool) -> tuple[NDArray[np.float32], Floats, int]:
        """MAC: return how strongly each probe calls each entry, its contrasts, and how many entries all may call."""
        calls, contrasts = self.library.content_scores(probes), np.zeros((len(probes), len(self.labels)))
        own = [self._entries_holding[probe.name] for probe in probes] if left_out else []
        if self.settings.uses_fragments:
            vectors = _vectors(probes)
            scores = list(map(self.contrasts.scores_without, vectors, own)) if own else self.contrasts.scores(vectors)
            contrasts = CONTENT_WEIGHT * self.balance * scores
            calls += contrasts.astype(np.float32).take(self.label_numbers, axis=1)
        for row, entries in enumerate(own):
            calls[row, entries] = -np.inf
        return calls, contrasts, len(self.entries) - max(map(len, own), default=0)

    def _weigh(self, probes: Sequence[Case], entries: Rows, contrasts: Floats) -> Weighing:
        """FAC on the entries that MAC called, and the labels' scores that follow."""
        labels = self.label_numbers[entries]
        if self.settings.uses_fragments:
            similarities = self.library.similarities(probes, entries)
            shares = self.mix(entries, self.kernel(similarities)[:, :, None])[:, :, 0] * self.balance[labels]
        else:
            alignments = map(self.library.alignments, probes, entries.tolist())
            similarities = np.array([[alignment.normalized_score for alignment in row] for row in alignments])
            shares = _best_of_each_label(similarities, labels)
        scores = contrasts.copy()
        np.add.at(scores, (np.arange(len(probes))[:, None], labels), shares)
        return Weighing(entries, similarities, shares, contrasts, scores)

    @cached_property
    def _entries_holding(self) -> dict[str, Rows]:
        numbers: dict[Generalization, list[int]] = {}
        for number, entry in enumerate(self.entries):
            numbers.setdefault(entry.item, []).append(number)
        return {member: np.array(held) for item, held in numbers.items() for member in item.members}

    def _varied(self, item: Generalization, variation: Variation) -> Case:
        if variation == AS_DRAWN:
            return item.case
        cases = _varied_cases.setdefault(item, {})
        if variation not in cases:
            cases[variation] = variation.of_case(item.case, self.settings.encoder.detail)
        return cases[variation]


def _vectors(cases: Sequence[Case]) -> NDArray[np.float32]:
    return np.array([case.content for case in cases])


def _best_of_each_label(similarities: Floats, labels: Rows) -> Floats:
    """Give each label's best reminding its similarity as its share, and the others none. Ties go by MAC's order."""
    untied = similarities * (1 - 1e-12 * np.arange(similarities.shape[1]))
    is_beaten = (labels[:, :, None] == labels[:, None, :]) & (untied[:, :, None] < untied[:, None, :])
    return np.where(is_beaten.any(axis=2), 0, untied)
