"""Kernel ridge regression over remindings, which is how near misses count.

With K the kernel among the remindings and k that between them and the probe, the remindings' shares of the probe are
(K + λI)⁻¹ k. What two rivals have in common then cancels, and what tells them apart decides.
"""

import threading
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.macfac import CaseLibrary
from wixkb.cases import Case
from wixkb.support.threads import on_all_cores

Floats = NDArray[np.floating]
Rows = NDArray[np.int64]

type FacTables = WeakKeyDictionary[Case, tuple[Floats, int]]
"""For each case, a table of FAC's scores that it is in, and its row there. One more example then costs one new row."""

# Set by trial on tuning data: later MNIST training digits, other Omniglot drawers and other classes of doodles.
_CONTENT_SHARE = 0.4
_GAMMA = 3.5
_LAMBDA = 0.06

_ROWS_AT_ONCE = 16


def similarity(mac: NDArray[np.floating], fac: Floats) -> Floats:
    """Blend the dot product of two content vectors with SME's normalised score."""
    return _CONTENT_SHARE * mac.astype(float) + (1 - _CONTENT_SHARE) * fac


def rbf(similarities: Floats) -> Floats:
    """Return exp(-gamma * d²), taking one less the similarity for the squared distance."""
    return np.exp(_GAMMA * (similarities - 1))


class RidgeSystem:
    """K + λI for some of a library's cases, or for all of them. The cases must bring their own content vectors."""

    def __init__(self, library: CaseLibrary, tables: FacTables) -> None:
        self._library, self._tables = library, tables
        self._vectors = np.array([case.content_vector for case in library])
        self._inverse: Floats | None = None
        self._inverting = threading.Lock()

    def solve(self, entries: Rows, targets: Floats) -> Floats:
        """Return (K + λI)⁻¹ targets, for the cases in each row of `entries`.

        `targets` has one more axis than `entries`. A row that has all the library's cases must have them in order.
        """
        if entries.shape[1] == len(self._library):
            return np.tensordot(targets, self._whole_inverse(), (1, 1)).transpose(0, 2, 1)
        vectors = self._vectors[entries]
        return np.linalg.solve(
            self._regularized(vectors @ vectors.mT, self._library.mutual_similarities(entries)), targets
        )

    def without(self, shares: Floats, absent: Rows) -> Floats:
        """Return what one probe's shares among all the cases would be if some were absent, by the Schur complement."""
        inverse = self._whole_inverse()
        return shares - inverse[:, absent] @ np.linalg.solve(inverse[np.ix_(absent, absent)], shares[absent])

    def _whole_inverse(self) -> Floats:
        with self._inverting:
            if self._inverse is None:
                self._inverse = np.linalg.inv(self._regularized(self._vectors @ self._vectors.T, self._fac_table()))
            return self._inverse

    def _fac_table(self) -> Floats:
        """Return FAC's score for every pair of cases: copied from an earlier library's table, or else matched now."""
        cases, everyone = list(self._library), np.arange(len(self._library))
        upper = np.zeros((len(cases), len(cases)))
        is_due = everyone[:, None] < everyone
        places = [self._tables.get(case, (None, 0)) for case in cases]
        earlier = next((table for table, _ in places if table is not None), None)
        if earlier is not None:
            here, there = np.transpose([(row, place[1]) for row, place in enumerate(places) if place[0] is earlier])
            upper[np.ix_(here, here)], is_due[np.ix_(here, here)] = np.triu(earlier[np.ix_(there, there)], 1), False

        def fill(start: int) -> None:
            rows = slice(start, start + _ROWS_AT_ONCE)
            upper[rows] += self._library.similarities(cases[rows], np.where(is_due[rows], everyone, -1))

        on_all_cores(fill, range(0, len(cases), _ROWS_AT_ONCE))
        table = upper + upper.T + np.eye(len(cases))
        self._tables.update({case: (table, row) for row, case in enumerate(cases)})
        return table

    def _regularized(self, mac: NDArray[np.float32], fac: Floats) -> Floats:
        kernel = rbf(similarity(mac, fac))
        if not self._library.is_quick:  # The general search's scores are no true kernel, and can make it singular.
            values, vectors = np.linalg.eigh(kernel)
            kernel = vectors * np.abs(values)[..., None, :] @ vectors.mT
        return kernel + _LAMBDA * np.eye(mac.shape[-1])
