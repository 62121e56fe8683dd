"""What follows from `genls`, `genlPreds`, `genlMt`, inverses and symmetry."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TypeVar

from wixkb.cases.ontology import WIX
from wixkb.cases.rdf.nodes import GENL_MT, GENL_PREDS, GENLS, ISA, OWL, UNTWINNED, Node, Triple, term_node, wix
from wixkb.support.digests import digest
from wixkb.support.errors import WixkbError

MAX_CLOSURE = 5_000_000

_INVERSE = {wix("inverse"), f"<{OWL}inverseOf>"}
_EQUIVALENT = {f"<{OWL}equivalentClass>": GENLS, f"<{OWL}equivalentProperty>": GENL_PREDS}
_SYMMETRIC = {
    wix("SymmetricRelation"),
    f"<{OWL}SymmetricProperty>",
    term_node("SymmetricRelation"),  # SUMO's
    term_node("SymmetricBinaryPredicate"),  # Cyc's
}
_Item = TypeVar("_Item")


class Hierarchy:
    """The links between terms, from whichever microtheory, and what they imply.

    >>> cat, animal, tom = map(term_node, ("cat", "animal", "Tom"))
    >>> (tom, ISA, animal) in Hierarchy([(cat, GENLS, animal)]).consequences([(tom, ISA, cat)])
    True
    """

    def __init__(self, triples: Iterable[Triple]) -> None:
        self._parents: dict[Node, dict[Node, set[Node]]] = {
            link: defaultdict(set) for link in (GENLS, GENL_PREDS, GENL_MT)
        }
        self._inverses: dict[Node, set[Node]] = defaultdict(set)
        self.ancestors = cache(self._ancestors)
        self._implied = cache(self._implied_relations)
        memberships = []
        for subject, predicate, value in triples:
            if value.startswith('"'):
                continue
            if predicate == ISA:
                memberships.append((subject, value))
            elif predicate in self._parents:
                self._parents[predicate][subject].add(value)
            elif predicate in _EQUIVALENT:
                self._parents[_EQUIVALENT[predicate]][subject].add(value)
                self._parents[_EQUIVALENT[predicate]][value].add(subject)
            elif predicate in _INVERSE:
                self._inverses[subject].add(value)
                self._inverses[value].add(subject)
        self._check_size()
        for member, collection in memberships:
            if collection in _SYMMETRIC or not _SYMMETRIC.isdisjoint(self.ancestors(GENLS, collection)):
                self._inverses[member].add(member)

    def consequences(self, triples: Iterable[Triple]) -> set[Triple]:
        """Return `triples`, with all that each implies about its own subject and object."""
        known = set()
        for subject, predicate, value in triples:
            for relation, flipped in self._implied(predicate):
                first, second = (value, subject) if flipped else (subject, value)
                if not first.startswith('"'):
                    known.add((first, relation, second))
                    if relation == ISA:
                        known.update((first, ISA, general) for general in self.ancestors(GENLS, second))
        return known

    def closure(self) -> Iterator[Triple]:
        """Yield each link that follows from a chain of others."""
        for link, parents in self._parents.items():
            for term in parents:
                yield from ((term, link, ancestor) for ancestor in self.ancestors(link, term))

    def heirs(self) -> list[Node]:
        """Return the microtheories that inherit from others."""
        return list(self._parents[GENL_MT])

    def version(self, *, ontology_only: bool = False) -> str:
        """Return a token that changes with the consequences of any triple, or of one in the ontology's own terms."""
        start = f"<{WIX}" if ontology_only else ""
        relations = sorted({*self._parents[GENL_PREDS], *self._inverses})
        collections = sorted(self._parents[GENLS])
        return digest(
            [(term, sorted(self._implied(term))) for term in relations if term.startswith(start)],
            [(term, sorted(self.ancestors(GENLS, term))) for term in collections if term.startswith(start)],
        )

    def _ancestors(self, link: Node, term: Node) -> set[Node]:
        return _reachable(term, lambda node: self._parents[link].get(node, ())) - {term}

    def _implied_relations(self, relation: Node) -> set[tuple[Node, bool]]:
        """Return each relation that holds where this one does, and whether with its arguments exchanged."""

        def step(state: tuple[Node, bool]) -> list[tuple[Node, bool]]:
            name, flipped = state
            wider = [(parent, flipped) for parent in self._parents[GENL_PREDS].get(name, ())]
            return wider + [(inverse, not flipped) for inverse in self._inverses.get(name, ())]

        reached = _reachable((relation, False), step)
        return {(UNTWINNED.get(name, name), flipped) for name, flipped in reached if name.startswith("<")}

    def _check_size(self) -> None:
        for count, _ in enumerate(self.closure()):
            if count > MAX_CLOSURE:
                raise WixkbError(
                    f"The genls, genlPreds and genlMt facts imply more than {MAX_CLOSURE:,} links. "
                    "Query the stated facts alone, with --stated."
                )


def _reachable(start: _Item, step: Callable[[_Item], Iterable[_Item]]) -> set[_Item]:
    reached, frontier = {start}, [start]
    while frontier:
        fresh = set(step(frontier.pop())) - reached
        reached |= fresh
        frontier += fresh
    return reached
