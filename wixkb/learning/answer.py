"""What a knowledge base says of a drawing or a description."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.learning.labels import Label

Doubt = Literal["stranger", "close call", "photograph", "page"]
"""The input is probably none of the labels; no one label stands out; it is no drawing at all; it is many."""

_ALTERNATIVES = 4
_CLOSE_CALL, _LEAST_CONFIDENCE = 1.1, 0.2


def doubts(familiarity: NDArray[np.floating], distributions: NDArray[np.float64]) -> list[Doubt | None]:
    """Say why each input is unsure, if it is, from a row of probabilities that suppose one label to be right."""
    second, best = np.sort(np.pad(distributions, ((0, 0), (1, 0))))[:, -2:].T
    is_close = (best < _CLOSE_CALL * second) | (familiarity * best < _LEAST_CONFIDENCE)
    return [*np.select([familiarity < 0.5, is_close], ["stranger", "close call"], np.array(None)).tolist()]


class Alternative(NamedTuple):
    label: Label
    confidence: float


@dataclass(frozen=True, eq=False, slots=True)
class Answer:
    """The likeliest label, and how far to trust it."""

    label: Label
    confidence: float
    """The probability that it is right, given that the input may be none of the labels."""
    doubt: Doubt | None
    """Why it is unsure, if it is."""
    familiarity: float
    """The probability that it is one of the labels, whichever that may be."""
    similarity: float
    """How similar the label's closest reminding is, from 0 to 1."""
    needed: float
    """The similarity at which `familiarity` would be a half."""
    labels: tuple[Label, ...] = field(repr=False, kw_only=True)
    distribution: NDArray[np.float64] = field(repr=False, kw_only=True)

    @property
    def unsure(self) -> bool:
        return self.doubt is not None

    @property
    def probabilities(self) -> dict[Label, float]:
        """Every label's probability, highest first, supposing that one of them is right. They sum to one."""
        return {self.labels[number]: float(self.distribution[number]) for number in self._order}

    @property
    def confidences(self) -> dict[Label, float]:
        """Every label's confidence, highest first. They sum to `familiarity`."""
        return {label: self.familiarity * probability for label, probability in self.probabilities.items()}

    @property
    def alternatives(self) -> list[Alternative]:
        """The next few labels, best first."""
        confidences = self.familiarity * self.distribution
        return [Alternative(self.labels[each], float(confidences[each])) for each in self._order[1 : 1 + _ALTERNATIVES]]

    @property
    def _order(self) -> list[int]:
        return [*np.argsort(-self.distribution, kind="stable").tolist()]

    def ruled_out(self, doubt: Doubt) -> Answer:
        """Return this answer for a picture that is not one drawing, and so is none of the labels."""
        return replace(self, confidence=0.0, doubt=doubt, familiarity=0.0)

    def to_json(self) -> dict[str, Any]:
        alternatives = [alternative._asdict() for alternative in self.alternatives]
        fields = {name: getattr(self, name) for name in ("label", "confidence", "unsure", "doubt", "familiarity")}
        return fields | {"alternatives": alternatives}
