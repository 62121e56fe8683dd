"""The scene dictionary in memory: a sparse graph of scenes, words and senses that grows a sighting at a time."""

from array import array
from bisect import insort
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.scenes.lexicon import Lexicon
from wixkb.scenes.sighting import Sighting

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]

# Each scene is taken to have been seen with this many more words, drawn from the whole dictionary.
_SMOOTHING = 10.0
# What "table" counts for in a scene that has only "tables" or "coffee table".
_RELATED_WORTH = 0.1


@dataclass(slots=True)
class Scene:
    name: str
    categories: dict[str, None] = field(default_factory=dict)
    terms: "array[int]" = field(default_factory=lambda: array("i"))  # Its sightings' terms, end to end.
    lengths: "array[int]" = field(default_factory=lambda: array("i"))


@dataclass(slots=True)
class WordSense:
    gloss: str = ""
    scenes: Counter[int] = field(default_factory=Counter)


class Column(NamedTuple):
    """The scenes in which a word occurs, in rising order, with a value for each."""

    scenes: Integers
    values: Floats

    def at(self, scenes: Integers) -> Floats:
        """Return the values for any scenes, with 0 where the word does not occur."""
        places = self.scenes[:-1].searchsorted(scenes)
        return self.values[places] * (self.scenes[places] == scenes)


class Dictionary:
    """Counts of words in scenes. Adding a sighting only appends; a word's weights are worked out when it is asked for.

    Memory is two integers for each word of each sighting, the O(mn) of the 1994 paper.
    """

    def __init__(self, sightings: Iterable[Sighting] = ()) -> None:
        self.lexicon = Lexicon()
        self.scenes: list[Scene] = []
        self.scene_numbers: dict[str, int] = {}
        self.senses: dict[int, dict[str, WordSense]] = {}
        self._sightings_of_term: list[array[int]] = []
        self._sightings_per_term = array("i")
        self._scene_of_sighting = array("i")
        self._length_of_sighting = array("i")
        self._sightings_per_scene = array("d")
        self._words_per_scene = array("d")
        self._shares_per_scene = array("d")
        self._alphabetical = array("q")
        self._counts: dict[str, Column] = {}
        self._support: dict[str, Column] = {}
        self.extend(sightings)

    def extend(self, sightings: Iterable[Sighting]) -> None:
        for sighting in sightings:
            self._add(sighting)
        self._counts.clear()
        self._support.clear()
        self.alphabetical: Integers = np.array(self._alphabetical)
        self.sighting_counts: Floats = np.array(self._sightings_per_scene)
        self.log_prior: Floats = np.log(self.sighting_counts)
        words = np.array(self._words_per_scene)
        self.word_count = float(words.sum())
        self._words_per_share = words / np.array(self._shares_per_scene)
        self.log_dilution: Floats = np.log1p(words / _SMOOTHING)

    def counts(self, key: str) -> Column:
        """Return how often each scene was seen with a word."""
        if key not in self._counts:
            scenes, counts = np.unique(
                _take(self._scene_of_sighting, self._sightings_with(self.lexicon.meant_by(key))), return_counts=True
            )
            self._counts[key] = Column(scenes.astype(np.intp), counts.astype(float))
        return self._counts[key]

    def support(self, key: str) -> Column:
        """Return log P(word | scene) / P(word) for each scene, before its `log_dilution` is taken off.

        P(word | scene) is the chance of naming the word on looking at one of the scene's sightings, so a word
        weighs somewhat more in a sighting that has few others.
        """
        if key not in self._support:
            meant = self._sightings_with(self.lexicon.meant_by(key))
            related = self._sightings_with(self.lexicon.related_to(key))
            sightings = np.concatenate([meant, related])
            worth = np.repeat([1.0, _RELATED_WORTH], [len(meant), len(related)])
            scenes, places = np.unique(_take(self._scene_of_sighting, sightings), return_inverse=True)
            shares = np.bincount(places, worth / (_take(self._length_of_sighting, sightings) + _SMOOTHING))
            counts = shares * self._words_per_share[scenes]
            expected = _SMOOTHING * counts.sum() / self.word_count
            self._support[key] = Column(scenes.astype(np.intp), np.log1p(counts / expected))
        return self._support[key]

    def terms_of(self, scene: int) -> tuple[Integers, Integers]:
        """Return a scene's distinct terms, in rising order, and how often it was seen with each."""
        return np.unique(self.scenes[scene].terms, return_counts=True)

    def frequencies(self, terms: Integers) -> Integers:
        """Return in how many sightings, of any scene, each term occurs."""
        return _take(self._sightings_per_term, terms)

    def _sightings_with(self, terms: list[int]) -> Integers:
        sightings = np.frombuffer(b"".join(self._sightings_of_term[term] for term in terms), np.intc)
        return sightings if len(terms) < 2 else np.unique(sightings)

    def _add(self, sighting: Sighting) -> None:
        number = self.scene_numbers.setdefault(sighting.scene, len(self.scenes))
        if number == len(self.scenes):
            self.scenes.append(Scene(sighting.scene))
            insort(self._alphabetical, number, key=lambda other: self.scenes[other].name)
            self._sightings_per_scene.append(0)
            self._words_per_scene.append(0)
            self._shares_per_scene.append(0)
        terms = dict.fromkeys(map(self.lexicon.add, sighting.words))
        for _ in range(len(self.lexicon.keys) - len(self._sightings_of_term)):
            self._sightings_of_term.append(array("i"))
            self._sightings_per_term.append(0)
        position = len(self._scene_of_sighting)
        for term in terms:
            self._sightings_of_term[term].append(position)
            self._sightings_per_term[term] += 1
        self._scene_of_sighting.append(number)
        self._length_of_sighting.append(len(terms))
        self._sightings_per_scene[number] += 1
        self._words_per_scene[number] += len(terms)
        self._shares_per_scene[number] += len(terms) / (len(terms) + _SMOOTHING)

        scene = self.scenes[number]
        scene.terms.extend(terms)
        scene.lengths.append(len(terms))
        if sighting.category:
            scene.categories[sighting.category] = None
        for word, name, gloss in sighting.senses:
            sense = self.senses.setdefault(self.lexicon.add(word), {}).setdefault(name, WordSense())
            sense.gloss = gloss or sense.gloss
            sense.scenes[number] += 1


def _take(values: "array[int]", places: Integers) -> Integers:
    """Index an array without copying it. The view must not outlive the call, or the array could not grow."""
    return np.frombuffer(values, np.intc)[places]
