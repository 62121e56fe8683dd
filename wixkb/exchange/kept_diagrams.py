"""Diagrams that are kept. Each is a microtheory of ordinary facts, so that queries, exports and imports have it."""

import json
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import PurePath
from sqlite3 import Connection

from wixkb.cases.rdf.nodes import Node, parse_literal
from wixkb.cases.stated_facts import from_triple
from wixkb.diagrams.diagram import Diagram
from wixkb.diagrams.facts import CONTENT, DIAGRAMS, node_of, triples
from wixkb.store import facts
from wixkb.support.errors import WixkbError, did_you_mean


def kept_diagrams(connection: Connection) -> dict[Node, Diagram]:
    readings = (pair for pair in facts.pairs_of(connection, CONTENT) if pair[0].startswith(DIAGRAMS))
    return {node: Diagram.from_dict(json.loads(parse_literal(text).value)) for node, text in readings}


def keep(connection: Connection, diagrams: Iterable[Diagram]) -> list[str]:
    """Store those that are new, and return their names. A name that another diagram has gets a number."""
    kept, names = {each.input: node for node, each in kept_diagrams(connection).items()}, []
    for diagram in diagrams:
        path, diagram = PurePath(diagram.input), Diagram.from_dict(diagram.as_dict())  # A user may have edited it.
        for number in count(1):
            named = replace(diagram, input=path.name if number == 1 else f"{path.stem}-{number}{path.suffix}")
            if kept.setdefault(named.input, node := node_of(named)) == node:
                break
        facts.add(connection, ((node, from_triple(triple)) for triple in triples(named)))
        names.append(named.input)
    return names


def forget_diagram(connection: Connection, name: str) -> int:
    """Erase a diagram with every fact that mentions it or its symbols, and return how many had that name."""
    kept = kept_diagrams(connection)
    nodes = [node for node, diagram in kept.items() if diagram.input == name]
    if not nodes:
        advice = did_you_mean(name, [each.input for each in kept.values()], "`wixkb diagrams` lists those that are.")
        raise WixkbError(f"No diagram {name!r} is kept. {advice}")
    facts.revise(connection, [node.removeprefix("<urn:")[:-1] for node in nodes], lambda _: None)
    return len(nodes)


def rename_in_diagrams(connection: Connection, label: str, new_label: str) -> None:
    """Make kept diagrams follow a label's new name. Their nodes stay, since the user's facts may mention them."""
    for node, diagram in kept_diagrams(connection).items():
        if any(str(symbol.label) == label for symbol in diagram.symbols):
            symbols = [replace(each, label=new_label) if str(each.label) == label else each for each in diagram.symbols]
            for triple in triples(diagram, node):
                facts.retract(connection, from_triple(triple), None)
            facts.add(
                connection, ((node, from_triple(each)) for each in triples(replace(diagram, symbols=symbols), node))
            )
