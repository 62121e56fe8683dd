"""The scene dictionary in memory: a sparse graph of scenes, words and senses that grows a sighting at a time."""

from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.scenes.lexicon import Lexicon
from wixkb.scenes.numbering import numbered
from wixkb.scenes.postings import Integers, Postings
from wixkb.scenes.sighting import Sighting
from wixkb.scenes.words import fold_name, require_text
from wixkb.support.errors import WixkbError, did_you_mean

Floats = NDArray[np.float64]


@dataclass(slots=True)
class Scene:
    name: str
    categories: dict[str, None] = field(default_factory=dict)
    terms: array[int] = field(default_factory=lambda: array("i"))  # Its sightings' terms, end to end.
    lengths: array[int] = field(default_factory=lambda: array("i"))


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
        if not len(self.scenes):
            return np.zeros(len(scenes))
        places = self.scenes[:-1].searchsorted(scenes)
        return self.values[places] * (self.scenes[places] == scenes)

    def times(self, weight: float) -> Column:
        return self if weight == 1 else Column(self.scenes, weight * self.values)

    def plus(self, other: Column) -> Column:
        scenes = np.union1d(self.scenes, other.scenes)
        return Column(scenes, self.at(scenes) + other.at(scenes))


def summed(columns: Iterable[Column], scenes: int) -> Floats:
    """Return the sum of one or more columns, for every one of so many scenes."""
    places, values = zip(*columns, strict=True)
    return np.asarray(np.bincount(np.concatenate(places), np.concatenate(values), scenes), float)


class Dictionary:
    """Counts of words in scenes. Memory is three integers for each word of each sighting, the paper's O(mn)."""

    def __init__(self, sightings: Iterable[Sighting] = ()) -> None:
        self.lexicon, self.names = Lexicon(), Lexicon()
        self.scenes: list[Scene] = []
        self.scenes_named: dict[int, list[int]] = {}
        """By a term of `names`."""
        self.senses: dict[int, dict[str, WordSense]] = {}
        self.postings = Postings()
        self._numbers: dict[str, int] = {}
        self._scene_of_sighting = array("i")
        self._tallies = array("d")
        self._alphabetical: list[int] = []
        self._counts: dict[str, Column] = {}
        self.extend(sightings)

    def extend(self, sightings: Iterable[Sighting]) -> None:
        for number in {self._add(*each) for each in numbered(sightings, self.lexicon)}:
            scene = self.scenes[number]
            once = scene.lengths[0] if len(scene.lengths) == 1 else int((self.terms_of(number)[1] == 1).sum())
            self._tallies[3 * number : 3 * number + 3] = array("d", (len(scene.lengths), len(scene.terms), once))
        self.postings.settle()
        self._counts.clear()
        if len(self._alphabetical) < len(self.scenes) or not self.scenes:
            self._alphabetical += range(len(self._alphabetical), len(self.scenes))
            self._alphabetical.sort(key=[scene.name for scene in self.scenes].__getitem__)
            self.alphabetical: Integers = np.array(self._alphabetical, np.intp)
        self.scene_of_sighting: Integers = np.array(self._scene_of_sighting, np.intp)
        self.sighting_counts, self.word_counts, self.singleton_counts = np.array(self._tallies).reshape(-1, 3).T.copy()
        """For each scene: its sightings, their words, and the words that it was seen with only once."""

    def number_of(self, scene: str) -> int:
        """Return a scene's number, however its name is spelled."""
        require_text(scene)
        if (number := self._numbers.get(fold_name(scene))) is not None:
            return number
        names = [each.name for each in self.scenes]
        advice = did_you_mean(scene, names, "`wixkb scene list` shows those that there are.")
        raise WixkbError(f"There is no scene {scene!r}. {advice}")

    def counts(self, key: str) -> Column:
        """Return how often each scene was seen with a word."""
        if key not in self._counts:
            found = [self.postings.sightings_with(term) for term in self.lexicon.meant_by(key)]
            sightings = np.unique(np.concatenate([np.empty(0, np.intp), *found]))
            scenes, counts = np.unique(self.scene_of_sighting[sightings], return_counts=True)
            self._counts[key] = Column(scenes, counts.astype(float))
        return self._counts[key]

    def terms_of(self, scene: int) -> tuple[Integers, Integers]:
        """Return a scene's distinct terms, in rising order, and how often it was seen with each."""
        return np.unique(self.scenes[scene].terms, return_counts=True)

    def frequencies(self, terms: Integers) -> Integers:
        """Return in how many sightings, of any scene, each term occurs."""
        return self.postings.frequencies(terms)

    def _add(self, sighting: Sighting, words: list[int]) -> int:
        number = self._numbers.setdefault(fold_name(sighting.scene), len(self.scenes))
        if number == len(self.scenes):
            self.scenes.append(Scene(sighting.scene))
            self.scenes_named.setdefault(self.names.add(sighting.scene), []).append(number)
            self._tallies.extend((0, 0, 0))
        terms = array("i", dict.fromkeys(words))
        self.postings.append(terms)
        self._scene_of_sighting.append(number)

        scene = self.scenes[number]
        scene.terms.extend(terms)
        scene.lengths.append(len(terms))
        if sighting.category:
            scene.categories[sighting.category] = None
        for word, name, gloss in sighting.senses:
            sense = self.senses.setdefault(self.lexicon.add(word), {}).setdefault(name, WordSense())
            sense.gloss = gloss or sense.gloss
            sense.scenes[number] += 1
        return number
