"""Where the two papers meet: drawings' label probabilities select a scene, and the scene re-ranks the labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wixkb.scenes.dictionary import Dictionary, Floats
from wixkb.scenes.identification import Candidate, candidates
from wixkb.scenes.scoring import probabilities, winners

_SCENES_SHOWN = 10
_SCENES_WEIGHED = 1000


class SeenObject(NamedTuple):
    """A drawing's label in the light of the scene, and by its shape alone. `box` is (x, y, width, height)."""

    label: str
    confidence: float
    label_alone: str
    confidence_alone: float
    probabilities: dict[str, float]
    box: tuple[int, int, int, int] | None = None


class SeenPage(NamedTuple):
    """A page's likeliest scenes, best first, its drawings, and those of their labels that no scene has."""

    scenes: list[Candidate]
    objects: list[SeenObject]
    unknown_words: list[str]

    def to_json(self) -> dict[str, object]:
        return {
            "scenes": [scene._asdict() for scene in self.scenes],
            "objects": [seen._asdict() for seen in self.objects],
            "unknown_words": self.unknown_words,
        }


def rerank(dictionary: Dictionary, drawings: Sequence[Mapping[str, float]]) -> SeenPage:
    """Infer the scene and the labels together, from each drawing's probability for each label.

    A drawing is a soft word: its evidence for a scene is the sum over labels of P(label | drawing) P(label | scene).
    A label that the dictionary does not know keeps its probability and, if it was the best, its place.
    """
    labels = list(dict.fromkeys(label for drawing in drawings for label in drawing))
    keys = {label: key for label in labels if (key := _key_of_label(dictionary, label))}
    alone = [max(drawing, key=drawing.__getitem__) for drawing in drawings]
    unknown = list(dict.fromkeys(label for label in alone if label not in keys))
    revised = [dict(drawing) for drawing in drawings]
    scenes = []
    if any(label in keys for label in alone):
        shapes = np.array([[drawing.get(label, 0.0) for label in keys] for drawing in drawings])
        fits, log_prior = _fits(dictionary, list(keys.values()))
        known = shapes.sum(axis=1, keepdims=True)
        evidence = shapes @ fits + np.maximum(1 - known, 0)
        belief = probabilities(log_prior + np.log(evidence).sum(axis=0))
        joint = shapes * ((belief / evidence) @ fits.T)
        joint *= known / np.maximum(joint.sum(axis=1, keepdims=True), np.finfo(float).tiny)
        for drawing, row in zip(revised, joint.tolist(), strict=True):
            drawing.update((label, chance) for label, chance in zip(keys, row, strict=True) if label in drawing)
    chosen = [
        max(drawing, key=drawing.__getitem__) if label in keys else label
        for drawing, label in zip(revised, alone, strict=True)
    ]
    if any(label in keys for label in alone):
        best = winners(belief, _SCENES_SHOWN)
        words = list(dict.fromkeys(chosen))
        by_word = np.array([[label == word for word in words] for label in chosen])
        scenes = candidates(dictionary, best, belief[best], words, np.log2(evidence[:, best]).T @ by_word)
    objects = [
        SeenObject(label, after[label], first, before[first], dict(sorted(after.items(), key=lambda item: -item[1])))
        for label, first, before, after in zip(chosen, alone, drawings, revised, strict=True)
    ]
    return SeenPage(scenes, objects, unknown)


def _key_of_label(dictionary: Dictionary, label: str) -> str | None:
    """Return the term that a label names. Part of a compound will not do: a star is no star anise."""
    known, unknown = dictionary.lexicon.read(label)
    return known[0] if len(known) == 1 and not unknown and known[0] in dictionary.lexicon.terms else None


def _fits(dictionary: Dictionary, keys: list[str]) -> tuple[Floats, Floats]:
    support = np.zeros((len(keys), len(dictionary.scenes)))
    for row, key in zip(support, keys, strict=True):
        scenes, values = dictionary.support(key)
        row[scenes] = values
    rates = np.array([dictionary.counts(key).values.sum() for key in keys])
    fits = np.exp(support - dictionary.log_dilution) * (rates / rates.mean())[:, None]
    return fits, dictionary.log_prior
