"""The explanation that users hold."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from wixkb.explaining.accounts import Account
from wixkb.explaining.findings import Contribution, Correspondence, Decisive, Difference, Share
from wixkb.explaining.wording import paragraphs
from wixkb.learning.answer import Answer, Label


class Standing(NamedTuple):
    """How one label fared. Its `score` is the sum of its remindings' shares."""

    label: Label
    score: float
    remindings: list[Share]
    """From the largest share down. A negative share corrects for what the others overstate."""
    account: Account
    """The comparison with the closer of the first two or, if there are none, with the label's likest item."""

    def to_json(self) -> dict[str, Any]:
        remindings = [each.to_json() for each in self.remindings]
        scores = {"label": self.label, "score": self.score, "remindings": remindings}
        return scores | self.account.to_json()


@dataclass(frozen=True, eq=False)
class Explanation:
    """Why one label won, and a rival did not. `str` gives it in words, and a notebook shows it with its pictures."""

    answer: Answer
    winner: Standing = field(repr=False)
    rival: Standing | None = field(repr=False)
    """The label that was asked about, or else the runner-up; `None` if there is only one label."""
    contributions: list[Contribution] = field(repr=False)
    """The input's parts, largest margin first. Their scores add up to `score`, and their margins to `margin`."""
    decisive: Decisive | None = field(repr=False)
    """`None` for descriptions, under the paper's preset, and where no part's loss would lower the lead."""
    weighed: int = field(repr=False)
    """How many remindings were weighed, of all labels."""
    is_by_best_match: bool = field(repr=False)
    """A label's score is its best reminding's alone, as for descriptions and under the paper's preset."""

    @property
    def label(self) -> Label:
        return self.answer.label

    @property
    def score(self) -> float:
        return self.winner.score

    @property
    def margin(self) -> float:
        return self.score - (self.rival.score if self.rival else 0.0)

    @property
    def correspondences(self) -> list[Correspondence]:
        return self.winner.account.correspondences

    @property
    def differences(self) -> list[Difference]:
        return self.winner.account.differences

    @property
    def svg(self) -> str | None:
        """The drawing beside its main reminding. `rival.account.svg` has it beside the rival's."""
        return self.winner.account.svg

    @cached_property
    def paragraphs(self) -> list[str]:
        """The answer, then how the input compares with its main reminding, then why not the rival."""
        return paragraphs(self)

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)

    def proof(self) -> list[str]:
        """Return, line by line, the grounds of each finding and every pair of facts that the two mappings scored."""
        lines = []
        for standing in filter(None, (self.winner, self.rival)):
            lines.append(f"Compared with {standing.account.reminding.name} of '{standing.label}':")
            lines += [f"  {line}" for line in standing.account.proof()]
        return lines

    def to_json(self) -> dict[str, Any]:
        """Return what `wixkb explain --json` prints."""
        return {
            **self.answer.to_json(),
            "text": self.text,
            "margin": self.margin,
            "contributions": [each._asdict() for each in self.contributions],
            "decisive": self.decisive.to_json() if self.decisive else None,
            **self.winner.to_json(),
            "against": self.rival.to_json() if self.rival else None,
        }

    def to_html(self, *, proof: bool = False) -> str:
        """Return a page that needs no other file."""
        from wixkb.reports.explanation import explanation_page

        return explanation_page(self, proof=proof)

    def _repr_html_(self) -> str:
        from wixkb.reports.explanation import explanation_fragment

        return explanation_fragment(self)

    def __str__(self) -> str:
        return self.text
