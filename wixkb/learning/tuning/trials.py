"""Which way of matching fragments suits some examples: tried on a sample, in which each example is an outlier.

Trials run under the default rules, whatever the knowledge base's own, since only the quick merge can afford them.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.macfac import CaseLibrary
from wixkb.analogy.prolog.rules import StoredRules
from wixkb.cases import Case
from wixkb.cases.level import Level
from wixkb.learning.decisions import KernelRidge
from wixkb.learning.example import Example, cases_at, inks_of
from wixkb.learning.kernel_ridge import Floats, similarity
from wixkb.learning.recognizer import Recognizer
from wixkb.learning.sampling import by_label, judged_left_out
from wixkb.learning.settings import Settings
from wixkb.learning.tuning.confusions import forbid_confusions
from wixkb.sketch.fragments.contours import LENGTH
from wixkb.sketch.fragments.level import FragmentLevel
from wixkb.sketch.geometry.texture import strip_texture
from wixkb.support.threads import batched

_DECISION = KernelRidge(first=20)
_INTRICATE = 4.4
"""The length of contour, in drawing widths, above which drawings are presumed too intricate to have a slant."""
_WORTH_A_CHANGE, _WORTH_THE_TIME = 0.005, 0.02
"""The least fall in squared error for which a usual setting is given up, and for which fine detail is."""
_TWINS, _APART = 0.73, 0.25
_GROUP = 10
_MERGING = {10: 0.06, 100: 0.52}
"""By examples per label: the share of a group of ten that should be alike enough to merge with another of them."""


class Trials:
    def __init__(self, sample: Sequence[Example]) -> None:
        self._sample, self._groups = sample, by_label(sample)
        has_peers = [example for example in sample if len(self._groups[example.label]) > 1]
        self._tested = has_peers if len(self._groups) > 1 else []
        self._cases = cache(self._encode)
        self._errors = cache(self._squared_errors)

    def best(self, settings: Settings) -> Settings:
        """Return the settings with the texture, pose, variations and detail that do best, tried one after another."""
        inks = inks_of(self._sample)
        contours = [FragmentLevel(pose="upright").view(ink).contours for ink in inks[:: 1 + len(inks) // 100]]
        if np.median([each.points[:, LENGTH].sum() for each in contours]) > _INTRICATE:
            settings = settings.with_choices(pose="upright", detail="fine")
        if any(strip_texture(ink)[1] for ink in inks):
            settings = self._better(settings, settings.with_choices(keep_texture=True))
        other_pose = "upright" if settings.recipe.choices["pose"] == "unslanted" else "unslanted"
        settings = self._better(settings, settings.with_choices(pose=other_pose))
        if self._tested:
            settings = self._better(settings, settings.with_choices(mirror=True))
            settings = self._better(settings, settings.with_choices(turn=True))
            settings = self._better(settings, settings.with_choices(pose="evened", mirror=True, turn=True))
            settings = self._better(settings, settings.with_choices(detail="fine"), _WORTH_THE_TIME)
        return settings

    def threshold(self, settings: Settings, per_label: float) -> float:
        """Return an assimilation threshold to suit how alike a label's examples are, or 1 if they cannot say.

        A few examples are worth more apart than merged. From about a hundred, generalisations judge as well as they.
        """
        tens = [ten for group in self._groups.values() for ten in batched(group, _GROUP) if len(ten) > 1]
        if sum(map(len, tens)) < _GROUP:
            return 1.0
        level = settings.recipe.matched
        nearest = np.concatenate([np.sort(self._scores_among(ten, level)[1])[:, -2] for ten in tens])
        merging = np.interp(np.log(per_label), np.log(list(_MERGING)), list(_MERGING.values()))
        return round(float(np.quantile(nearest, 1 - merging)), 3)

    def _better(self, usual: Settings, challenger: Settings, worth: float = _WORTH_A_CHANGE) -> Settings:
        """Keep the usual settings unless the challenger's errors are smaller, by `worth` plus a standard error."""
        if challenger.recipe == usual.recipe:
            return usual
        if not self._tested:
            return challenger if self._separates_twins(usual.recipe.matched, challenger.recipe.matched) else usual
        gains = self._errors(usual) - self._errors(challenger)
        return challenger if gains.mean() > worth + gains.std() / np.sqrt(len(gains)) else usual

    def _separates_twins(self, usual: Level, challenger: Level) -> bool:
        """With one example each: do two labels that are usually one drawing, as / and | are, come far apart?"""
        firsts = [group[0] for group in self._groups.values()]
        before, after = (similarity(*self._scores_among(firsts, level)) for level in (usual, challenger))
        return bool(((before > _TWINS) & (after < before - _APART)).any())

    def _squared_errors(self, settings: Settings) -> Floats:
        settings = replace(settings, fixed=replace(settings.fixed, rules=None))
        cases = self._cases(settings.recipe.matched)
        pools = {label: [Generalization.of(cases[each]) for each in group] for label, group in self._groups.items()}
        recognizer = Recognizer(pools, forbid_confusions(pools, settings, pools), decision=_DECISION)
        judgements, truth = judged_left_out(recognizer, self._tested, [cases[example] for example in self._tested])
        return ((judgements.scores - np.eye(len(pools))[truth]) ** 2).sum(axis=1)

    def _scores_among(self, examples: Sequence[Example], level: Level) -> tuple[Floats, Floats]:
        """Return MAC's and FAC's scores for each pair."""
        cases = [self._cases(level)[example] for example in examples]
        library = CaseLibrary(cases, rules=StoredRules().load())
        return library.content_scores(cases).astype(float), library.mutual_similarities(np.arange(len(cases))[None])[0]

    def _encode(self, level: Level) -> dict[Example, Case]:
        return dict(zip(self._sample, cases_at(level, self._sample), strict=True))
