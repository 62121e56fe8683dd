"""A knowledge base's open side: queries, exports, imports and single facts."""

from collections.abc import Callable
from pathlib import Path
from sqlite3 import Connection

from wixkb.cases import Case, format_term, parse_case
from wixkb.cases.rdf.nodes import Node, node_term
from wixkb.cases.syntax.descriptions import VocabularySource
from wixkb.cases.syntax.krf import matchable, parse_sentence
from wixkb.exchange.files import exporting
from wixkb.exchange.sparql.index import QueryIndex, Scope
from wixkb.exchange.sparql.queries import Queries
from wixkb.exchange.view import dataset
from wixkb.exchange.view.example_graphs import TaughtGraphs
from wixkb.exchange.view.graphs import Graph
from wixkb.learning.example import KINDS, Kind
from wixkb.learning.memory import Memory
from wixkb.store import facts
from wixkb.store.database import Database
from wixkb.support.errors import WixkbError, did_you_mean
from wixkb.support.progress import Progress


class Exchange:
    """The RDF view of a database, whose pools `memory(kind)` returns."""

    def __init__(self, database: Database, memory: Callable[[Kind], Memory]) -> None:
        self._database, self._memory = database, memory
        self.queries = Queries(QueryIndex(database, self._queried_graphs))

    def export(self, path: Path, microtheory: str | None, progress: Progress) -> None:
        exporting.check_destination(path, self._database.path)
        with self._database.reading() as connection:
            graphs = dataset.fact_graphs(connection)
            if microtheory is None:
                graphs += dataset.scene_graphs(connection) + self._taught(connection, fragments=True, for_export=True)
            else:
                wanted = _find(connection, microtheory)
                graphs = [graph for graph in graphs if graph.name == wanted]
            exporting.export(path, graphs, progress)

    def facts(self, microtheory: str | None) -> list[tuple[str, str]]:
        with self._database.reading() as connection:
            wanted = None if microtheory is None else _find(connection, microtheory)
            stored = facts.by_microtheory(connection)
        return [
            (_name(graph), format_term(facts.as_sentence(fact)))
            for graph, rows in stored.items()
            if wanted in (None, graph)
            for fact in rows
        ]

    def retract(self, text: str, microtheory: str | None) -> None:
        fact = facts.from_sentence(parse_sentence(text))
        with self._database.writing() as connection:
            if not facts.retract(connection, fact, None if microtheory is None else _find(connection, microtheory)):
                where = "This knowledge base" if microtheory is None else microtheory
                raise WixkbError(f"{where} has no stated fact {text[:80]}. List its facts with `wixkb fact list`.")

    def microtheory(self, name: str, vocabulary: VocabularySource) -> Case:
        with self._database.reading() as connection:
            graph = _find(connection, name)
            rows = facts.by_microtheory(connection)[graph]
        return parse_case(matchable(facts.as_terms(rows)), vocabulary, name=_name(graph))

    def _taught(self, connection: Connection, *, fragments: bool, for_export: bool) -> list[Graph]:
        views = [
            TaughtGraphs(connection, self._memory(kind), fragments=fragments, for_export=for_export) for kind in KINDS
        ]
        return [graph for each in views for graph in each.graphs()]

    def _queried_graphs(self, scope: Scope) -> list[Graph]:
        with self._database.reading() as connection:
            taught = self._taught(connection, fragments=scope.fragments, for_export=False)
            return dataset.queried_graphs(connection, taught, infer=scope.infer)


def _name(graph: Node) -> str:
    return format_term(node_term(graph))


def _find(connection: Connection, microtheory: str) -> Node:
    known = facts.microtheories(connection)
    if (graph := facts.microtheory_node(microtheory)) in known:
        return graph
    advice = did_you_mean(microtheory, list(map(_name, known)), "List its facts with `wixkb fact list`.")
    raise WixkbError(f"This knowledge base has no facts in a microtheory {microtheory!r}. {advice}")
