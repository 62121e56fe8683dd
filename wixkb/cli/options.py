"""Arguments and options that the commands for teaching and asking have in common."""

import csv
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

lazy from wixkb.sketch.parts import ATTRIBUTES


class Preset(StrEnum):
    default = "default"
    paper = "paper"


Inputs = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT", help="Pictures, folders, data sets or descriptions.", show_default=False),
]
Input = Annotated[Path, typer.Argument(metavar="INPUT", help="A picture or a description.", show_default=False)]
Label = Annotated[str, typer.Argument(metavar="LABEL", help="A label that has been learned.")]
Split = Annotated[bool, typer.Option("--split", help="Find the separate drawings on each page.")]
PerClass = Annotated[int | None, typer.Option(min=1, metavar="N", help="Read only the first N of each label.")]
PresetName = Annotated[Preset | None, typer.Option("--preset", help="Use `paper` for the 2019 paper's method alone.")]
ClosedOnly = Annotated[
    bool | None,
    typer.Option("--closed-only/--all-edges", help="Make parts of closed edge-cycles only.", show_default=False),
]
Attributes = Annotated[
    str | None,
    typer.Option(metavar="NAME,...", help="The attributes of parts that the paper's preset matches, or all."),
]
VocabularyFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A .vcb file. Default: one nearby, or a guess.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")]


def listed_names(text: str) -> list[str]:
    """Split at commas. A name with a comma in it goes in double quotes."""
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), [])]


def attribute_names(text: str | None) -> tuple[str, ...] | None:
    if text is None:
        return None
    return tuple(ATTRIBUTES if text == "all" else listed_names(text))
