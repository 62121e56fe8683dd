"""Greedy choice of the attributes that best tell the labels apart."""

from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from wixkb.sketch.parts.attributes import ATTRIBUTES, DEFAULT_ATTRIBUTES, qualities
from wixkb.sketch.parts.decomposition import Decomposition
from wixkb.sketch.parts.statements import part_facts

LARGEST_SAMPLE = 2000
_SHARPNESS = 40


def select_attributes(decompositions: Sequence[Decomposition], labels: Sequence[Hashable]) -> tuple[str, ...]:
    """Return five of the eight `ATTRIBUTES`, in the order in which greedy search added them.

    Each step adds the attribute under which the examples' content vectors lie nearest to others of their own label.
    Where the examples cannot say, since there is one label or one example of each, the default five are returned.
    """
    rows = np.random.default_rng(0).permutation(len(labels))[:LARGEST_SAMPLE].tolist()
    sample = [decompositions[row] for row in rows]
    numbers: dict[Hashable, int] = {}
    classes = np.array([numbers.setdefault(labels[row], len(numbers)) for row in rows])
    if len(numbers) in (1, len(rows)):
        return DEFAULT_ATTRIBUTES
    alike = classes[:, None] == classes
    products = _dot_products([_predicates(decomposition) for decomposition in sample])
    candidates = {
        attribute: _dot_products([qualities(decomposition, attribute) for decomposition in sample])
        for attribute in sorted(ATTRIBUTES, key=lambda attribute: attribute not in DEFAULT_ATTRIBUTES)
    }
    chosen: list[str] = []
    while len(chosen) < len(DEFAULT_ATTRIBUTES):
        chosen.append(max(candidates, key=lambda attribute: _discrimination(products + candidates[attribute], alike)))
        products += candidates.pop(chosen[-1])
    return tuple(chosen)


def _predicates(decomposition: Decomposition) -> list[str]:
    """List the predicates that are stated whichever attributes are chosen."""
    facts = part_facts(decomposition, ())
    functions = {fact[1] for fact in facts if not isinstance(fact[1], str)}
    return [str(fact[2] if fact[0] == "isa" else fact[0]) for fact in (*facts, *functions)]


def _dot_products(predicates: Sequence[Sequence[str | None]]) -> NDArray[np.float32]:
    counts = [Counter(filter(None, names)) for names in predicates]
    columns = sorted(set().union(*counts))
    vectors = np.array([[count[name] for name in columns] for count in counts], np.float32)
    return vectors @ vectors.T


def _discrimination(products: NDArray[np.float32], alike: NDArray[np.bool_]) -> float:
    """Return the mean share of each example's near neighbours that bear its label: leave-one-out accuracy, smoothed."""
    lengths = np.sqrt(products.diagonal()) + 1e-9
    nearness = np.exp(_SHARPNESS * (products / lengths / lengths[:, None] - 1))
    np.fill_diagonal(nearness, 0)
    return float(np.mean((nearness * alike).sum(axis=1) / nearness.sum(axis=1)))
