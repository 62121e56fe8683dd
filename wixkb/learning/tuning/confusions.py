"""Which labels must not be mirrored or turned, because that would make them another label: b and d, 6 and 9."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.macfac import best_columns
from wixkb.analogy.prolog.rules import StoredRules
from wixkb.cases import Case
from wixkb.learning.library import LabelledLibrary, Memo
from wixkb.learning.settings import Settings
from wixkb.sketch.fragments.variations import AS_DRAWN, variations

_ITEMS_TRIED = 6
_REMINDINGS = 16
_GAIN = 0.06
"""How much more like another label a variation must make a label's items."""
_SLACK = 0.04
"""How far they may still fall short of the usual likeness between two items of one label."""


def forbid_confusions(
    pools: Mapping[str, Sequence[Generalization]], settings: Settings, labels: Collection[str]
) -> Settings:
    """Return the settings, forbidding each variation that turns one of `labels` into another label, for both."""
    tried = variations(mirror=settings.mirror, turn=settings.turn)[1:]
    if not (tried and labels and len(pools) > 1):
        return settings
    plain = LabelledLibrary(pools, lambda _: [AS_DRAWN], StoredRules().load(), Memo())
    usual = _usual_likeness(plain)
    never_mirrored, never_turned = set(settings.never_mirrored), set(settings.never_turned)
    for label in labels:
        cases = [item.case for item in pools[label][:_ITEMS_TRIED]]
        as_drawn = _likeness_to_each_label(plain, cases)
        for variation in tried:
            varied = _likeness_to_each_label(plain, [variation.of_case(case) for case in cases])
            for rival in np.flatnonzero((varied > as_drawn + _GAIN) & (varied > usual - _SLACK)):
                if plain.labels[rival] != label:
                    (never_turned if variation.turns else never_mirrored).update((label, plain.labels[rival]))
    return replace(settings, never_mirrored=tuple(sorted(never_mirrored)), never_turned=tuple(sorted(never_turned)))


def _likeness_to_each_label(library: LabelledLibrary, cases: Sequence[Case]) -> NDArray[np.float64]:
    """Return the cases' mean similarity to each label's best reminding. A label with none is as far as the last."""
    entries, similarities = _remindings(library, cases)
    best = np.repeat(similarities.min(axis=1, keepdims=True), len(library.labels), axis=1)
    np.maximum.at(best, (np.arange(len(cases))[:, None], library.label_numbers[entries]), similarities)
    return best.mean(axis=0)


def _usual_likeness(library: LabelledLibrary) -> float:
    """Return the median similarity of an item to the nearest other, over a few spread through the library."""
    cases = [entry.case for entry in library.entries[:: max(1, len(library.entries) // 32)]]
    return float(np.median(np.sort(_remindings(library, cases)[1])[:, -2]))


def _remindings(library: LabelledLibrary, cases: Sequence[Case]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    entries, _ = best_columns(library.cases.content_scores(cases), _REMINDINGS)
    return entries, library.cases.similarities(cases, entries)
