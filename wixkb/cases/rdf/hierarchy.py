"""What follows from `genls`, `genlPreds`, `genlMt`, inverses and symmetry."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from wixkb.cases.ontology import WIX
from wixkb.cases.rdf.nodes import GENL_MT, GENL_PREDS, GENLS, ISA, OWL, UNTWINNED, Node, Triple, term_node, wix
from wixkb.support.digests import digest
from wixkb.support.errors import WixkbError

MAX_CLOSURE = 2_000_000

_INVERSE = {wix("inverse"), f"<{OWL}inverseOf>"}
_EQUIVALENT = {f"<{OWL}equivalentClass>": GENLS, f"<{OWL}equivalentProperty>": GENL_PREDS}
_SYMMETRIC = {
    wix("SymmetricRelation"),
    f"<{OWL}SymmetricProperty>",
    term_node("SymmetricRelation"),  # SUMO's
    term_node("SymmetricBinaryPredicate"),  # Cyc's
}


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
        pairs: dict[Node, list[tuple[Node, Node]]] = defaultdict(list)
        for subject, predicate, value in triples:
            if not value.startswith('"'):
                pairs[predicate].append((subject, value))
        self._add(pairs, lambda predicate: {(predicate, False)})
        self._add(pairs, self._implied_relations)  # A relation may itself be a kind of `genls`.

    def _add(
        self, pairs: dict[Node, list[tuple[Node, Node]]], meanings: Callable[[Node], set[tuple[Node, bool]]]
    ) -> None:
        memberships: list[tuple[Node, Node]] = []
        for relation, own in [(each, own) for predicate, own in pairs.items() for each in meanings(predicate)]:
            (name, is_flipped), is_mutual = relation, relation[0] in _EQUIVALENT or relation[0] in _INVERSE
            table = self._inverses if name in _INVERSE else self._parents.get(_EQUIVALENT.get(name, name))
            if table is None and name != ISA:
                continue
            own = [pair[::-1] for pair in own] if is_flipped else own
            if table is None:
                memberships += own
            for specific, general in () if table is None else own + [pair[::-1] for pair in own if is_mutual]:
                table[specific].add(general)  # type: ignore[index]
        children: dict[Node, list[Node]] = defaultdict(list)
        for specific, generals in self._parents[GENLS].items():
            for general in generals:
                children[general].append(specific)
        symmetric = set().union(*(_reachable(each, lambda node: children.get(node, ())) for each in _SYMMETRIC))
        for member in (member for member, collection in memberships if collection in symmetric):
            self._inverses[member].add(member)
        self._memberships = Counter(collection for _, collection in memberships)

    def links(self) -> Iterator[Triple]:
        """Yield each direct link as (link, specific, general). An equivalence is one each way."""
        for link, parents in self._parents.items():
            yield from (
                (link, specific, general) for specific, generals in parents.items() for general in sorted(generals)
            )

    def as_triples(self) -> list[Triple]:
        """Return what makes the same hierarchy again."""
        inverses = ((one, wix("inverse"), other) for one, others in self._inverses.items() for other in others)
        return sorted([*((specific, link, general) for link, specific, general in self.links()), *inverses])

    def implications(self) -> Iterator[tuple[Node, Node, bool]]:
        """Yield each relation with one that directly implies it, and whether with its arguments exchanged."""
        for is_flipped, table in ((False, self._parents[GENL_PREDS]), (True, self._inverses)):
            for specific, generals in table.items():
                yield from ((UNTWINNED.get(each, each), specific, is_flipped) for each in sorted(generals))

    def synonyms(self, term: Node) -> set[tuple[Node, bool]]:
        """Return the relations or collections that say just what this one does, and whether the other way round."""
        relations = {
            (other, flipped) for other, flipped in self._implied(term) if (term, flipped) in self._implied(other)
        }
        return relations | {
            (other, False) for other in self.ancestors(GENLS, term) if term in self.ancestors(GENLS, other)
        }

    def parents(self, term: Node) -> set[Node]:
        return {*self._parents[link].get(term, ()) for link in (GENLS, GENL_PREDS)}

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

    def require_small(self) -> None:
        """Refuse, quickly, a hierarchy whose consequences are too many to write out."""
        implied = 0
        for link, parents in self._parents.items():
            for term in parents:
                implied += len(self.ancestors(link, term)) * (1 + self._memberships[term])
                if implied > MAX_CLOSURE:
                    raise WixkbError(
                        f"The genls, genlPreds and genlMt facts imply more than {MAX_CLOSURE:,} links and memberships. "
                        "Ask Prolog, or leave out the inferred facts. That is `wixkb ask`, or `wixkb query --stated`."
                    )


def _reachable[Item](start: Item, step: Callable[[Item], Iterable[Item]]) -> set[Item]:
    reached, frontier = {start}, [start]
    while frontier:
        fresh = set(step(frontier.pop())) - reached
        reached |= fresh
        frontier += fresh
    return reached
