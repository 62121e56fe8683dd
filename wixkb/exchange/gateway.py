"""A knowledge base's open side: queries, exports, imports and single facts."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from sqlite3 import Connection, DatabaseError

from wixkb.cases import Case, format_term, stated_facts
from wixkb.cases.rdf.nodes import GENL_MT, Node, Triple
from wixkb.cases.syntax.descriptions import VocabularySource
from wixkb.cases.syntax.krf import parse_sentence
from wixkb.exchange.asking import Questions
from wixkb.exchange.files import exporting
from wixkb.exchange.kept_diagrams import kept_diagrams
from wixkb.exchange.sparql.cache import forgetting
from wixkb.exchange.sparql.index import Contents, QueryIndex, Scope
from wixkb.exchange.sparql.queries import Queries
from wixkb.exchange.stated_cases import StatedCases
from wixkb.exchange.view import dataset
from wixkb.exchange.view.example_graphs import ExampleGraphs
from wixkb.exchange.view.graphs import Graph
from wixkb.exchange.view.names import EXPORT, POOL
from wixkb.exchange.view.outline import Outline
from wixkb.exchange.view.records import export_triples
from wixkb.learning.example import Kind
from wixkb.learning.memory import Memory
from wixkb.learning.revision import revised
from wixkb.store import facts
from wixkb.store.checksums import report_damage
from wixkb.store.database import Database
from wixkb.store.documents import read_documents
from wixkb.store.examples import StoredShelf, delete_example, label_counts, listing, read_examples
from wixkb.store.pages import read_pages
from wixkb.support.cluster import Workers
from wixkb.support.errors import WixkbError, did_you_mean
from wixkb.support.progress import Progress

Memories = dict[Kind, Memory]

_MANY_EXAMPLES = 100
"""From here, indexing their parts takes longer than seeing whether a query needs them."""


class Exchange:
    """The RDF view of a database, whose pools `memories()` returns."""

    def __init__(self, database: Database, memories: Callable[[], Memories]) -> None:
        self._database, self._memories = database, memories
        self.queries = Queries(QueryIndex(database, self._indexed), self._prefixes, self._has_many_examples)
        self.questions = Questions(database, self._taught)

    def stop(self) -> None:
        self.queries.stop()
        self.questions.stop()

    def find_microtheory(self, name: str) -> Node:
        with self._database.reading() as connection:
            return _find(connection, name)

    def cases(self) -> StatedCases:
        with self._database.reading() as connection:
            return StatedCases(facts.by_microtheory(connection), kept_diagrams(connection).values())

    def export(self, path: Path, microtheory: str | None, progress: Progress) -> None:
        exporting.check_destination(path, self._database.path)
        with self._frozen() as (copy, memories), copy.writing() as connection:
            graphs = dataset.fact_graphs(facts.by_microtheory(connection))
            if microtheory is None:
                graphs += _own_graphs(connection, memories)
            else:
                wanted = _find(connection, microtheory)
                graphs = [graph for graph in graphs if graph.name == wanted]
            exporting.export(path, graphs, progress)

    def facts(self, microtheory: str | None) -> list[tuple[str, str]]:
        with self._database.reading() as connection:
            wanted = None if microtheory is None else _find(connection, microtheory)
            stored = facts.by_microtheory(connection)
        return [
            (stated_facts.microtheory_title(graph), format_term(stated_facts.as_sentence(fact)))
            for graph, rows in stored.items()
            if wanted in (None, graph)
            for fact in rows
        ]

    def retract(self, text: str, microtheory: str | None) -> None:
        fact = stated_facts.from_sentence(parse_sentence(text))
        with forgetting(self._database) as connection:
            if not facts.retract(connection, fact, None if microtheory is None else _find(connection, microtheory)):
                where = "This knowledge base" if microtheory is None else microtheory
                raise WixkbError(f"{where} has no stated fact {text[:80]}. List its facts with `wixkb fact list`.")

    def microtheory(self, name: str, vocabulary: VocabularySource) -> Case:
        return self.cases().of_microtheory(self.find_microtheory(name), vocabulary)

    def _prefixes(self) -> dict[str, str]:
        with self._database.reading() as connection:
            return read_documents(connection, "prefix")

    def _has_many_examples(self) -> bool:
        with self._database.reading() as connection:
            return sum(label_counts(connection).values()) >= _MANY_EXAMPLES

    def _taught(self, with_parts: bool) -> Iterator[tuple[Graph, list[Triple]]]:
        with self._frozen() as (copy, memories), copy.reading() as connection:
            views = (ExampleGraphs(connection, each, bulky=False) for each in memories.values())
            for graph in chain(*(view.graphs() for view in views), dataset.scene_graphs(connection)):
                if with_parts or graph.name.startswith(POOL):
                    yield graph, list(graph.triples())

    @contextmanager
    def _frozen(self) -> Iterator[tuple[Database, Memories]]:
        """Give a copy of the database with its memories, so that slow work on them holds up no writer."""
        self._memories()  # If they must be rebuilt, they can be stored only outside a reading.
        with self._database.reading():
            copy, memories = self._database.copy(), self._memories()
        with closing(copy):
            yield copy, memories

    @contextmanager
    def _indexed(self, scope: Scope) -> Iterator[Contents]:
        with self._frozen() as (copy, memories), copy.reading() as connection:

            def graphs(earlier: Outline | None) -> tuple[list[Graph], Outline]:
                views = (
                    ExampleGraphs(connection, each, bulky=scope.detail == "fragments") for each in memories.values()
                )
                taught = [*each.graphs() for each in views]
                return dataset.queried_graphs(
                    connection, taught, earlier, infer=scope.infer, with_parts=scope.detail != "labels"
                )

            yield Contents(copy.revision, connection, graphs)


def _own_graphs(connection: Connection, memories: Memories) -> list[Graph]:
    """Return the graphs of a private copy's scenes and examples, leaving out any example that is damaged."""
    with suppress(DatabaseError):
        connection.execute("REINDEX examples")  # So that a damaged index hides none.
    whole, graphs = {example.id for example in read_examples(connection)}, dataset.scene_graphs(connection)
    listed = listing(connection).keys()
    for damaged in listed - whole:
        delete_example(connection, damaged)
    for kind, memory in memories.items():
        for lost in memory.members - listed:
            report_damage(f"The example {lost}")
        if labels := memory.labels_holding(memory.members - whole):
            memory = revised(memory, StoredShelf(connection, kind), Workers(), replayed=labels)
        graphs += ExampleGraphs(connection, memory, bulky=True, for_export=True).graphs()
    return (
        [dataset.graph_of_triples(EXPORT, "", partial(export_triples, read_pages(connection))), *graphs]
        if graphs
        else []
    )


def _find(connection: Connection, microtheory: str) -> Node:
    known = facts.microtheories(connection)
    graph = stated_facts.microtheory_node(microtheory)
    if graph in known or any(graph in pair for pair in facts.pairs_of(connection, GENL_MT)):
        return graph
    for node, diagram in kept_diagrams(connection).items():
        if diagram.input == microtheory:
            return node
    advice = did_you_mean(
        microtheory, list(map(stated_facts.microtheory_title, known)), "List its facts with `wixkb fact list`."
    )
    raise WixkbError(f"This knowledge base has no facts in a microtheory {microtheory!r}. {advice}")
