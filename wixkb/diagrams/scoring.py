"""How well the symbols of some pages were read."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from wixkb.diagrams.boxes import from_corner_and_size, overlaps
from wixkb.diagrams.diagram import Diagram
from wixkb.diagrams.graph import Symbol

LEAST_OVERLAP = 0.25
"""People's boxes are loose, so a quarter of the union is enough."""


class Slip(NamedTuple):
    """A true symbol that was missed, one that was read and is not there, or both: a wrong label."""

    true: Symbol | None
    read: Symbol | None


@dataclass
class PageScores:
    counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each label, how many are `true`, were `read`, and were `right`."""
    pages: int = 0

    def add(self, truth: Diagram, reading: Diagram) -> list[Slip]:
        self.pages += 1
        boxes = (from_corner_and_size([symbol.box for symbol in each.symbols]) for each in (truth, reading))
        shares, partners = overlaps(*boxes)[0], dict[int, int]()
        for true, read in sorted(np.argwhere(shares >= LEAST_OVERLAP).tolist(), key=lambda pair: -shares[*pair]):
            if true not in partners and read not in partners.values():
                partners[true] = read
        pairs = [
            Slip(symbol, reading.symbols[partners[place]] if place in partners else None)
            for place, symbol in enumerate(truth.symbols)
        ]
        pairs += [Slip(None, symbol) for place, symbol in enumerate(reading.symbols) if place not in partners.values()]
        slips = []
        for pair in pairs:
            true_label, read_label = (each and normalize("NFC", str(each.label)) for each in pair)
            for label, role in (
                (true_label, "true"),
                (read_label, "read"),
                (true_label == read_label and true_label, "right"),
            ):
                if label:
                    self.counts[label][role] += 1
            slips += [pair] if true_label != read_label else []
        return slips

    def to_json(self) -> dict[str, Any]:
        per_class = {label: _figures(counts) for label, counts in sorted(self.counts.items())}
        return _figures(sum(self.counts.values(), Counter())) | {"pages": self.pages, "per_class": per_class}


def _figures(counts: Counter[str]) -> dict[str, Any]:
    true, read, right = counts["true"], counts["read"], counts["right"]
    shares = {"precision": right / max(read, 1), "recall": right / max(true, 1), "f1": 2 * right / max(true + read, 1)}
    return shares | {"count": true}
