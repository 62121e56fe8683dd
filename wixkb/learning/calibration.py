"""Turning the labels' scores into probabilities, and knowing when to be unsure."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wixkb.learning.answer import Answer
from wixkb.learning.labels import Label
from wixkb.learning.recognizer import Judgements
from wixkb.learning.settings import Settings

_USUAL_INVERSE_TEMPERATURE = 5.0
_ONE_SHOT_INVERSE_TEMPERATURE = 6.5
_FADING, _LEAST_TRUST = 0.08, 0.1
_FLOOR = 0.1
_PRIOR_WEIGHT = 3.0
_CLOSE_CALL = 1.25
_UNFAMILIAR_SHARE = 0.03
_LEAST_EVIDENCE = 30


def answers(judgements: Judgements, labels: tuple[Label, ...], settings: Settings) -> list[Answer]:
    nearest = judgements.nearest
    # What resembles nothing may still lean to one label, but that says little.
    trust = np.clip(1 - (settings.novelty_threshold - nearest) / _FADING, _LEAST_TRUST, 1)
    distributions = _probabilities(judgements.scores, settings.inverse_temperature * trust[:, None])
    ranked = np.sort(np.pad(distributions, ((0, 0), (1, 0))))
    unsure = (nearest < settings.novelty_threshold) | (ranked[:, -1] < _CLOSE_CALL * ranked[:, -2])
    columns = distributions.argmax(axis=1).tolist(), ranked[:, -1].tolist(), unsure.tolist(), nearest.tolist()
    return [
        Answer(labels[best], confidence, doubt, min(similarity, 1.0), labels, distribution)
        for best, confidence, doubt, similarity, distribution in zip(*columns, distributions, strict=True)
    ]


def uncalibrated(settings: Settings) -> Settings:
    """Return the settings with the calibration that usually suits one example of each label."""
    novelty_threshold = settings.recipe.decision.usual_novelty_threshold
    return replace(settings, inverse_temperature=_ONE_SHOT_INVERSE_TEMPERATURE, novelty_threshold=novelty_threshold)


def calibrated(settings: Settings, left_out: Judgements, truth: NDArray[np.int64]) -> Settings:
    """Fit the settings to how examples fared when left out. A few examples move them only a little."""
    scores, usual = left_out.scores, uncalibrated(settings)

    def loss(step: float) -> float:
        probabilities = _probabilities(scores, _USUAL_INVERSE_TEMPERATURE * np.exp(step))[np.arange(len(truth)), truth]
        return float(_PRIOR_WEIGHT * step**2 - np.log(probabilities + 1e-4).sum())

    inverse_temperature = _USUAL_INVERSE_TEMPERATURE * np.exp(min(np.linspace(-2.5, 2.5, 101), key=loss))
    trust = len(truth) / (len(truth) + _LEAST_EVIDENCE)
    seen = np.quantile(left_out.nearest, _UNFAMILIAR_SHARE)
    novelty_threshold = min(seen, trust * seen + (1 - trust) * usual.novelty_threshold)
    return replace(
        settings,
        inverse_temperature=round(float(inverse_temperature), 3),
        novelty_threshold=round(float(novelty_threshold), 3),
    )


def _probabilities(
    scores: NDArray[np.floating], inverse_temperature: float | NDArray[np.floating]
) -> NDArray[np.float64]:
    """Return p ∝ (floor + score) ^ inverse_temperature, continued below a score of zero as an exponential."""
    logits = inverse_temperature * (np.log(_FLOOR + np.maximum(scores, 0)) + np.minimum(scores, 0))
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)
