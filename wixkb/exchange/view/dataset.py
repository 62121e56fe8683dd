"""The whole knowledge base as named graphs, as it is exported and as it is queried."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import chain

from pyoxigraph import Quad

from wixkb.cases import stated_facts
from wixkb.cases.ontology import ontology_triples
from wixkb.cases.rdf.hierarchy import Hierarchy
from wixkb.cases.rdf.nodes import GENL_MT, UNTWINNED, Node, Triple
from wixkb.cases.stated_facts import Fact
from wixkb.exchange.view.graphs import Graph
from wixkb.exchange.view.names import INFERRED_GRAPH, ONTOLOGY_GRAPH, SCENES_GRAPH
from wixkb.exchange.view.scene_triples import quads
from wixkb.store import facts
from wixkb.store.sightings import LAST_BOOKMARK, Bookmark, read_sightings
from wixkb.support.digests import digest


def graph_of_triples(name: Node, version: str, triples: Callable[[], Iterable[Triple]]) -> Graph:
    return Graph(name, version, triples, lambda: map(stated_facts.triple_sentence, triples()))


def fact_graphs(stated: Mapping[Node, list[Fact]]) -> list[Graph]:
    """Return the microtheories that users have imported or added to."""
    return [
        Graph(name, digest(rows), partial(stated_facts.triples, rows), partial(map, stated_facts.as_sentence, rows))
        for name, rows in stated.items()
    ]


def scene_graphs(connection: sqlite3.Connection) -> list[Graph]:
    """Return the scene dictionary's graph, if any scene has been seen."""

    def triples() -> Iterator[Triple]:
        return _as_triples(quads(list(read_sightings(connection))))

    bookmark = Bookmark(*connection.execute(LAST_BOOKMARK).fetchone())
    return (
        [graph_of_triples(SCENES_GRAPH, digest(bookmark._replace(hierarchy="")), triples)] if bookmark.position else []
    )


def queried_graphs(connection: sqlite3.Connection, taught: list[Graph], *, infer: bool) -> list[Graph]:
    """Return what queries see: every stated graph and the ontology and, if asked, all that follows from them."""
    stated = facts.by_microtheory(connection)
    ontology = graph_of_triples(ONTOLOGY_GRAPH, "", lambda: _as_triples(ontology_triples()))
    graphs = {graph.name: graph for graph in (ontology, *fact_graphs(stated), *scene_graphs(connection), *taught)}
    if not infer:
        return list(graphs.values())
    hierarchy = hierarchy_of(stated, with_ontology=True)
    hierarchy.require_small()
    versions = {is_in_ontology: hierarchy.version(ontology_only=is_in_ontology) for is_in_ontology in (False, True)}

    def with_consequences(name: Node) -> Graph:
        sources = [graphs[source] for source in (name, *sorted(hierarchy.ancestors(GENL_MT, name))) if source in graphs]
        version = digest(versions[all(source.is_in_ontology for source in sources)], [source[:2] for source in sources])
        graph = graph_of_triples(
            name, version, lambda: hierarchy.consequences(triple for source in sources for triple in source.triples())
        )
        # What follows from a user's links must go when they are retracted, so its text is not kept.
        is_of_examples = len(sources) == 1 and sources[0].is_in_ontology and versions[True] == _ontology_version()
        return graph._replace(examples=sources[0].examples) if is_of_examples else graph

    closure = sorted(hierarchy.closure())
    names = dict.fromkeys([*graphs, *hierarchy.heirs()])
    names.pop(INFERRED_GRAPH, None)
    return [graph_of_triples(INFERRED_GRAPH, digest(closure), lambda: closure), *map(with_consequences, names)]


def hierarchy_of(stated: Mapping[Node, list[Fact]], *, with_ontology: bool = False) -> Hierarchy:
    """Return the one hierarchy that SPARQL, Prolog and SME follow."""
    own = _as_triples(ontology_triples()) if with_ontology else ()
    return Hierarchy([*own, *stated_facts.links(chain.from_iterable(stated.values()))])


@cache
def ontology_hierarchy() -> Hierarchy:
    return hierarchy_of({}, with_ontology=True)


@cache
def _ontology_version() -> str:
    return ontology_hierarchy().version(ontology_only=True)


def _as_triples(quads: Iterable[Quad]) -> Iterator[Triple]:
    for subject, predicate, value, _ in quads:
        yield str(subject), UNTWINNED.get(str(predicate), str(predicate)), str(value)
