"""Examples, pools and generalisations as named graphs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from sqlite3 import Connection
from typing import NamedTuple

from wixkb.analogy.generalization import SKOLEM, Generalization
from wixkb.analogy.sage import GeneralizationPool
from wixkb.cases import Case, Term
from wixkb.cases.ontology import ontology
from wixkb.cases.rdf.nodes import ISA, Triple, literal, node_term, term_node, wix
from wixkb.cases.rdf.triples import CaseNodes, digest
from wixkb.cases.syntax.krf import Sentence
from wixkb.exchange.view import names, records
from wixkb.exchange.view.dataset import graph_of_triples
from wixkb.exchange.view.graphs import Graph
from wixkb.learning.memory import Memory
from wixkb.sketch.parts import part_facts
from wixkb.store.examples import find_example

_PLAIN = re.compile(r'[^\s();"|]+|"[^"\\]*"')


class _Listing(NamedTuple):
    position: int
    source: str


class TaughtGraphs:
    """The view of one kind of example. Its graphs must be read within the transaction in which they were listed.

    With `fragments`, drawings have their edge fragments as well as their parts. With `for_export`, the view also holds
    what an import replays: the examples' content, and the settings.
    """

    def __init__(self, connection: Connection, memory: Memory, *, fragments: bool, for_export: bool) -> None:
        self._connection, self._memory = connection, memory
        self._fragments, self._for_export = fragments, for_export
        self._encoding = digest(memory.settings.encoder)
        self._is_sketch = memory.settings.kind == "drawing"
        self._parts = lru_cache(maxsize=4096)(self._parts_case)
        rows = connection.execute("SELECT id, source FROM examples ORDER BY position")
        self._listings = {example: _Listing(position, source) for position, (example, source) in enumerate(rows, 1)}

    def graphs(self) -> Iterator[Graph]:
        settings = self._memory.settings
        if self._for_export and self._memory.pools:
            node = names.settings_node(settings.kind)
            triples = [(node, ISA, wix("Settings")), (node, records.CONTENT, literal(settings.to_json()))]
            yield graph_of_triples(node, "", lambda: triples)
        for label, pool in sorted(self._memory.pools.items()):
            holdings = [[(member, self._listings[member]) for member in item.members] for item in pool.items]
            node = names.pool_node(settings.kind, label)
            yield graph_of_triples(node, digest(holdings), partial(self._pool_triples, label, pool))
            for item in pool.items:
                yield from map(self._example_graph, item.members)
                if not item.is_outlier:
                    yield self._generalization_graph(item)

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

        def case() -> Case:
            if self._memory.settings.uses_fragments and not self._fragments:
                return self._parts(example)
            return self._memory.encode(find_example(self._connection, example).content)

        def triples() -> list[Triple]:
            encoded = case()
            return CaseNodes(encoded.name, encoded.predicates, names.scope_of(node), sketch=self._is_sketch).triples(
                encoded.facts()
            )

        def sentences() -> list[Sentence]:
            encoded = case()
            return [_as_sentence(fact, encoded) for fact in encoded.facts()]

        return Graph(node, self._encoding, triples, sentences, self._is_sketch, [example])

    def _generalization_graph(self, item: Generalization) -> Graph:
        node = names.item_node(item.members[0])

        def triples() -> list[Triple]:
            found: list[Triple] = []
            for level, statements in self._levels(item):
                nodes = CaseNodes(level.case.name, level.case.predicates, names.scope_of(node), sketch=self._is_sketch)
                skolems = level.case.entities if self._is_sketch else level.skolems
                found += [(nodes.node(skolem, found), ISA, wix("Skolem")) for skolem in skolems]
                for fact, probability in statements:
                    found.append((nodes.statement(fact, found), wix("probability"), literal(probability)))
                    if probability > 0.5:
                        found += nodes.direct(fact)
            return found

        def sentences() -> Iterator[Sentence]:
            for level, statements in self._levels(item):
                yield from (("probability", _as_sentence(fact, level.case), repr(share)) for fact, share in statements)

        return Graph(
            node, digest(self._encoding, item.pruning, item.members), triples, sentences, self._is_sketch, item.members
        )

    def _levels(self, item: Generalization) -> Iterator[tuple[Generalization, list[tuple[Term, float]]]]:
        """Yield the generalisation with its statements; for drawings, first one made of the members' parts."""
        if self._memory.settings.uses_fragments:
            pool = GeneralizationPool(threshold=0, pruning=item.pruning)
            for member in item.members:
                pool.add(self._parts(member))
            parts = max(pool.items, key=lambda each: len(each.members))
            entities = tuple(name.replace(SKOLEM, "part-") for name in parts.case.entities)
            parts = replace(parts, case=replace(parts.case, entities=entities))
            held, size = len(parts.members), len(item.members)
            yield parts, [(fact, round(share * held) / size) for fact, share in parts.statements()]
        if self._fragments or not self._memory.settings.uses_fragments:
            yield item, list(item.statements())

    def _parts_case(self, example: str) -> Case:
        encoder, ink = self._memory.settings.encoder, find_example(self._connection, example).content
        assert not isinstance(ink, Case)
        return Case.from_facts(part_facts(encoder.parts(ink), encoder.attributes), ontology(), name=example)


def _as_sentence(fact: Term, case: Case) -> Sentence:
    """Return an attribute fact as `(isa x C)`, and any other as it is, in symbols that Lisp can read."""
    is_attribute = len(fact) == 2 and all(p.kind == "attribute" for p in case.predicates if p.name == fact[0])
    return tuple(map(_readable, ("isa", fact[1], fact[0]) if is_attribute else fact))


def _readable(term: Term) -> Term:
    if not isinstance(term, str):
        return tuple(map(_readable, term))
    return term if _PLAIN.fullmatch(term) else node_term(term_node(term))
