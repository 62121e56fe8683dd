"""The 1994 paper's two sums, and the judging of scenes by all of their words."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from wixkb.scenes.dictionary import Column, Dictionary, Floats
from wixkb.scenes.postings import Integers

Method = Literal["default", "wave", "exact"]

# Fitted to ADE20K's training images, each tenth held out in turn.
_PRIOR, _PRESENCE, _ABSENCE, _RESEMBLANCE = 0.88, 0.33, 0.37, 0.81
_SHARPNESS = 10.0


def weights(dictionary: Dictionary, key: str, method: Method) -> Column:
    """Return what a word adds to each scene's activation: P(scene | word) in WAVE, and 1 in EXACT."""
    scenes, counts = dictionary.counts(key)
    return Column(scenes, counts / counts.sum() if method == "wave" else np.ones(len(scenes)))


def proposed(dictionary: Dictionary, activations: Floats) -> Integers:
    """Return the scenes that are active at all, by name."""
    return dictionary.alphabetical[activations[dictionary.alphabetical] > 0]


def score_as_complete(dictionary: Dictionary, keys: Sequence[str], scenes: Integers) -> Floats:
    """Return the log odds of a few scenes, given that the words are all there is.

    Three things count: how usual the words are in the scene, how usual the missing ones are, and how closely the
    words resemble whole sightings of it, which tells a scene's variants from a blend of them.
    """
    seen = dictionary.sighting_counts[scenes]
    total, words = dictionary.sighting_counts.sum(), dictionary.word_counts.sum()
    columns = [dictionary.counts(key) for key in keys]
    rates = np.array([column.values.sum() for column in columns]) / (total + 1)
    counts = np.array([column.at(scenes) for column in columns])
    presence = np.log((counts + rates[:, None]) / (seen + 1)).sum(axis=0)

    is_given = np.zeros(len(dictionary.lexicon.keys), bool)
    for key in keys:
        is_given[dictionary.lexicon.meant_by(key)] = True
    absence, resemblance = np.empty((2, len(scenes)))
    for place, scene in enumerate(scenes):
        terms, times = dictionary.terms_of(scene)
        missing = ~is_given[terms]
        missing_rates = dictionary.frequencies(terms[missing]) / (total + 1)
        never_seen_here = words / (total + 1) - rates.sum() - missing_rates.sum()
        chances = (times[missing] + missing_rates) / (seen[place] + 1)
        absence[place] = np.log1p(-chances).sum() - never_seen_here / (seen[place] + 1)

        terms = np.array(dictionary.scenes[scene].terms)
        rarities = np.log((total + 1) / dictionary.frequencies(terms))
        lengths = np.array(dictionary.scenes[scene].lengths)
        starts = lengths.cumsum() - lengths
        shared = np.add.reduceat(rarities * is_given[terms], starts)
        cosines = shared / np.sqrt(np.add.reduceat(rarities, starts) * -np.log(rates).sum())
        resemblance[place] = np.log(np.exp(_SHARPNESS * np.minimum(cosines, 1)).mean())
    return _PRIOR * np.log(seen) + _PRESENCE * presence + _ABSENCE * absence + _RESEMBLANCE * resemblance


def probabilities(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max())
    return odds / odds.sum()


def winners(scores: Floats, limit: int | None) -> Integers:
    """Return the places of the highest scores, best first; of equals, the earlier.

    >>> winners(np.array([1.0, 3.0, 2.0, 3.0]), 3).tolist()
    [1, 3, 2]
    """
    if limit is None or limit >= len(scores):
        return (-scores).argsort(kind="stable")
    places = (scores >= np.partition(scores, -limit)[-limit]).nonzero()[0]
    return places[(-scores[places]).argsort(kind="stable")[:limit]]
