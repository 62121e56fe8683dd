"""The scene dictionary of a knowledge base: `kb.scenes`."""

import os
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

import numpy as np

from wixkb.scenes.analysis import TRIALS, Analysis, analyze
from wixkb.scenes.dictionary import Dictionary
from wixkb.scenes.identification import Identification, Question, best_question, identify
from wixkb.scenes.kinds import Hierarchy
from wixkb.scenes.model import SceneModel
from wixkb.scenes.reranking import Label, SeenPage, rerank
from wixkb.scenes.scoring import Method, winners
from wixkb.scenes.senses import Sense, resolve_senses
from wixkb.scenes.sighting import Mention, Sighting, make_sighting
from wixkb.scenes.tables import read_table
from wixkb.scenes.words import key_of, listed_words
from wixkb.store import sightings as stored
from wixkb.store.database import Database
lazy from wixkb.exchange.sparql.cache import forgetting
lazy from wixkb.store.hierarchy import read_hierarchy


class SceneSummary(NamedTuple):
    scene: str
    categories: tuple[str, ...]
    sightings: int
    words: int


class Link(NamedTuple):
    """An edge of the dictionary's graph. `weight` is WAVE's, P(scene | word)."""

    scene: str
    word: str
    times_seen: int
    weight: float


class SceneMemory:
    """An associative memory from words to scenes. Every answer reflects the last write, by any process.

    >>> scenes = SceneMemory(Database())
    >>> scenes.learn("kitchen", ["stove", "sink"])
    >>> scenes.learn("bathroom", ["sink", "towel"])
    >>> [(found.scene, found.score) for found in scenes.identify("Towels by the sink", method="wave")]
    [('bathroom', 1.5), ('kitchen', 0.5)]
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._hierarchy = Hierarchy()
        self._model = SceneModel(Dictionary(), self._hierarchy)
        self._bookmark: stored.Bookmark | None = None

    def learn(
        self,
        scene: str,
        words: str | Iterable[str],
        *,
        category: str = "",
        senses: Mapping[str, str | tuple[str, str]] | None = None,
    ) -> None:
        """Add one sighting. A string is split at `,` or `;`. `senses` maps a word to a sense or (sense, gloss)."""
        mentions = [
            Mention(word, *sense) if isinstance(sense, tuple | list) else Mention(word, sense)
            for word, sense in (senses or {}).items()
        ]
        words = listed_words(words) if isinstance(words, str) else words
        self.add([make_sighting(uuid.uuid4().hex, scene, category, words, mentions)])

    def learn_table(self, path: str | os.PathLike[str], *, separator: str | None = None, **columns: str | None) -> int:
        """Add a table's sightings, as `read_table` reads them, and return how many were new."""
        return self.add(read_table(path, separator, **columns))

    def add(self, sightings: Iterable[Sighting]) -> int:
        """Add all of the sightings or none, and return how many were new."""
        with self._database.writing() as connection:
            return stored.add_sightings(connection, sightings)

    def forget(self, scene: str) -> int:
        """Remove a scene, and return how many sightings it had."""
        with forgetting(self._database) as connection:
            with self._current() as model:
                model.dictionary.number_of(scene)
            return stored.delete_sightings(connection, scene)

    def identify(
        self, words: str | Iterable[str], *, method: Method = "default", complete: bool = False, limit: int | None = 10
    ) -> Identification:
        """Return the scenes that a text or some words suggest, best first, ties by name.

        `complete` says that the words are all there is, so that absence counts too.
        """
        with self._current() as model:
            return identify(model, words, method, complete, limit)

    def senses(self, words: str | Iterable[str]) -> dict[str, list[Sense]]:
        """Return the senses of each ambiguous word, likeliest first given the other words."""
        with self._current() as model:
            return resolve_senses(model, words)

    def best_question(self, words: str | Iterable[str]) -> Question | None:
        """Return the word that would best settle the scene, or None if none would help."""
        with self._current() as model:
            return best_question(model, words)

    def rerank(self, drawings: Sequence[Mapping[Label, float]]) -> SeenPage:
        """Select the scene from each drawing's label probabilities, and revise the labels by it."""
        with self._current() as model:
            return rerank(model, drawings)

    def analyze(self, *, trials: int = TRIALS, seed: int = 0) -> Analysis:
        """Measure how well the dictionary tells its scenes apart, as the 1994 paper does."""
        with self._current() as model:
            return analyze(model, trials, seed)

    def summaries(self) -> list[SceneSummary]:
        """Return every scene, in the order of teaching."""
        with self._current() as model:
            return [
                SceneSummary(scene.name, tuple(scene.categories), len(scene.lengths), len(set(scene.terms)))
                for scene in model.dictionary.scenes
            ]

    def words_of(self, scene: str) -> list[Link]:
        """Return a scene's words, the most telling first: those that are both usual there and rare elsewhere."""
        with self._current() as model:
            dictionary, number = model.dictionary, model.dictionary.number_of(scene)
            scene, (terms, counts) = dictionary.scenes[number].name, dictionary.terms_of(number)
            weights = counts / dictionary.frequencies(terms)
            return [
                Link(scene, dictionary.lexicon.spellings[terms[place]], int(counts[place]), float(weights[place]))
                for place in winners(counts * weights, None)
            ]

    def neighbourhood(self, words: str | Iterable[str], *, scenes: int = 6, words_each: int = 6) -> list[Link]:
        """Return a small graph: the best scenes for some words, linked to those words and to their own most telling."""
        with self._current() as model:
            dictionary, found = model.dictionary, self.identify(words, limit=scenes)
            numbers = np.array([dictionary.number_of(candidate.scene) for candidate in found])
            links = []
            for word in found.words:
                column = dictionary.counts(key_of(word))
                for candidate, count in zip(found, column.at(numbers), strict=True):
                    if count:
                        links.append(Link(candidate.scene, word, int(count), float(count / column.values.sum())))
            for candidate in found:
                links += [link for link in self.words_of(candidate.scene) if link.word not in found.words][:words_each]
            return links

    def count(self) -> int:
        """Return the number of scenes."""
        with self._database.reading() as connection:
            return stored.count_scenes(connection)

    @contextmanager
    def _current(self) -> Iterator[SceneModel]:
        """Catch up on new sightings, and keep other threads away from the dictionary meanwhile."""
        with self._database.turn:
            if self._database.row(stored.LAST_BOOKMARK) != self._bookmark:
                with self._database.reading() as connection:
                    self._catch_up(connection)
            yield self._model

    def _catch_up(self, connection: Connection) -> None:
        last = stored.Bookmark(*self._database.row(stored.LAST_BOOKMARK))
        bookmark, self._bookmark = self._bookmark, None  # If this is interrupted, start again next time.
        if bookmark is not None and stored.can_resume(connection, bookmark):
            dictionary = self._model.dictionary
            dictionary.extend(stored.read_sightings(connection, bookmark.position))
        else:
            dictionary = Dictionary(stored.read_sightings(connection))
        if not last.hierarchy:
            self._hierarchy = Hierarchy()
        elif bookmark is None or bookmark.hierarchy != last.hierarchy:
            self._hierarchy = read_hierarchy(connection)
        self._model, self._bookmark = SceneModel(dictionary, self._hierarchy), last


@contextmanager
def open_scenes(path: Path, *, create: bool) -> Iterator[SceneMemory]:
    """Open a knowledge base's scenes alone, which is far quicker than loading the recogniser."""
    with closing(Database(path, create=create)) as database:
        yield SceneMemory(database)
