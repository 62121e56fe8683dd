"""How the labels fared, before it is put into words."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wixkb.explaining.accounts import Account
from wixkb.explaining.findings import Contribution, Decisive, WeighedReminding
from wixkb.ink.measures import Measure
from wixkb.learning.answer import Answer
from wixkb.learning.labels import Label


class Standing(NamedTuple):
    """How one label fared. Its `score` is the sum of its remindings' shares."""

    label: Label
    score: float
    remindings: list[WeighedReminding]
    """From the largest share down. A negative share corrects for what the others overstate."""
    account: Account
    """The comparison with the closest of them or, if there are none, with the label's likest item."""

    def to_json(self) -> dict[str, Any]:
        remindings = [each.to_json() for each in self.remindings]
        scores = {"label": self.label, "score": self.score, "remindings": remindings}
        return scores | self.account.to_json()


@dataclass(frozen=True, eq=False)
class Outcome:
    """An answer, with the standings of its label and of a rival."""

    answer: Answer
    winner: Standing = field(repr=False)
    rival: Standing | None = field(repr=False)
    """The label that was asked about, or else the runner-up; `None` if there is only one label."""
    contributions: list[Contribution] = field(repr=False)
    """The input's parts, largest margin first. Their scores add up to `score`, and their margins to `margin`."""
    decisive: Decisive | None = field(repr=False)
    """`None` for descriptions and strangers, under the paper's preset, and if no part's loss lowers the lead."""
    weighed: int = field(repr=False)
    """How many remindings were weighed, of all labels."""
    is_by_best_match: bool = field(repr=False)
    """A label's score is its best reminding's alone, as for descriptions and under the paper's preset."""

    is_rival_named: bool = field(repr=False, default=False)
    measured: list[tuple[Measure, float]] = field(repr=False, default_factory=list)
    """The measures that speak against the rival, each as a multiple of what is usual for it."""

    @property
    def label(self) -> Label:
        return self.answer.label

    @property
    def score(self) -> float:
        return self.winner.score

    @property
    def margin(self) -> float:
        return self.score - (self.rival.score if self.rival else 0.0)
