"""Cases and expressions as triples, and back."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from urllib.parse import unquote

lazy import rdflib

from wixkb.cases.ontology import RDF, WIX, ontology
from wixkb.cases.rdf.nodes import (
    ISA,
    PREFIXES,
    TWINS,
    UNTWINNED,
    Node,
    Triple,
    atom_node,
    escape,
    literal,
    node_term,
    symbol_node,
    wix,
)
from wixkb.cases.sexpr import MAX_DEPTH, Text, parse_forms
from wixkb.cases.terms import Term, format_term
from wixkb.cases.vocabulary import Predicate
from wixkb.support.digests import digest
from wixkb.support.errors import WixkbError

CASES = "urn:wixkb:case:"
OPERATOR, TEXT, STATEMENT = wix("operator"), wix("text"), wix("Statement")
_MAX_ARGUMENTS_WRITTEN_OUT = 1_000_000


@cache
def _argument(place: int) -> Node:
    return wix(f"arg{place}")


def expression_node(scope: str, parts: list[Node], triples: list[Triple]) -> Node:
    """Return the node of an operator with its arguments, and add its description to `triples`."""
    if not parts:
        return f"<{RDF}nil>"
    node = f"<{scope}{digest(*parts)[:20]}>"
    triples.append((node, OPERATOR, parts[0]))
    triples += [(node, _argument(place), part) for place, part in enumerate(parts[1:], 1)]
    return node


class CaseNodes:
    """The nodes of one case. Its entities and expressions have IRIs that start with `scope`."""

    def __init__(
        self,
        name: str,
        predicates: Sequence[Predicate],
        scope: str | None = None,
        *,
        in_ontology: bool | None = None,
        constants: Container[str] = (),
    ) -> None:
        self.scope = f"{CASES}{escape(name)}:" if scope is None else scope
        if in_ontology is None:
            in_ontology = all(predicate.name in ontology() for predicate in predicates)
        self._predicate = cache(wix if in_ontology else _predicate_node)
        self._not_attributes = {predicate.name for predicate in predicates if predicate.kind != "attribute"}
        self._entity = cache(
            lambda name: (name in constants and _constant_node(name)) or f"<{self.scope}{escape(name)}>"
        )

    def node(self, term: Term, triples: list[Triple]) -> Node:
        """Return the node of an entity or an expression, and add the latter's description to `triples`."""
        if isinstance(term, str):
            return self._entity(term)
        parts = [self._predicate(str(term[0])), *(self.node(argument, triples) for argument in term[1:])]
        return expression_node(f"{self.scope}expression:", parts, triples)

    def statement(self, fact: Term, triples: list[Triple]) -> Node:
        """Return the node of a fact that the case asserts, and add its description to `triples`."""
        node = self.node(fact, triples)
        triples += [(node, ISA, STATEMENT), (node, TEXT, literal(format_term(fact)))]
        return node

    def direct(self, fact: Term) -> list[Triple]:
        """Return the one triple that links a fact's arguments, if it is an attribute or has two."""
        if len(fact) > 1 and isinstance(fact[1], str) and self._entity(fact[1]).startswith('"'):
            return []
        if len(fact) == 3:
            return [(self.node(fact[1], []), self._predicate(fact[0]), self.node(fact[2], []))]
        if len(fact) == 2 and isinstance(fact[1], str) and fact[0] not in self._not_attributes:
            return [(self._entity(fact[1]), ISA, self._predicate(fact[0]))]
        return []

    def triples(self, facts: Iterable[Term]) -> list[Triple]:
        """Return a triple for each attribute and binary fact, and a node for each nested or n-ary one."""
        triples: list[Triple] = []
        for fact in facts:
            direct = self.direct(fact)
            triples += direct
            if not (direct and isinstance(fact[1], str) and isinstance(fact[-1], str)):
                self.statement(fact, triples)
        return triples


def with_twins(triples: Iterable[Triple]) -> Iterator[Triple]:
    """Yield each triple, with `rdf:type` beside `isa` and likewise for `genls` and `genlPreds`."""
    for triple in triples:
        yield triple
        if twin := TWINS.get(triple[1]):
            yield triple[0], twin, triple[2]


def to_rdflib(triples: Iterable[Triple]) -> rdflib.Graph:
    graph = rdflib.Graph()
    for prefix in ("", "wix"):
        graph.bind(prefix, PREFIXES[prefix])
    return graph.parse(data="".join(f"{s} {p} {o} .\n" for s, p, o in with_twins(triples)), format="nt")


def facts_of(triples: Iterable[Triple]) -> list[Term]:
    """Return what triples say as terms, with each expression put together again from its node.

    >>> from wixkb.cases import parse_case
    >>> case = parse_case("(cause (hot tea) (steams tea)) (in tea cup)")
    >>> facts_of(CaseNodes(case.name, case.predicates).triples(case.facts()))
    [('cause', ('hot', 'tea'), ('steams', 'tea')), ('in', 'tea', 'cup')]
    """
    distinct = dict.fromkeys((s, UNTWINNED.get(p, p), o) for s, p, o in triples)
    properties: dict[Node, dict[Node, Node]] = defaultdict(dict)
    for subject, predicate, value in distinct:
        properties[subject][predicate] = value
    expressions = {node: about for node, about in properties.items() if OPERATOR in about}
    room = _MAX_ARGUMENTS_WRITTEN_OUT

    def term(node: Node, depth: int = 0) -> Term:
        nonlocal room
        if node not in expressions:
            return _name(node)
        parts = [expressions[node][OPERATOR]]
        while part := expressions[node].get(_argument(len(parts))):
            parts.append(part)
        room -= len(parts)
        if depth == MAX_DEPTH or room < 0:
            raise WixkbError(f"The expression {node} contains itself or is too large to match. Retract it.")
        return tuple(term(part, depth + 1) for part in parts)

    facts = (
        term(subject) if subject in expressions else (_name(predicate), _name(subject), term(value))
        for subject, predicate, value in distinct
        if subject not in expressions or (predicate, value) == (ISA, STATEMENT)
    )
    return list(dict.fromkeys(facts))


def _constant_node(name: str) -> Node | None:
    """A literal with a language or a datatype is named by an expression."""
    if not name.startswith("("):
        return symbol_node(name)
    return atom_node(tuple(part.quoted() if isinstance(part, Text) else str(part) for part in parse_forms(name)[0]))


def _predicate_node(name: str) -> Node:
    node = symbol_node(name)
    return node if node.startswith("<") else symbol_node(f"|{name}|")


def _name(node: Node) -> str:
    if node.startswith((f"<{CASES}", f"<{WIX}")):
        return unquote(node[:-1].rpartition(":")[2])
    return format_term(node_term(node))
