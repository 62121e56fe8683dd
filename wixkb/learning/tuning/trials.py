"""Which way of matching fragments suits some examples: tried on a sample, in which each example is an outlier.

Trials run under the default rules, whatever the knowledge base's own, since only the quick merge can afford them.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import batched
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.prolog.rules import StoredRules
from wixkb.cases import Case
from wixkb.cases.level import Level
from wixkb.ink.measures import MEASURES, Measure, measure
from wixkb.learning.calibration import probabilities
from wixkb.learning.decisions import KernelRidge
from wixkb.learning.example import Example, cases_at, inks_of
from wixkb.learning.kernel_ridge import Floats
from wixkb.learning.profiles import FEWEST_FOR_A_HABIT, GROUP, profile_of, varied_similarities
from wixkb.learning.recognizer import Recognizer
from wixkb.learning.settings import Settings
from wixkb.learning.shelf import by_label
from wixkb.learning.tuning.presumptions import focus_for, goes_with_shape
from wixkb.learning.twins import COMPARED, find_twins
from wixkb.sketch.fragments.contours import LENGTH
from wixkb.sketch.fragments.focus import FOCUSES
from wixkb.sketch.fragments.level import FragmentLevel
from wixkb.sketch.fragments.variations import AS_DRAWN
from wixkb.sketch.geometry.frames import is_frame
from wixkb.sketch.geometry.texture import strip_texture
from wixkb.support.threads import on_all_cores

_DECISION = KernelRidge(first=20)
_INTRICATE = 4.4
"""The length of contour, in drawing widths, above which a drawing is presumed to need fine detail."""
_MANY_LABELS = 5
"""Fewer labels, from a few examples, are told apart better by their broad shapes."""
_WORTH_A_CHANGE, _WORTH_THE_TIME, _WORTH_A_DETAIL = 0.01, 0.02, 0.003
"""The least fall in Brier's score that is worth another setting, fine detail, and a measure or a focus."""
_INVERSE_TEMPERATURE = 3.0
_FEWEST_TO_SCORE = 15
_TWINS, _APART = 0.73, 0.25
_ENOUGH_INTRICATE = 50
_FEWEST_FRAMES, _MOSTLY_FRAMES = 3, 0.7
"""So many labels, mostly frames, can differ only in small things: their corners, and the marks inside."""
_FAR_APART, _BY_LABEL = np.log(1.5), 0.35
"""How far two labels' measures are apart to part them; and the share of a measure's variance that labels explain."""
_ONE_SHAPE, _SLACK = 0.9, 0.05
"""The likeness of two drawings of one shape, and how far that of two labels of one shape may fall short of it."""
_PLAINLY_VARIED = 0.12
"""How much more like another of its label a variation must make an example, to count as a witness for it."""
_FEWEST_WITNESSES, _SHARE_OF_WITNESSES = 2, 0.1
_FEWEST_PAIRS, _TURNED, _FLIPPED = 6, (_PLAINLY_VARIED, 0.07), (0.08, 0.025)
"""How much more alike a variation must make a pair, and what share of the pairs."""
_WORTH_MIRRORING, _SHARE_WORTH_TURNING = 0.005, 1 / 3
"""Without witnesses: the least fall in Brier's score, and the least share of it."""


class _Peers(NamedTuple):
    """The similarities among each label's first examples: of every pair, and of each example to its nearest."""

    pairs: Floats
    nearest: Floats


class Trials:
    def __init__(self, sample: Sequence[Example]) -> None:
        self._sample, self._groups = sample, by_label(sample)
        has_peers = [example for example in sample if len(self._groups[example.label]) > 1]
        self._tested = has_peers if len(self._groups) > 1 else []
        self._owners = np.repeat(np.arange(len(self._groups)), [len(own[:COMPARED]) for own in self._groups.values()])
        """The label of each row of `_likeness`."""
        self._cases = cache(self._encode)
        self._errors = cache(self._brier_scores)
        self._likeness = cache(self._mutual_likeness)
        self._peers = cache(self._compare_peers)
        self.closest_call = float("inf")
        """The fewest standard errors by which any verdict so far could have gone the other way."""

    def best(self, settings: Settings) -> Settings:
        """Return the settings with the detail, texture, pose and variations that do best, tried one after another."""
        settings, inks = replace(settings, fixed=replace(settings.fixed, rules=None)), inks_of(self._sample)
        contours = [FragmentLevel("upright").view(ink).contours for ink in inks]
        lengths = dict(zip(self._sample, (each.points[:, LENGTH].sum() for each in contours), strict=True))
        are_frames = np.array([is_frame(ink) for ink in inks], float)
        can_tell = len(self._groups) >= _MANY_LABELS or len(self._tested) >= _FEWEST_TO_SCORE
        if len(self._groups) >= _FEWEST_FRAMES and self._exceeds(are_frames, _MOSTLY_FRAMES, 0):
            focus = focus_for(inks, lambda: self._likeness_of_labels(FragmentLevel(detail="fine", focus="rim")))
            settings = settings.with_choices(detail="fine", focus=focus)
        elif can_tell and self._exceeds(np.sign(np.array([*lengths.values()]) - _INTRICATE), 0, 0):
            settings = settings.with_choices(detail="fine")
        if any(strip_texture(ink)[1] for ink in inks):
            settings = self._better(settings, settings.with_choices(keep_texture=True))
        settings = self._better(settings, settings.with_choices(pose="upright"))
        for name in MEASURES if settings.fixed.measures is None else ():
            settings = self._better_measured(settings, name)
        if not self._tested:
            return settings
        for choices in ({"mirror": True}, {"turn": True}, {"pose": "evened", "mirror": True, "turn": True}):
            settings = self._better_varied(settings, settings.with_choices(**choices))
        if not settings.turn and self._are_varied(settings, flipped := settings.with_choices(flip=True), *_FLIPPED):
            settings = self._unless_worse(settings, flipped)
        # Simple drawings lose nothing but time by fine detail, so the intricate ones decide, if there are enough.
        is_intricate = np.array([lengths[example] > _INTRICATE for example in self._tested])
        judges = is_intricate if is_intricate.sum() >= _ENOUGH_INTRICATE else None
        settings = self._better(settings, settings.with_choices(detail="fine"), _WORTH_THE_TIME, judges)
        for focus in FOCUSES:
            settings = self._better(settings, settings.with_choices(focus=focus), _WORTH_A_DETAIL)
        return settings

    def _better(
        self,
        usual: Settings,
        challenger: Settings,
        worth: float = _WORTH_A_CHANGE,
        judges: NDArray[np.bool_] | None = None,
    ) -> Settings:
        """Keep the usual settings unless the challenger's errors are smaller, by `worth` plus a standard error."""
        if challenger.recipe == usual.recipe:
            return usual
        if len(self._tested) < _FEWEST_TO_SCORE:
            return challenger if self._separates_twins(usual.recipe.matched, challenger.recipe.matched) else usual
        gains = self._errors(usual) - self._errors(challenger)
        return challenger if self._exceeds(gains if judges is None else gains[judges], worth, 1) else usual

    def _better_measured(self, usual: Settings, name: Measure) -> Settings:
        """Count a measure if it parts two labels of one shape, goes with shape, or lowers the errors."""
        logs = [np.log([measure(ink, name) for ink in inks_of(group)]) for group in self._groups.values()]
        challenger = usual.with_choices(measures=(*(usual.options.measures or ()), name))
        middles, (lows, highs) = (
            np.array([*map(np.median, logs)]),
            np.transpose([np.quantile(each, (0.1, 0.9)) for each in logs]),
        )
        for first, second in np.argwhere((middles[:, None] > middles + _FAR_APART) & (lows[:, None] > highs)):
            if self._have_one_shape(usual, first, second):
                return challenger
        if name == "size" and goes_with_shape(middles, lambda: self._likeness_of_labels(usual.recipe.matched)):
            return self._better(challenger, usual)
        within = np.concatenate([each - each.mean() for each in logs]).var()
        if len(self._tested) < _FEWEST_TO_SCORE or within >= (1 - _BY_LABEL) * np.concatenate(logs).var():
            return usual
        if name == "weight":  # It counts for so little that any gain will do, and a close call does not matter.
            return min(usual, challenger, key=lambda each: self._errors(each).mean())
        return self._better(usual, challenger, _WORTH_A_DETAIL)

    def _have_one_shape(self, settings: Settings, *labels: int) -> bool:
        """Are two labels' first examples as like the other's as they are like their own?"""
        likeness = self._likeness(settings.recipe.matched)
        first, second = (np.flatnonzero(self._owners == label) for label in labels)
        within = [likeness[np.ix_(own, own)][~np.eye(len(own), dtype=bool)] for own in (first, second)]
        usual = np.concatenate(within).mean() if min(map(len, within)) else _ONE_SHAPE
        return bool(likeness[np.ix_(first, second)].mean() > max(usual - _SLACK, _TWINS))

    def _likeness_of_labels(self, level: Level) -> Floats:
        shares = np.eye(len(self._groups))[self._owners] / np.bincount(self._owners)
        return np.asarray(shares.T @ self._likeness(level) @ shares)

    def _mutual_likeness(self, level: Level) -> Floats:
        firsts = [self._cases(level)[example] for group in self._groups.values() for example in group[:COMPARED]]
        return np.asarray(varied_similarities(firsts, firsts, [AS_DRAWN], _DECISION, StoredRules().load())[0])

    def _better_varied(self, usual: Settings, challenger: Settings) -> Settings:
        """Mirror or turn only if some examples plainly are such versions of others, or else labels are large.

        A lower error among a few examples is no evidence, as it often comes from the extra entries alone.
        Among many it is, but turning must take away much of the error: on tuning data, a narrow gain never held up.
        """
        if challenger.recipe == usual.recipe:
            return usual
        if challenger.turn and challenger.recipe.matched == usual.recipe.matched:
            mirrored, turned = (usual.with_choices(mirror=True, turn=turn) for turn in (False, True))
            if self._are_varied(mirrored, turned, *_TURNED):
                return self._unless_worse(usual, challenger.with_choices(mirror=True))
        before, after = self._peers(usual), self._peers(challenger)
        witnesses = np.count_nonzero(after.nearest > before.nearest + _PLAINLY_VARIED)
        if witnesses >= max(_FEWEST_WITNESSES, _SHARE_OF_WITNESSES * len(before.nearest)):
            worth = 0.0
        elif len(self._tested) < max(FEWEST_FOR_A_HABIT * len(by_label(self._tested)), _FEWEST_TO_SCORE):
            return usual
        elif challenger.turn:
            worth = max(_WORTH_A_CHANGE, _SHARE_WORTH_TURNING * float(self._errors(usual).mean()))
        else:
            worth = _WORTH_MIRRORING
        return challenger if self._exceeds(self._errors(usual) - self._errors(challenger), worth, 0.5) else usual

    def _are_varied(self, usual: Settings, varied: Settings, gain: float, share: float) -> bool:
        """Are many pairs of one label more alike when varied, as a circuit's symbols are when turned?"""
        before, after = self._peers(usual).pairs, self._peers(varied).pairs
        return bool((after > before + gain).sum() >= max(_FEWEST_PAIRS, share * len(after)))

    def _unless_worse(self, usual: Settings, varied: Settings) -> Settings:
        """Where examples lie both ways, each has a peer that lies as it does, and so the errors show little."""
        return usual if self._exceeds(self._errors(varied) - self._errors(usual), _WORTH_A_CHANGE, 1.5) else varied

    def _exceeds(self, values: Floats, least: float, standard_errors: float) -> bool:
        """Say whether the mean is above `least` by so many standard errors, and note how close the call was."""
        error = max(float(values.std() / np.sqrt(len(values))), 1e-9)
        surplus = (float(values.mean()) - least) / error - standard_errors
        self.closest_call = min(self.closest_call, abs(surplus))
        return surplus > 0

    def _compare_peers(self, settings: Settings) -> _Peers:
        cases = self._cases(settings.recipe.matched)

        def among(group: list[Example]) -> Floats:
            own = [cases[example] for example in group[:GROUP]]
            varied = varied_similarities(own, own, settings.variations, _DECISION, settings.rules).max(axis=0)
            return np.asarray(varied[~np.eye(len(own), dtype=np.bool_)].reshape(len(own), -1))

        found = on_all_cores(among, by_label(self._tested).values())
        return _Peers(np.concatenate(found, axis=None), np.concatenate([each.max(axis=1) for each in found]))

    def _separates_twins(self, usual: Level, challenger: Level) -> bool:
        """With few examples: do two labels that are usually one drawing, as / and | are, come far apart?"""
        before, after = (
            varied_similarities(firsts, firsts, [AS_DRAWN], _DECISION, StoredRules().load())
            for level in (usual, challenger)
            for firsts in [[self._cases(level)[group[0]] for group in self._groups.values()]]
        )
        return bool(((before > _TWINS) & (after < before - _APART)).any())

    def _brier_scores(self, settings: Settings) -> Floats:
        cases, variations, rules = self._cases(settings.recipe.matched), settings.variations, settings.rules
        groups = {label: [cases[example] for example in group] for label, group in self._groups.items()}
        if len(variations) > 1:
            found = on_all_cores(lambda own: profile_of(own[:GROUP], variations, _DECISION, rules), groups.values())
            profiles = dict(zip(groups, found, strict=True))
            firsts = {label: own[:COMPARED] for label, own in groups.items()}
            twins = on_all_cores(
                lambda some: [*find_twins(some, firsts, firsts.__getitem__, profiles, variations, _DECISION)],
                batched(firsts, 8),
            )
            settings = replace(settings, profiles=profiles, twins=frozenset().union(*twins))
        pools = {label: [*map(Generalization.of, own)] for label, own in groups.items()}
        recognizer = Recognizer(pools, settings, decision=_DECISION)
        judgements, truth = recognizer.judge_left_out(self._tested, [cases[example] for example in self._tested])
        return ((probabilities(judgements.scores, _INVERSE_TEMPERATURE) - np.eye(len(pools))[truth]) ** 2).sum(axis=1)

    def _encode(self, level: Level) -> dict[Example, Case]:
        return dict(zip(self._sample, cases_at(level, self._sample), strict=True))
