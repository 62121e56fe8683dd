"""`wixkb ask` and `compare`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from wixkb.cli.console import (
    AsJson,
    KnowledgeBaseFile,
    counted,
    page_option,
    print_json,
    print_table,
    printable,
    say,
    write_page,
)
from wixkb.support.errors import WixkbError
lazy from wixkb.cases.sexpr import error_at, read_text
lazy from wixkb.diagrams import comparing
lazy from wixkb.diagrams.diagram import Diagram
lazy from wixkb.ink import Unreadable
lazy from wixkb.knowledge_base import KnowledgeBase
lazy from wixkb.support.html import render

_NOT_BLANK = re.compile(r"\S")


def ask(
    kb: KnowledgeBaseFile,
    goal: Annotated[str, typer.Argument(metavar="GOAL", help="An s-expression with ?variables, or a Prolog goal.")],
    page: Annotated[Path | None, typer.Option(metavar="PAGE", help="Read a page, and ask about it alone.")] = None,
    microtheory: Annotated[
        str | None, typer.Option("--in", metavar="MICROTHEORY", help="Use only its facts and those it inherits.")
    ] = None,
    rules: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Prolog, KRF or KIF, for this question alone.")
    ] = None,
    why: Annotated[bool, typer.Option("--why", help="Prove each answer, or say where the goal fails.")] = False,
    timeout: Annotated[float, typer.Option(help="The time limit in seconds.")] = 5,
    as_json: AsJson = False,
) -> None:
    """Answer a goal from facts, rules and diagrams, by Prolog.

    Example: wixkb ask circuits.wixkb "(isa ?x resistor)" --page homework.jpg
    """
    with KnowledgeBase(kb, create=False) as base:
        diagram = page and _one_diagram(base, page)
        answers = base.ask(goal, page=diagram, microtheory=microtheory, rules=rules or (), why=why, timeout=timeout)
    if as_json:
        print_json(answers.to_json(why=why))
        return
    if names := list(dict.fromkeys(*answer for answer in answers)):
        called = {value: f"{value} [{name}]" for value, name in answers.names.items()}
        print_table(names, ([called.get(row.get(name, ""), row.get(name, "")) for name in names] for row in answers))
    else:
        print("Yes." if answers else "No.")
    for proof in filter(None, [*answers.proofs, answers.why_not]):
        print("", *map(printable, proof.outline.split("\n")), sep="\n")


def compare(
    kb: KnowledgeBaseFile,
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A page, or what `read --json` printed.")],
    attempts: Annotated[list[Path], typer.Argument(metavar="ATTEMPT", help="Likewise, or folders of pages.")],
    html: Annotated[Path | None, page_option("Write a page that shows each beside the model.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say how attempts at a diagram differ from a model.

    A bad file is reported, and the rest are still compared.

    Example: wixkb compare circuits.wixkb model.jpg homework/ --html marked.html
    """
    comparisons, failures = [], 0
    with KnowledgeBase(kb, create=False) as base:
        wanted = _one_diagram(base, model)
        for attempt in (*_diagrams(base, path) for path in attempts):
            if isinstance(attempt, Unreadable):
                failures += 1
                say(attempt.message)
                if as_json:
                    print_json({"input": attempt.source, "error": attempt.message})
                continue
            comparisons.append(found := comparing.compare(wanted, attempt))
            if as_json:
                print_json(found.as_dict())
            else:
                summary = f"{attempt.input}: {counted(len(found.differences), 'difference')}"
                print(*map(printable, [summary, *(f"  {each.text}" for each in found.differences)]), sep="\n")
    if html and comparisons:
        write_page(html, render("diagrams/comparing/templates/comparisons.html", comparisons=comparisons))
    if failures:
        raise typer.Exit(1)


def _one_diagram(base: KnowledgeBase, path: Path) -> Diagram:
    found = list(_diagrams(base, path))
    if len(found) != 1:
        raise WixkbError(f"{path} holds {len(found)} diagrams. Give just one.")
    if isinstance(found[0], Unreadable):
        raise WixkbError(found[0].message)
    return found[0]


def _diagrams(base: KnowledgeBase, path: Path) -> Iterator[Diagram | Unreadable]:
    try:
        if path.suffix.lower() in (".json", ".jsonl"):
            yield from _saved_diagrams(path)
        else:
            yield from (
                each if isinstance(each, Unreadable) else each.without_ink() for each, _ in base.readings([path])
            )
    except WixkbError as error:
        yield Unreadable(str(path), str(error))


def _saved_diagrams(path: Path) -> Iterator[Diagram]:
    """Read one JSON value after another, on a line each or laid out by an editor."""
    text, end = read_text(path).rstrip(), 0
    while not end or end < len(text):
        try:
            start = _NOT_BLANK.search(text, end)
            value, end = json.JSONDecoder().raw_decode(text, start.start() if start else end)
            for reading in value if isinstance(value, list) else [value]:
                yield Diagram.from_dict({"input": str(path)} | reading if isinstance(reading, dict) else reading)
        except (json.JSONDecodeError, RecursionError) as error:
            raise error_at(
                path, getattr(error, "lineno", 0), "this is not JSON. Check its quotes and commas."
            ) from None
        except WixkbError as error:
            raise WixkbError(f"{path}: {error}") from None
