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
from wixkb.analogy.macfac import CaseLibrary, best_columns
from wixkb.cases import Case
from wixkb.learning.settings import Settings
from wixkb.learning.weighing import Floats, Rows, Scales, closeness, similarity
from wixkb.sketch.fragments.families import Detail
from wixkb.sketch.fragments.variations import AS_DRAWN, Variation
from wixkb.support.threads import batched

_ENOUGH_EXAMPLES = 10
_CLOSE_CALLS = 16
_PAPER_REMINDINGS = 3
_NO_ENTRIES = np.empty(0, np.int64)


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
    """A row per probe. All but `scores` have a column per reminding."""

    entries: Rows
    fac: Floats
    """SME's normalised scores."""
    similarities: Floats
    """What is weighed: for fragments, those blended with MAC's."""
    shares: Floats
    scores: Floats
    """A column per label: the sum of its remindings' shares."""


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
        self.balance = np.sqrt(np.maximum(min(examples.max(), _ENOUGH_EXAMPLES) / examples, 1))

    @cached_property
    def scales(self) -> Scales:
        return Scales(self.library)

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
        mac = self.library.content_scores(probes)
        own = [self._entries_holding[probe.name] for probe in probes] if left_out else [_NO_ENTRIES] * len(probes)
        for row, entries in enumerate(own if left_out else ()):
            mac[row, entries] = -1
        everything, (first, second, clear_lead, small_library) = len(self.entries), self.effort
        available = everything - max(map(len, own))
        first, second = min(first, available), everything if everything <= small_library else min(second, available)
        weighing = self._weigh(probes, mac, first, own)
        yield np.arange(len(probes)), weighing
        if second > first and len(self.labels) > 1:
            leaders = np.sort(weighing.scores)[:, -2:]
            for rows in batched(np.flatnonzero(leaders[:, 1] - leaders[:, 0] < clear_lead).tolist(), _CLOSE_CALLS):
                yield np.array(rows), self._weigh([probes[k] for k in rows], mac[rows], second, [own[k] for k in rows])

    def _weigh(self, probes: Sequence[Case], mac: NDArray[np.float32], size: int, own: Sequence[Rows]) -> Weighing:
        """Run FAC on the `size` entries that MAC scores best for each probe, and share each probe out among them."""
        is_whole = size == len(self.entries) and self.settings.uses_fragments
        entries = np.tile(np.arange(size), (len(probes), 1)) if is_whole else best_columns(mac, size)[0]
        labels = self.label_numbers[entries]
        if self.settings.uses_fragments:
            fac = self.library.similarities(probes, entries)
            similarities = similarity(np.take_along_axis(mac, entries, axis=1), fac)
            shares = self.scales.mix(entries, closeness(similarities)[:, :, None])[:, :, 0]
            for row, absent in enumerate(own if is_whole else ()):
                shares[row] = self.scales.without(shares[row], absent)
            shares *= self.balance[labels]
        else:
            alignments = map(self.library.alignments, probes, entries.tolist())
            similarities = fac = np.array([[alignment.normalized_score for alignment in row] for row in alignments])
            shares = _best_of_each_label(fac, labels)
        scores = np.zeros((len(probes), len(self.labels)))
        np.add.at(scores, (np.arange(len(probes))[:, None], labels), shares)
        return Weighing(entries, fac, similarities, shares, scores)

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


def _best_of_each_label(similarities: Floats, labels: Rows) -> Floats:
    """Give each label's best reminding its similarity as its share, and the others none. Ties go by MAC's order."""
    untied = similarities * (1 - 1e-12 * np.arange(similarities.shape[1]))
    is_beaten = (labels[:, :, None] == labels[:, None, :]) & (untied[:, :, None] < untied[:, None, :])
    return np.where(is_beaten.any(axis=2), 0, untied)
