"""What a knowledge base says of a drawing or a description."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.learning.labels import Label

_ALTERNATIVES = 4


class Alternative(NamedTuple):
    label: Label
    confidence: float


@dataclass(frozen=True, eq=False, slots=True)
class Answer:
    """The likeliest label.

    `confidence` is the probability that it is right, supposing that one of the labels is. `unsure` marks an input that
    resembles nothing learned, or two labels about equally.
    """

    label: Label
    confidence: float
    unsure: bool
    similarity: float
    """How similar the best reminding is, from 0 to 1."""
    labels: tuple[Label, ...] = field(repr=False)
    distribution: NDArray[np.float64] = field(repr=False)

    @property
    def probabilities(self) -> dict[Label, float]:
        """Every label's probability, highest first."""
        order = np.argsort(-self.distribution, kind="stable").tolist()
        return {self.labels[number]: float(self.distribution[number]) for number in order}

    @property
    def alternatives(self) -> list[Alternative]:
        """The next few labels, best first."""
        order = np.argsort(-self.distribution, kind="stable")[1 : 1 + _ALTERNATIVES].tolist()
        return [Alternative(self.labels[number], float(self.distribution[number])) for number in order]

    def for_photograph(self) -> "Answer":
        """Return this answer for a picture that is no drawing, and so is none of the labels."""
        return replace(self, confidence=0.0, unsure=True)

    def to_json(self) -> dict[str, Any]:
        alternatives = [alternative._asdict() for alternative in self.alternatives]
        return {"label": self.label, "confidence": self.confidence, "unsure": self.unsure, "alternatives": alternatives}
