"""`wixkb learn`, `forget` and `rename`."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Annotated, Any

import typer

from wixkb.cli.console import KnowledgeBaseFile, counted, progress_bar, say
from wixkb.cli.options import (
    Attributes,
    ClosedOnly,
    Inputs,
    Label,
    PerClass,
    PresetName,
    Scheduler,
    Split,
    VocabularyFile,
    attribute_names,
    listed_names,
)
from wixkb.support.errors import WixkbError
lazy from wixkb.diagrams.annotations import boxed_apart
lazy from wixkb.diagrams.pages import BoxedPage
lazy from wixkb.ink import Unreadable
lazy from wixkb.inputs import Subject, labelled_by_row, labels_for, read_subjects, teaching_problem
lazy from wixkb.knowledge_base import KnowledgeBase
lazy from wixkb.learning.options import Options
lazy from wixkb.support.progress import Progress


class Pose(StrEnum):
    unslanted = "unslanted"
    upright = "upright"
    evened = "evened"


class Detail(StrEnum):
    coarse = "coarse"
    fine = "fine"


class Focus(StrEnum):
    whole = "whole"
    middle = "middle"
    rim = "rim"


def learn(
    kb: KnowledgeBaseFile,
    inputs: Inputs,
    label: Annotated[str | None, typer.Option(metavar="NAME", help="The label of all the inputs.")] = None,
    per_class: PerClass = None,
    split: Split = False,
    rows: Annotated[
        str | None, typer.Option(metavar="A,B", help="Split each sheet, with a label for each row.")
    ] = None,
    skip_bad: Annotated[bool, typer.Option("--skip-bad", help="Learn the rest if some inputs are unusable.")] = False,
    vocabulary: VocabularyFile = None,
    preset: PresetName = None,
    pose: Annotated[Pose | None, typer.Option(help="Take out slant; nothing; or proportions and angle.")] = None,
    detail: Annotated[Detail | None, typer.Option(help="How finely edges are cut.")] = None,
    focus: Annotated[Focus | None, typer.Option(help="Which part of a drawing counts most.")] = None,
    mirror: Annotated[bool | None, typer.Option(help="Mirror images mean the same.", show_default=False)] = None,
    turn: Annotated[bool | None, typer.Option(help="Quarter turns mean the same.", show_default=False)] = None,
    flip: Annotated[bool | None, typer.Option(help="Top and bottom may be exchanged.", show_default=False)] = None,
    threshold: Annotated[float | None, typer.Option(min=0, max=1, help="SAGE's assimilation threshold.")] = None,
    attributes: Attributes = None,
    keep_texture: Annotated[bool | None, typer.Option(help="Texture tells labels apart.", show_default=False)] = None,
    measures: Annotated[str | None, typer.Option(metavar="size,weight|none", help="What counts besides shape.")] = None,
    closed_only: ClosedOnly = None,
    rules: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="The alignment rules to learn and answer by.")
    ] = None,
    scheduler: Scheduler = None,
) -> None:
    """Teach drawings, boxed pages or descriptions.

    A file takes the name of its folder as its label. Either all of the inputs are stored, or none. The options from
    --preset to --rules overrule what the knowledge base would choose, and are remembered.

    Example: wixkb learn shapes.wixkb drawings/
    """
    options: dict[str, Any] = {
        "preset": preset and preset.value,
        "pose": pose and pose.value,
        "detail": detail and detail.value,
        "focus": focus and focus.value,
        "mirror": mirror,
        "turn": turn,
        "flip": flip,
        "threshold": threshold,
        "attributes": attribute_names(attributes),
        "keep_texture": keep_texture,
        "measures": None if measures is None else [name for name in listed_names(measures) if name != "none"],
        "closed_only": closed_only,
        "rules": rules,
    }
    if rows is not None and (label, per_class) != (None, None):
        raise typer.BadParameter("--rows gives all the labels, so leave out --label and --per-class.")
    Options(**options)  # Refuses a bad one before the inputs are read, and before the file is made.
    with progress_bar() as progress:
        pages, inputs = boxed_apart(inputs, is_labelled=(label, rows) != (None, None))
        if rows is None:
            found = read_subjects(inputs, split=split, per_class=per_class, label=label, vocabulary=vocabulary)
        else:
            found = labelled_by_row(read_subjects(inputs, split=True), listed_names(rows))
        subjects = _usable(found, skip_bad, progress)
        labels_for(subjects, None)
        pages = _sound(pages, skip_bad)
        if not (subjects or pages):
            raise WixkbError("There is nothing to learn. Give pictures, folders of them, a data set or descriptions.")
        with KnowledgeBase(kb, scheduler=scheduler) as base:
            lesson = base.learn([*subjects, *pages], progress=progress, **options)
    taught = sorted({example.label for example in lesson.added})
    which = f" of {taught[0]!r}" if len(taught) == 1 else f" of {len(taught)} labels" if taught else ""
    pages_too = f", with {counted(lesson.pages, 'boxed page')}" if pages else ""
    repeats = (
        f" {lesson.repeats} more {'was' if lesson.repeats == 1 else 'were'} already known." if lesson.repeats else ""
    )
    say(f"Learned {counted(len(lesson.added), 'example')}{which}{pages_too}.{repeats}")
    if sheet := next((subject for subject in subjects if getattr(subject, "looks_like_sheet", False)), None):
        say(f"{sheet.source} seems to hold many drawings, and was learned as one. To learn each, use --split.")


def _usable(found: Iterable[Subject | Unreadable], skip_bad: bool, progress: Progress) -> list[Subject]:
    """Return the inputs that can be learned. One that cannot is an error, unless `skip_bad`."""
    subjects = []
    for subject in found:
        if problem := teaching_problem(subject):
            if not skip_bad:
                raise WixkbError(f"{problem} Nothing was learned; --skip-bad would learn the rest.")
            say(problem)
        else:
            subjects.append(subject)
        progress("Reading", len(subjects), None)
    return subjects  # type: ignore[return-value]


def _sound(pages: list[BoxedPage], skip_bad: bool) -> list[BoxedPage]:
    """Return the pages whose pictures and boxes can be read. One that cannot is an error, unless `skip_bad`."""
    sound = []
    for page in pages:
        try:
            page.opened()
            sound.append(page)
        except WixkbError as error:
            if not skip_bad:
                raise WixkbError(f"{error} Nothing was learned.") from None
            say(str(error))
    return sound


def forget(
    kb: KnowledgeBaseFile,
    label: Annotated[str | None, typer.Option(metavar="NAME", help="Forget all the examples of this label.")] = None,
    example: Annotated[str | None, typer.Option(metavar="ID", help="Forget one; `wixkb examples` lists ids.")] = None,
    diagram: Annotated[str | None, typer.Option(metavar="NAME", help="Forget a kept diagram.")] = None,
) -> None:
    """Erase a label, example, page or kept diagram.

    Example: wixkb forget shapes.wixkb --label star
    """
    if [label, example, diagram].count(None) != 2:
        raise typer.BadParameter("give one of --label, --example and --diagram.")
    with KnowledgeBase(kb, create=False) as base:
        count = base.forget(label=label, example=example, diagram=diagram)
    say(f"Forgot {counted(count, 'example' if diagram is None else 'diagram')}.")


def rename(
    kb: KnowledgeBaseFile,
    label: Label,
    new_label: Annotated[str, typer.Argument(metavar="NEW_LABEL", help="Its new name.")],
) -> None:
    """Give a label another name, in the facts about it too. If that is taken, the two become one.

    Example: wixkb rename shapes.wixkb box square
    """
    with KnowledgeBase(kb, create=False) as base:
        base.rename(label, new_label)
    say(f"Renamed {label!r} to {new_label!r}.")
