"""Showing how a picture becomes a case."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wixkb.cli.console import say
from wixkb.errors import WixkbError

if TYPE_CHECKING:
    from wixkb.cases import Case, Term

_FIGURE_SUFFIXES = (".png", ".svg", ".pdf")


class FactFormat(StrEnum):
    text = "text"
    turtle = "turtle"


def encode(
    picture: Annotated[Path, typer.Argument(metavar="PICTURE", help="A picture of one drawing.", show_default=False)],
    preset: Annotated[str, typer.Option(metavar="default|paper", help="The paper's has no fragments.")] = "default",
    format_: Annotated[FactFormat, typer.Option("--format", help="How to print the facts.")] = FactFormat.text,
    figure: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw each stage in a .png, .svg or .pdf file.")
    ] = None,
    attributes: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="The attributes of parts to state, or all.")
    ] = None,
    closed_only: Annotated[bool, typer.Option("--closed-only", help="Make parts of closed edge-cycles only.")] = False,
    derived: Annotated[bool, typer.Option("--derived", help="Include the fragments' derived facts.")] = False,
) -> None:
    """Print the facts that a picture becomes, and draw the stages on the way.

    Example: wixkb encode fish.png --preset paper --figure stages.png
    """
    from wixkb.ink import Drawing
    from wixkb.inputs import one_subject
    from wixkb.learning.settings import Options
    from wixkb.sketch.encoder import Encoder
    from wixkb.sketch.parts import ATTRIBUTES

    if figure is not None and figure.suffix.lower() not in _FIGURE_SUFFIXES:
        raise WixkbError(f"{figure} is not a kind of figure that can be drawn. Use {', '.join(_FIGURE_SUFFIXES)}.")
    if figure is not None and figure.exists() and figure.samefile(picture):
        raise WixkbError(f"The figure would overwrite the picture {picture}. Give it another name.")
    names = ATTRIBUTES if attributes == "all" else attributes and tuple(map(str.strip, attributes.split(",")))
    options = Options(preset=preset, attributes=names or None, closed_only=closed_only)  # type: ignore[arg-type]
    encoder = Encoder(**options.given())
    drawing = one_subject(picture)
    if not isinstance(drawing, Drawing):
        raise WixkbError(f"{picture} is a description, and so a case already. Give a picture.")
    case = encoder.encode(drawing.ink, picture.stem)
    if figure is not None:
        from wixkb.reports.stages import stages_figure

        stages_figure(drawing.ink, encoder).savefig(figure)
        say(f"Drew the stages in {figure}.")
    if format_ is FactFormat.turtle:
        print(case.to_rdf(derived=derived).serialize(format="turtle"), end="")
    else:
        print("\n".join(_lines(case, derived)))


def _lines(case: "Case", derived: bool) -> list[str]:
    """Return the facts as s-expressions: those of parts before those of fragments, each entity's together."""
    from wixkb.cases import format_term

    places = {name: (name.startswith("Fragment"), place) for place, name in enumerate(case.entities)}

    def subject(term: "Term") -> str:
        return term if isinstance(term, str) else subject(term[1])

    facts = sorted(case.facts(derived=derived), key=lambda fact: (places[subject(fact)], len(fact)))
    return [format_term(("isa", fact[1], fact[0]) if len(fact) == 2 else fact) for fact in facts]
