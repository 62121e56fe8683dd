"""A label's near misses: the labels most like it, and what usually tells it from each."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.macfac import best_columns
from wixkb.explaining.habits import Thing, sample_of, shares
from wixkb.learning.example import Example
from wixkb.learning.labels import Label
from wixkb.learning.memory import Memory

_CANDIDATES = 20
_RIVALS = 3
_DIFFERENCES = 4
_TELLING = 0.5


class Contrast(NamedTuple):
    """A kind of part, or a predicate, with the share of each label's examples that have it."""

    what: str
    share: float
    rival_share: float


class Rival(NamedTuple):
    label: Label
    similarity: float
    """SME's normalised score from an example to the rival's best reminding, on average."""
    differences: list[Contrast]
    """The most telling first."""

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"differences": [each._asdict() for each in self.differences]}


def rivals(memory: Memory, label: str, examples_of: Callable[[str], Sequence[Example]]) -> list[Rival]:
    """Find the labels that a sample of this one's examples call to mind, nearest first, and compare their examples."""
    sample, labels = sample_of(memory, examples_of(label)), memory.recognizer.library.labels
    likeness, ours = _likeness_to_others(memory, labels.index(label), sample), shares(memory, sample)
    return [
        Rival(
            memory.labels[rival], float(likeness[rival]), _contrasts(ours, shares(memory, examples_of(labels[rival])))
        )
        for rival in np.argsort(-likeness, kind="stable")[:_RIVALS]
        if likeness[rival] > 0
    ]


def contrasts(memory: Memory, ours: Sequence[Example], theirs: Sequence[Example]) -> list[Contrast]:
    """Return what usually tells two labels' examples apart."""
    return _contrasts(shares(memory, ours), shares(memory, theirs))


def _likeness_to_others(memory: Memory, own: int, sample: Sequence[Example]) -> NDArray[np.float64]:
    """Call the labels whose items MAC scores best, and run FAC on each one's best item for each example."""
    library, probes = memory.recognizer.library, memory.settings.cases_of(sample)
    calls, likeness = library.cases.content_scores(probes), np.zeros(len(library.labels))
    starts = np.flatnonzero(np.diff(library.label_numbers, prepend=-1))
    by_label = np.maximum.reduceat(calls, starts, axis=1).mean(axis=0, dtype=np.float32)
    for rival in set(best_columns(by_label[None], _CANDIDATES)[0][0].tolist()) - {own}:
        best = np.where(library.label_numbers == rival, calls, -1).argmax(axis=1).tolist()
        found = (library.cases.alignments(probe, [entry])[0] for probe, entry in zip(probes, best, strict=True))
        likeness[rival] = np.mean([alignment.normalized_score for alignment in found])
    return likeness


def _contrasts(ours: dict[Thing, float], theirs: dict[Thing, float]) -> list[Contrast]:
    """Keep the most telling way to say each thing, and of equally telling ones the fullest."""
    gaps = {thing: abs(ours.get(thing, 0) - theirs.get(thing, 0)) for thing in ours | theirs}
    told: dict[tuple[str, ...], Contrast] = {}
    for thing in sorted(gaps, key=lambda thing: (-gaps[thing], -len(thing.words), thing)):
        if gaps[thing] >= _TELLING:
            told.setdefault(thing[:2], Contrast(thing.words, ours.get(thing, 0.0), theirs.get(thing, 0.0)))
    return list(told.values())[:_DIFFERENCES]
