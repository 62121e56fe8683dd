"""Where the two papers meet: drawings' label probabilities select a scene, and the scene re-ranks the labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wixkb.learning.answer import doubts
from wixkb.scenes.dictionary import Floats
from wixkb.scenes.identification import LIKELY, Candidate, by_word, candidates
from wixkb.scenes.model import SceneModel, log_odds_elsewhere
from wixkb.scenes.postings import Integers
from wixkb.scenes.scoring import probabilities, proposed, winners
from wixkb.support.errors import WixkbError

_SCENES_SHOWN = 10
# Gains a point of accuracy when a page's objects all differ, and loses half a point when every page has a pair.
_ODDS_OF_A_PAIR = 0.5

Label = str | int


class SeenObject(NamedTuple):
    """A drawing's label in the light of the scene, and by its shape alone. `box` is (x, y, width, height)."""

    label: Label
    confidence: float
    label_alone: Label
    confidence_alone: float
    probabilities: dict[Label, float]
    box: tuple[int, int, int, int] | None = None

    @property
    def unsure(self) -> bool:
        """Even in the light of the scene, it is a stranger or a close call."""
        chances = np.array([[*self.probabilities.values()]])
        return doubts(chances.sum(axis=1), chances / chances.sum()) != [None]


class SeenPage(NamedTuple):
    """A page's likeliest scenes, best first, its drawings, and those of their labels that no scene has."""

    scenes: list[Candidate]
    objects: list[SeenObject]
    unknown_words: list[str]

    @property
    def unsure(self) -> bool:
        """No scene is likelier than not."""
        return not self.scenes or self.scenes[0].score <= LIKELY

    def to_json(self) -> dict[str, object]:
        return {
            "scenes": [scene._asdict() for scene in self.scenes],
            "objects": [seen._asdict() | {"unsure": seen.unsure} for seen in self.objects],
            "unsure": self.unsure,
            "unknown_words": self.unknown_words,
        }


def rerank(model: SceneModel, drawings: Sequence[Mapping[Label, float]]) -> SeenPage:
    """Infer the scene and the labels together, from each drawing's probability for each label.

    A drawing is a soft word: its evidence for a scene is the sum over labels of P(label | drawing) P(label | scene).
    A label that the dictionary does not know keeps its probability and, if it was the best, its place.
    """
    if not all(drawing and min(drawing.values()) >= 0 and 0 < sum(drawing.values()) < 1.001 for drawing in drawings):
        raise WixkbError("Each drawing needs its labels' probabilities: none negative, and summing to at most 1.")
    labels = dict.fromkeys(label for drawing in drawings for label, chance in drawing.items() if chance)
    keys = {label: key for label in labels if (key := _key_of_label(model, str(label)))}
    unknown = list(dict.fromkeys(str(_best(drawing)) for drawing in drawings if _best(drawing) not in keys))
    if not any(_best(drawing) in keys for drawing in drawings):
        return SeenPage([], [_revise(drawing, {}) for drawing in drawings], unknown)

    shapes = np.array([[drawing.get(label, 0.0) for label in keys] for drawing in drawings])
    scenes, fits = _fits(model, list(keys.values()))
    known = shapes.sum(axis=1, keepdims=True)
    evidence = shapes @ fits + np.maximum(1 - known, 0)
    log_prior = np.append(model.log_prior, log_odds_elsewhere(max(float((1 - known).sum()), 0)))
    belief = probabilities(log_prior + np.log(evidence).sum(axis=0))
    revised = _scale_rows(shapes * ((belief / evidence) @ fits.T), known)
    revised = _scale_rows(revised * (1 - (1 - _ODDS_OF_A_PAIR) * _chance_of_one_twin(revised)), known)
    objects = [
        _revise(drawing, dict(zip(keys, row, strict=True)))
        for drawing, row in zip(drawings, revised.tolist(), strict=True)
    ]

    best = scenes[winners(belief[scenes], _SCENES_SHOWN)]
    words = list(dict.fromkeys(str(seen.label) for seen in objects))
    bits = np.log2(evidence[:, best]).T @ np.array([[str(seen.label) == word for word in words] for seen in objects])
    return SeenPage(candidates(model.dictionary, best, belief[best], by_word(words, bits)), objects, unknown)


def _scale_rows(table: Floats, totals: Floats) -> Floats:
    return table / np.maximum(table.sum(axis=1, keepdims=True), np.finfo(float).tiny) * totals


def _chance_of_one_twin(chances: Floats) -> Floats:
    """Return, for each drawing and label, the chance that exactly one other drawing has the label.

    A scene says that a word is likely, not that it is likely twice. Three or more are a crowd, and left alone.

    >>> _chance_of_one_twin(np.array([[0.5], [0.5], [0.0]])).ravel().tolist()
    [0.5, 0.5, 0.5]
    """
    lacks = np.maximum(1 - chances, 1e-6)
    odds = chances / lacks
    return lacks.prod(axis=0) / lacks * (odds.sum(axis=0) - odds)


def _best(chances: Mapping[Label, float]) -> Label:
    return max(chances, key=chances.__getitem__)


def _revise(alone: Mapping[Label, float], known: Mapping[Label, float]) -> SeenObject:
    ranked = sorted(((label, known.get(label, chance)) for label, chance in alone.items()), key=lambda pair: -pair[1])
    first, revised = _best(alone), dict(ranked)
    label = _best(revised) if first in known else first
    return SeenObject(label, revised[label], first, alone[first], revised)


def _key_of_label(model: SceneModel, label: str) -> str | None:
    """Return the one thing that a label names, if the dictionary has it."""
    known, *others = model.reader.read(label)
    return next(filter(model.is_thing, known), None) if len(known) == 1 and not any(others) else None


def _fits(model: SceneModel, keys: list[str]) -> tuple[Integers, Floats]:
    """Return the scenes that have any of the words, and how well each word fits every scene and then an untaught one.

    1 is a typical fit.
    """
    scenes, cues = np.arange(len(model.log_prior)), [*map(model.cue, keys)]
    support = np.array([model.support(key, 0).at(scenes) for key in keys])
    ratios = support - np.outer([cue.reliability for cue in cues], model.dilution(0))
    counts = np.array([cue.total for cue in cues])
    fits = np.exp(np.pad(ratios, ((0, 0), (0, 1)))) * (counts / counts.mean())[:, None]
    # Only learned labels can be seen, so a scene's other words should not count fully against it. Halfway did best.
    return proposed(model.dictionary, support.sum(axis=0)), fits / np.sqrt(fits.mean(axis=0))
