"""SME's quick greedy merge, for flat cases: packed attributes, and relations between two plain entities.

All the attributes that two entities share are one kernel, counted by a popcount. Entities are paired by those counts
alone, and a relation is looked up once its entities have partners. That is a good search only under some rules, which
`honours` tells. The score is the one that Prolog gives to the same mapping.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.prolog.rules import Rules
from wixkb.analogy.prolog.verdicts import Shape
from wixkb.analogy.sme.layout import Ids
from wixkb.analogy.sme.quick.lanes import LANES, best_free, count_shared, popcount
from wixkb.cases import AttributeScheme, Case, PackedAttributes, Predicate
from wixkb.support.jit import jit, jit_inline

MOST_ENTITIES = 255
_MOST_WORTH_OF_A_RELATION = 2
"""In attributes. Relations do not steer the pairing, so one must be slight beside an entity's many attributes."""
_MEMO_SIZE = 2**22
_LEVELS = 2**20 - 1
_relation_numbers: dict[str, int] = {}
_unused_numbers = count()


class FlatCases(NamedTuple):
    """Cases laid end to end for compiled code, under one set of rules."""

    bits: NDArray[np.uint32]
    """A row per entity."""
    starts: NDArray[np.int64]
    links: NDArray[np.int32]
    """A row per relation: its predicate's number and its two entities."""
    link_starts: NDArray[np.int64]
    link_worths: NDArray[np.float64]
    attribute_worth: float
    self_scores: NDArray[np.float64]


class FlatVocabulary(NamedTuple):
    """The attributes and relations that some flat cases are stated in."""

    scheme: AttributeScheme
    relations: frozenset[Predicate]


def flat_vocabulary(cases: Sequence[Case]) -> FlatVocabulary | None:
    """Return the cases' vocabulary, or None unless all of them are flat and pack their attributes alike."""
    if not cases or cases[0].attributes is None:
        return None
    scheme = cases[0].attributes.scheme
    for case in cases:
        if case.attributes is None or case.attributes.scheme != scheme:
            return None
        if len(case.entities) > MOST_ENTITIES or len(case.arguments) != 2 * len(case.heads):
            return None
    relations = frozenset(*case.predicates for case in cases)
    if any(each.arity != 2 or each.commutative or each.n_ary or each.ubiquitous for each in relations):
        return None
    links = np.concatenate([case.arguments for case in cases]).reshape(-1, 2)
    entity_counts = np.repeat([len(case.entities) for case in cases], [len(case.heads) for case in cases])
    if (links >= entity_counts[:, None]).any() or (links[:, 0] == links[:, 1]).any():
        return None
    return FlatVocabulary(scheme, relations)


@lru_cache(maxsize=256)
def honours(rules: Rules, bases: FlatVocabulary | None, targets: FlatVocabulary | None) -> bool:
    """Say whether the quick merge may stand in for the general search, between cases with these vocabularies.

    Every attribute must pair with its namesake, all for one worth. Relations must keep their arguments' order and be
    worth little. Nothing may pair with another predicate.
    """
    if bases is None or targets is None or bases.scheme != targets.scheme:
        return False
    worths, relations = rules.attribute_worths(bases.scheme), bases.relations | targets.relations
    return (
        bool(worths.min() == worths.max() > 0)
        and all(rules.relation_worth(each) <= _MOST_WORTH_OF_A_RELATION * worths[0] for each in relations)
        and all(rules.table().keeps_order(Shape(each, 2, True)) for each in relations)
        and not rules.crosses(bases.scheme, relations)
    )


def pack(cases: Sequence[Case], rules: Rules) -> FlatCases:
    """Lay out flat cases, under rules that the quick merge `honours`."""
    attribute_worth = float(rules.attribute_worths(_attributes(cases[0]).scheme)[0])
    bits = np.concatenate([_attributes(case).bits for case in cases]).view(np.uint32)
    starts = np.cumsum([0, *(len(case.entities) for case in cases)])
    link_counts = [len(case.heads) for case in cases]
    first_predicates = np.cumsum([0, *(len(case.predicates) for case in cases[:-1])])
    heads = np.concatenate([case.heads for case in cases]) + np.repeat(first_predicates, link_counts)
    declared = [*case.predicates for case in cases]
    known = {predicate: _relation(predicate, rules) for predicate in set(declared)}
    relations = np.array([known[predicate] for predicate in declared]).reshape(-1, 2)[heads]
    arguments = np.concatenate([case.arguments for case in cases]).reshape(-1, 2)
    links = np.column_stack([relations[:, 0].astype(np.int32), arguments])
    link_starts, link_worths = np.cumsum([0, *link_counts]), relations[:, 1].copy()
    packed = FlatCases(bits, starts, links, link_starts, link_worths, attribute_worth, np.empty(len(cases)))
    _score_selves(packed)
    return packed


def scores(probes: FlatCases, library: FlatCases, shortlists: NDArray[np.int64]) -> NDArray[np.float64]:
    """Match each probe with the library cases in its row of `shortlists`, passing over any -1."""
    return _merge_shortlists(probes, library, np.ascontiguousarray(shortlists, np.int64))


def mappings(cases: FlatCases) -> tuple[NDArray[np.float64], list[Ids]]:
    """Match each later case with the first. Returns the scores, and each mapping's rows of (its item, the first's)."""
    scores, pairs, ends = _mappings(cases)
    return scores, np.split(pairs[: ends[-1]], ends[:-1])


class MutualSimilarities:
    """Normalised scores among a library's own cases, worked out when first wanted and kept in a table of fixed size."""

    def __init__(self, library: FlatCases) -> None:
        self.cases = library
        self._memo = np.zeros(min(_MEMO_SIZE, 4 ** len(library.starts).bit_length()), np.int64)

    def among(self, groups: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return a symmetric matrix for each row of case numbers."""
        return _mutual_similarities(self.cases, np.ascontiguousarray(groups, np.int64), self._memo)


def _attributes(case: Case) -> PackedAttributes:
    assert case.attributes is not None
    return case.attributes


def _relation(predicate: Predicate, rules: Rules) -> tuple[int, float]:
    return _relation_numbers.setdefault(predicate.name, next(_unused_numbers)), rules.relation_worth(predicate)


@jit
def _score_selves(cases: FlatCases) -> None:
    for case in range(len(cases.self_scores)):
        held = 0
        for entity in range(cases.starts[case], cases.starts[case + 1]):
            for word in range(cases.bits.shape[1]):
                held += popcount(cases.bits[entity, word])
        score = held * cases.attribute_worth
        for link in range(cases.link_starts[case], cases.link_starts[case + 1]):
            score += cases.link_worths[link]
        cases.self_scores[case] = score


class _Probe(NamedTuple):
    """One case arranged to be matched with many, and the room that a merge works in."""

    case: int
    columns: NDArray[np.uint32]
    """Its bits, by block of entities, word, and entity in the block."""
    first_link: NDArray[np.int64]
    next_link: NDArray[np.int64]
    kernels: NDArray[np.int32]
    """For each pair of entities, one integer: how many attributes they share, then the two of them."""
    free: NDArray[np.int32]
    column_bests: NDArray[np.int32]
    row_bests: NDArray[np.int32]
    partners: NDArray[np.int32]


@jit
def _as_probe(cases: FlatCases, case: int) -> _Probe:
    start, size = cases.starts[case], cases.starts[case + 1] - cases.starts[case]
    blocks = (size + LANES - 1) // LANES
    columns = np.zeros((blocks, cases.bits.shape[1], LANES), np.uint32)
    for entity in range(size):
        for word in range(cases.bits.shape[1]):
            columns[entity // LANES, word, entity % LANES] = cases.bits[start + entity, word]
    first_link = np.full(size, -1)
    next_link = np.empty(cases.link_starts[case + 1] - cases.link_starts[case], np.int64)
    for link in range(len(next_link)):
        entity = cases.links[cases.link_starts[case] + link, 1]
        next_link[link], first_link[entity] = first_link[entity], link
    wide, tall = np.empty((MOST_ENTITIES + 2, blocks * LANES), np.int32), np.empty((2, MOST_ENTITIES), np.int32)
    return _Probe(case, columns, first_link, next_link, wide, wide[-2], wide[-1], tall[0], tall[1])


@jit
def _pair_entities(probe: _Probe, bits: NDArray[np.uint32], start: int, size: int) -> int:
    """Absorb kernels from the largest down, skipping any that would give an entity a second partner.

    A kernel that is the best left for both its entities is sure to be absorbed, so each round takes all such at once.
    Returns how many attributes the partners share.
    """
    _, columns, _, _, kernels, free, column_bests, row_bests, partners = probe
    for entity in range(size):
        count_shared(bits, start + entity, columns, kernels, entity)
        row_bests[entity], partners[entity] = entity << 8, -1
    for other in range(len(free)):
        free[other] = -1
    shared, waiting = 0, size
    while waiting:
        for other in range(len(free)):
            column_bests[other] = 0
        for row in range(waiting):
            row_bests[row] = best_free(kernels, row_bests[row] >> 8 & 255, free, column_bests)
        candidates, waiting = waiting, 0
        for row in range(candidates):
            best = row_bests[row]
            entity, other, is_useful = best >> 8 & 255, best & 255, best >> 16 > 0
            is_absorbed = is_useful & (column_bests[other] == best)
            if is_useful:
                free[other] &= is_absorbed - 1
                partners[entity] = other if is_absorbed else -1
            shared += (best >> 16) * is_absorbed
            row_bests[waiting] = best
            waiting += is_useful & ~is_absorbed
    return shared


@jit
def _match(probes: FlatCases, probe: _Probe, library: FlatCases, case: int) -> float:
    """Leave the entities' mapping in `probe.partners`, and return the score."""
    start, size = library.starts[case], library.starts[case + 1] - library.starts[case]
    score = _pair_entities(probe, library.bits, start, size) * library.attribute_worth
    for link in range(library.link_starts[case], library.link_starts[case + 1]):
        score += (_partner_of_link(probes, probe, library.links, link) >= 0) * library.link_worths[link]
    return score


@jit_inline
def _partner_of_link(probes: FlatCases, probe: _Probe, links: NDArray[np.int32], link: int) -> int:
    """Return which of the probe's relations holds between the partners of a relation's entities, or -1."""
    one, other = probe.partners[links[link, 1]], probe.partners[links[link, 2]]
    first, found = probes.link_starts[probe.case], -1
    candidate = probe.first_link[one] if one >= 0 else -1
    while candidate >= 0:
        is_same = (probes.links[first + candidate, 2] == other) & (probes.links[first + candidate, 0] == links[link, 0])
        found = candidate if is_same else found
        candidate = probe.next_link[candidate]
    return found


@jit
def _merge_shortlists(probes: FlatCases, library: FlatCases, shortlists: NDArray[np.int64]) -> NDArray[np.float64]:
    scores = np.zeros(shortlists.shape)
    for row in range(len(shortlists)):
        probe = _as_probe(probes, row)
        for rank, case in enumerate(shortlists[row]):
            if case >= 0:
                scores[row, rank] = _match(probes, probe, library, case)
    return scores


@jit
def _mappings(cases: FlatCases) -> tuple[NDArray[np.float64], Ids, NDArray[np.int64]]:
    count, probe = len(cases.self_scores) - 1, _as_probe(cases, 0)
    scores, ends = np.empty(count), np.empty(count, np.int64)
    pairs, end = np.empty((len(cases.bits) + len(cases.links), 2), np.int32), 0
    for case in range(1, count + 1):
        scores[case - 1] = _match(cases, probe, cases, case)
        size, first = cases.starts[case + 1] - cases.starts[case], cases.link_starts[case]
        for entity in range(size):
            if probe.partners[entity] >= 0:
                pairs[end, 0], pairs[end, 1] = entity, probe.partners[entity]
                end += 1
        for link in range(first, cases.link_starts[case + 1]):
            partner = _partner_of_link(cases, probe, cases.links, link)
            if partner >= 0 and cases.link_worths[link] > 0:
                pairs[end, 0], pairs[end, 1] = size + link - first, cases.starts[1] + partner
                end += 1
        ends[case - 1] = end
    return scores, pairs, ends


@jit
def _mutual_similarities(library: FlatCases, groups: NDArray[np.int64], memo: NDArray[np.int64]) -> NDArray[np.float64]:
    """A memo entry is one word, pair and value together, so threads can share the table without a lock."""
    size = groups.shape[1]
    similarities = np.ones((len(groups), size, size))
    probe = _as_probe(library, 0)
    for row in range(len(groups)):
        for i in range(size):
            for j in range(size):
                low, high = groups[row, i], groups[row, j]
                if low >= high:
                    continue
                pair = low * (len(library.starts) | 1) + high
                slot = pair & (len(memo) - 1)
                entry = memo[slot]
                if entry >> 20 != pair:
                    if probe.case != low:
                        probe = _as_probe(library, low)
                    selves = library.self_scores[low] + library.self_scores[high]
                    similarity = 2 * _match(library, probe, library, high) / selves if selves else 0.0
                    memo[slot] = entry = pair << 20 | int(similarity * _LEVELS + 0.5)
                similarities[row, i, j] = similarities[row, j, i] = (entry & _LEVELS) / _LEVELS
    return similarities
