"""Content vectors: MAC's cheap estimate of how well two cases would match."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from wixkb.cases import Case

_STEPS = 2048


def unit_content(vector: NDArray[np.floating]) -> NDArray[np.float32]:
    """Scale to unit length, in steps so coarse that dot products are exact whatever order a machine adds them in."""
    return (np.rint(vector * (_STEPS / (np.sqrt(vector @ vector) or 1))) / _STEPS).astype(np.float32)


class ContentIndex:
    """The content vectors of a growing list of cases.

    A vector counts each predicate's occurrences (Forbus, Gentner and Law, 1995). Where the probes and all the cases
    bring vectors of their own, as sketches do, those are compared instead.
    """

    def __init__(self, cases: Sequence[Case]) -> None:
        self._cases = list(cases)
        self._own: NDArray[np.float32] | None = None
        self._counts: dict[int, tuple[NDArray[np.int64], NDArray[np.float64]]] = {}
        self._joined: tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]] | None = None
        self._columns: dict[str, int] = {}

    def put(self, position: int, case: Case) -> None:
        """Replace the case at `position`, or append if that is the end."""
        self._cases[position : position + 1] = [case]
        self._counts.pop(position, None)
        self._joined = None
        if self._own is None or case.content_vector is None or len(case.content_vector) != self._own.shape[1]:
            self._own = None
            return
        if position == len(self._own):
            self._own = np.concatenate([self._own, np.empty_like(self._own)])
        self._own[position] = case.content_vector

    def own_vectors(self) -> NDArray[np.float32] | None:
        """Return the cases' own vectors as rows, if all have one of the same length."""
        if self._own is None and self._cases and self._cases[0].content_vector is not None:
            vectors = [case.content_vector for case in self._cases if case.content_vector is not None]
            if len(vectors) == len(self._cases) and len(set(map(len, vectors))) == 1:
                self._own = np.stack(vectors)
        return None if self._own is None else self._own[: len(self._cases)]

    def scores(self, probes: Sequence[Case]) -> NDArray[np.float32]:
        """Return the dot product of each probe's unit vector with each case's."""
        own, theirs = self.own_vectors(), ContentIndex(probes).own_vectors()
        if own is not None and theirs is not None and own.shape[1] == theirs.shape[1]:
            return theirs @ own.T
        rows, columns, weights = self._joined_counts()
        scores = np.empty((len(probes), len(self._cases)), np.float32)
        for row, probe in enumerate(probes):
            counts = _predicate_counts(probe)
            vector = np.array([counts.get(name, 0.0) for name in self._columns])
            scores[row] = np.bincount(rows, vector[columns] * weights, len(self._cases))
        return scores

    def _joined_counts(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
        """The sparse matrix of counts, as the row, the column and the weight of each entry."""
        if self._joined is None:
            for position in sorted(set(range(len(self._cases))) - set(self._counts)):
                counts = _predicate_counts(self._cases[position])
                numbers = [self._columns.setdefault(name, len(self._columns)) for name in counts]
                self._counts[position] = np.array(numbers, np.int64), np.array(list(counts.values()))
            columns, weights = zip(*(self._counts[position] for position in range(len(self._cases))), strict=True)
            rows = np.repeat(np.arange(len(columns)), list(map(len, columns)))
            self._joined = rows, np.concatenate(columns), np.concatenate(weights)
        return self._joined


def _predicate_counts(case: Case) -> dict[str, float]:
    names = [predicate.name for predicate in case.predicates]
    counts = np.bincount(case.heads, minlength=len(names))
    if case.attributes is not None:
        names += case.attributes.scheme.names
        counts = np.concatenate([counts, case.attributes.unpacked().sum(axis=0, dtype=np.int64)])
    length = float(np.linalg.norm(counts))
    return {name: count / length for name, count in zip(names, counts.tolist(), strict=True) if count}
