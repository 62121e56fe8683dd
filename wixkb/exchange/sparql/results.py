"""A query's answer as rdflib's terms."""

import json
from functools import cache

import rdflib
from rdflib.query import ResultRow
from rdflib.term import Identifier

from wixkb.cases.rdf.nodes import PREFIXES
from wixkb.exchange.sparql.queries import QueryResponse
from wixkb.support.errors import WixkbError


class Rows(list[ResultRow]):
    """The answer to a SELECT. Each row is a tuple of rdflib terms, with its variables as attributes too."""

    vars: list[rdflib.Variable]


def as_rdflib(response: QueryResponse) -> Rows | bool | rdflib.Graph:
    """Convert an answer that was asked for as JSON, or as N-Triples if it is a graph."""
    if response.kind == "graph":
        graph = rdflib.Graph()
        for prefix, start in PREFIXES.items():
            graph.bind(prefix, start)
        return graph.parse(data=response.body, format="nt")
    results = json.loads(response.body)
    if response.kind == "boolean":
        return bool(results["boolean"])
    names = results["head"]["vars"]
    places, term = {name: place for place, name in enumerate(names)}, cache(_term)
    rows = Rows()
    rows.vars = list(map(rdflib.Variable, names))
    try:
        for binding in results["results"]["bindings"]:
            # ResultRow's own constructor would build `places` again for each row.
            row = tuple.__new__(
                ResultRow, [term(*binding[name].items()) if name in binding else None for name in names]
            )
            row.labels = places
            rows.append(row)
    except TypeError:
        raise WixkbError("The answer holds a triple term, which rdflib cannot. Select its parts instead.") from None
    return rows


def _term(*fields: tuple[str, str]) -> Identifier:
    cell = dict(fields)
    if cell["type"] == "literal":
        return rdflib.Literal(cell["value"], cell.get("xml:lang"), cell.get("datatype"))
    return rdflib.URIRef(cell["value"]) if cell["type"] == "uri" else rdflib.BNode(cell["value"])
