"""In which sightings each term occurs."""

from array import array
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer]

_LEAST_UNSORTED, _SHARE_UNSORTED = 4096, 1 / 16


class Postings:
    """An inverted index in a few flat arrays. New occurrences are searched as they lie, until there are many.

    >>> postings = Postings()
    >>> postings.append([0, 1]); postings.append([1, 2]); postings.settle()
    >>> postings.sightings_with(1).tolist(), postings.frequencies(np.array([1, 2])).tolist()
    ([0, 1], [2, 1])
    """

    def __init__(self) -> None:
        self._terms, self._ends = array("i"), array("q")
        self._sorted: Integers = np.empty(0, np.intc)
        self._starts: Integers = np.zeros(1, np.intp)

    def append(self, terms: Iterable[int]) -> None:
        """Add the next sighting, by its distinct terms."""
        self._terms.extend(terms)
        self._ends.append(len(self._terms))

    def settle(self) -> None:
        """Get ready for questions."""
        self.ends: Integers = np.array(self._ends)
        if len(self._terms) - len(self._sorted) > max(_LEAST_UNSORTED, _SHARE_UNSORTED * len(self._sorted)):
            pairs = np.array(self._terms, np.int64) << 32  # Sorting one number for each is quicker than an argsort.
            pairs |= np.repeat(np.arange(len(self.ends), dtype=np.intc), np.diff(self.ends, prepend=0))
            pairs.sort()
            self._sorted, self._starts = pairs.astype(np.intc), np.append(0, np.bincount(pairs >> 32).cumsum())
        self._recent: Integers = np.array(self._terms[len(self._sorted) :])

    def sightings_with(self, term: int) -> Integers:
        start, end = self._starts.take([term, term + 1], mode="clip")
        recent = self.ends.searchsorted(len(self._sorted) + (self._recent == term).nonzero()[0], "right")
        return np.concatenate([self._sorted[start:end], recent])

    def frequencies(self, terms: Integers) -> Integers:
        """Return in how many sightings each term occurs."""
        recent = np.sort(self._recent)
        earlier = self._starts.take(terms + 1, mode="clip") - self._starts.take(terms, mode="clip")
        return earlier + recent.searchsorted(terms, "right") - recent.searchsorted(terms)
