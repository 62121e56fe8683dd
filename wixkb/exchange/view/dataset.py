"""The whole knowledge base as named graphs, as it is exported and as it is queried."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial

from pyoxigraph import Quad

from wixkb.cases import stated_facts
from wixkb.cases.ontology import ontology_triples
from wixkb.cases.rdf.hierarchy import Hierarchy
from wixkb.cases.rdf.nodes import GENL_MT, UNTWINNED, Node, Triple
from wixkb.cases.stated_facts import Fact
from wixkb.exchange.view.graphs import Graph
from wixkb.exchange.view.names import INFERRED_GRAPH, ONTOLOGY_GRAPH, OWN_GRAPHS, SCENES_GRAPH
from wixkb.exchange.view.outline import Outline, Stated, outlined
from wixkb.exchange.view.scene_triples import quads
from wixkb.store.sightings import LAST_BOOKMARK, Bookmark, read_sightings
from wixkb.support.digests import digest


def graph_of_triples(name: Node, version: str, triples: Callable[[], Iterable[Triple]]) -> Graph:
    return Graph(name, version, triples, lambda: map(stated_facts.triple_sentence, triples()))


def fact_graphs(stated: Mapping[Node, list[Fact]]) -> list[Graph]:
    """Return the microtheories that users have imported or added to, for an export, which needs no versions."""
    return [
        Graph(name, "", partial(stated_facts.triples, rows), partial(map, stated_facts.as_sentence, rows))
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


def queried_graphs(
    connection: sqlite3.Connection, taught: list[Graph], earlier: Outline | None, *, infer: bool, with_parts: bool
) -> tuple[list[Graph], Outline]:
    """Return what queries see: every stated graph and the ontology and, if asked, all that follows from them."""
    outline, hierarchy, stated, added = outlined(connection, earlier, [*_as_triples(ontology_triples())])
    ontology = graph_of_triples(ONTOLOGY_GRAPH, "", lambda: _as_triples(ontology_triples()))
    if not (with_parts or _bears_on_cases(hierarchy)):
        taught = [graph for graph in taught if not graph.is_in_ontology]
    own = [ontology, *scene_graphs(connection), *taught]
    if infer:
        hierarchy.require_small()

    def listed(counts: Mapping[Node, int], rows: Callable[[], Stated], others: list[Graph]) -> list[Graph]:
        def triples(name: Node) -> list[Triple]:
            return stated_facts.triples(rows().get(name, ()))

        graphs = [
            *(graph_of_triples(name, str(count), partial(triples, name)) for name, count in counts.items()),
            *others,
        ]
        return _with_consequences({graph.name: graph for graph in graphs}, hierarchy) if infer else graphs

    graphs = listed(outline.versions, stated, own)
    if earlier and added:
        counts, unchanged = dict.fromkeys(added, 0) | earlier.versions, [each._replace(triples=list) for each in own]
        growths = {graph.name: graph for graph in listed(counts, lambda: added, unchanged)}
        graphs = [graph._replace(growth=growths.get(graph.name)) for graph in graphs]
    return graphs, outline


def _bears_on_cases(hierarchy: Hierarchy) -> bool:
    """Say whether a user's links could make facts in other terms, or other graphs, out of those about parts."""
    inherited = (general for link, _, general in hierarchy.links() if link == GENL_MT)
    return hierarchy.version(ontology_only=True) != _ontology_version() or any(
        name.startswith(OWN_GRAPHS) for name in inherited
    )


def _with_consequences(graphs: Mapping[Node, Graph], hierarchy: Hierarchy) -> list[Graph]:
    versions = {is_in_ontology: hierarchy.version(ontology_only=is_in_ontology) for is_in_ontology in (False, True)}

    def inferred(name: Node) -> Graph:
        sources = [graphs[source] for source in (name, *sorted(hierarchy.ancestors(GENL_MT, name))) if source in graphs]
        version = digest(versions[all(source.is_in_ontology for source in sources)], [source[:2] for source in sources])
        graph = graph_of_triples(name, version, lambda: hierarchy.consequences(*source.triples() for source in sources))
        # What follows from a user's links must go when they are retracted, so its text is not kept.
        is_of_examples = len(sources) == 1 and sources[0].is_in_ontology and versions[True] == _ontology_version()
        return graph._replace(examples=sources[0].examples) if is_of_examples else graph

    closure = sorted(hierarchy.closure())
    names = dict.fromkeys([*graphs, *hierarchy.heirs()])
    names.pop(INFERRED_GRAPH, None)
    return [graph_of_triples(INFERRED_GRAPH, digest(closure), lambda: closure), *map(inferred, names)]


@cache
def ontology_hierarchy() -> Hierarchy:
    return Hierarchy(_as_triples(ontology_triples()))


@cache
def _ontology_version() -> str:
    return ontology_hierarchy().version(ontology_only=True)


def _as_triples(quads: Iterable[Quad]) -> Iterator[Triple]:
    for subject, predicate, value, _ in quads:
        yield str(subject), UNTWINNED.get(str(predicate), str(predicate)), str(value)
