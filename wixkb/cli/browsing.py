"""`wixkb info`, `examples` and `generalizations`."""

from typing import Annotated, Any

import typer

from wixkb.cli.console import AsJson, KnowledgeBaseFile, counted, print_json, print_table, printable
from wixkb.cli.options import Label
lazy from wixkb.explaining import in_words
lazy from wixkb.knowledge_base import KnowledgeBase

_POSES = {
    "unslanted": "slant is taken out",
    "upright": "slant is kept",
    "evened": "proportions and angle are taken out",
}


def info(kb: KnowledgeBaseFile, as_json: AsJson = False) -> None:
    """Show a knowledge base's contents and settings.

    Example: wixkb info shapes.wixkb
    """
    with KnowledgeBase(kb, create=False) as base:
        summary = base.info()
    if as_json:
        print_json(summary)
        return
    print(
        f"{counted(summary['examples'], 'example')} of {counted(len(summary['labels']), 'label')}, held as "
        f"{counted(summary['generalizations'], 'generalisation')} and {counted(summary['outliers'], 'outlier')}; "
        f"{counted(summary['pages'], 'boxed page')}; {counted(summary['scenes'], 'scene')}. "
        f"Format version {summary['format_version']}."
    )
    if summary["labels"]:
        print()
        print_table(["label", "examples"], summary["labels"].items())
    for kind, settings in summary["settings"].items():
        print()
        rows = (
            (name, meaning, "you" if name in settings["fixed"] else "wixkb") for name, meaning in _choices(settings)
        )
        print_table([f"for {kind}s", "choice", "made by"], rows)


def _choices(settings: dict[str, Any]) -> list[tuple[str, str]]:
    def allowed(name: str, exceptions: str) -> str:
        return (
            ("yes" + (f", except {', '.join(settings[exceptions])}" if settings[exceptions] else ""))
            if settings[name]
            else "no"
        )

    meanings = {
        "preset": lambda: settings["preset"],
        "pose": lambda: f"{settings['pose']}: {_POSES[settings['pose']]}",
        "detail": lambda: settings["detail"],
        "focus": lambda: settings["focus"],
        "mirror": lambda: allowed("mirror", "never_mirrored"),
        "turn": lambda: allowed("turn", "never_turned"),
        "flip": lambda: allowed("flip", "never_turned"),
        "keep_texture": lambda: "yes" if settings["keep_texture"] else "no",
        "measures": lambda: ", ".join(settings["measures"]) or "shape alone",
        "attributes": lambda: ", ".join(settings["attributes"]),
        "threshold": lambda: f"{settings['threshold']:.3g}",
        "rules": lambda: settings["rules"],
    }
    return [(name, meaning()) for name, meaning in meanings.items() if name in settings]


def examples(
    kb: KnowledgeBaseFile,
    label: Annotated[str | None, typer.Option(metavar="NAME", help="List this label's only.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the examples, with the ids that `forget` takes.

    Example: wixkb examples shapes.wixkb --label star
    """
    fields = ["id", "label", "kind", "source"]
    with KnowledgeBase(kb, create=False) as base:
        rows = [[getattr(example, name) for name in fields] for example in base.examples(label)]
        rows += [[page.id, "", "page", page.source] for page in base.pages() if label is None]
    if as_json:
        print_json({"examples": [dict(zip(fields, row, strict=True)) for row in rows]})
    else:
        print_table(fields, rows)


def generalizations(
    kb: KnowledgeBaseFile,
    label: Label,
    statements: Annotated[bool, typer.Option("--statements", help="List every statement about drawings too.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say what a label's examples have in common.

    Example: wixkb generalizations stories.wixkb flow
    """
    with KnowledgeBase(kb, create=False) as base:
        pool, examples, overall = base.pool(label), base.examples(label), base.habits(label)
        is_listed = statements or as_json or all(example.kind == "description" for example in examples)
        levels = {item: base.levels(item) if is_listed else {} for item in pool.generalizations}
        habits = {item: base.habits(item) for item in pool.generalizations}
    sources = {example.id: example.source for example in examples}
    outliers = [item.members[0] for item in pool.items if item.is_outlier]
    if as_json:
        listed = [
            {"name": item.case.name, "examples": item.members, "skolems": item.skolems, "statements": item.to_json()}
            | {"levels": {name: level.to_json() for name, level in levels[item].items()}}
            | {"habits": [habit.to_json() for habit in habits[item]]}
            for item in pool.generalizations
        ]
        print_json({"habits": [each.to_json() for each in overall], "generalizations": listed, "outliers": outliers})
        return
    print(printable(f"Of the examples of {label!r}: {in_words(overall)}"), end="\n\n")
    for item in pool.generalizations:
        lines = [in_words(habits[item])]
        for name, level in levels[item].items():
            lines += [*([f"As {name}:"] if len(levels[item]) > 1 else []), *str(level).split("\n")]
        print(printable(f"{item.case.name}, of {', '.join(sources[member] for member in item.members)}"))
        print(*(f"  {printable(line)}" for line in lines), sep="\n", end="\n\n")
    print(printable(f"Outliers: {', '.join(sources[member] for member in outliers) or 'none'}"))
