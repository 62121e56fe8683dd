"""What even one example of each label shows, when there are too few to try a setting on."""

from collections.abc import Callable, Sequence

import numpy as np

from wixkb.ink import Ink
from wixkb.learning.kernel_ridge import Floats
from wixkb.sketch.fragments.focus import Focus
from wixkb.sketch.geometry.frames import inside_of

_MANY_MARKED = 0.4
"""The share of frames with a mark inside, above which it is the marks that matter."""
_ONE_FRAME = 0.85
_FEWEST_LABELS = 15
_LEAST_SPREAD = 0.12
"""Three in four pairs differ by more, in logarithms. Pictures from two sources, each of one size, do not."""
_SHUFFLES, _STANDARD_DEVIATIONS = 200, 2.2


def focus_for(frames: Sequence[Ink], compare_rims: Callable[[], Floats]) -> Focus:
    """Frames with marks inside are told apart by those. Writing counts only if two labels have one frame."""
    if np.mean([inside_of(ink) == "a mark" for ink in frames]) > _MANY_MARKED:
        return "middle"
    return "whole" if np.triu(compare_rims(), 1).max() > _ONE_FRAME else "rim"


def goes_with_shape(logs: Floats, compare: Callable[[], Floats]) -> bool:
    """Whether labels that are alike in shape are alike in a measure, which is then no accident (Mantel, 1967)."""
    others = ~np.eye(len(logs), dtype=bool)
    if len(logs) < _FEWEST_LABELS or np.quantile(np.abs(logs[:, None] - logs)[others], 0.25) < _LEAST_SPREAD:
        return False
    likeness = compare()
    centred = np.where(others, likeness - likeness[others].mean(), 0)
    centred -= centred.mean(axis=0) + centred.mean(axis=1)[:, None]  # Some shapes are like everything.
    rng = np.random.default_rng(0)
    orders = [logs, *(rng.permutation(logs) for _ in range(_SHUFFLES))]
    found, *by_chance = (np.vdot(centred, np.abs(each[:, None] - each)) for each in orders)
    return bool(found < np.mean(by_chance) - _STANDARD_DEVIATIONS * np.std(by_chance))
