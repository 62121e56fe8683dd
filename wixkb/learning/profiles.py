"""What a label's own examples say about it. A profile depends on those examples alone, and not on how they came."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np

from wixkb.analogy.macfac import CaseLibrary
from wixkb.analogy.prolog.rules import Rules
from wixkb.cases import Case
from wixkb.learning.decisions import Decision
from wixkb.learning.kernel_ridge import Floats
from wixkb.sketch.fragments.variations import Variation

PROFILED = 20
"""How many of a label's first examples are looked at."""

GROUP, _SLOW_GROUP = 10, 4
"""Examples are compared within groups of so many: with the quick merge, and without it."""
_MARGINS = {10: 0.075, 100: 0.0}
"""By a label's size, how much more alike than usual two examples must be to merge. A few are worth more apart."""
_SIZE_STEPS = (0, 14, 20, 30, 45, 70, 100)
_THRESHOLD_STEP = 0.01
FEWEST_FOR_A_HABIT = 5
_HABIT, _EXCEPTION = 0.06, 0.06
"""A label faces one way if a variation makes its median example this much less alike, and none this much more."""


class Profile(NamedTuple):
    key: str = ""
    """A digest of all that it was made from."""
    compared: int = 1
    """How many examples the rest is from."""
    likeness: float = 0.0
    """Their mean similarity to one another."""
    nearest_fac: float = 1.0
    """The mean of each one's best FAC score with another, as drawn."""
    faces_one_way: bool = False
    """Mirroring would only make it less like itself, as with a digit and unlike a fish."""
    stands_one_way: bool = False
    """The same, of turning."""
    intricacy: float = 0.0
    """The mean of its examples'."""
    size: float = 0.0
    weight: float = 0.0
    """The medians of its drawings' measures."""

    def threshold(self, size: int) -> float:
        """Return an assimilation threshold to suit so many examples, or 1 if they are too few to say."""
        if self.compared < GROUP:
            return 1.0
        stepped = max(step for step in _SIZE_STEPS if step <= size)  # Each new threshold has the pool built again.
        margin = np.interp(np.log(stepped or GROUP), np.log(list(_MARGINS)), list(_MARGINS.values()))
        return round(round((self.nearest_fac + float(margin)) / _THRESHOLD_STEP) * _THRESHOLD_STEP, 3)


def profile_of(cases: Sequence[Case], variations: Sequence[Variation], decision: Decision, rules: Rules) -> Profile:
    """Compare a label's first examples with one another, in each of some variations, of which the first is none."""
    if len(cases) < 2:
        return Profile()
    is_quick = CaseLibrary(cases, rules=rules).is_quick
    groups = [group for group in batched(cases, GROUP) if len(group) == GROUP] if is_quick else []
    group = list(cases[: GROUP if is_quick else _SLOW_GROUP])
    varied = varied_similarities(group, group, variations if is_quick else variations[:1], decision, rules)
    others = ~np.eye(len(group), dtype=np.bool_)
    gains = (varied * others).max(axis=2) - (varied[0] * others).max(axis=1)

    def is_habit(chosen: list[bool]) -> bool:
        if len(group) < FEWEST_FOR_A_HABIT or not any(chosen):
            return False
        best = gains[chosen].max(axis=0)
        return bool(np.median(best) < -_HABIT and best.max() < _EXCEPTION)

    nearest = [
        np.sort(CaseLibrary(each, rules=rules).mutual_similarities(np.arange(GROUP)[None])[0])[:, -2] for each in groups
    ]
    return Profile(
        compared=len(group),
        likeness=round(float(varied.max(axis=0)[others].mean()), 4),
        nearest_fac=round(float(np.mean(nearest)), 4) if nearest else 1.0,
        faces_one_way=is_habit([each.mirrored and not each.turns for each in variations]),
        stands_one_way=is_habit([each.turns > 0 for each in variations]),
    )


def varied_similarities(
    probes: Sequence[Case], cases: Sequence[Case], variations: Sequence[Variation], decision: Decision, rules: Rules
) -> Floats:
    """Return the similarity of each probe (axis 1) to each case (axis 2), in each of its variations (axis 0)."""
    library = CaseLibrary((variation.of_case(case) for variation in variations for case in cases), rules=rules)
    fac = library.similarities(probes, np.tile(np.arange(len(library)), (len(probes), 1)))
    similarities = decision.similarity(library.content_scores(probes), fac)
    return similarities.reshape(len(probes), len(variations), len(cases)).transpose(1, 0, 2)
