"""Naming the scene that some words come from, and the word to ask about when that is uncertain."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, get_args

import numpy as np

from wixkb.scenes.dictionary import Dictionary, Floats, summed
from wixkb.scenes.model import Evidence, SceneModel
from wixkb.scenes.postings import Integers
from wixkb.scenes.reading import Reader, Reading
from wixkb.scenes.scoring import Method, probabilities, proposed, score_as_complete, weights, winners
from wixkb.support.errors import WixkbError

LIKELY = 0.5
"""Up to this probability, a scene is a guess."""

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

    __slots__ = ("denied_words", "none_of_these", "unknown_words", "unsure", "words")

    def __init__(self, candidates: list[Candidate], reading: Reading, unsure: bool, rest: float | None) -> None:
        super().__init__(candidates)
        self.words = [*candidates[0].contributions] if candidates else []
        self.unknown_words, self.denied_words = [*reading.unknown], [*reading.denied]
        self.unsure = unsure
        """The best scene is no likelier than not or, in WAVE and EXACT, is tied."""
        self.none_of_these = rest
        """The probability of a scene that the words do not suggest, taught or not. WAVE and EXACT give None."""

    def to_json(self) -> dict[str, object]:
        fields = ("unsure", "none_of_these", "words", "unknown_words", "denied_words")
        return {"scenes": [one._asdict() for one in self]} | {name: getattr(self, name) for name in fields}


class Question(NamedTuple):
    """A word to ask about, the information that the answer is expected to give, and the best scene after each."""

    word: str
    bits: float
    if_present: str
    if_absent: str


def identify(
    model: SceneModel, text: str | Iterable[str], method: Method, complete: bool, limit: int | None
) -> Identification:
    """Let the words propose scenes (expectation) and, by default, rank those by likelihood (evaluation)."""
    if method not in _METHODS:
        raise WixkbError(f"There is no method {method!r}. Choose default, wave or exact.")
    if complete and method != "default":
        raise WixkbError(f"The method {method!r} takes no account of absent words. Use the default with `complete`.")
    if limit is not None and limit < 1:
        raise WixkbError(f"The number of scenes must be at least 1, not {limit}.")
    if method != "default":
        return _by_activation(model.dictionary, text, method, limit)
    reading = model.reader.read(text)
    if not reading.known:
        return Identification([], reading, True, 1.0)
    evidence = model.evidence(reading)
    scenes = proposed(model.dictionary, evidence.support)
    scores = model.probabilities(evidence)[scenes]
    if complete:
        scenes, scores = _as_complete(model, evidence, scenes, scores)
    best = winners(scores, limit)
    shown = scenes[best]
    found = candidates(model.dictionary, shown, scores[best], model.contributions(evidence, shown))
    return Identification(found, reading, found[0].score <= LIKELY, max(1 - float(scores.sum()), 0))


def _by_activation(
    dictionary: Dictionary, text: str | Iterable[str], method: Method, limit: int | None
) -> Identification:
    """The paper knows no names of scenes, and no kinds."""
    reading = Reader([dictionary.lexicon]).read(text)
    if not reading.known:
        return Identification([], reading, True, None)
    columns = [weights(dictionary, key, method) for key in reading.known]
    activations, words = summed(columns, len(dictionary.scenes)), [*map(dictionary.lexicon.spelling, reading.known)]
    scenes = proposed(dictionary, activations)
    best = scenes[winners(activations[scenes], limit)]
    table = np.array([each.at(best) for each in columns]).T
    found = candidates(dictionary, best, activations[best], by_word(words, table))
    return Identification(found, reading, np.isclose(activations, found[0].score).sum().item() > 1, None)


def _as_complete(model: SceneModel, evidence: Evidence, scenes: Integers, scores: Floats) -> tuple[Integers, Floats]:
    """Share the scenes' probability out again among the best few, by their other words too."""
    keys = [key for key in evidence.weights if model.dictionary.lexicon.has(key)]
    if not keys:
        return scenes, scores
    best = scenes[np.sort(winners(scores, _SHORTLIST))]
    log_odds = score_as_complete(model.dictionary, keys, best)
    for key, weight in evidence.weights.items():  # Names and kinds are in no sighting, and count as they did.
        column = model.cue(key).named if key in keys else model.support(key, evidence.straying)
        log_odds += weight * column.at(best)
    return best, scores.sum() * probabilities(log_odds)


def candidates(
    dictionary: Dictionary, scenes: Integers, scores: Floats, contributions: list[dict[str, float]]
) -> list[Candidate]:
    named = map(dictionary.scenes.__getitem__, scenes.tolist())
    return [
        Candidate(scene.name, score, parts, tuple(scene.categories))
        for scene, score, parts in zip(named, scores.tolist(), contributions, strict=True)
    ]


def by_word(words: Sequence[str], table: Floats) -> list[dict[str, float]]:
    """Name the columns of each row."""
    return [dict(zip(words, row, strict=True)) for row in table.tolist()]


def best_question(model: SceneModel, text: str | Iterable[str]) -> Question | None:
    """Return the word whose presence or absence says most about the scene, of those that could change the winner."""
    dictionary, reading = model.dictionary, model.reader.read(text)
    if not reading.known:
        return None
    evidence = model.evidence(reading)
    scenes = proposed(dictionary, evidence.support)
    scores = model.probabilities(evidence)[scenes]
    best = winners(scores, _SHORTLIST)
    scenes, belief = scenes[best], scores[best] / scores[best].sum()
    rows = [dictionary.terms_of(scene) for scene in scenes]
    terms = np.unique(np.concatenate([own for own, _ in rows]))
    chances = np.zeros((len(scenes), len(terms)))
    for row, scene, (own, times) in zip(chances, scenes, rows, strict=True):
        row[np.searchsorted(terms, own)] = times / dictionary.sighting_counts[scene]
    bits = _entropy(belief @ chances) - belief @ _entropy(chances)
    bits[np.isin(terms, [*dictionary.lexicon.meant_by(key) for key in reading.known | reading.denied])] = 0
    present, absent = (scenes[(belief[:, None] * chance).argmax(axis=0)] for chance in (chances, 1 - chances))
    bits[present == absent] = 0
    choice = int(bits.argmax())
    if bits[choice] < _BITS_WORTH_ASKING:
        return None
    word = dictionary.lexicon.spellings[terms[choice]]
    return Question(word, float(bits[choice]), *(dictionary.scenes[best[choice]].name for best in (present, absent)))


def _entropy(chance: Floats) -> Floats:
    """Return the entropy in bits of each yes-or-no answer."""
    yes = chance.clip(1e-12, 1 - 1e-12)
    return -yes * np.log2(yes) - (1 - yes) * np.log2(1 - yes)
