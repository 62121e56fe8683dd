"""How likely each scene is to be described in some words, and how likely a scene that the dictionary lacks.

A scene yields a word with the chance (count + μ P(word)) / (words + μ): two-stage smoothing, after Zhai and Lafferty.
The mass μ is for what it has not been seen with. It grows as a text strays from the dictionary's entries, the more for
a scene with many words seen once, as in Good and Turing's estimate. So a page of a picture dictionary is not taken to
be complete, while a thousand sightings are. The constants were fitted to descriptions of rooms, on three dictionaries.
"""

import math
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from wixkb.scenes.dictionary import Column, Dictionary, Floats, summed
from wixkb.scenes.kinds import Hierarchy, Kinds
from wixkb.scenes.lexicon import HEAD
from wixkb.scenes.postings import Integers
from wixkb.scenes.reading import Reader, Reading

_LEAST_MASS, _MASS_PER_SINGLETON, _MASS_PER_WORD = 12.0, 6.5, 0.3
_UNSEEN_WORDS = 250
"""Added to the dictionary's size, so that a word is not thought common because the dictionary is tiny."""
_BREVITY = 10.0
"""A word weighs more in a sighting that has few others: 1 / (their number + this)."""
_RELIABILITY = 0.25
"""A word's evidence is scaled by this power of the worth of its best match."""
_NAME_ODDS, _PIECE_OF_A_NAME, _NAMES_A_THING = 200.0, 0.3, 0.5
"""A name's likelihood ratio; one word's share of it; and what each sighting of a thing so called adds to a divisor."""
_PATIENCE, _STEPS = 4.0, 8
"""Straying is the share of words that are no entries, with so many more that are. It is rounded, to reuse weights."""
_ELSEWHERE, _ELSEWHERE_POWER = 0.4, 1.3
"""A scene that the dictionary lacks counts as so many sightings, times this power of one more than the stray words."""
_LOOKALIKES, _FULLY_STRAYING = 0.08, 0.25
"""The chance that free text misleads however well it fits, as an attic with a bed does, and what counts as free."""
_CORRELATION, _CORRELATION_OF_PROSE = 0.025, 0.1
_CACHED_WORDS = 2**14


class Cue(NamedTuple):
    """What a word or phrase says, wherever it stands."""

    counts: Column
    """How often each scene was seen with it, or with what it may stand for."""
    total: float
    reliability: float
    """1 for a whole entry, less for a head, a piece or a kind of one, and 0 for none."""
    named: Column
    """The log likelihood ratio of the scenes that it names."""
    is_name: bool


class Evidence(NamedTuple):
    """What a text says of every scene."""

    weights: Mapping[str, float]
    """Of its known words, by key."""
    straying: float
    strays: float
    strength: float
    """How many whole entries its words are worth."""
    support: Floats
    """Above 0 for the scenes that the words propose."""

    @property
    def independence(self) -> float:
        """What each word's evidence is worth, given that the words of one scene partly repeat each other."""
        return 1 / (1 + (_CORRELATION + _CORRELATION_OF_PROSE * self.straying) * max(self.strength - 1, 0))


class SceneModel:
    """The default method, for one state of a dictionary. A word's weights are worked out when it is asked for."""

    def __init__(self, dictionary: Dictionary, hierarchy: Hierarchy) -> None:
        self.dictionary, self._kinds = dictionary, Kinds(hierarchy, dictionary.lexicon)
        self.reader = Reader([dictionary.lexicon, dictionary.names, self._kinds.lexicon])
        self.log_prior: Floats = np.log(dictionary.sighting_counts)
        self.cue = lru_cache(_CACHED_WORDS)(self._cue)
        self.support = lru_cache(_CACHED_WORDS)(self._support)
        self._bits = lru_cache(_CACHED_WORDS)(self._in_bits)
        self.dilution = lru_cache(self._dilution)

    def evidence(self, reading: Reading) -> Evidence:
        strength, heard = 0.0, 0.0
        for key, weight in reading.known.items():
            cue = self.cue(key)
            strength += weight * cue.reliability
            heard += min(weight * max(cue.reliability, cue.is_name), 1)
        words = len(reading.known) + len(reading.unknown)
        straying = round(_STEPS * (words - heard) / (words + _PATIENCE)) / _STEPS
        columns = [self.support(key, straying).times(weight) for key, weight in reading.known.items()]
        return Evidence(reading.known, straying, words - heard, strength, summed(columns, len(self.log_prior)))

    def without(self, evidence: Evidence, key: str) -> Evidence:
        """Return what the rest of a text says."""
        weights, support = dict(evidence.weights), evidence.support.copy()
        weight = weights.pop(key)
        scenes, own = self.support(key, evidence.straying).times(weight)
        support[scenes] -= own
        strength = evidence.strength - weight * self.cue(key).reliability
        return evidence._replace(weights=weights, strength=strength, support=support)

    def log_ratios(self, evidence: Evidence) -> Floats:
        """Return how much likelier the text is in each scene than in general."""
        return evidence.support - evidence.strength * self.dilution(evidence.straying)

    def probabilities(self, evidence: Evidence) -> Floats:
        """Return each scene's. What they lack of 1 is that of a scene that the dictionary does not have."""
        independence, log_odds = evidence.independence, self.log_prior + self.log_ratios(evidence)
        elsewhere = log_odds_elsewhere(evidence.strays)
        top = max(log_odds.item(log_odds.argmax()), elsewhere)
        odds = np.exp((log_odds - top) * independence)
        trust = 1 - _LOOKALIKES * min(evidence.straying / _FULLY_STRAYING, 1)
        return odds * (trust / (float(odds.sum()) + math.exp((elsewhere - top) * independence)))

    def contributions(self, evidence: Evidence, scenes: Integers) -> list[dict[str, float]]:
        """Return, for each of a few scenes, each word's part of its log ratio, in bits."""
        words = [(weight, *self._bits(key, evidence.straying)) for key, weight in evidence.weights.items()]
        return [
            {word: weight * (gains.get(scene, 0.0) - cost * dilution) for weight, word, gains, cost in words}
            for scene, dilution in zip(scenes.tolist(), self.dilution(evidence.straying)[scenes].tolist(), strict=True)
        ]

    def is_thing(self, key: str) -> bool:
        """Say whether this is a whole entry, or a kind of one. A star is no star anise."""
        return self.dictionary.lexicon.has_entry(key) or self._kinds.lexicon.has_entry(key)

    def _support(self, key: str, straying: float) -> Column:
        """Return a word's log likelihood ratio for the scenes that have it, before their dilution is taken off."""
        (scenes, counts), total, reliability, named, _ = self.cue(key)
        lifts = counts * ((self._words + _UNSEEN_WORDS) / (total or 1))
        support = Column(scenes, reliability * np.log1p(lifts / self._masses(straying, scenes)))
        return support.plus(named) if len(named.scenes) else support

    def _in_bits(self, key: str, straying: float) -> tuple[str, dict[int, float], float]:
        """Return a word's spelling, its support by scene, and what a unit of dilution costs it."""
        scenes, bits = self.support(key, straying).times(1 / math.log(2))
        gains = dict(zip(scenes.tolist(), bits.tolist(), strict=True))
        return self.dictionary.lexicon.spelling(key), gains, self.cue(key).reliability / math.log(2)

    def _dilution(self, straying: float) -> Floats:
        """Return what a word that it lacks costs each scene."""
        return np.log1p(self.dictionary.word_counts / self._masses(straying, slice(None)))

    def _masses(self, straying: float, scenes: Integers | slice) -> Floats:
        singletons, words = self.dictionary.singleton_counts[scenes], self.dictionary.word_counts[scenes]
        return _LEAST_MASS + straying * (_MASS_PER_SINGLETON * singletons + _MASS_PER_WORD * words)

    def _cue(self, key: str) -> Cue:
        worths = self.dictionary.lexicon.matches(key)
        for term, worth in self._kinds.matches(key).items():
            worths[term] = max(worth, worths.get(term, 0))
        counts, names = self._counts(worths), self.dictionary.names.matches(key)
        total, best = float(counts.values.sum()), max(worths.values(), default=0.0)
        is_name = any(worth == 1 for worth in names.values())
        if not is_name:  # "Table" is a thing, and says nothing of a scene called "pool table".
            names = dict.fromkeys(names, _PIECE_OF_A_NAME / len(names)) if names and best < HEAD else {}
        odds = _NAME_ODDS / (1 + _NAMES_A_THING * total)
        named = sorted((scene, worth) for term, worth in names.items() for scene in self.dictionary.scenes_named[term])
        scenes, shares = np.array(named).reshape(-1, 2).T
        return Cue(counts, total, best**_RELIABILITY, Column(scenes.astype(np.intp), np.log1p(odds * shares)), is_name)

    def _counts(self, worths: Mapping[int, float]) -> Column:
        """Count a sighting once, at the worth of its best match."""
        terms = sorted(worths, key=worths.__getitem__, reverse=True)
        found = [self.dictionary.postings.sightings_with(term) for term in terms]
        sightings, firsts = np.unique(np.concatenate([np.empty(0, np.intp), *found]), return_index=True)
        shares = np.repeat([worths[term] for term in terms], [*map(len, found)])[firsts] * self._shares[sightings]
        scenes, places = np.unique(self.dictionary.scene_of_sighting[sightings], return_inverse=True)
        return Column(scenes, np.bincount(places, shares).astype(float))

    @cached_property
    def _shares(self) -> Floats:
        """What a word counts for in each sighting. Over a scene's words, the mean is 1."""
        lengths, scenes = np.diff(self.dictionary.postings.ends, prepend=0), self.dictionary.scene_of_sighting
        shares = 1 / (lengths + _BREVITY)
        return np.asarray(shares * (self.dictionary.word_counts / np.bincount(scenes, shares * lengths))[scenes])

    @cached_property
    def _words(self) -> float:
        return float(self.dictionary.word_counts.sum())


def log_odds_elsewhere(strays: float) -> float:
    """Return the log odds of a scene that the dictionary lacks, on the scale where a scene seen once has 0."""
    return math.log(_ELSEWHERE) + _ELSEWHERE_POWER * math.log1p(strays)
