"""How much of the drawings a query could match. Their parts are most of the index, and their fragments more again."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, Literal

lazy from rdflib import URIRef
lazy from rdflib.plugins.sparql.algebra import translateQuery
lazy from rdflib.plugins.sparql.parser import parseQuery

from wixkb.cases.ontology import RDF, WIX, ontology

Detail = Literal["labels", "parts", "fragments"]

_LONGEST_PARSED = 5000
_MEMBERSHIP = {f"{WIX}isa", f"{RDF}type"}
_OUTSIDE_CASES = {
    f"{WIX}{name}"
    for name in (
        *("label", "exampleId", "source", "position", "size", "member", "inPool", "genls", "genlPreds", "genlMt"),
        *("Drawing", "Description", "Pool", "Outlier", "Generalization", "Rule"),
    )
}
"""The ontology's terms that no triple in the graph of a drawing, or of a generalisation of drawings, has or implies."""


def names_fragments(query: str) -> bool:
    return not _fragment_terms().isdisjoint(re.findall(r":(\w+)", query))


def could_match_parts(query: str, prefixes: Mapping[str, str]) -> bool:
    """Say no only if each of a query's patterns names a predicate or a collection that parts never have.

    >>> [could_match_parts(f"ASK {{ ?x {rest} }}", {"": "urn:a:"}) for rest in ("a :cat", ":likes ?y", "a ?y", "?p :a")]
    [False, False, True, True]
    """
    if len(query) > _LONGEST_PARSED or re.search(r"(?i)graph|from|describe|exists", query):
        return True
    try:
        parsed = parseQuery(query)
        translateQuery(parsed, initNs=prefixes)  # It resolves the names in `parsed` too.
    except Exception:  # rdflib raises bare exceptions. The engine will say what is wrong.
        return True
    return not all(_is_outside_cases(*pattern) for pattern in _patterns(parsed[1].get("where", ())))


def _patterns(part: Any) -> Iterator[tuple[Any, Any]]:
    """Yield the predicate and object of each triple pattern, at any depth."""
    if getattr(part, "name", None) == "TriplesBlock":
        for terms in part["triples"]:
            yield from zip(terms[1::3], terms[2::3], strict=True)
    elif not isinstance(part, str) and hasattr(part, "__iter__"):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from _patterns(inner)


def _is_outside_cases(predicate: Any, value: Any) -> bool:
    term = value if isinstance(predicate, URIRef) and str(predicate) in _MEMBERSHIP else predicate
    return isinstance(term, URIRef) and (str(term) in _OUTSIDE_CASES or not term.startswith(WIX))


@cache
def _fragment_terms() -> set[str]:
    terms = {"EdgeFragment", "nextFragment", "fragmentOf", "liesOn"}
    families = {name for name, term in ontology().items() if "EdgeFragment" in term.parents}
    return terms | families | {name for name, term in ontology().items() if families.intersection(term.parents)}
