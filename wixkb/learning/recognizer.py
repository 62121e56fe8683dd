"""From a probe's remindings to a score for each label.

The paper takes the label of the best reminding. For fragments, remindings are also weighed against each other, which is
how near misses are learned from: kernel ridge regression on their similarities, to the probe and among themselves,
gives each a share of the probe. What two rivals have in common then cancels, and what tells them apart decides.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.retrieval import CaseLibrary, best_columns
from wixkb.cases import Case
from wixkb.learning.settings import Settings
from wixkb.sketch.families import Detail
from wixkb.sketch.variations import AS_DRAWN, Variation

CONTENT_SHARE = 0.3
"""A similarity is this much MAC's score, and the rest FAC's."""
RIDGE = 0.15
_BALANCE = 0.25
_PAPER_REMINDINGS = 3

Floats = NDArray[np.float64]


class Effort(NamedTuple):
    """How many cases MAC passes to FAC, and how many of FAC's best are weighed."""

    matched: int
    weighed: int


EFFORTS: dict[Detail, Effort] = {"coarse": Effort(32, 20), "fine": Effort(96, 48)}


class Entry(NamedTuple):
    """One way in which an item of a label's pool may appear."""

    label: str
    position: int
    item: Generalization
    variation: Variation
    case: Case


class Weighing(NamedTuple):
    """A row per probe. All but `scores` have a column per reminding, most similar first."""

    entries: NDArray[np.int64]
    mac: Floats
    fac: Floats
    similarities: Floats
    shares: Floats
    scores: Floats
    """A column per label: the sum of its remindings' shares."""


_varied_cases: WeakKeyDictionary[Generalization, dict[Variation, Case]] = WeakKeyDictionary()


class Recognizer:
    """A fixed view of all the pools as one case library."""

    def __init__(
        self, pools: Mapping[str, Sequence[Generalization]], settings: Settings, effort: Effort | None = None
    ) -> None:
        self.settings, self.effort = settings, effort or EFFORTS[settings.encoder.detail]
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
        self.example_counts = np.array([sum(len(item.members) for item in pools[label]) for label in self.labels])
        # A label with few examples has fewer chances to be close, which would otherwise count against it.
        self.balance = (np.median(self.example_counts) / self.example_counts) ** _BALANCE

    @property
    def batch_size(self) -> int:
        """How many probes to weigh at once: enough for fast matrix products, and few enough for the cache."""
        return 4096 // self.effort.weighed

    def weigh(self, probes: Sequence[Case], *, left_out: bool = False) -> Weighing:
        """Judge each probe. With `left_out`, probes are examples, and the items that hold them are not recalled."""
        content_scores = self.library.content_scores(probes)
        hidden = self._hide_own_items(probes, content_scores) if left_out else 0
        if self.settings.uses_fragments:
            entries, mac, fac, similarities = self.remindings(probes, content_scores, hidden)
            shares = self.shares(entries, self.kernel(similarities)[:, :, None])[:, :, 0]
            shares *= self.balance[self.label_numbers[entries]]
        else:
            entries, mac, fac, shares = self._best_remindings(probes, content_scores, hidden)
            similarities = fac
        scores = np.zeros((len(probes), len(self.labels)))
        np.add.at(scores, (np.arange(len(probes))[:, None], self.label_numbers[entries]), shares)
        return Weighing(entries, mac, fac, similarities, shares, scores)

    def kernel(self, similarities: Floats) -> Floats:
        return np.exp(self.settings.sharpness * (similarities - 1))

    def shares(self, entries: NDArray[np.int64], wanted: Floats) -> Floats:
        """Return the mix of each row's remindings that comes closest to having the `wanted` kernel values with them."""
        mutual = self.kernel(_blend(*self.library.mutual_scores(entries)))
        return np.linalg.solve(mutual + RIDGE * np.eye(entries.shape[1]), wanted)

    def remindings(
        self, probes: Sequence[Case], content_scores: NDArray[np.float32], hidden: int = 0
    ) -> tuple[NDArray[np.int64], Floats, Floats, Floats]:
        """MAC/FAC for fragments: the first four fields of a `Weighing`."""
        called, mac = best_columns(content_scores, min(self.effort.matched, len(self.entries) - hidden))
        fac = self.library.similarities(probes, called)
        similarities = _blend(mac, fac)
        chosen = np.arange(len(probes))[:, None], np.argsort(-similarities, kind="stable")[:, : self.effort.weighed]
        return called[chosen], mac[chosen].astype(float), fac[chosen], similarities[chosen]

    def _best_remindings(
        self, probes: Sequence[Case], content_scores: NDArray[np.float32], hidden: int
    ) -> tuple[NDArray[np.int64], Floats, Floats, Floats]:
        """A label's best reminding has its normalised score as its share, and the others have none."""
        called, mac = best_columns(content_scores, min(_PAPER_REMINDINGS, len(self.entries) - hidden))
        alignments = map(self.library.alignments, probes, called.tolist())
        fac = np.array([[alignment.normalized_score for alignment in row] for row in alignments])
        chosen = np.arange(len(probes))[:, None], np.argsort(-fac, kind="stable")
        labels = self.label_numbers[called[chosen]]
        outranked = np.tril(labels[:, :, None] == labels[:, None, :], -1).any(axis=2)
        tie_break = 1 - 1e-12 * np.arange(called.shape[1])  # Equal scores go by MAC's order.
        return called[chosen], mac[chosen].astype(float), fac[chosen], np.where(outranked, 0, fac[chosen] * tie_break)

    def _hide_own_items(self, probes: Sequence[Case], content_scores: NDArray[np.float32]) -> int:
        """Put each probe's own item last in all its variations, and return the most that were hidden from one probe."""
        rows = {probe.name: row for row, probe in enumerate(probes)}
        for column, entry in enumerate(self.entries):
            for member in rows.keys() & entry.item.members:
                content_scores[rows[member], column] = -1
        return int((content_scores < 0).sum(axis=1).max())

    def _varied(self, item: Generalization, variation: Variation) -> Case:
        if variation == AS_DRAWN:
            return item.case
        cases = _varied_cases.setdefault(item, {})
        if variation not in cases:
            cases[variation] = variation.of_case(item.case, self.settings.encoder.detail)
        return cases[variation]


def _blend(mac: NDArray[np.float32], fac: Floats) -> Floats:
    return CONTENT_SHARE * mac + (1 - CONTENT_SHARE) * fac
