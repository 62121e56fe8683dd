"""Telling the facts that wixkb worked out, which an import works out again, from the ones that a user stated.

A fact is passed over only if the file also holds what it follows from. Any other is kept or refused.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wixkb.analogy.generalization import SKOLEM_FUNCTION
from wixkb.cases import Case, stated_facts
from wixkb.cases.ontology import WIX, ontology
from wixkb.cases.rdf.nodes import ISA, TERMS, TWINS, Node, Triple, symbol_node, term_node
from wixkb.cases.rdf.triples import CaseNodes
from wixkb.cases.stated_facts import Fact
from wixkb.cases.syntax.krf import from_kif
from wixkb.exchange.view import names
from wixkb.exchange.view.example_graphs import as_sentences
from wixkb.learning.example import Example

_OF_A_CASE = re.compile(
    f"((?:{names.EXAMPLE}|{names.ITEM})[^:>]*):[^>]*> (?:(?:{ISA}|{TWINS[ISA]}) <{WIX}|<{WIX}(?!isa>|genls>))"
)
"""A triple about something inside a case, of which `names.is_own` holds."""


class Placed(NamedTuple):
    graph: Node
    fact: Fact


class Provenance:
    """Watches a file's facts go by. Most are settled at once; the rest, when its examples are known."""

    def __init__(self) -> None:
        self._first_about: dict[Node, Placed] = {}
        """For each example, item, pool or scene, the first fact that could follow only from it."""
        self._outside_own_graphs: Placed | None = None
        self._has_own_graphs = False
        self._cases_seen: set[tuple[str, bool]] = set()
        self._doubtful: list[Placed] = []

    def is_routine(self, quad: str) -> bool:
        """Say at a glance whether a line of N-Quads is one more of a case's many facts, and can be passed over."""
        if not (found := _OF_A_CASE.match(quad)):
            return False
        place = found[1], quad.endswith(f" {found[1]}>")  # The case, and whether the triple is in its graph.
        if place in self._cases_seen and (place[1] or not self._has_own_graphs):
            return True
        self._cases_seen.add(place)
        return False

    def is_stated(self, graph: Node, fact: Fact, triple: Triple | None) -> bool:
        """Say whether a fact is plainly the user's. If not, `settle` will account for it."""
        in_own_graph = graph.startswith(names.OWN_GRAPHS)
        self._has_own_graphs |= in_own_graph and not graph.startswith(
            (names.EXAMPLE, names.ITEM)
        )  # KIF names only those.
        if triple and names.is_own(triple):
            self._first_about.setdefault(names.case_around(triple[0]) or triple[0], Placed(graph, fact))
            if not in_own_graph:
                self._outside_own_graphs = self._outside_own_graphs or Placed(graph, fact)
        elif in_own_graph and _is_sentence_of_a_case(graph, fact, triple):
            self._first_about.setdefault(graph, Placed(graph, fact))
        elif in_own_graph or (triple and triple[0].startswith((names.EXAMPLE, names.ITEM))):
            self._doubtful.append(Placed(graph, fact))
        else:
            return True
        return False

    def settle(self, examples: Sequence[Example], has_sightings: bool) -> tuple[list[Placed], Placed | None]:
        """Return the doubtful facts that are the user's, and the first fact that can be neither kept nor worked out."""
        nodes = {names.example_node(example.id) for example in examples}
        refused = [self._outside_own_graphs] if self._has_own_graphs and self._outside_own_graphs else []
        for node, placed in self._first_about.items():
            if node.startswith(names.EXAMPLE):
                has_source = node in nodes
            else:
                has_source = (
                    has_sightings if node.startswith(names.SCENE_NODES) else node == names.EXPORT or bool(nodes)
                )
            refused += [] if has_source else [placed]
        follows, kept = _Consequences(examples), list[Placed]()
        for placed in self._doubtful:
            in_own_graph = placed.graph.startswith(names.OWN_GRAPHS)
            # Where graphs have names, whatever is outside wixkb's own is the user's.
            if not ((in_own_graph or not self._has_own_graphs) and placed in follows):
                (refused if in_own_graph else kept).append(placed)
        return kept, next(iter(refused), None)


class _Consequences:
    """The facts in a user's own terms that follow from some examples: their labels, and what descriptions say."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._about: dict[Node, set[Fact]] = defaultdict(set)
        self._predicates: set[Node] = set()
        for example in examples:
            node = names.example_node(example.id)
            self._about[node].add(f"{node} {ISA} {term_node(example.label)}")
            if isinstance(example.content, Case):
                self._about[node].update(_stated_of(example.content, node))
                self._predicates.update(symbol_node(each.name) for each in example.content.predicates)
                self._predicates.update(term_node(each.name) for each in example.content.predicates)

    def __contains__(self, placed: Placed) -> bool:
        triple = stated_facts.as_triple(placed.fact)
        case = triple and names.case_around(triple[0])
        if triple and case and case.startswith(names.ITEM):  # Which statements SAGE made, only SAGE could say.
            _, predicate, value = triple
            is_internal = predicate == ISA or names.case_around(value) == case
            said = value if predicate == ISA else predicate
            return is_internal and (said in self._predicates or said.startswith(f"<{TERMS}{SKOLEM_FUNCTION}"))
        owners = (placed.graph, case or (triple[0] if triple else ""))
        return any(placed.fact in self._about.get(owner, ()) for owner in owners)


def _stated_of(description: Case, node: Node) -> Iterator[Fact]:
    """Yield what an export says of a description, as RDF and as sentences."""
    nodes = CaseNodes(description.name, description.predicates, names.scope_of(node), in_ontology=False)
    yield from map(stated_facts.from_triple, nodes.triples(description.facts()))
    for sentence in as_sentences(description.facts(), description.predicates):
        yield stated_facts.from_sentence(from_kif(sentence))


def _is_sentence_of_a_case(graph: Node, fact: Fact, triple: Triple | None) -> bool:
    """KRF and KIF write a drawing's facts in the ontology's bare names, and a generalisation's with probabilities."""
    if graph.startswith(names.ITEM):
        return fact.startswith("(probability ")
    if not graph.startswith(names.EXAMPLE) or (triple and not triple[0].startswith(f"<{TERMS}")):
        return False
    said = fact[1:].partition(" ")[0] if triple is None else triple[2 if triple[1] == ISA else 1][len(TERMS) + 1 : -1]
    return said in ontology()
