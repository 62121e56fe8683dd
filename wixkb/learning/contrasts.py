"""What in a content vector tells each label from all the others."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

_RIDGE = 0.15

Floats = NDArray[np.float64]


class Contrasts:
    """Ridge regression from the library's content vectors to their labels.

    It sees every item at once, which FAC cannot afford to, and so knows which labels are a probe's likely rivals.
    """

    def __init__(self, vectors: NDArray[np.float32], label_numbers: NDArray[np.int64]) -> None:
        self._vectors, self._label_numbers = vectors.astype(float), label_numbers
        sums = np.add.reduceat(self._vectors, np.flatnonzero(np.diff(label_numbers, prepend=-1)))
        self._products = self._vectors.T @ self._vectors + _RIDGE * np.eye(vectors.shape[1])
        self.weights = np.linalg.solve(self._products, sums.T)
        """A row for each dimension of a content vector, and a column for each label."""

    def scores(self, vectors: NDArray[np.float32]) -> Floats:
        return vectors.astype(float) @ self.weights

    def scores_without(self, vector: NDArray[np.float32], rows: NDArray[np.int64]) -> Floats:
        """Return the scores that a vector would have had if these rows had never been learned."""
        removed = self._vectors[rows]
        influence = removed @ self._inverse
        residuals = -removed @ self.weights
        residuals[np.arange(len(rows)), self._label_numbers[rows]] += 1
        correction = np.linalg.solve(np.eye(len(rows)) - influence @ removed.T, residuals)
        return vector @ self.weights - influence @ vector @ correction

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.inv(self._products)
