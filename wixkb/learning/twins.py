"""Labels that mirroring or turning would make into each other: b and d, 6 and 9."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wixkb.analogy.macfac import CaseLibrary, best_columns
from wixkb.analogy.prolog.rules import StoredRules
from wixkb.cases import Case
from wixkb.learning.decisions import Decision
from wixkb.learning.profiles import Profile, varied_similarities
from wixkb.sketch.fragments.variations import Variation

COMPARED = 4
"""How many of each label's first examples are compared."""

_SUSPECTS = 3
_GAIN, _NOISE = 0.04, 0.05
"""How much more alike a variation must make two labels: this, and the other over the root of their examples."""
_SLACK = 0.04
"""How far they may still fall short of the likeness within each."""
_LIKENESS_OF_A_LONE_EXAMPLE = 0.77


class Twins(NamedTuple):
    first: str
    second: str
    by_turning: bool
    """Or else by mirroring alone."""


def find_twins(
    labels: Collection[str],
    known: Mapping[str, Sequence[Case]],
    first_cases: Callable[[str], Sequence[Case]],
    profiles: Mapping[str, Profile],
    variations: Sequence[Variation],
    decision: Decision,
) -> Iterator[Twins]:
    """Yield each pair of twins that one of `labels` is in.

    MAC picks the suspects from a few `known` cases of every label. The verdict on two labels then rests on their first
    examples alone, and so is the same whichever was taught first.
    """
    if len(variations) < 2 or len(known) < 2:
        return
    rules, owners = StoredRules().load(), np.array([label for label, cases in known.items() for _ in cases], object)
    library = CaseLibrary((*cases for cases in known.values()), rules=rules)
    for label in labels:
        own = first_cases(label)
        mac = library.content_scores([variation.of_case(case) for variation in variations for case in own])
        mac = np.where(owners == label, -1, mac.reshape(len(variations), len(own), -1).mean(axis=1))
        suspects, scores = best_columns(mac[1:] - (mac[1:] < mac[0] + _GAIN / 2), _SUSPECTS)
        for other in set(owners[suspects[scores > 0]]):
            theirs = first_cases(other)
            as_drawn, *varied = varied_similarities(theirs, own, variations, decision, rules).mean(axis=(1, 2))
            within = np.mean([_likeness(profiles[each]) for each in (label, other)])
            least = max(as_drawn + _GAIN + _NOISE / np.sqrt(min(len(own), len(theirs))), within - _SLACK)
            for variation, likeness in zip(variations[1:], varied, strict=True):
                if likeness > least:
                    yield Twins(min(label, other), max(label, other), variation.turns > 0)


def _likeness(profile: Profile) -> float:
    """Two examples may be alike by luck, so a very high likeness is not held against a twin."""
    return _LIKENESS_OF_A_LONE_EXAMPLE if profile.compared < 2 else min(profile.likeness, _LIKENESS_OF_A_LONE_EXAMPLE)
