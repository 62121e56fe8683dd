"""The one representation of a sketch, a story or a generalisation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import rdflib

from wixkb.cases.terms import Term, as_attribute
from wixkb.cases.vocabulary import Predicate, Vocabulary
lazy from wixkb.cases.rdf.triples import CaseNodes, to_rdflib


@dataclass(frozen=True)
class AttributeScheme:
    """Which attribute each bit stands for. The first `stated` are stated facts; the rest are derived ones."""

    names: tuple[str, ...]
    stated: int

    @property
    def words(self) -> int:
        return -(-len(self.names) // 64)


@dataclass(frozen=True, eq=False)
class PackedAttributes:
    """Attribute facts as bits: bit `k % 64` of `bits[e, k // 64]` says `(isa e scheme.names[k])`."""

    scheme: AttributeScheme
    bits: NDArray[np.uint64]

    @classmethod
    def pack(cls, scheme: AttributeScheme, table: NDArray[np.bool_] | NDArray[np.uint8]) -> PackedAttributes:
        """Pack a table with a row per entity and a column per attribute."""
        octets = np.zeros((len(table), 8 * scheme.words), np.uint8)
        octets[:, : -(-table.shape[1] // 8)] = np.packbits(table, axis=1, bitorder="little")
        return cls(scheme, octets.view(np.uint64))

    def unpacked(self) -> NDArray[np.uint8]:
        """Return a table of zeros and ones, with a row per entity and a column per attribute."""
        return np.unpackbits(self.bits.view(np.uint8), axis=1, count=len(self.scheme.names), bitorder="little")


@dataclass(frozen=True, eq=False)
class Case:
    """Entities and the facts about them, as a directed acyclic graph in arrays.

    An *item* is an entity or an expression. Entities are numbered first; expression `k` is item
    `len(entities) + k`, comes after its arguments, has the predicate `predicates[heads[k]]`, and has the items
    `arguments[offsets[k]:offsets[k + 1]]` as its arguments. Equal expressions are one item.
    """

    name: str
    entities: tuple[str, ...]
    predicates: tuple[Predicate, ...]
    heads: NDArray[np.int32]
    offsets: NDArray[np.int32]
    arguments: NDArray[np.int32]
    attributes: PackedAttributes | None = None
    """More facts, each a root, for cases that hold too many attributes to make an item of each."""
    content_vector: NDArray[np.float32] | None = field(default=None, repr=False)
    """MAC's vector, of unit length, where an encoder knows a better one than the counts of predicates."""
    constants: frozenset[str] = field(default=frozenset(), repr=False)
    """The entities whose names mean the same in any case. Each prefers itself, and stays itself in an inference."""
    focus: str | None = field(default=None, repr=False)
    """The entity that it is about. Two cases' foci correspond."""
    lines: Mapping[str, Sequence[NDArray[Any]]] | None = field(default=None, repr=False)
    """Where each entity is drawn, if it is of a picture."""
    parts: Case | None = field(default=None, repr=False)
    """Of a picture at all its levels, the one that `match` compares."""

    @classmethod
    def from_facts(
        cls, facts: Iterable[Term], vocabulary: Vocabulary, *, name: str = "case", entities: Iterable[str] = ()
    ) -> Case:
        """Build a case. `(isa x C)` is read as `(C x)`; `entities` come first, in the order given."""
        entity_ids = {entity: index for index, entity in enumerate(entities)}
        predicate_ids: dict[str, int] = {}
        expression_ids: dict[tuple[int, ...], int] = {}

        def intern(term: Term) -> int:
            """Entities get ids from 0 up and expressions from -1 down, until the entities are counted."""
            if isinstance(term, str):
                return entity_ids.setdefault(term, len(entity_ids))
            term = as_attribute(term)
            key = (predicate_ids.setdefault(str(term[0]), len(predicate_ids)), *map(intern, term[1:]))
            return ~expression_ids.setdefault(key, len(expression_ids))

        for fact in facts:
            intern(fact)
        first = len(entity_ids)
        rows = [(head, *(item if item >= 0 else first + ~item for item in below)) for head, *below in expression_ids]
        return cls.from_expressions(name, tuple(entity_ids), tuple(vocabulary[each] for each in predicate_ids), rows)

    @classmethod
    def from_expressions(
        cls, name: str, entities: tuple[str, ...], predicates: tuple[Predicate, ...], rows: Sequence[Sequence[int]]
    ) -> Case:
        """Build a case from rows such as `expressions` returns."""
        return cls(
            name=name,
            entities=entities,
            predicates=predicates,
            heads=np.array([row[0] for row in rows], np.int32),
            offsets=np.cumsum([0, *(len(row) - 1 for row in rows)], dtype=np.int32),
            arguments=np.array([*row[1:] for row in rows], np.int32),
        )

    def expressions(self) -> list[tuple[int, ...]]:
        """Return a row for each expression: its predicate's place in `predicates`, then its argument items."""
        arguments, offsets = self.arguments.tolist(), self.offsets.tolist()
        return [(head, *arguments[offsets[k] : offsets[k + 1]]) for k, head in enumerate(self.heads.tolist())]

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        """Every item as a term, in item order."""
        terms: list[Term] = list(self.entities)
        for head, *below in self.expressions():
            terms.append((self.predicates[head].name, *map(terms.__getitem__, below)))
        return tuple(terms)

    @cached_property
    def texts(self) -> tuple[str, ...]:
        """Every item as s-expression text, in item order."""
        texts = list(self.entities)
        arguments, offsets = self.arguments.tolist(), self.offsets.tolist()
        for index, head in enumerate(self.heads.tolist()):
            below = map(texts.__getitem__, arguments[offsets[index] : offsets[index + 1]])
            texts.append(f"({' '.join([self.predicates[head].name, *below])})")
        return tuple(texts)

    def unpacked(self) -> Case:
        """Return the same facts with every packed attribute as an expression. Existing items keep their numbers."""
        if self.attributes is None:
            return self
        names = self.attributes.scheme.names
        vocabulary = Vocabulary.of([*(Predicate(name, "attribute", 1) for name in names), *self.predicates])
        held = np.argwhere(self.attributes.unpacked()).tolist()
        facts = [*self.terms, *((names[column], self.entities[entity]) for entity, column in held)]
        return Case.from_facts(facts, vocabulary, name=self.name, entities=self.entities)

    @cached_property
    def roots(self) -> NDArray[np.int64]:
        """The expression items that are nobody's argument."""
        is_root = np.arange(len(self.entities) + len(self.heads)) >= len(self.entities)
        is_root[self.arguments] = False
        return np.flatnonzero(is_root)

    def facts(self, *, derived: bool = False) -> Iterator[Term]:
        """Yield the roots, then the packed attributes as `(C x)`: the stated ones, and the derived on request."""
        yield from (self.terms[root] for root in self.roots.tolist())
        if self.attributes is not None:
            scheme = self.attributes.scheme
            table = self.attributes.unpacked()[:, : None if derived else scheme.stated]
            yield from ((scheme.names[column], self.entities[entity]) for entity, column in np.argwhere(table).tolist())

    def to_rdf(self, *, derived: bool = False) -> rdflib.Graph:
        """Return the stated facts as an rdflib graph, and the derived ones on request."""
        return to_rdflib(
            CaseNodes(self.name, self.predicates, constants=self.constants).triples(self.facts(derived=derived))
        )
