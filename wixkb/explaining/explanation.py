"""The explanation that users hold."""

from functools import cached_property
from typing import Any

from wixkb.explaining.findings import Correspondence, Difference
from wixkb.explaining.outcome import Outcome
from wixkb.explaining.wording import paragraphs, sums
from wixkb.support.svg import COLOURS
lazy from wixkb.support.html import render


class Explanation(Outcome):
    """Why one label won, and a rival did not. `str` gives it in words, and a notebook shows it with its pictures."""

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
        """The answer in one sentence, then how the input compares with its main reminding, then why not the rival."""
        return paragraphs(self)

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)

    @property
    def sums(self) -> list[str]:
        """How the scores and the confidence add up, in a few lines."""
        return sums(self)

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
            "paragraphs": self.paragraphs,
            "sums": self.sums,
            "margin": self.margin,
            "contributions": [each._asdict() for each in self.contributions],
            "decisive": self.decisive.to_json() if self.decisive else None,
            **self.winner.to_json(),
            "against": self.rival.to_json() if self.rival else None,
        }

    def to_html(self, *, proof: bool = False) -> str:
        """Return a page that needs no other file."""
        return self._rendered("explanation.html", proof=self.proof() if proof else [])

    def _repr_html_(self) -> str:
        """Return HTML whose styles reach nothing around it."""
        return self._rendered("explanation_body.html")

    def _rendered(self, template: str, **context: object) -> str:
        return render(f"explaining/templates/{template}", explanation=self, colours=COLOURS, **context)

    def __str__(self) -> str:
        return self.text
