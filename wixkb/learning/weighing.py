"""Weighing remindings against each other, which is how near misses count.

Kernel ridge regression on their similarities, to the probe and among themselves, gives each reminding a share of the
probe. What two rivals have in common then cancels, and what tells them apart decides.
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

_CONTENT_SHARE = 0.4
_SHARPNESS = 3.5
_RIDGE = 0.06
_ROWS_AT_ONCE = 16

# For each case, a table of FAC's scores that it is in, and its row there. Teaching one example then costs one new row.
_tabled: WeakKeyDictionary[Case, tuple[Floats, int]] = WeakKeyDictionary()


def similarity(mac: NDArray[np.floating], fac: Floats) -> Floats:
    return _CONTENT_SHARE * mac.astype(float) + (1 - _CONTENT_SHARE) * fac


def closeness(similarities: Floats) -> Floats:
    """The regression's kernel."""
    return np.exp(_SHARPNESS * (similarities - 1))


class Scales:
    """Weighs some of a flat library's cases, or all of them."""

    def __init__(self, library: CaseLibrary) -> None:
        self._library, self._vectors = library, np.array([case.content_vector for case in library])
        self._inverse: Floats | None = None
        self._inverting = threading.Lock()

    def mix(self, entries: Rows, wanted: Floats) -> Floats:
        """Return the mix of each row's cases that comes closest to having the `wanted` closeness to each of them.

        `wanted` has one more axis than `entries`. A row that has all the library's cases must have them in order.
        """
        if entries.shape[1] == len(self._library):
            return np.tensordot(wanted, self._whole_inverse(), (1, 1)).transpose(0, 2, 1)
        vectors = self._vectors[entries]
        return np.linalg.solve(_system(vectors @ vectors.mT, self._library.mutual_similarities(entries)), wanted)

    def without(self, shares: Floats, absent: Rows) -> Floats:
        """Return what one probe's shares among all the cases would be if some were absent."""
        inverse = self._whole_inverse()
        return shares - inverse[:, absent] @ np.linalg.solve(inverse[np.ix_(absent, absent)], shares[absent])

    def _whole_inverse(self) -> Floats:
        with self._inverting:
            if self._inverse is None:
                self._inverse = np.linalg.inv(_system(self._vectors @ self._vectors.T, _table(self._library)))
            return self._inverse


def _system(mac: NDArray[np.float32], fac: Floats) -> Floats:
    return closeness(similarity(mac, fac)) + _RIDGE * np.eye(mac.shape[-1])


def _table(library: CaseLibrary) -> Floats:
    """Return FAC's score for every pair of cases, matching only those that no earlier library had."""
    cases, everyone = list(library), np.arange(len(library))
    table = np.zeros((len(cases), len(cases)))
    is_due = everyone[:, None] < everyone
    places = [_tabled.get(case, (None, 0)) for case in cases]
    earlier = next((held for held, _ in places if held is not None), None)
    if earlier is not None:
        here, there = np.transpose([(row, place[1]) for row, place in enumerate(places) if place[0] is earlier])
        table[np.ix_(here, here)], is_due[np.ix_(here, here)] = np.triu(earlier[np.ix_(there, there)], 1), False

    def fill(start: int) -> None:
        rows = slice(start, start + _ROWS_AT_ONCE)
        table[rows] += library.similarities(cases[rows], np.where(is_due[rows], everyone, -1))

    on_all_cores(fill, range(0, len(cases), _ROWS_AT_ONCE))
    table += table.T + np.eye(len(cases))
    _tabled.update({case: (table, row) for row, case in enumerate(cases)})
    return table
