"""Printing a query's answer."""

import json
import sys
from typing import Any

from wixkb.cases.rdf.nodes import PREFIXES
from wixkb.cli.console import print_table, printable, say
from wixkb.exchange.sparql.queries import GraphFormat, QueryResponse, RowsFormat
from wixkb.exchange.sparql.spreadsheets import for_spreadsheets

FORMATS_TO_ASK_FOR: dict[str, tuple[RowsFormat, GraphFormat]] = {
    "table": ("json", "ttl"),
    "json": ("json", "jsonld"),
    "csv": ("csv", "nt"),
    "tsv": ("tsv", "nt"),
    "xml": ("xml", "rdf"),
}


def show(response: QueryResponse, style: str) -> None:
    """Print an answer that was asked for in `FORMATS_TO_ASK_FOR[style]`."""
    if style == "table":
        _show_table(response)
    else:
        body = for_spreadsheets(response) if style == "csv" else response.body
        sys.stdout.buffer.write(body if body.endswith(b"\n") else body + b"\n")


def _show_table(response: QueryResponse) -> None:
    if response.kind == "graph":
        print(
            *("\t".join(map(printable, line.split("\t"))) for line in response.body.decode().split("\n")[:-1]), sep="\n"
        )
        return
    results = json.loads(response.body)
    if response.kind == "boolean":
        print(json.dumps(results["boolean"]))
        return
    names, bindings = results["head"]["vars"], results["results"]["bindings"]
    print_table(names, ([_cell(row[name]) if name in row else "" for name in names] for row in bindings))
    if not bindings:
        say("No rows.")


def _cell(cell: dict[str, Any]) -> str:
    value = cell["value"]
    if cell["type"] == "triple":
        return f"<<( {' '.join(map(_cell, value.values()))} )>>"
    if cell["type"] == "uri":
        short = (
            f"{prefix}:{value.removeprefix(start)}" for prefix, start in PREFIXES.items() if value.startswith(start)
        )
        return next(short, f"<{value}>")
    return f"_:{value}" if cell["type"] == "bnode" else str(value)
