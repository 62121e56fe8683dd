"""The facts that users import or add. Each is held as one triple if one can say it, and else as an s-expression."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import cast
from urllib.parse import unquote

from wixkb.cases.rdf.hierarchy import Hierarchy
from wixkb.cases.rdf.nodes import (
    GENL_MT,
    GENLS,
    ISA,
    TERMS,
    UNTWINNED,
    Node,
    Triple,
    atom_node,
    is_variable,
    literal,
    node_term,
    parse_literal,
    symbol_node,
    term_node,
    wix,
)
from wixkb.cases.rdf.triples import STATEMENT, TEXT, expression_node, facts_of
from wixkb.cases.syntax.krf import Sentence, parse_sentence
from wixkb.cases.terms import Term, format_term
from wixkb.support.errors import WixkbError

EXPRESSIONS = "urn:wixkb:expression:"
_COLLECTION_PLACES: dict[Term, tuple[int, ...]] = {"isa": (2,), "instance": (2,), "genls": (1, 2), "subclass": (1, 2)}

Fact = str
"""`<s> <p> <o>`, or `(predicate argument...)`."""


def microtheory_node(name: Term) -> Node:
    """Return the graph of the microtheory with this name, which may be an expression or an IRI."""
    if isinstance(name, str) and name.lstrip().startswith("("):
        name = parse_sentence(name)
    is_iri = isinstance(name, str) and name.startswith(("http://", "https://", "urn:"))
    node = atom_node(f"<{name}>" if is_iri else name)
    return term_node(format_term(name)) if node is None or node.startswith('"') else node


def microtheory_name(graph: Node) -> Term:
    """Undo `microtheory_node`."""
    if graph.startswith(f"<{TERMS}%28"):
        with suppress(WixkbError):
            if microtheory_node(name := parse_sentence(unquote(graph[1 + len(TERMS) : -1]))) == graph:
                return name
    return node_term(graph)


def microtheory_title(graph: Node) -> str:
    return format_term(microtheory_name(graph))


def from_triple(triple: Triple) -> Fact:
    subject, predicate, value = triple
    return f"{subject} {UNTWINNED.get(predicate, predicate)} {value}"


def from_sentence(sentence: Sentence) -> Fact:
    """Return a sentence as it is stored.

    >>> from_sentence(("likes", "Ann", '"tea"')), from_sentence(("between", "a", "b", "c"))
    ('<urn:wixkb:term:Ann> <urn:wixkb:term:likes> "tea"', '(between a b c)')
    """
    if len(sentence) == 3 and not _has_variable(sentence):
        if sentence[0] == "genlMt" and not all(isinstance(part, str) for part in sentence):
            return from_triple((microtheory_node(sentence[1]), GENL_MT, microtheory_node(sentence[2])))
        predicate, subject, value = map(atom_node, sentence)
        if predicate and subject and value:
            # Labels are collections, and may be spelled like numbers or given as strings.
            subject = _as_collection(subject) if predicate == GENLS else subject
            value = _as_collection(value) if predicate in (GENLS, ISA) and isinstance(sentence[2], str) else value
            if _can_be_triple(predicate, subject):
                return from_triple((subject, predicate, value))
    return format_term(sentence)


def as_triple(fact: Fact) -> Triple | None:
    return None if fact.startswith("(") else cast(Triple, tuple(fact.split(" ", 2)))


def as_sentence(fact: Fact) -> Sentence:
    triple = as_triple(fact)
    return parse_sentence(fact) if triple is None else triple_sentence(triple)


def triple_sentence(triple: Triple) -> Sentence:
    subject, predicate, value = map(microtheory_name if triple[1] == GENL_MT else node_term, triple)
    return predicate, subject, value


def as_terms(facts: list[Fact]) -> list[Term]:
    """Return a microtheory's facts as terms, including the expressions that came as RDF nodes."""
    sentences = [parse_sentence(fact) for fact in facts if as_triple(fact) is None]
    return [*facts_of(filter(None, map(as_triple, facts))), *sentences]


def triples(facts: Iterable[Fact]) -> list[Triple]:
    """Return the RDF view of facts. A sentence is a node with its text, and has a node for each of its parts."""
    view: list[Triple] = []

    def node(term: Term) -> Node:
        return atom_node(term) or expression_node(EXPRESSIONS, [node(part) for part in term], view)

    for fact in facts:
        if triple := as_triple(fact):
            view.append(triple)
            continue
        sentence = parse_sentence(fact)
        parts, is_rule = [node(part) for part in sentence], _has_variable(sentence)
        whole = expression_node(EXPRESSIONS, parts, view)
        view += [(whole, ISA, wix("Rule") if is_rule else STATEMENT), (whole, TEXT, literal(fact))]
        if len(parts) == 3 and not is_rule and _can_be_triple(*parts[:2]):
            view.append((parts[1], UNTWINNED.get(parts[0], parts[0]), parts[2]))
    return view


def links(facts: Iterable[Fact]) -> list[Triple]:
    """Return the triples of the facts that could relate one term to another."""
    linking = (fact for fact in facts if not fact.startswith("(") or fact.startswith(("(genl", "(inverse ")))
    return triples(from_sentence(parse_sentence(fact)) if fact.startswith("(") else fact for fact in linking)


def hierarchy_of(stated: Mapping[Node, list[Fact]], known: Iterable[Triple] = ()) -> Hierarchy:
    """Return the one hierarchy that SPARQL, Prolog and SME follow."""
    return Hierarchy([*known, *links(*triples for triples in stated.values())])


def with_collection_renamed(fact: Fact, old: str, new: str) -> Fact:
    """Return a fact that says of one collection what it said of another. A relation of the same name stays.

    >>> with_collection_renamed("(<== (bus ?x) (isa ?x bus) (bus a b))", "bus", "mini bus")
    '(<== (|mini bus| ?x) (isa ?x |mini bus|) (bus a b))'
    """
    before, after = term_node(old), term_node(new)

    def renamed(term: Term, is_collection: bool = False) -> Term:
        if isinstance(term, str):
            node = symbol_node(term)
            return node_term(after) if (_as_collection(node) if is_collection else node) == before else term
        if not term:
            return term
        head = term[0] if isinstance(term[0], str) and len(term) != 2 else renamed(term[0])
        collections = _COLLECTION_PLACES.get(term[0], ())
        return head, *(renamed(part, place in collections) for place, part in enumerate(term[1:], 1))

    if triple := as_triple(fact):
        subject, predicate, value = triple
        return f"{after if subject == before else subject} {predicate} {after if value == before else value}"
    sentence = parse_sentence(fact)
    return fact if (changed := renamed(sentence)) == sentence else format_term(changed)


def _can_be_triple(predicate: Node, subject: Node) -> bool:
    return predicate.startswith("<") and not subject.startswith('"')


def _as_collection(node: Node) -> Node:
    return term_node(parse_literal(node).value) if node.startswith('"') else node


def _has_variable(term: Term) -> bool:
    return is_variable(term) if isinstance(term, str) else any(map(_has_variable, term))
