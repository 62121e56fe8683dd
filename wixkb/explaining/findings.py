"""What an explanation is made of."""

from typing import Any, Literal, NamedTuple

from wixkb.learning.answer import Label


class Contribution(NamedTuple):
    """What one part of a drawing, or one fact of a description, did for the answer."""

    part: str
    score: float
    """What it added to the answer's score."""
    margin: float
    """That, less what it added to the rival's."""


class Share(NamedTuple):
    """A reminding, and what it added to its label's score."""

    label: Label
    name: str
    examples: tuple[str, ...]
    """The ids of the examples in it: more than one for a generalisation."""
    variation: str
    similarity: float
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
    sections: tuple[list[int], list[int]] = ([], [])
    """Where they are in the input's figure and in the reminding's."""

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("mark", "parts", "counterparts", "shared", "text")}


class Difference(NamedTuple):
    """What only the reminding has, which is a candidate inference, or what only the input has."""

    kind: Literal["missing", "extra"]
    mark: str
    """Its letter in the picture."""
    part: str
    probability: float | None
    """How probable a missing part is in a generalisation."""
    grounds: list[str]
    sections: tuple[int, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("kind", "mark", "part", "probability")}
