"""What a question to Prolog sees of a knowledge base. Drawings' many parts are loaded only if it needs them."""

import logging
import os
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from wixkb.cases import stated_facts
from wixkb.cases.ontology import RDFS, ontology_triples
from wixkb.cases.rdf.hierarchy import Hierarchy
from wixkb.cases.rdf.nodes import Node, Triple, parse_literal, term_node, wix
from wixkb.cases.stated_facts import Fact
from wixkb.diagrams import facts as diagram_facts
from wixkb.diagrams.graph import SymbolGraph
from wixkb.exchange.files.importing import read_import
from wixkb.exchange.view import dataset
from wixkb.exchange.view.graphs import Graph
from wixkb.reasoning.answers import Answers
from wixkb.reasoning.clauses import Indicator, built_ins
from wixkb.reasoning.program import Program, microtheory_text
from wixkb.reasoning.prolog_terms import from_prolog, node_name
from wixkb.reasoning.prolog_text import parse_goal
from wixkb.reasoning.session import Question, Session, require_known
from wixkb.store import facts
from wixkb.store.database import Database
from wixkb.support.digests import digest

_LABEL = f"<{RDFS}label>"
_OF_DIAGRAMS = {(name, 2) for name in ("isa", "genls", "arrowTo", "dashedTo", "onWire", "caption", "leftOf", "above")}
_NOT_OF_EXAMPLES = {
    *("isa", "genls", "genlPreds", "genlMt", "inverse", "arity", "arg1Isa", "arg2Isa", "arg3Isa", "BaseKB"),
    *("arrowTo", "dashedTo", "onWire", "caption", "inDiagram", "Diagram", "DiagramSymbol", "Wire"),
}
_RENAMED = {wix("member"): wix("hasMember")}
"""`member` is Prolog's, for lists."""


class _Stored(NamedTuple):
    revision: object
    stated: dict[Node, list[Fact]]
    users: Program
    diagrams: Program
    hierarchy: Hierarchy


class Questions:
    """`taught(with_parts)` gives the graphs of a knowledge base's examples and scenes."""

    def __init__(self, database: Database, taught: Callable[[bool], Iterable[tuple[Graph, list[Triple]]]]) -> None:
        self._database, self._taught, self._session = database, taught, Session()
        self._stored: _Stored | None = None
        self._own: tuple[object, Program] = None, Program()

    def stop(self) -> None:
        self._session.stop()

    def ask(
        self,
        goal: str,
        page: SymbolGraph | None,
        microtheory: Node | None,
        files: list[str | os.PathLike[str]],
        seconds: float,
        *,
        why: bool,
    ) -> Answers:
        question, stored, given = Question(parse_goal(goal)), self._current(), read_import(files).facts
        program, hierarchy = stored.users + (stored.diagrams if page is None else _of_page(page)), stored.hierarchy
        for graph, fact in given:
            program.add_stored(graph, [fact])
        if given:
            hierarchy = stated_facts.hierarchy_of({**stored.stated, "": [fact for _, fact in given]})
        reached = program.reached_from(question.calls, hierarchy)
        scope = None if page else _taught_scope(question, program, reached)
        if scope is not None:
            program += self._of_examples(stored.revision, with_parts=scope)
        defined = program.defined(hierarchy) | _OF_DIAGRAMS
        require_known(question.calls - {(name, 2) for name in _own_terms()}.difference(defined), defined)
        version = stored.revision, digest(given), scope, page and digest(page.as_dict())
        context = "everywhere" if microtheory is None else f"in({microtheory_text(microtheory)})"
        answers = self._session.ask(question, program, hierarchy, version, context, seconds, why=why)
        unknown = sorted(each for each in reached - defined - built_ins() if each[0] not in _own_terms())
        if not answers and 0 < len(unknown) <= 5:
            listed = ", ".join(f"{name}/{arity}" for name, arity in unknown)
            logging.getLogger("wixkb").warning("Its rules ask for %s, which no fact or rule gives.", ascii(listed))
        return answers

    def _current(self) -> _Stored:
        with self._database.reading() as connection:
            stored, revision = self._stored, self._database.revision
            if stored is not None and stored.revision == revision:
                return stored
            stated = facts.by_microtheory(connection)
        users, diagrams = Program(), Program()
        for graph, rows in stated.items():
            if graph.startswith(diagram_facts.DIAGRAMS):
                _add_own(diagrams, graph, filter(None, map(stated_facts.as_triple, rows)))
                diagrams.add_stored(graph, [row for row in rows if row.startswith("(")])
            else:
                users.add_stored(graph, rows)
        self._stored = stored = _Stored(revision, stated, users, diagrams, stated_facts.hierarchy_of(stated))
        return stored

    def _of_examples(self, revision: object, *, with_parts: bool) -> Program:
        version, program = self._own
        if version != (revision, with_parts):
            program = Program()
            for graph, triples in self._taught(with_parts):
                _add_own(program, graph.name, triples)
            self._own = (revision, with_parts), program
        return program


def _taught_scope(question: Question, program: Program, reached: set[Indicator]) -> bool | None:
    """Say whether a question needs the examples with their parts, without them, or (None) not at all."""
    texts = [question.text, *(rule.clause.body for rule in program.rules if rule.clause.concludes in reached)]
    words = set(re.findall(r"[\w-]+", " ".join(texts)))
    if (words & _own_terms()) - _NOT_OF_EXAMPLES:
        return True
    return False if ("isa", 2) in reached else None


def _of_page(page: SymbolGraph) -> Program:
    """A page that is asked about alone has short names for its symbols, such as `symbol-3`."""
    own, program = diagram_facts.node_of(page), Program()

    def short(node: Node) -> Node:
        return f"{term_node('')[:-1]}{node[len(own) :] or 'page>'}" if node.startswith(own[:-1]) else node

    _add_own(
        program, short(own), ((short(one), link, short(other)) for one, link, other in diagram_facts.triples(page))
    )
    return program


def _add_own(program: Program, graph: Node, triples: Iterable[Triple]) -> None:
    """The ontology's hierarchy bears on wixkb's own facts alone, whatever names a user's share with it."""
    microtheory = microtheory_text(graph)
    for subject, predicate, value in dataset.ontology_hierarchy().consequences(triples):
        if predicate == _LABEL and value.startswith('"') and subject != graph:
            program.names[str(from_prolog(node_name(subject)))] = parse_literal(value).value
        if predicate != diagram_facts.CONTENT:
            program.add_triple(microtheory, (subject, _RENAMED.get(predicate, predicate), value))


@cache
def _own_terms() -> set[str]:
    return {node_name(str(quad.subject)) for quad in ontology_triples()} - {"member"} | {"hasMember"}
