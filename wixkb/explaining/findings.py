"""What an explanation is made of."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from wixkb.learning.labels import Label


class Contribution(NamedTuple):
    """What one part of a drawing, or one fact of a description, did for the answer."""

    part: str
    score: float
    """What it added to the answer's score."""
    margin: float
    """That, less what it added to the rival's."""


class Decisive(NamedTuple):
    """The part of a drawing that the answer most depends on, for its size, and what happens when it is erased."""

    part: str
    lead: float
    """The answer's score less the runner-up's."""
    lead_without: float
    label_without: Label
    section: int
    """Where it is in the drawing's figure."""

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("part", "lead", "lead_without", "label_without")}


class WeighedReminding(NamedTuple):
    """A reminding, and what it added to its label's score."""

    label: Label
    name: str
    examples: tuple[str, ...]
    """The ids of the examples in it: more than one for a generalisation."""
    variation: str
    similarity: float
    """What was weighed."""
    fac_score: float
    """SME's normalised score, which is part of that."""
    share: float

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"examples": list(self.examples)}


class Correspondence(NamedTuple):
    """Parts or entities of the input, and those of the reminding that they stand for."""

    mark: str
    """Their number in the picture."""
    parts: list[str]
    counterparts: list[str]
    shared: list[str]
    """The traits, or the facts, that they have in common."""
    text: str
    grounds: list[str]
    """The steps of the proof."""
    is_alike: bool = True
    """False where one side has a loop or a filled shape, and the other only lines."""
    sections: tuple[list[int], list[int]] = ([], [])
    """Where they are in the input's figure and in the reminding's."""

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("mark", "parts", "counterparts", "shared", "is_alike", "text")}


class Difference(NamedTuple):
    """What only the reminding has, which is a candidate inference, or what only the input has."""

    kind: Literal["missing", "extra"]
    mark: str
    """Its letter in the picture."""
    part: str
    probability: float | None
    """How probable a missing part is in a generalisation."""
    grounds: list[str] | None
    """`None` for a description's inference, which Prolog proves on request."""
    sections: Sequence[int] = ()

    @property
    def text(self) -> str:
        probable = "" if self.probability is None else f" ({self.probability:.0%} probable)"
        return f"{self.kind.title()}: {self.part}{probable}."

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("kind", "mark", "part", "probability", "text")}
