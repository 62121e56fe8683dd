"""Finding the decisive part by trial: erase it, and ask again.

A part's contribution does not say what would happen without it, since the other parts are then seen differently too.
"""

import numpy as np
from numpy.typing import NDArray

from wixkb.explaining.figures import Figure
from wixkb.explaining.findings import Decisive
from wixkb.ink.measures import MEASURES, measure, with_measures
from wixkb.learning.memory import Memory

_SUSPECTS = 4
_LEAST_INK, _MOST_INK = 0.03, 0.5


def decisive_part(
    memory: Memory, figure: Figure, scores: NDArray[np.float64], contributions: NDArray[np.float64]
) -> Decisive | None:
    """Return the section whose loss would cost the best label most of its lead, for its size, if any would.

    Only those with the largest `contributions` for their ink are tried. Size counts by its square root, so that neither
    a speck nor half the drawing wins by size alone.
    """
    shares = np.bincount(figure.pixel_owners.ravel(), figure.ink.ravel(), len(figure.sections)) / figure.ink.sum()
    eligible = np.flatnonzero((shares >= _LEAST_INK) & (shares <= _MOST_INK))
    suspects = eligible[np.argsort(-contributions[eligible] / shares[eligible], kind="stable")[:_SUSPECTS]]
    if len(scores) < 2 or not len(suspects):
        return None
    measures = {name: measure(figure.ink, name) for name in MEASURES}
    erased = [with_measures(figure.ink * (figure.pixel_owners != section), measures) for section in suspects]
    trials = np.r_[scores[None], memory.recognizer.judge([*map(memory.settings.case_of, erased)]).scores]
    best = scores.argmax()
    lead, *leads = trials[:, best] - np.delete(trials, best, axis=1).max(axis=1)
    worst = int(np.argmax((lead - np.array(leads)) / np.sqrt(shares[suspects])))
    if leads[worst] >= lead:
        return None
    section, label = int(suspects[worst]), memory.labels[trials[1 + worst].argmax()]
    return Decisive(figure.name([section]), float(lead), float(leads[worst]), label, section)
