"""A query's answer as rdflib's terms."""

import json
from functools import cache

import rdflib
from rdflib.query import ResultRow
from rdflib.term import Identifier

from wixkb.cases.nodes import PREFIXES
from wixkb.errors import WixkbError
from wixkb.store.queries import QueryResponse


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
    rows = Rows()
    rows.vars = [rdflib.Variable(name) for name in results["head"]["vars"]]
    variables = {str(variable): variable for variable in rows.vars}
    term = cache(_term)
    for binding in results["results"]["bindings"]:
        if any(cell["type"] == "triple" for cell in binding.values()):
            raise WixkbError("The answer holds a triple term, which rdflib cannot. Select its three parts instead.")
        values = {
            variables[name]: term(cell["type"], cell["value"], cell.get("xml:lang"), cell.get("datatype"))
            for name, cell in binding.items()
        }
        rows.append(ResultRow(values, rows.vars))
    return rows


def _term(kind: str, value: str, language: str | None, datatype: str | None) -> Identifier:
    if kind == "literal":
        return rdflib.Literal(value, language, datatype)
    return rdflib.URIRef(value) if kind == "uri" else rdflib.BNode(value)
