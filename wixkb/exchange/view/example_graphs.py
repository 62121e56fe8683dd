"""Examples, pools and generalisations as named graphs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from sqlite3 import Connection
from typing import NamedTuple

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.sage import GeneralizationPool
from wixkb.cases import Predicate, Term
from wixkb.cases.rdf.nodes import ISA, Node, Triple, literal, node_term, term_node, wix
from wixkb.cases.rdf.triples import CaseNodes
from wixkb.cases.syntax.krf import Sentence
from wixkb.exchange.view import names, records
from wixkb.exchange.view.dataset import graph_of_triples
from wixkb.exchange.view.graphs import Graph
from wixkb.learning.levels import Described, generalization_levels
from wixkb.learning.memory import Memory
from wixkb.store.examples import find_example, listing
from wixkb.support.digests import digest
from wixkb.support.errors import WixkbError

_CALLED = wix("calledInExplanations")
_PLAIN = re.compile(r'[^\s();"|]+|"[^"\\]*"')


class _Listing(NamedTuple):
    position: int
    source: str


class ExampleGraphs:
    """The view of one kind of example. Its graphs must be read within the transaction in which they were listed.

    With `bulky`, it has the levels that a query sees only on request. With `for_export`, it also holds what an import
    replays: the examples' content, and the settings.
    """

    def __init__(self, connection: Connection, memory: Memory, *, bulky: bool, for_export: bool = False) -> None:
        self._connection, self._memory = connection, memory
        self._bulky, self._for_export = bulky, for_export
        recipe = memory.settings.recipe
        self._encoding = digest(recipe.matched, recipe.stated, memory.settings.rules.fingerprint)
        self._is_in_ontology = recipe.matched.is_in_ontology
        self._described = lru_cache(maxsize=4096)(self._describe)  # A generalisation is listed after its members.
        sources = listing(connection).items()
        self._listings = {example: _Listing(position, source) for position, (example, source) in enumerate(sources, 1)}

    def graphs(self) -> Iterator[Graph]:
        settings = self._memory.settings
        if self._for_export and self._memory.pools:
            node = names.settings_node(settings.kind)
            triples = [(node, ISA, wix("Settings")), (node, records.CONTENT, literal(settings.to_json()))]
            yield graph_of_triples(node, "", lambda: triples)
        for label, pool in sorted(self._memory.pools.items()):
            holdings = [[(member, self._listing(member)) for member in item.members] for item in pool.items]
            node = names.pool_node(settings.kind, label)
            yield graph_of_triples(node, digest(holdings), partial(self._pool_triples, label, pool))
            for item in pool.items:
                yield from map(self._example_graph, item.members)
                if not item.is_outlier:
                    yield self._generalization_graph(item)

    def _listing(self, example: str) -> _Listing:
        if example not in self._listings:
            raise WixkbError(f"The example {example} is damaged. Export the rest, and import that into a new file.")
        return self._listings[example]

    def _pool_triples(self, label: str, pool: GeneralizationPool) -> Iterator[Triple]:
        kind, text = self._memory.settings.kind, literal(label)
        node, size = names.pool_node(kind, label), sum(len(item.members) for item in pool.items)
        yield from ((node, ISA, wix("Pool")), (node, records.LABEL, text), (node, wix("size"), literal(size)))
        for item in pool.items:
            held = names.item_node(item.members[0])
            yield held, ISA, wix("Outlier" if item.is_outlier else "Generalization")
            yield held, records.LABEL, text
            yield held, wix("inPool"), node
            yield held, wix("size"), literal(len(item.members))
            for member in item.members:
                example = names.example_node(member)
                yield held, wix("member"), example
                yield example, ISA, wix(kind.capitalize())
                yield example, ISA, term_node(label)
                yield example, wix("exampleId"), literal(member)
                yield example, records.LABEL, text
                yield example, records.SOURCE, literal(self._listings[member].source)
                yield example, records.POSITION, literal(self._listings[member].position)
                if self._for_export:
                    content = find_example(self._connection, member).content
                    yield example, records.CONTENT, literal(records.content_text(content))

    def _example_graph(self, example: str) -> Graph:
        node = names.example_node(example)

        def triples() -> list[Triple]:
            described = self._described(example)
            nodes = self._nodes(described.predicates, node)
            called = [(nodes.node(entity, []), _CALLED, literal(name)) for entity, name in described.names.items()]
            return nodes.triples(described.facts(bulky=self._bulky)) + called

        def sentences() -> list[Sentence]:
            described = self._described(example)
            return as_sentences(described.facts(bulky=self._bulky), described.predicates)

        return Graph(node, self._encoding, triples, sentences, self._is_in_ontology, [example])

    def _generalization_graph(self, item: Generalization) -> Graph:
        node = names.item_node(item.members[0])

        def triples() -> list[Triple]:
            found: list[Triple] = []
            for level in self._levels(item):
                nodes = self._nodes(level.case.predicates, node)
                # The entities of wixkb's own levels are merely numbered, so each stands for different ones.
                skolems = level.case.entities if self._is_in_ontology else level.skolems
                found += [(nodes.node(skolem, found), ISA, wix("Skolem")) for skolem in skolems]
                for fact, probability in level.statements():
                    found.append((nodes.statement(fact, found), wix("probability"), literal(probability)))
                    if probability > 0.5:
                        found += nodes.direct(fact)
            return found

        def sentences() -> Iterator[Sentence]:
            for level in self._levels(item):
                probabilities = dict(level.statements())
                said = zip(as_sentences(probabilities, level.case.predicates), probabilities.values(), strict=True)
                yield from (("probability", sentence, repr(probability)) for sentence, probability in said)

        version = digest(self._encoding, item.pruning, item.members)
        return Graph(node, version, triples, sentences, self._is_in_ontology, item.members)

    def _levels(self, item: Generalization) -> list[Generalization]:
        levels = generalization_levels(item, [*map(self._described, item.members)], self._memory.settings.rules)
        return [each for level, each in levels.items() if self._bulky or not level.is_bulky]

    def _nodes(self, predicates: Sequence[Predicate], graph: Node) -> CaseNodes:
        return CaseNodes("", predicates, names.scope_of(graph), in_ontology=self._is_in_ontology)

    def _describe(self, example: str) -> Described:
        return self._memory.describe(find_example(self._connection, example).content, example)


def as_sentences(facts: Iterable[Term], predicates: Iterable[Predicate]) -> list[Sentence]:
    """Return each attribute fact as `(isa x C)`, and any other as it is, in symbols that Lisp can read."""
    others = {predicate.name for predicate in predicates if predicate.kind != "attribute"}
    return [
        tuple(map(_readable, ("isa", fact[1], fact[0]) if len(fact) == 2 and fact[0] not in others else fact))
        for fact in facts
    ]


def _readable(term: Term) -> Term:
    if not isinstance(term, str):
        return tuple(map(_readable, term))
    return term if _PLAIN.fullmatch(term) else node_term(term_node(term))
