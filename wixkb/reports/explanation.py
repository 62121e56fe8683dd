"""An explanation as HTML: a whole page, or a fragment for a notebook."""

from wixkb.explaining import Explanation
from wixkb.explaining.pictures import COLOURS
from wixkb.reports.pages import render


def explanation_page(explanation: Explanation, *, proof: bool = False) -> str:
    return render(
        "explanation.html", explanation=explanation, colours=COLOURS, proof=explanation.proof() if proof else []
    )


def explanation_fragment(explanation: Explanation) -> str:
    """Return HTML whose styles reach nothing around it."""
    return render("explanation_body.html", explanation=explanation, colours=COLOURS)
