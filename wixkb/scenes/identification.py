"""Naming the scene that some words come from, and the word to ask about when that is uncertain."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, get_args

import numpy as np

from wixkb.scenes.dictionary import Dictionary, Floats, Integers
from wixkb.scenes.scoring import Method, probabilities, score_as_complete, score_scenes, weights, winners
from wixkb.support.errors import WixkbError

_METHODS = get_args(Method)
_SHORTLIST = 30
_BITS_WORTH_ASKING = 0.01


class Candidate(NamedTuple):
    """A scene, and what each word did for it.

    By default `score` is a probability, and a contribution is in bits: 1 if the word is twice as likely in this scene
    as in general, negative if it is less likely. In WAVE and EXACT the contributions are weights that sum to `score`.
    """

    scene: str
    score: float
    contributions: dict[str, float]
    categories: tuple[str, ...]


class Identification(list[Candidate]):
    """The scenes, best first; empty if no word is known. It also says how the words were read."""

    def __init__(self, candidates: Iterable[Candidate], words: list[str], unknown_words: list[str]) -> None:
        super().__init__(candidates)
        self.words = words
        self.unknown_words = unknown_words

    def to_json(self) -> dict[str, object]:
        return {"scenes": [one._asdict() for one in self], "words": self.words, "unknown_words": self.unknown_words}


class Question(NamedTuple):
    """A word to ask about, the information that the answer is expected to give, and the best scene after each."""

    word: str
    bits: float
    if_present: str
    if_absent: str


def identify(
    dictionary: Dictionary, text: str | Iterable[str], method: Method, complete: bool, limit: int | None
) -> Identification:
    """Let the words propose scenes (expectation) and, by default, rank those by likelihood (evaluation)."""
    if method not in _METHODS:
        raise WixkbError(f"There is no method {method!r}. Choose default, wave or exact.")
    if complete and method != "default":
        raise WixkbError(f"The method {method!r} takes no account of absent words. Use the default with `complete`.")
    if limit is not None and limit < 1:
        raise WixkbError(f"The number of scenes must be at least 1, not {limit}.")
    keys, unknown = dictionary.lexicon.read(text)
    if not keys:
        return Identification([], [], unknown)
    scenes, scores = score_scenes(dictionary, keys, method)
    if complete:
        scenes = scenes[np.sort(winners(scores, _SHORTLIST))]
        scores = score_as_complete(dictionary, keys, scenes)
    if method == "default":
        scores = probabilities(scores)
    best = winners(scores, limit)
    scenes = scenes[best]
    words = [dictionary.lexicon.spelling(key) for key in keys]
    contributions = _contributions(dictionary, keys, scenes, method)
    return Identification(candidates(dictionary, scenes, scores[best], words, contributions), words, unknown)


def candidates(
    dictionary: Dictionary, scenes: Integers, scores: Floats, words: Sequence[str], contributions: Floats
) -> list[Candidate]:
    """Name the scenes. `contributions` has a row for each of them and a column for each word."""
    named = map(dictionary.scenes.__getitem__, scenes.tolist())
    return [
        Candidate(scene.name, score, dict(zip(words, row, strict=True)), tuple(scene.categories))
        for scene, score, row in zip(named, scores.tolist(), contributions.tolist(), strict=True)
    ]


def best_question(dictionary: Dictionary, text: str | Iterable[str]) -> Question | None:
    """Return the word whose presence or absence says most about the scene, of those that could change the winner."""
    keys, _ = dictionary.lexicon.read(text)
    if not keys:
        return None
    scenes, scores = score_scenes(dictionary, keys, "default")
    best = winners(scores, _SHORTLIST)
    scenes, belief = scenes[best], probabilities(scores[best])
    rows = [dictionary.terms_of(scene) for scene in scenes]
    terms = np.unique(np.concatenate([own for own, _ in rows]))
    chances = np.zeros((len(scenes), len(terms)))
    for row, scene, (own, times) in zip(chances, scenes, rows, strict=True):
        row[np.searchsorted(terms, own)] = times / dictionary.sighting_counts[scene]
    bits = _entropy(belief @ chances) - belief @ _entropy(chances)
    bits[np.isin(terms, [term for key in keys for term in dictionary.lexicon.meant_by(key)])] = 0
    present, absent = (scenes[(belief[:, None] * chance).argmax(axis=0)] for chance in (chances, 1 - chances))
    bits[present == absent] = 0
    choice = int(bits.argmax())
    if bits[choice] < _BITS_WORTH_ASKING:
        return None
    word = dictionary.lexicon.spellings[terms[choice]]
    return Question(word, float(bits[choice]), *(dictionary.scenes[best[choice]].name for best in (present, absent)))


def _contributions(dictionary: Dictionary, keys: Sequence[str], scenes: Integers, method: Method) -> Floats:
    table = np.array([weights(dictionary, key, method).at(scenes) for key in keys])
    return ((table - dictionary.log_dilution[scenes]) / math.log(2) if method == "default" else table).T


def _entropy(chance: Floats) -> Floats:
    """Return the entropy in bits of each yes-or-no answer."""
    yes = chance.clip(1e-12, 1 - 1e-12)
    return -yes * np.log2(yes) - (1 - yes) * np.log2(1 - yes)
