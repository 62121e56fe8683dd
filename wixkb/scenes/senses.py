"""Choosing among a word's senses by the scene that its context suggests."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from wixkb.scenes.dictionary import Dictionary, Floats, WordSense
from wixkb.scenes.model import SceneModel
from wixkb.scenes.scoring import probabilities

_SETTLED_ODDS, _ODDS_FROM_CONTEXT = 2.0, 2.0
"""A sense is settled at these odds, if the context has multiplied them by as much."""


class Sense(NamedTuple):
    """A sense, its probability in context and without (`prior`), and the scene that speaks most for it."""

    sense: str
    gloss: str
    probability: float
    prior: float
    scene: str
    settled: bool
    """The context makes this the meaning. Being the commonest sense is not enough."""


def resolve_senses(model: SceneModel, text: str | Iterable[str]) -> dict[str, list[Sense]]:
    """Return the senses of each word that has several, likeliest first.

    P(sense | word, context) is the sum over scenes of P(sense | word, scene) P(scene | word, context).
    """
    dictionary, reading = model.dictionary, model.reader.read(text)
    terms = {key: dictionary.lexicon.terms.get(key, -1) for key in reading.known}
    ambiguous = {key: senses for key, term in terms.items() if len(senses := dictionary.senses.get(term, {})) > 1}
    if not ambiguous:
        return {}
    evidence, resolved = model.evidence(reading), {}
    for key, senses in ambiguous.items():
        context = model.without(evidence, key)
        resolved[dictionary.lexicon.spelling(key)] = _weigh(
            dictionary, senses, model.log_ratios(context) * context.independence
        )
    return resolved


def _weigh(dictionary: Dictionary, senses: dict[str, WordSense], context: Floats) -> list[Sense]:
    links = [(place, *link) for place, sense in enumerate(senses.values()) for link in sense.scenes.items()]
    owners, scenes, counts = np.array(links).T
    belief = probabilities(np.log(counts) + context[scenes])
    weighed = []
    for place, (name, sense) in enumerate(senses.items()):
        own = owners == place
        scene = dictionary.scenes[scenes[own][belief[own].argmax()]].name
        chance, prior = float(belief[own].sum()), float(counts[own].sum() / counts.sum())
        settled = chance > (1 - chance) * max(_SETTLED_ODDS, _ODDS_FROM_CONTEXT * prior / (1 - prior))
        weighed.append(Sense(name, sense.gloss, chance, prior, scene, settled))
    return sorted(weighed, key=lambda sense: -sense.probability)
