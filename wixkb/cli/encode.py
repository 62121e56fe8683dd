"""Showing how a picture becomes a case."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from wixkb.cli.console import say
from wixkb.cli.options import ClosedOnly, Preset, attribute_names
from wixkb.support.errors import WixkbError
from wixkb.support.outputs import SIGNATURE, replacing
lazy from wixkb.cases import Case, Term, format_term
lazy from wixkb.ink import Drawing
lazy from wixkb.inputs import one_subject
lazy from wixkb.learning.levels import describe
lazy from wixkb.learning.options import Options
lazy from wixkb.learning.recipes import recipe_for
lazy from wixkb.reports.stages import stages_figure
lazy from wixkb.sketch.parts.level import PartLevel

_FIGURE_SUFFIXES = (".png", ".svg", ".pdf")


class FactFormat(StrEnum):
    text = "text"
    turtle = "turtle"


def encode(
    picture: Annotated[Path, typer.Argument(metavar="PICTURE", help="A picture of one drawing.", show_default=False)],
    preset: Annotated[Preset, typer.Option(help="The paper's has parts alone.")] = Preset.default,
    format_: Annotated[FactFormat, typer.Option("--format", help="How to print the facts.")] = FactFormat.text,
    figure: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw each stage in a .png, .svg or .pdf file.")
    ] = None,
    attributes: Annotated[
        str | None, typer.Option(metavar="NAME,...", help="Print only these attributes of parts.")
    ] = None,
    closed_only: ClosedOnly = None,
    derived: Annotated[bool, typer.Option("--derived", help="Include the fragments' derived facts.")] = False,
) -> None:
    """Print the facts that a picture becomes.

    Example: wixkb encode fish.png --preset paper --figure stages.png
    """
    if figure is not None and figure.suffix.lower() not in _FIGURE_SUFFIXES:
        raise WixkbError(f"{figure} is not a kind of figure that can be drawn. Use {', '.join(_FIGURE_SUFFIXES)}.")
    if figure is not None and figure.exists() and figure.samefile(picture):
        raise WixkbError(f"The figure would overwrite the picture {picture}. Give it another name.")
    options = Options(preset=preset.value, attributes=attribute_names(attributes), closed_only=closed_only)
    recipe, wanted = recipe_for("drawing", options), options.given("attributes")
    levels = tuple(replace(level, **wanted) if isinstance(level, PartLevel) else level for level in recipe.stated)
    drawing = one_subject(picture)
    if not isinstance(drawing, Drawing):
        raise WixkbError(f"{picture} is a description, and so a case already. Give a picture.")
    case = describe(replace(recipe, stated=levels), drawing.ink, picture.stem).whole()
    if figure is not None:
        with replacing(figure) as file:
            stages = stages_figure(drawing.ink, [level.view(drawing.ink) for level in levels])
            stages.savefig(file, format=figure.suffix[1:].lower(), metadata={"Title": SIGNATURE})
        say(f"Drew the stages in {figure}.")
    if format_ is FactFormat.turtle:
        print(case.to_rdf(derived=derived).serialize(format="turtle"), end="")
    else:
        print("\n".join(_lines(case, derived)))


def _lines(case: Case, derived: bool) -> list[str]:
    """Return the facts as s-expressions: those of fragments last, each entity's together."""
    places = {name: (name.startswith("Fragment"), place) for place, name in enumerate(case.entities)}

    def subject(term: Term) -> str:
        return term if isinstance(term, str) else subject(term[1])

    facts = sorted(case.facts(derived=derived), key=lambda fact: (places[subject(fact)], len(fact)))
    return [format_term(("isa", fact[1], fact[0]) if len(fact) == 2 else fact) for fact in facts]
