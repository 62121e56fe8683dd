"""A decomposition, stated as facts."""

from collections.abc import Iterator, Sequence
from itertools import permutations

from wixkb.cases import Term
from wixkb.sketch.parts.attributes import ATTRIBUTES, DEFAULT_ATTRIBUTES, qualities
from wixkb.sketch.parts.decomposition import Decomposition, Part
from wixkb.sketch.parts.relations import is_above, is_left_of, place_in, side_of, topology
from wixkb.support.errors import WixkbError

_KINDS = {"outline": "Outline", "hole": "Hole", "segment": "EdgeCycleSegment"}


def part_facts(decomposition: Decomposition, attributes: Sequence[str] = DEFAULT_ATTRIBUTES) -> list[Term]:
    """State each part's kind, then its `attributes`, then the relations between the parts.

    >>> import cv2, numpy as np
    >>> from wixkb.sketch.parts import decompose
    >>> ring = cv2.circle(np.zeros((60, 60), np.uint8), (30, 30), 25, 255, 3)
    >>> part_facts(decompose(ring), ["eccentricity"])[1:4:2]
    [('isa', 'EdgeCycle-2', 'Hole'), ('isa', 'EdgeCycle-2', 'LowEccentricity')]
    """
    parts = decomposition.parts
    facts: list[Term] = [("isa", part.name, _KINDS[part.kind]) for part in parts]
    facts += [("isa", part.name, "Filled") for part in parts if part.filled]
    facts += [("isa", part.name, part.texture) for part in parts if part.texture]
    for attribute in attributes:
        if attribute not in ATTRIBUTES:
            raise WixkbError(f"There is no attribute {attribute!r}. Choose from {', '.join(ATTRIBUTES)}.")
        values = qualities(decomposition, attribute)
        facts += [("isa", part.name, value) for part, value in zip(parts, values, strict=True) if value]
    return [*facts, *_relations(decomposition)]


def _relations(decomposition: Decomposition) -> Iterator[Term]:
    for first, second, closure in decomposition.joins:
        # Stated once, from the segment that a reader meets first: twice, it would outweigh all other facts.
        first, second = sorted((first, second), key=lambda segment: segment.measures.x + 2 * segment.measures.y)
        yield ("segmentsConnectToViaEdge", ("ClosureEdgeFn", first.name), second.name)
        yield (f"joinsAt{side_of(first, closure)}", first.name, second.name)
        yield (f"joinsAt{side_of(second, closure)}", second.name, first.name)
    yield from _positions(decomposition.children_of(None))
    for cycle in decomposition.cycles:
        segments, children = decomposition.segments_of(cycle), decomposition.children_of(cycle)
        yield from ((f"in{place_in(part, cycle)}Of", part.name, cycle.name) for part in (*segments, *children))
        yield from (("childCycleOf", child.name, cycle.name) for child in children)
        yield from _positions(segments)
        yield from _positions(children)
        for segment in segments:
            for child in children:
                if relation := topology(segment, child, decomposition.pen):
                    yield (relation, child.name, segment.name)


def _positions(siblings: Sequence[Part]) -> Iterator[Term]:
    for first, second in permutations(siblings, 2):
        if is_above(first, second):
            yield ("above", first.name, second.name)
        if is_left_of(first, second):
            yield ("leftOf", first.name, second.name)
