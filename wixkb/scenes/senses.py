"""Choosing among a word's senses by the scene that its context suggests."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wixkb.scenes.dictionary import Dictionary, Floats, WordSense
from wixkb.scenes.scoring import activation, independence, probabilities


class Sense(NamedTuple):
    """A sense, its probability in context and without (`prior`), and the scene that speaks most for it."""

    sense: str
    gloss: str
    probability: float
    prior: float
    scene: str


def resolve_senses(dictionary: Dictionary, text: str | Iterable[str]) -> dict[str, list[Sense]]:
    """Return the senses of each word that has several, likeliest first.

    P(sense | word, context) is the sum over scenes of P(sense | word, scene) P(scene | word, context).
    """
    lexicon = dictionary.lexicon
    keys, _ = lexicon.read(text)
    ambiguous = [key for key in keys if len(dictionary.senses.get(lexicon.terms.get(key, -1), ())) > 1]
    if not ambiguous:
        return {}
    others = len(keys) - 1
    fit = activation(dictionary, keys, "default") - others * dictionary.log_dilution
    resolved = {}
    for key in ambiguous:
        scenes, own = dictionary.support(key)
        context = fit.copy()
        context[scenes] -= own
        senses = dictionary.senses[lexicon.terms[key]]
        resolved[lexicon.spelling(key)] = _weigh(dictionary, senses, context * independence(max(others, 1)))
    return resolved


def _weigh(dictionary: Dictionary, senses: dict[str, WordSense], context: Floats) -> list[Sense]:
    links = [(place, *link) for place, sense in enumerate(senses.values()) for link in sense.scenes.items()]
    owners, scenes, counts = np.array(links).T
    belief = probabilities(np.log(counts) + context[scenes])
    weighed = []
    for place, (name, sense) in enumerate(senses.items()):
        own = owners == place
        scene = dictionary.scenes[scenes[own][belief[own].argmax()]].name
        weighed.append(
            Sense(name, sense.gloss, float(belief[own].sum()), float(counts[own].sum() / counts.sum()), scene)
        )
    return sorted(weighed, key=lambda sense: -sense.probability)
