"""How well each scene fits some words: the 1994 paper's two sums, and the likelihoods that evaluate their proposals."""

from collections.abc import Sequence
from typing import Literal, cast

import numpy as np

from wixkb.scenes.dictionary import Column, Dictionary, Floats, Integers

Method = Literal["default", "wave", "exact"]

# Fitted to ADE20K's training images, each tenth held out in turn.
_CORRELATION = 0.04
_PRIOR, _PRESENCE, _ABSENCE, _RESEMBLANCE = 0.88, 0.33, 0.37, 0.81
_SHARPNESS = 10.0


def weights(dictionary: Dictionary, key: str, method: Method) -> Column:
    """Return what a word adds to each scene: P(scene | word) in WAVE, 1 in EXACT, its support by default."""
    if method == "default":
        return dictionary.support(key)
    scenes, counts = dictionary.counts(key)
    return Column(scenes, counts / counts.sum() if method == "wave" else np.ones(len(scenes)))


def activation(dictionary: Dictionary, keys: Sequence[str], method: Method) -> Floats:
    """Return every scene's sum of the words' weights. Whatever the method, it is 0 where none of them occurs."""
    scenes, values = zip(*(weights(dictionary, key, method) for key in keys), strict=True)
    return cast(Floats, np.bincount(np.concatenate(scenes), np.concatenate(values), len(dictionary.scenes)))


def score_scenes(dictionary: Dictionary, keys: Sequence[str], method: Method) -> tuple[Integers, Floats]:
    """Return the scenes that the words activate, by name, with their activations or, by default, their log odds."""
    scores = activation(dictionary, keys, method)
    proposed = dictionary.alphabetical[scores[dictionary.alphabetical] > 0]
    if method == "default":
        scores += dictionary.log_prior - len(keys) * dictionary.log_dilution
        scores *= independence(len(keys))
    return proposed, scores[proposed]


def independence(words: int) -> float:
    """Return what each word's evidence is worth, given that the words of one scene partly repeat each other."""
    return 1 / (1 + _CORRELATION * (words - 1))


def score_as_complete(dictionary: Dictionary, keys: Sequence[str], scenes: Integers) -> Floats:
    """Return the log odds of a few scenes, given that the words are all there is.

    Three things count: how usual the words are in the scene, how usual the missing ones are, and how closely the
    words resemble whole sightings of it, which tells a scene's variants from a blend of them.
    """
    seen = dictionary.sighting_counts[scenes]
    total = dictionary.sighting_counts.sum()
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
        never_seen_here = dictionary.word_count / (total + 1) - rates.sum() - missing_rates.sum()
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
