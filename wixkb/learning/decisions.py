"""The two ways from a probe's remindings to a score for each label."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import batched
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.macfac import best_columns
from wixkb.cases import Case
from wixkb.learning.kernel_ridge import Floats, Rows, rbf, similarity
from wixkb.learning.library import LabelledLibrary

_CLOSE_CALLS_AT_ONCE = 16
_FEW_A_LABEL, _MOST_WEIGHED = 20, 1100
"""A library of many labels with few entries each is small too. A shortlist would leave too many near misses out."""
_HEAD_START = 0.03
"""In MAC, for each unit of a label's log balance, so that a rare label's few entries come to mind at all."""


class Probes(NamedTuple):
    cases: Sequence[Case]
    mac: NDArray[np.float32]
    """A row of MAC's scores for each."""
    absent: Sequence[Rows]
    """For each, the entries that must count for nothing. MAC has put them last."""

    def some(self, rows: list[int]) -> Probes:
        return Probes([self.cases[row] for row in rows], self.mac[rows], [self.absent[row] for row in rows])

    def available(self, size: int) -> int:
        """Return how many of so many remindings every probe can have."""
        return min(size, self.mac.shape[1] - max(map(len, self.absent)))


class Weighing(NamedTuple):
    """A row per probe. All but `scores` have a column per reminding."""

    entries: Rows
    fac: Floats
    """SME's normalised scores."""
    similarities: Floats
    """What is weighed."""
    shares: Floats
    scores: Floats
    """A column per label: the sum of its remindings' shares."""


class Decision(ABC):
    weighs_remindings: ClassVar[bool]
    """Whether a score rests on many remindings, and not on the best alone."""

    @abstractmethod
    def similarity(self, mac: NDArray[np.float32], fac: Floats) -> Floats:
        """Return what is weighed, from MAC's and FAC's scores."""

    @abstractmethod
    def weighings(self, library: LabelledLibrary, probes: Probes) -> Iterator[tuple[Rows, Weighing]]:
        """Yield the numbers of some probes, with their weighing. A later one replaces an earlier."""

    @abstractmethod
    def terms(self, library: LabelledLibrary, weighing: Weighing) -> Floats:
        """Return what likeness to each reminding (rows) adds to each label's score (columns), for one probe."""


@dataclass(frozen=True)
class BestReminding(Decision):
    """The paper's: FAC maps MAC's best few, and a label scores what its best reminding does."""

    remindings: int = 3

    weighs_remindings = False

    def similarity(self, mac: NDArray[np.float32], fac: Floats) -> Floats:
        return fac

    def weighings(self, library: LabelledLibrary, probes: Probes) -> Iterator[tuple[Rows, Weighing]]:
        entries = best_columns(probes.mac, probes.available(self.remindings))[0]
        fac, labels = library.cases.similarities(probes.cases, entries), library.label_numbers[entries]
        untied = fac * (1 - 1e-12 * np.arange(fac.shape[1]))  # Ties go by MAC's order.
        is_beaten = (labels[:, :, None] == labels[:, None, :]) & (untied[:, :, None] < untied[:, None, :])
        shares = np.where(is_beaten.any(axis=2), 0, untied)
        yield np.arange(len(entries)), Weighing(entries, fac, fac, shares, library.summed_by_label(entries, shares))

    def terms(self, library: LabelledLibrary, weighing: Weighing) -> Floats:
        return weighing.shares[0][:, None] * library.one_hot(weighing.entries[0])


@dataclass(frozen=True)
class KernelRidge(Decision):
    """Weighs the `first` few remindings against each other, and `second` if no label then leads by `clear_lead`."""

    first: int
    second: int = 0
    clear_lead: float = 0.0
    small_library: int = 0
    """The size up to which a close call weighs every entry, which needs only one system solved for all probes."""
    slow: int = 5
    """All that are weighed where the general search is needed, as n remindings take n² / 2 matches."""
    tiny_library: int = 0
    """The size up to which every entry is weighed at once."""

    weighs_remindings = True

    def similarity(self, mac: NDArray[np.float32], fac: Floats) -> Floats:
        return similarity(mac, fac)

    def weighings(self, library: LabelledLibrary, probes: Probes) -> Iterator[tuple[Rows, Weighing]]:
        is_quick, everything = library.cases.is_quick, len(library.entries)
        first = probes.available(self.first if is_quick else self.slow)
        first = everything if everything <= self.tiny_library else first
        is_small = everything <= max(self.small_library, min(_FEW_A_LABEL * len(library.labels), _MOST_WEIGHED))
        second = everything if self.second and is_small else probes.available(self.second)
        weighing = self._weigh(library, probes, first)
        yield np.arange(len(probes.cases)), weighing
        if second > first and len(library.labels) > 1 and is_quick:
            leaders = np.sort(weighing.scores)[:, -2:]
            close_calls = np.flatnonzero(leaders[:, 1] - leaders[:, 0] < self.clear_lead).tolist()
            for rows in batched(close_calls, _CLOSE_CALLS_AT_ONCE):
                yield np.array(rows), self._weigh(library, probes.some([*rows]), second)

    def terms(self, library: LabelledLibrary, weighing: Weighing) -> Floats:
        """The scores are Yᵀ(K + λI)⁻¹k, for one-hot labels Y. So each element of k is weighed by (K + λI)⁻¹Y."""
        coefficients = library.ridge.solve(weighing.entries, library.one_hot(weighing.entries))[0]
        return coefficients * library.balance * rbf(weighing.similarities[0])[:, None]

    def _weigh(self, library: LabelledLibrary, probes: Probes, size: int) -> Weighing:
        is_whole = size == len(library.entries)
        if is_whole:
            entries = np.tile(np.arange(size), (len(probes.cases), 1))
        else:
            head_starts = (_HEAD_START * np.log(library.balance)).astype(np.float32)[library.label_numbers]
            entries = best_columns(probes.mac + head_starts if head_starts.any() else probes.mac, size)[0]
        fac = library.cases.similarities(probes.cases, entries)
        similarities = similarity(np.take_along_axis(probes.mac, entries, axis=1), fac)
        shares = library.ridge.solve(entries, rbf(similarities)[:, :, None])[:, :, 0]
        for row, absent in enumerate(probes.absent if is_whole else ()):
            shares[row] = library.ridge.without(shares[row], absent)
        shares *= library.balance[library.label_numbers[entries]]
        return Weighing(entries, fac, similarities, shares, library.summed_by_label(entries, shares))
