"""Turning the labels' scores into probabilities, and knowing when to be unsure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wixkb.learning.answer import Answer, doubts
from wixkb.learning.example import Example
from wixkb.learning.labels import Label
from wixkb.learning.recognizer import Judgements, Recognizer
from wixkb.learning.settings import Settings

_USUAL_INVERSE_TEMPERATURE = 5.0
_ONE_SHOT_INVERSE_TEMPERATURE = 6.5
_FLOOR = 0.1
_PRIOR_WEIGHT = 3.0


def answers(judgements: Judgements, recognizer: Recognizer, labels: tuple[Label, ...]) -> list[Answer]:
    (scores, nearest), bars = judgements, recognizer.bars
    best = scores.argmax(axis=1)
    needed = bars.needed(best, nearest, scores.max(axis=1) / recognizer.library.balance[best])
    familiarity = bars.familiarity(best, nearest, needed) * (nearest > 0)
    distributions = probabilities(scores, recognizer.settings.inverse_temperature)
    confidences, reasons = (familiarity * distributions.max(axis=1)).tolist(), doubts(familiarity, distributions)
    columns = (each.tolist() for each in (familiarity, np.minimum(nearest, 1), needed))
    return [
        Answer(labels[number], *fields, labels=labels, distribution=distribution)
        for number, distribution, *fields in zip(
            best.tolist(), distributions, confidences, reasons, *columns, strict=True
        )
    ]


def calibrated(recognizer: Recognizer, sample: Sequence[Example]) -> Settings:
    """Fit the inverse temperature to how examples fare when left out. A few examples move it only a little."""
    settings = recognizer.settings
    items = Counter(each.label for each in recognizer.library.entries if not any(each.variation))
    sample = [example for example in sample if items[example.label] > 1]
    if not sample:
        return replace(settings, inverse_temperature=_ONE_SHOT_INVERSE_TEMPERATURE)
    left_out, truth = recognizer.judge_left_out(sample, settings.cases_of(sample))

    def loss(step: float) -> float:
        found = probabilities(left_out.scores, _USUAL_INVERSE_TEMPERATURE * np.exp(step))
        return float(_PRIOR_WEIGHT * step**2 - np.log(found[np.arange(len(truth)), truth] + 1e-4).sum())

    step = min(np.linspace(-2.5, 2.5, 101), key=loss)
    return replace(settings, inverse_temperature=round(float(_USUAL_INVERSE_TEMPERATURE * np.exp(step)), 3))


def probabilities(scores: NDArray[np.floating], inverse_temperature: float) -> NDArray[np.float64]:
    """Return p ∝ (floor + score) ^ inverse_temperature, continued below a score of zero as an exponential."""
    logits = inverse_temperature * (np.log(_FLOOR + np.maximum(scores, 0)) + np.minimum(scores, 0))
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
