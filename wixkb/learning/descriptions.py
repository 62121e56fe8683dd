"""Relational descriptions, with content vectors that see some structure.

Each entity is coloured by the facts that it is in, and then again by those facts with their other entities' colours
(Weisfeiler and Leman, 1968). The vector counts the colours, and the facts as so coloured.
"""

from dataclasses import dataclass, replace
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.content_vectors import unit_content
from wixkb.cases import Case
from wixkb.cases.level import Facts, View

_LENGTH, _ROUNDS = 2048, 3


@dataclass(frozen=True)
class StructuredFacts(Facts):
    def view(self, content: Case, name: str = "example") -> View:
        return View(replace(content, name=name, content_vector=structure_vector(content)))


def structure_vector(case: Case) -> NDArray[np.float32]:
    """Names of entities, and the order of facts, make no difference.

    >>> from wixkb import parse_case
    >>> chain, fork = parse_case("(on a b) (on b c)"), parse_case("(on a b) (on a c)")
    >>> bool(structure_vector(chain) @ structure_vector(fork) < 0.9)
    True
    """
    count, expressions = len(case.entities), case.expressions()
    colours, seen = [0] * count, []
    for _ in range(_ROUNDS):
        roles: list[list[tuple[int, int]]] = [[] for _ in range(count)]
        for head, *arguments in expressions:
            predicate, below = case.predicates[head], [colours[each] for each in arguments]
            colours.append(_colour(predicate.name, sorted(below) if predicate.commutative else below))
            for place, each in enumerate(arguments):
                if each < count:
                    roles[each].append((colours[-1], 0 if predicate.commutative else place))
        seen += colours[count:]
        colours = [_colour(sorted(own)) for own in roles]
        seen += colours
    return unit_content(np.sqrt(np.bincount(np.array(seen, int) % _LENGTH, minlength=_LENGTH)))


def _colour(*parts: object) -> int:
    return crc32(repr(parts).encode())
