"""What the matcher needs to know about predicates."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

PredicateKind = Literal["relation", "attribute", "function", "logical"]


class Predicate(NamedTuple):
    """A predicate's declaration. Across cases, the name alone says which predicate it is."""

    name: str
    kind: PredicateKind = "relation"
    arity: int = 2
    commutative: bool = False
    n_ary: bool = False
    ubiquitous: bool = False
    parents: tuple[str, ...] = ()
    """Its direct superordinates, by `genls` or `genlPreds`."""


class Vocabulary(dict[str, Predicate]):
    """Predicates by name."""

    @classmethod
    def of(cls, predicates: Iterable[Predicate]) -> Vocabulary:
        return cls({predicate.name: predicate for predicate in predicates})

    def add_parent(self, name: str, parent: str) -> None:
        """Record that `parent` is a direct superordinate of the predicate `name`."""
        if parent not in self[name].parents:
            self[name] = self[name]._replace(parents=(*self[name].parents, parent))
