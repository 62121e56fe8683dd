"""A diagram in the terms of `ontology/diagrams.ttl`."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

import numpy as np

from wixkb.cases import Case, Predicate
from wixkb.cases.ontology import RDFS, ontology
from wixkb.cases.rdf.nodes import ISA, Node, Triple, escape, literal, term_node, wix
from wixkb.diagrams.boxes import centres, from_corner_and_size, gaps, overlaps
from wixkb.diagrams.graph import SymbolGraph, SymbolId
from wixkb.support.digests import digest

DIAGRAMS = "<urn:wixkb:diagram:"
CONTENT = wix("reading")

_NEIGHBOURS = 3
_LABEL = f"<{RDFS}label>"

Relation = tuple[str, str, str]
"""A predicate of the ontology, and two entities' names."""


def entity_of(symbol: SymbolId) -> str:
    return f"symbol-{symbol}"


def relations(diagram: SymbolGraph) -> list[Relation]:
    stated = [
        ("dashedTo" if link.dashed else "arrowTo", entity_of(link.source), entity_of(link.target))
        for link in diagram.links
    ]
    stated += [
        ("onWire", entity_of(symbol), f"wire-{number}")
        for number, wire in enumerate(diagram.wires, 1)
        for symbol in wire
    ]
    return list(dict.fromkeys([*stated, *_layout(diagram)]))


def _layout(diagram: SymbolGraph) -> Iterator[Relation]:
    """Say where each symbol is from its nearest few, as the 2019 paper does for parts."""
    boxes = from_corner_and_size([symbol.box for symbol in diagram.symbols])
    distances, middles, within = gaps(boxes, boxes), centres(boxes), overlaps(boxes, boxes)[1]
    np.fill_diagonal(distances, np.inf)
    nearest = distances.argsort(axis=1, kind="stable")[:, : min(_NEIGHBOURS, len(boxes) - 1)].tolist()
    for pair in sorted({(min(one, other), max(one, other)) for one, row in enumerate(nearest) for other in row}):
        for one, other in (pair, pair[::-1]):
            names = entity_of(diagram.symbols[one].id), entity_of(diagram.symbols[other].id)
            for predicate, axis in (("leftOf", 0), ("above", 1)):
                if middles[one, axis] < boxes[other, axis] and boxes[one, axis + 2] < middles[other, axis]:
                    yield predicate, *names
            if within[one, other] == 1 and within[other, one] < 1:
                yield "rcc8-TPP" if (boxes[one] == boxes[other]).any() else "rcc8-NTPP", *names
            elif one < other and distances[one, other] == 0 and within[other, one] < 1:
                yield "rcc8-PO" if within[one, other] else "rcc8-EC", *names


def as_case(diagram: SymbolGraph) -> Case:
    """Labels are attributes. Entities are named by their captions, where those are unique."""
    names = {entity_of(symbol.id): symbol.caption for symbol in diagram.symbols}
    wires = [f"wire-{number}" for number in range(1, len(diagram.wires) + 1)]
    numbers = {entity: number for number, entity in enumerate([*names, *wires])}
    uses = Counter([*numbers, *names.values()])
    names = {entity: caption for entity, caption in names.items() if uses[caption] == 1}
    facts: list[tuple[Predicate, *tuple[str, ...]]] = [
        *((Predicate(str(symbol.label), "attribute", 1), entity_of(symbol.id)) for symbol in diagram.symbols),
        *((ontology()["Wire"], wire) for wire in wires),
        *((ontology()[predicate], one, other) for predicate, one, other in relations(diagram)),
    ]
    predicates = {predicate: number for number, predicate in enumerate(dict.fromkeys(fact[0] for fact in facts))}
    rows = [(predicates[predicate], *map(numbers.__getitem__, entities)) for predicate, *entities in facts]
    entities = tuple(names.get(entity) or entity for entity in numbers)
    return Case.from_expressions(PurePath(diagram.input).name, entities, tuple(predicates), rows)


def node_of(diagram: SymbolGraph) -> Node:
    """Return a diagram's node, which is also the name of its graph when it is kept."""
    return f"{DIAGRAMS}{digest(_content(diagram))[:16]}>"


def triples(diagram: SymbolGraph, kept_as: Node | None = None) -> list[Triple]:
    own = kept_as or node_of(diagram)

    def node(entity: str) -> Node:
        return f"{own[:-1]}:{escape(entity)}>"

    found = [(own, ISA, wix("Diagram")), (own, _LABEL, literal(PurePath(diagram.input).name))]
    found.append((own, CONTENT, literal(_content(diagram))))
    for symbol in diagram.symbols:
        subject = node(entity_of(symbol.id))
        values = dict(zip(("boxX", "boxY", "boxWidth", "boxHeight"), symbol.box, strict=True))
        said: dict[str, Any] = values | {"symbolConfidence": symbol.confidence, "isUnsure": symbol.unsure}
        said |= {"caption": symbol.caption} if symbol.caption else {}
        found += [(subject, ISA, wix("DiagramSymbol")), (subject, ISA, term_node(str(symbol.label)))]
        found += [(subject, wix("inDiagram"), own), (subject, _LABEL, literal(symbol.name))]
        found += [(subject, wix(name), literal(value)) for name, value in said.items()]
    for number in range(1, len(diagram.wires) + 1):
        found += [(node(f"wire-{number}"), ISA, wix("Wire")), (node(f"wire-{number}"), wix("inDiagram"), own)]
    return found + [(node(one), wix(predicate), node(other)) for predicate, one, other in relations(diagram)]


def _content(diagram: SymbolGraph) -> str:
    """A name has none of the folders of the user's machine."""
    return json.dumps(diagram.as_dict() | {"input": PurePath(diagram.input).name}, separators=(",", ":"))
