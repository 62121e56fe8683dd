"""The hypothesis "none of these": how like a label an input must be, to be one of it and not a stranger.

A label's bar follows how alike its own examples are. While they are few, it leans on what is usual for their kind.
The constants for drawings were fitted on tuning data, to bases of 1 to 20 labels with 1 to 100 examples each.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.learning.kernel_ridge import Floats, Rows, rbf
from wixkb.learning.profiles import Profile

_PRIOR_EXAMPLES = 1.6
"""How many compared examples the usual likeness counts as."""

_USUALLY_NEAT, _USUALLY_LOOSE = 0.716, 0.617
"""The usual likeness within a label of simple symbols, and of intricate drawings."""
_MIDDLING_INTRICACY, _INTRICACY_SLOPE, _OWN_SHARE = 1.83, 8.0, 0.33
_SLACK, _HIGHEST_BAR = 0.02, 0.757
_RISES = {1: 0.0, 5: 0.042, 100: 0.062}
"""By a label's size. The best of many examples is closer than the best of few, for a stranger too."""
_FINE_LIKENESS, _FINE_BAR = 0.035, 0.014
"""How much lower the likeness within a label, and the bar, are in fine detail."""
_LOOSE_TO_NEAT, _SLOPES, _CONSENSUS = (0.70, 0.78), (20.0, 42.0), (6.1, 4.2)
"""By a label's likeness: the log odds that a unit of similarity is worth, and a unit of consensus."""
_SMALL_BASE, _TRUST_IN_SIZE = 25, 1.4


class Bars(NamedTuple):
    """Each field has a value for each label."""

    heights: Floats
    """The similarity at which an input is as likely to be a stranger as not."""
    slopes: Floats
    consensus: Floats
    """The log odds for each unit by which a label's score exceeds what its best reminding alone would give."""

    def needed(self, labels: Rows, similarities: Floats, scores: Floats) -> Floats:
        """Return the bar for each input, given its best label with that one's best similarity and unbalanced score."""
        surplus = np.clip(scores, 0, 1) - rbf(similarities)
        return self.heights[labels] - self.consensus[labels] * surplus / self.slopes[labels]

    def familiarity(self, labels: Rows, similarities: Floats, needed: Floats) -> Floats:
        """Return the probability that each input is no stranger."""
        return _logistic(self.slopes[labels] * (similarities - needed))


type Expectation = Callable[[Sequence[Profile], NDArray[np.int64]], Bars]
"""From each label's profile and number of examples to its bar."""


def of_fragments(profiles: Sequence[Profile], sizes: NDArray[np.int64], *, is_fine: bool) -> Bars:
    own = np.array([profile.intricacy for profile in profiles])
    looseness = _logistic(_INTRICACY_SLOPE * (_OWN_SHARE * own + (1 - _OWN_SHARE) * own.mean() - _MIDDLING_INTRICACY))
    usual = _USUALLY_NEAT + (_USUALLY_LOOSE - _USUALLY_NEAT) * looseness
    likeness = _expected_likeness(profiles, usual - _FINE_LIKENESS * is_fine) + _FINE_LIKENESS * is_fine
    heights = np.minimum(likeness - _SLACK, _HIGHEST_BAR) + np.interp(
        np.log(sizes), np.log([*_RISES]), [*_RISES.values()]
    )
    slopes = np.interp(likeness, _LOOSE_TO_NEAT, _SLOPES)
    # Likeness says little of loose drawings, which leaves the prior: a large base is seldom shown a stranger.
    trust = np.interp(np.maximum(likeness, likeness.mean()), _LOOSE_TO_NEAT, (_TRUST_IN_SIZE, 0))
    prior = trust * np.log(max(sizes.sum() / _SMALL_BASE, 1))
    return Bars(heights - _FINE_BAR * is_fine - prior / slopes, slopes, np.interp(likeness, _LOOSE_TO_NEAT, _CONSENSUS))


def of_parts(profiles: Sequence[Profile], sizes: NDArray[np.int64]) -> Bars:
    """A logistic regression, for the paper's preset."""
    heights = 0.375 + 0.41 * _expected_likeness(profiles, 0.45) + 0.025 * np.log(np.minimum(sizes, 10))
    return Bars(heights, np.full(len(sizes), 8.0), np.zeros(len(sizes)))


def of_facts(profiles: Sequence[Profile], sizes: NDArray[np.int64]) -> Bars:
    """Descriptions have no usual likeness, so the bar is half of the label's own. At that likeness, odds are e⁴."""
    likeness = np.array([max(each.likeness, 0.01) if each.compared > 1 else 0.3 for each in profiles])
    return Bars(likeness / 2, 8 / likeness, np.zeros(len(sizes)))


def _expected_likeness(profiles: Sequence[Profile], usual: Floats | float) -> Floats:
    compared, likeness = np.array([(profile.compared - 1, profile.likeness) for profile in profiles]).T
    return np.asarray((compared * likeness + _PRIOR_EXAMPLES * usual) / (compared + _PRIOR_EXAMPLES))


def _logistic(log_odds: Floats) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))
