"""An attempt at a diagram against its model, whatever the layout, as Sketch Worksheets do (Forbus and others, 2017)."""

from dataclasses import dataclass, field
from typing import Any

from wixkb.diagrams.comparing.differences import Difference, differences
from wixkb.diagrams.comparing.pairing import pair_symbols
from wixkb.diagrams.graph import SymbolGraph, SymbolId
from wixkb.support.errors import WixkbError
lazy from wixkb.diagrams.comparing.picture import comparison_svg
lazy from wixkb.support.html import render


@dataclass(frozen=True)
class DiagramComparison:
    model: SymbolGraph = field(repr=False)
    attempt: SymbolGraph = field(repr=False)
    pairs: list[tuple[SymbolId, SymbolId]]
    """The ids of the symbols that correspond, the model's first."""
    differences: list[Difference]
    similarity: float
    """SME's normalised score, from 0 to 1."""

    @property
    def svg(self) -> str:
        return comparison_svg(self.model, self.attempt, self.pairs, self.differences)

    def as_dict(self) -> dict[str, Any]:
        """Return what `wixkb compare --json` prints."""
        found = [each.as_dict() for each in self.differences]
        return {
            "input": self.attempt.input,
            "pairs": [*map(list, self.pairs)],
            "differences": found,
            "similarity": self.similarity,
        }

    def _repr_html_(self) -> str:
        return render("diagrams/comparing/templates/comparison_body.html", comparison=self)


def compare(model: SymbolGraph, attempt: SymbolGraph) -> DiagramComparison:
    """Say what is missing, extra, mislabelled or wrongly joined in an attempt."""
    for diagram in (model, attempt):
        if not isinstance(diagram, SymbolGraph):
            raise WixkbError(
                f"A {type(diagram).__name__} is not a diagram. Make one with `kb.read` or `Diagram.from_dict`."
            )
        SymbolGraph.from_dict(diagram.as_dict())  # A user may have edited it.
    partners, similarity = pair_symbols(model, attempt)
    return DiagramComparison(model, attempt, [*partners.items()], differences(model, attempt, partners), similarity)
