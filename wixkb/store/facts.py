"""The facts that users import or add. Each is held as one triple if one can say it, and else as an s-expression."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import cast

from wixkb.cases import Term, format_term
from wixkb.cases.rdf.nodes import (
    GENLS,
    ISA,
    UNTWINNED,
    Node,
    Triple,
    atom_node,
    is_variable,
    literal,
    node_term,
    parse_literal,
    term_node,
    wix,
)
from wixkb.cases.rdf.triples import STATEMENT, TEXT, expression_node, facts_of
from wixkb.cases.syntax.krf import Sentence, parse_sentence

EXPRESSIONS = "urn:wixkb:expression:"

Fact = str
"""A row's text: `<s> <p> <o>`, or `(predicate argument...)`."""


def add(connection: sqlite3.Connection, facts: Iterable[tuple[Node, Fact]]) -> int:
    """Store facts in their microtheories, and return how many were new."""
    return connection.executemany("INSERT OR IGNORE INTO facts (microtheory, fact) VALUES (?, ?)", facts).rowcount


def retract(connection: sqlite3.Connection, fact: Fact, microtheory: Node | None) -> int:
    """Remove a fact from one microtheory or from all, and return from how many."""
    query = "DELETE FROM facts WHERE fact = ? AND microtheory = coalesce(?, microtheory)"
    return connection.execute(query, (fact, microtheory)).rowcount


@contextmanager
def following_examples(connection: sqlite3.Connection) -> Iterator[None]:
    """Keep facts about examples in step with a block: they go with a forgotten example, and follow a renamed one."""
    ids = "SELECT position, id FROM examples"
    before = dict(connection.execute(ids))
    yield
    after = dict(connection.execute(ids))
    mentions = "\n".join(fact for (fact,) in connection.execute("SELECT fact FROM facts WHERE instr(fact, 'example:')"))
    mentioned = set(re.findall("example:([0-9a-f]+)", mentions)) - set(after.values())
    for position, old in before.items():
        if old in mentioned and position in after:
            renaming = "UPDATE OR REPLACE facts SET fact = replace(fact, :old, :new) WHERE instr(fact, :old)"
            connection.execute(renaming, {"old": old, "new": after[position]})
        elif old in mentioned:
            connection.execute("DELETE FROM facts WHERE instr(fact, ?)", (old,))


def by_microtheory(connection: sqlite3.Connection) -> dict[Node, list[Fact]]:
    """Return every fact, in the order in which they came."""
    facts: dict[Node, list[Fact]] = {}
    for microtheory, fact in connection.execute("SELECT microtheory, fact FROM facts ORDER BY position"):
        facts.setdefault(microtheory, []).append(fact)
    return facts


def microtheories(connection: sqlite3.Connection) -> list[Node]:
    return [name for (name,) in connection.execute("SELECT DISTINCT microtheory FROM facts")]


def links(connection: sqlite3.Connection) -> list[Triple]:
    """Return the triples of every fact that could relate one term to another."""
    query = "SELECT fact FROM facts WHERE fact NOT GLOB '(*' OR fact GLOB '(genl*' OR fact GLOB '(inverse *'"
    return triples(fact for (fact,) in connection.execute(query))


def microtheory_node(name: Term) -> Node:
    """Return the graph of the microtheory with this name, which may be an expression or an IRI."""
    is_iri = isinstance(name, str) and name.startswith(("http://", "https://", "urn:"))
    node = atom_node(f"<{name}>" if is_iri else name)
    return term_node(format_term(name)) if node is None or node.startswith('"') else node


def from_triple(triple: Triple) -> Fact:
    subject, predicate, value = triple
    return f"{subject} {UNTWINNED.get(predicate, predicate)} {value}"


def from_sentence(sentence: Sentence) -> Fact:
    """Return a sentence as it is stored.

    >>> from_sentence(("likes", "Ann", '"tea"')), from_sentence(("between", "a", "b", "c"))
    ('<urn:wixkb:term:Ann> <urn:wixkb:term:likes> "tea"', '(between a b c)')
    """
    if len(sentence) == 3 and not _has_variable(sentence):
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
    subject, predicate, value = map(node_term, triple)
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


def _can_be_triple(predicate: Node, subject: Node) -> bool:
    return predicate.startswith("<") and not subject.startswith('"')


def _as_collection(node: Node) -> Node:
    return term_node(parse_literal(node).value) if node.startswith('"') else node


def _has_variable(term: Term) -> bool:
    return is_variable(term) if isinstance(term, str) else any(map(_has_variable, term))
