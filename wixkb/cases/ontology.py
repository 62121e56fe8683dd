"""The terms declared in `ontology/*.ttl`."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from pyoxigraph import Literal, NamedNode, Quad, parse

from wixkb.cases.vocabulary import Predicate, PredicateKind, Vocabulary
from wixkb.support.resources import resource_folder

WIX = "urn:wixkb:ontology:"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"

Value = str | int | float | bool

# The collection that makes a term of each kind, and the arity that such a term has unless it says otherwise.
_KINDS: dict[str, tuple[PredicateKind, int]] = {
    "Collection": ("attribute", 1),
    "Function": ("function", 1),
    "LogicalConnective": ("logical", 2),
    "Relation": ("relation", 2),
}


@cache
def ontology() -> Vocabulary:
    """Return every collection and predicate of the ontology, with each attribute family's members.

    >>> ontology()["genlMt"].arity, ontology()["Rule"].parents
    (2, ('Statement',))
    """
    links = _links()
    vocabulary = Vocabulary()
    for name, link in links.items():
        types = {*_generalizations(direct) for direct in link["type"]}
        kind, arity = next((_KINDS[collection] for collection in _KINDS if collection in types), (None, 0))
        if kind is not None:
            vocabulary[name] = Predicate(
                name,
                kind,
                int(properties(name).get("arity", arity)),
                commutative="CommutativePredicate" in types,
                n_ary="VariableArityPredicate" in types,
                ubiquitous="UbiquitousPredicate" in types,
                parents=tuple(sorted([*link["genls"], *link["genlPreds"]])),
            )
    vocabulary.update({member: Predicate(member, "attribute", 1, parents=(family,)) for member, family in _members()})
    return vocabulary


def properties(name: str) -> dict[str, Value]:
    """Return a term's literal properties by their local names, as Python values.

    >>> properties("genlMt")["arity"]
    2
    """
    return dict(_literals().get(name, {}))


def ontology_triples() -> Iterator[Quad]:
    """Yield the ontology as it is written, then the declarations that its attribute families stand for."""
    yield from _written()
    for member, family in _members():
        yield Quad(NamedNode(WIX + member), NamedNode(RDF + "type"), NamedNode(WIX + "Collection"))
        yield Quad(NamedNode(WIX + member), NamedNode(WIX + "genls"), NamedNode(WIX + family))


def declarations(file: str) -> list[str]:
    """Return what `ontology/FILE.ttl` declares, if there is one, without its comments and in a standard order."""
    return sorted(str(quad) for quad in _files().get(file, ()) if quad.predicate.value != RDFS + "comment")


@cache
def _files() -> dict[str, list[Quad]]:
    files = sorted(path for path in resource_folder("ontology").glob("*.ttl") if path.name != "shapes.ttl")
    return {path.stem: list(parse(path=path)) for path in files}


def _written() -> Iterator[Quad]:
    return (*triples for triples in _files().values())


@cache
def _links() -> dict[str, defaultdict[str, list[str]]]:
    links: dict[str, defaultdict[str, list[str]]] = {}
    for subject, predicate, value, _ in _written():
        if isinstance(value, NamedNode) and subject.value.startswith(WIX):
            links.setdefault(_local(subject), defaultdict(list))[_local(predicate)].append(_local(value))
    return links


@cache
def _literals() -> dict[str, dict[str, Value]]:
    literals: dict[str, dict[str, Value]] = {}
    for subject, predicate, value, _ in _written():
        if isinstance(value, Literal):
            literals.setdefault(_local(subject), {})[_local(predicate)] = _python_value(value)
    return literals


@cache
def _generalizations(collection: str) -> frozenset[str]:
    parents = _links()[collection]["genls"] if collection in _links() else []
    return frozenset([collection]).union(*map(_generalizations, parents))


def _members() -> Iterator[tuple[str, str]]:
    for family, literals in _literals().items():
        yield from ((f"{family}{number}", family) for number in range(int(literals.get("memberCount", 0))))


def _local(node: NamedNode) -> str:
    return node.value.removeprefix(WIX).rpartition("#")[2]


def _python_value(literal: Literal) -> Value:
    match literal.datatype.value.removeprefix(XSD):
        case "integer":
            return int(literal.value)
        case "decimal" | "double":
            return float(literal.value)
        case "boolean":
            return literal.value == "true"
    return literal.value
