"""From a probe's remindings to a score for each label.

The paper takes the label of the best reminding. For fragments, remindings are weighed against each other instead: a few
if one label clearly leads, and many if it is a close call.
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
from wixkb.learning.weighing import Floats, Rows, Scales, closeness, similarity
from wixkb.sketch.families import Detail
from wixkb.sketch.variations import AS_DRAWN, Variation

CONTENT_WEIGHT = 0.15
"""How much a label's contrast counts beside its remindings' shares."""
_PRIMING = 0.25
"""How much it counts beside MAC's score in calling the label's items to mind."""
_BALANCE = 0.25
_CLOSE_CALLS = 16
_PAPER_REMINDINGS = 3


class Effort(NamedTuple):
    """How many remindings are weighed at first, and how many if the best label then leads by less than `clear_lead`."""

    first: int
    second: int = 0
    clear_lead: float = 0.0
    small_library: int = 0
    """The size up to which a close call weighs every entry, which needs only one system solved for all probes."""


EFFORTS: dict[Detail, Effort] = {"coarse": Effort(10, 48, 0.6, 160), "fine": Effort(32, 200, 0.25, 1100)}


class Entry(NamedTuple):
    """One way in which an item of a label's pool may appear."""

    label: str
    position: int
    item: Generalization
    variation: Variation
    case: Case


class Weighing(NamedTuple):
    """A row per probe. The first four have a column per reminding, and the last two a column per label."""

    entries: Rows
    fac: Floats
    """SME's normalised scores."""
    similarities: Floats
    """What is weighed: for fragments, those blended with MAC's."""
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
        return Contrasts(self._vectors, self.label_numbers)

    @cached_property
    def scales(self) -> Scales:
        return Scales(self.library, self._vectors)

    def judge(self, probes: Sequence[Case], *, left_out: bool = False) -> Judgements:
        """Score each probe. With `left_out`, probes are examples, and the items that hold them count for nothing."""
        scores, nearest = np.empty((len(probes), len(self.labels))), np.empty(len(probes))
        for rows, weighing in self._weighings(probes, left_out):
            scores[rows], nearest[rows] = weighing.scores, weighing.similarities.max(axis=1)
        return Judgements(scores, nearest)

    def weigh(self, probe: Case) -> Weighing:
        """Return the working behind `judge` for one probe, as a single row."""
        return list(self._weighings([probe], False))[-1][1]

    def _weighings(self, probes: Sequence[Case], left_out: bool) -> Iterator[tuple[Rows, Weighing]]:
        """Yield a weighing of all the probes, then longer ones of those that were close calls."""
        own = [self._entries_holding[probe.name] for probe in probes] if left_out else []
        mac, contrasts = self.library.content_scores(probes), self._contrasts(probes, own)
        calls = mac + (_PRIMING * contrasts).astype(np.float32).take(self.label_numbers, axis=1)
        for row, entries in enumerate(own):
            calls[row, entries] = -np.inf

        def weighing(rows: Rows, size: int) -> tuple[Rows, Weighing]:
            is_all = size == len(self.entries) and self.settings.uses_fragments
            entries = np.tile(np.arange(size), (len(rows), 1)) if is_all else best_columns(calls[rows], size)[0]
            absent = [own[row] for row in rows] if is_all and own else []
            fac = self._fac([probes[row] for row in rows], entries)
            return rows, self._weigh(entries, mac[rows[:, None], entries], fac, contrasts[rows], absent)

        available = len(self.entries) - max(map(len, own), default=0)
        everyone, first = weighing(np.arange(len(probes)), min(self.effort.first, available))
        yield everyone, first
        size = (
            len(self.entries) if len(self.entries) <= self.effort.small_library else min(self.effort.second, available)
        )
        if size > first.entries.shape[1] and len(self.labels) > 1:
            leaders = np.sort(first.scores)[:, -2:]
            close = np.flatnonzero(leaders[:, 1] - leaders[:, 0] < self.effort.clear_lead)
            yield from (
                weighing(close[start : start + _CLOSE_CALLS], size) for start in range(0, len(close), _CLOSE_CALLS)
            )

    def _contrasts(self, probes: Sequence[Case], own: list[Rows]) -> Floats:
        if not self.settings.uses_fragments:
            return np.zeros((len(probes), len(self.labels)))
        vectors = _vectors(probes)
        return self.balance * (
            list(map(self.contrasts.scores_without, vectors, own)) if own else self.contrasts.scores(vectors)
        )

    def _fac(self, probes: Sequence[Case], entries: Rows) -> Floats:
        if self.settings.uses_fragments:
            return self.library.similarities(probes, entries)
        alignments = map(self.library.alignments, probes, entries.tolist())
        return np.array([[alignment.normalized_score for alignment in row] for row in alignments])

    def _weigh(
        self, entries: Rows, mac: NDArray[np.float32], fac: Floats, contrasts: Floats, absent: list[Rows]
    ) -> Weighing:
        labels = self.label_numbers[entries]
        if self.settings.uses_fragments:
            similarities = similarity(mac, fac)
            shares = self.scales.mix(entries, closeness(similarities)[:, :, None])[:, :, 0]
            for row, columns in enumerate(absent):
                shares[row], similarities[row, columns] = self.scales.without(shares[row], columns), 0
            shares *= self.balance[labels]
        else:
            similarities, shares = fac, _best_of_each_label(fac, labels)
        scores = CONTENT_WEIGHT * contrasts
        np.add.at(scores, (np.arange(len(entries))[:, None], labels), shares)
        return Weighing(entries, fac, similarities, shares, CONTENT_WEIGHT * contrasts, scores)

    @cached_property
    def _vectors(self) -> NDArray[np.float32]:
        return _vectors(list(self.library))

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
