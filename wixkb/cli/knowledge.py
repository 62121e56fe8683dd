"""Querying, importing and exporting, and single facts."""

import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from wixkb.cli.console import KnowledgeBaseFile, print_table, progress_bar, say
from wixkb.support.errors import WixkbError
lazy from wixkb.cases.sexpr import read_text
lazy from wixkb.cli import query_output
lazy from wixkb.exchange.files.importing import read_import, read_typed_facts
lazy from wixkb.exchange.sparql.cookbook import recipes
lazy from wixkb.knowledge_base import KnowledgeBase

fact_app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    help='Add, retract and list single facts.\n\nExample: wixkb fact add pets.wixkb "(genls cat animal)"',
)

Facts = Annotated[list[str], typer.Argument(metavar="FACT", help="S-expressions.", show_default=False)]


class ResultFormat(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    tsv = "tsv"
    xml = "xml"


def query(
    kb: KnowledgeBaseFile,
    sparql: Annotated[
        str, typer.Argument(metavar="SPARQL", help="A query, a .rq file, a cookbook name, or - for standard input.")
    ],
    format_: Annotated[ResultFormat, typer.Option("--format", help="How to print the answer.")] = ResultFormat.table,
    stated: Annotated[bool, typer.Option("--stated", help="Do not follow genls, inverses or genlMt.")] = False,
    fragments: Annotated[
        bool, typer.Option("--fragments", help="Include edge fragments even if the query names none of their terms.")
    ] = False,
    timeout: Annotated[float, typer.Option(help="The time limit in seconds.")] = 30,
) -> None:
    """Answer a SPARQL query. The prefixes wix:, rdf: and rdfs: are declared, and : for your own terms.

    Example: wixkb query shapes.wixkb "SELECT ?label { ?x wix:isa wix:Outlier ; wix:label ?label }"
    """
    text = _query_text(sparql)
    rows_format, graph_format = query_output.FORMATS_TO_ASK_FOR[format_]
    with KnowledgeBase(kb, create=False) as knowledge, progress_bar() as progress:
        response = knowledge.query_response(
            text,
            rows_format=rows_format,
            graph_format=graph_format,
            infer=not stated,
            fragments=fragments,
            timeout=timeout,
            progress=progress,
        )
    query_output.show(response, format_)


def cookbook(name: Annotated[str | None, typer.Argument(metavar="NAME", help="A query to print.")] = None) -> None:
    """List the ready-made queries, or print one. `wixkb query KB NAME` runs it.

    Example: wixkb cookbook two-holes
    """
    if name is None:
        print_table(["name", "question"], [(key, recipe.title) for key, recipe in recipes().items()])
    else:
        print(_recipe_text(name), end="")


def import_(
    kb: KnowledgeBaseFile,
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="RDF, KRF, KIF, Prolog or .wixkb files.")],
    microtheory: Annotated[str | None, typer.Option(help="Where to put facts that name no microtheory.")] = None,
) -> None:
    """Merge files into a knowledge base: all of them, or none.

    Example: wixkb import shapes.wixkb more.trig animals.kif
    """
    found = read_import(files, microtheory)  # First, so that a malformed file creates nothing.
    with KnowledgeBase(kb) as knowledge:
        added = knowledge.import_(found)
    say(f"Added {added}.")
    if runnable := found.runnable_rules():
        say(runnable)


def export(
    kb: KnowledgeBaseFile,
    file: Annotated[Path, typer.Argument(metavar="FILE", help=".trig .nq .jsonld .ttl .nt .rdf .owl .krf .kif .pl")],
    microtheory: Annotated[str | None, typer.Option(help="Export only this microtheory's facts.")] = None,
) -> None:
    """Write RDF, KRF, KIF or Prolog, by the file's extension.

    Example: wixkb export shapes.wixkb shapes.trig
    """
    with KnowledgeBase(kb, create=False) as knowledge, progress_bar() as progress:
        knowledge.export(file, microtheory=microtheory, progress=progress)
    say(f"Wrote {file}.")


@fact_app.command("add")
def add_facts(
    kb: KnowledgeBaseFile,
    facts: Facts,
    microtheory: Annotated[str, typer.Option(help="The microtheory to add to.")] = "BaseKB",
) -> None:
    """Add facts. Write a name that has spaces between bars, as in |hot dog|.

    Example: wixkb fact add pets.wixkb "(genls cat animal)"
    """
    found = read_typed_facts(facts, microtheory)
    with KnowledgeBase(kb) as knowledge:
        say(f"Added {knowledge.import_(found)}.")


@fact_app.command("retract")
def retract_fact(
    kb: KnowledgeBaseFile,
    fact: Annotated[str, typer.Argument(metavar="FACT", help="An s-expression.")],
    microtheory: Annotated[str | None, typer.Option(help="Retract it from this microtheory alone.")] = None,
) -> None:
    """Retract a fact that was added or imported.

    Example: wixkb fact retract pets.wixkb "(genls cat animal)"
    """
    with KnowledgeBase(kb, create=False) as knowledge:
        knowledge.retract_fact(fact, microtheory)
    say("Retracted it.")


@fact_app.command("list")
def list_facts(
    kb: KnowledgeBaseFile,
    microtheory: Annotated[str | None, typer.Option(help="List this microtheory alone.")] = None,
) -> None:
    """List the facts that were added or imported.

    Example: wixkb fact list pets.wixkb
    """
    with KnowledgeBase(kb, create=False) as knowledge:
        print_table(["microtheory", "fact"], knowledge.facts(microtheory))


def _query_text(argument: str) -> str:
    if argument == "-":
        return sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    if argument.lower().endswith((".rq", ".sparql")) and "{" not in argument:
        return read_text(argument)
    return _recipe_text(argument) if re.fullmatch(r"[\w-]+", argument) else argument


def _recipe_text(name: str) -> str:
    if name not in (known := recipes()):
        raise WixkbError(f"The cookbook has no query {name!r}. It has {', '.join(known)}.")
    return known[name].query
