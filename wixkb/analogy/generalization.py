"""A generalisation: the union of aligned examples, with how many of them made each statement."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.content_vectors import unit_content
from wixkb.cases import Case, PackedAttributes, Predicate, Term, format_term

SKOLEM = "skolem-"
SKOLEM_FUNCTION = "skolem-function-"

Counts = NDArray[np.unsignedinteger]


@dataclass(frozen=True, eq=False)
class Generalization:
    """One item of a pool. With a single member it is an outlier, and `case` is that example."""

    members: tuple[str, ...]
    """The names of the examples, in the order in which they were assimilated."""
    case: Case
    """What probes are matched with: every statement, but of packed attributes only the typical."""
    counts: Counts
    """For each item of the case, how many members had a counterpart of it."""
    attribute_counts: Counts | None = None
    """The same for each entity and packed attribute, once there are two members."""
    pruning: float = 0.0

    @classmethod
    def of(cls, example: Case) -> Generalization:
        return cls((example.name,), example, np.ones(len(example.entities) + len(example.heads), np.uint8))

    @property
    def is_outlier(self) -> bool:
        return len(self.members) == 1

    @cached_property
    def skolems(self) -> tuple[str, ...]:
        """The entities that stand for different ones in different members."""
        return () if self.is_outlier else tuple(name for name in self.case.entities if name.startswith(SKOLEM))

    def statements(self, *, derived: bool = False) -> Iterator[tuple[Term, float]]:
        """Yield each statement with its probability: the share of the members that made it.

        A part of a larger statement is listed too if more members had the part than the whole.
        """
        case, size, first = self.case, len(self.members), len(self.case.entities)
        above = np.zeros(len(self.counts), np.int64)
        np.maximum.at(above, case.arguments, np.repeat(self.counts[first:], np.diff(case.offsets)))
        for item, head in enumerate(case.heads.tolist(), first):
            if self.counts[item] > above[item] and case.predicates[head].kind != "function":
                yield case.terms[item], int(self.counts[item]) / size
        if case.attributes is not None:
            scheme = case.attributes.scheme
            table = self._attribute_table()[:, : None if derived else scheme.stated]
            for entity, column in np.argwhere(survives(table, size, self.pruning)).tolist():
                yield (scheme.names[column], case.entities[entity]), int(table[entity, column]) / size

    def to_json(self) -> list[dict[str, str | float]]:
        """Return the statements as text, the most probable first."""
        ranked = sorted(self.statements(), key=lambda statement: -statement[1])
        return [{"statement": format_term(term), "probability": probability} for term, probability in ranked]

    def __str__(self) -> str:
        return "\n".join("{probability:.2f}  {statement}".format_map(each) for each in self.to_json())

    def assimilating(self, example: Case, pairs: NDArray[np.int32], pruning: float, name: str) -> Generalization:
        """Return the generalisation that also holds `example`, given the (own item, example item) rows that align.

        Aligned entities and functions with different names become skolems; statements rarer than `pruning` go.
        """
        union = _Union(self)
        union.add(example, pairs)
        size = len(self.members) + 1
        kept = survives(np.array(union.counts), size, pruning)
        case, order = union.case(name, kept)
        counts = np.array(union.counts, np.min_scalar_type(size))[order]
        attribute_counts = None
        if self.case.attributes is not None and example.attributes is not None:
            table = np.zeros((len(kept), len(example.attributes.scheme.names)), counts.dtype)
            table[: len(self.case.entities)] = self._attribute_table()
            table[union.places[: len(example.entities)]] += example.attributes.unpacked()
            attribute_counts = table[order[: len(case.entities)]]
            typical = _typical(attribute_counts, counts[: len(case.entities)], size)
            case = replace(case, attributes=PackedAttributes.pack(example.attributes.scheme, typical))
        if self.case.content_vector is not None and example.content_vector is not None:
            case = replace(
                case,
                content_vector=unit_content(self.case.content_vector * np.float32(size - 1) + example.content_vector),
            )
        return Generalization((*self.members, example.name), case, counts, attribute_counts, pruning)

    def support(self, member: Case, pairs: NDArray[np.int32]) -> NDArray[np.float64]:
        """Return how probable each of a member's entities is here, given the (member's entity, own entity) pairs.

        That is the share of members with a counterpart or, for an entity with packed attributes, their mean
        probability at the skolem where that is highest.
        """
        if member.attributes is None or self.attribute_counts is None:
            return np.bincount(pairs[:, 0], self.counts[pairs[:, 1]], len(member.entities)) / len(self.members)
        facts = member.attributes.unpacked().astype(float)
        return (facts @ self.attribute_counts.T).max(axis=1) / np.maximum(facts.sum(axis=1), 1) / len(self.members)

    def _attribute_table(self) -> Counts:
        assert self.case.attributes is not None
        return self.case.attributes.unpacked() if self.attribute_counts is None else self.attribute_counts


def survives(counts: NDArray[np.integer], size: int, pruning: float) -> NDArray[np.bool_]:
    return counts >= max(1, pruning * size - 1e-9)


def _typical(attribute_counts: Counts, entity_counts: Counts, size: int) -> NDArray[np.bool_]:
    """The attributes that most of an entity's counterparts had, for the entities that half the members had."""
    return (attribute_counts > entity_counts[:, None] // 2) & (entity_counts[:, None] >= size / 2)


class _Union:
    """A generalisation's items as lists, to which an example's are added. An item is a name or (head, *arguments)."""

    def __init__(self, generalization: Generalization) -> None:
        case = generalization.case
        self.items: list[str | tuple[int, ...]] = [*case.entities, *case.expressions()]
        self.predicates = list(case.predicates)
        self.counts: list[int] = generalization.counts.tolist()
        self.places: list[int] = []
        """Where each of the example's items went."""
        self._is_new = generalization.is_outlier

    def add(self, example: Case, pairs: NDArray[np.int32]) -> None:
        partners = {theirs: ours for ours, theirs in pairs.tolist()}
        self._add_entities(example, partners)
        expressions = example.expressions()
        heads = self._add_predicates(example, expressions, partners)
        known = {item: place for place, item in enumerate(self.items)}
        for item, (head, *arguments) in enumerate(expressions, len(example.entities)):
            translated = (heads[head], *(self.places[argument] for argument in arguments))
            place = partners.get(item, known.get(translated))
            self.places.append(self._append(translated) if place is None else place)
        for place in set(self.places):
            self.counts[place] += 1

    def case(self, name: str, kept: NDArray[np.bool_]) -> tuple[Case, list[int]]:
        """Return the case of the kept items, and where each of its items came from."""
        survivors = [(place, self.items[place]) for place in np.flatnonzero(kept).tolist()]
        entities = {place: item for place, item in survivors if isinstance(item, str)}
        expressions = {place: item for place, item in survivors if not isinstance(item, str)}
        order = [*entities, *expressions]
        renumbered = {place: item for item, place in enumerate(order)}
        rows = [(head, *(renumbered[place] for place in arguments)) for head, *arguments in expressions.values()]
        return Case.from_expressions(name, tuple(entities.values()), tuple(self.predicates), rows), order

    def _add_entities(self, example: Case, partners: dict[int, int]) -> None:
        taken = set(self.items)
        skolems = (skolem for number in count(1) if (skolem := f"{SKOLEM}{number}") not in taken)
        # Entities that are known by packed attributes are merely numbered, so equal names mean nothing.
        anonymous = example.attributes is not None
        if anonymous and self._is_new:
            self.items = [next(skolems) if isinstance(item, str) else item for item in self.items]
        for entity, name in enumerate(example.entities):
            place = partners.get(entity)
            if place is None:
                place = self._append(next(skolems) if anonymous or name in taken else name)
            elif self.items[place] != name and not str(self.items[place]).startswith(SKOLEM):
                self.items[place] = next(skolems)
            taken.add(self.items[place])
            self.places.append(place)

    def _add_predicates(self, example: Case, expressions: list[tuple[int, ...]], partners: dict[int, int]) -> list[int]:
        """Return the place of each of the example's predicates: that of its partner, or else of its namesake."""
        first = len(example.entities)
        aligned = {
            expressions[item - first][0]: int(self.items[ours][0]) for item, ours in partners.items() if item >= first
        }
        for theirs, ours in aligned.items():
            predicate = self.predicates[ours]
            if predicate.name != example.predicates[theirs].name and not predicate.name.startswith(SKOLEM_FUNCTION):
                number = 1 + sum(each.name.startswith(SKOLEM_FUNCTION) for each in self.predicates)
                self.predicates[ours] = predicate._replace(name=f"{SKOLEM_FUNCTION}{number}", parents=())
        places = {predicate.name: place for place, predicate in enumerate(self.predicates)}
        return [
            aligned[theirs] if theirs in aligned else self._place_of(predicate, places)
            for theirs, predicate in enumerate(example.predicates)
        ]

    def _place_of(self, predicate: Predicate, places: dict[str, int]) -> int:
        if predicate.name not in places:
            places[predicate.name] = len(self.predicates)
            self.predicates.append(predicate)
        return places[predicate.name]

    def _append(self, item: str | tuple[int, ...]) -> int:
        self.items.append(item)
        self.counts.append(0)
        return len(self.items) - 1
