"""SME's quick greedy merge, for flat cases: packed attributes, and relations between two plain entities.

The rules say what each shared attribute and relation is worth, and the score is the one that `match` gives to the same
mapping. Two things make it cheap. All the attributes that two entities share are one kernel, counted by a popcount.
A relation is looked up once its entities have partners, and not paired with every other beforehand.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.prolog.rules import Rules
from wixkb.analogy.sme.quick.lanes import LANES, best_free, count_shared, popcount
from wixkb.cases import AttributeScheme, Case, PackedAttributes, Predicate
from wixkb.support.jit import jit

MOST_ENTITIES = 255
_MEMO_SIZE = 2**22
_LEVELS = 2**20 - 1
_relation_numbers: dict[str, int] = {}
_unused_numbers = count()


class FlatCases(NamedTuple):
    """Cases laid end to end for the kernels, under one set of rules."""

    bits: NDArray[np.uint32]
    """A row per entity, without the attributes that the rules do not pair."""
    starts: NDArray[np.int64]
    links: NDArray[np.int32]
    """A row per relation: its predicate's number and its two entities."""
    link_starts: NDArray[np.int64]
    link_worths: NDArray[np.float64]
    masks: NDArray[np.uint32]
    """A row for each distinct worth, marking the attributes that have it."""
    mask_worths: NDArray[np.float64]
    self_scores: NDArray[np.float64]


def are_flat(cases: Sequence[Case]) -> bool:
    """Say whether the quick merge applies to every pair of these cases."""
    return bool(cases) and all(
        case.attributes is not None
        and case.attributes.scheme == _attributes(cases[0]).scheme
        and len(case.entities) <= MOST_ENTITIES
        and all(
            predicate.arity == 2 and not (predicate.commutative or predicate.n_ary) for predicate in case.predicates
        )
        and len(case.arguments) == 2 * len(case.heads)
        and case.arguments.max(initial=-1) < len(case.entities)
        and not (case.arguments[::2] == case.arguments[1::2]).any()
        for case in cases
    )


def pack(cases: Sequence[Case], rules: Rules) -> FlatCases:
    """Lay out cases of which `are_flat` holds."""
    masks, mask_worths = _worth_masks(_attributes(cases[0]).scheme, rules)
    bits = np.concatenate([_attributes(case).bits for case in cases]).view(np.uint32) & np.bitwise_or.reduce(masks)
    starts = np.cumsum([0, *(len(case.entities) for case in cases)])
    link_counts = [len(case.heads) for case in cases]
    first_predicates = np.cumsum([0, *(len(case.predicates) for case in cases[:-1])])
    heads = np.concatenate([case.heads for case in cases]) + np.repeat(first_predicates, link_counts)
    declared = [predicate for case in cases for predicate in case.predicates]
    known = {predicate: _relation(predicate, rules) for predicate in set(declared)}
    relations = np.array([known[predicate] for predicate in declared]).reshape(-1, 2)[heads]
    arguments = np.concatenate([case.arguments for case in cases]).reshape(-1, 2)
    links = np.column_stack([relations[:, 0].astype(np.int32), arguments])
    packed = FlatCases(
        bits,
        starts,
        links,
        np.cumsum([0, *link_counts]),
        relations[:, 1].copy(),
        masks,
        mask_worths,
        np.empty(len(cases)),
    )
    _score_selves(packed)
    return packed


def merge(
    probes: FlatCases, library: FlatCases, shortlists: NDArray[np.int64], *, keep_partners: bool = False
) -> tuple[NDArray[np.float64], NDArray[np.int16]]:
    """Match each probe with the library cases in its row of `shortlists`, passing over any -1.

    Returns the scores and, on request, for each match and each entity of the library case, its partner or -1.
    """
    partners = np.full((*shortlists.shape, MOST_ENTITIES if keep_partners else 0), -1, np.int16)
    return _merge_shortlists(probes, library, np.ascontiguousarray(shortlists, np.int64), partners), partners


class MutualSimilarities:
    """Normalised scores among a library's own cases, worked out when first wanted and kept in a table of fixed size."""

    def __init__(self, library: FlatCases) -> None:
        self.cases = library
        self._memo = np.zeros(min(_MEMO_SIZE, 4 ** len(library.starts).bit_length()), np.int64)

    def among(self, groups: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return a symmetric matrix for each row of case numbers."""
        return _mutual_similarities(self.cases, np.ascontiguousarray(groups, np.int64), self._memo)


def shared_attribute_worth(base: Case, target: Case, rules: Rules) -> NDArray[np.float64]:
    """Return what the packed attributes common to each base and each target entity add to a mapping that pairs them."""
    if base.attributes is None or target.attributes is None:
        return np.zeros((len(base.entities), len(target.entities)))
    scheme, columns = base.attributes.scheme, {name: k for k, name in enumerate(target.attributes.scheme.names)}
    ours = [column for column, name in enumerate(scheme.names) if name in columns]
    theirs = target.attributes.unpacked()[:, [columns[scheme.names[column]] for column in ours]]
    return np.einsum("ba,ta->bt", (base.attributes.unpacked() * rules.attribute_worths(scheme))[:, ours], theirs * 1.0)


def _attributes(case: Case) -> PackedAttributes:
    assert case.attributes is not None
    return case.attributes


def _relation(predicate: Predicate, rules: Rules) -> tuple[int, float]:
    return _relation_numbers.setdefault(predicate.name, next(_unused_numbers)), rules.relation_worth(predicate)


@lru_cache(maxsize=64)
def _worth_masks(scheme: AttributeScheme, rules: Rules) -> tuple[NDArray[np.uint32], NDArray[np.float64]]:
    worths = np.pad(rules.attribute_worths(scheme), (0, -len(scheme.names) % 64))
    distinct = np.unique(worths[worths > 0])
    masks = np.packbits(worths == distinct[:, None], axis=1, bitorder="little")
    return np.ascontiguousarray(masks).view(np.uint32), distinct


@jit
def _score_selves(cases: FlatCases) -> None:
    for case in range(len(cases.self_scores)):
        score = 0.0
        for group, worth in enumerate(cases.mask_worths):
            held = 0
            for entity in range(cases.starts[case], cases.starts[case + 1]):
                for word in range(cases.bits.shape[1]):
                    held += popcount(cases.bits[entity, word] & cases.masks[group, word])
            score += held * worth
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
    """Leave the mapping in `probe.partners`, and return its score."""
    start, size = library.starts[case], library.starts[case + 1] - library.starts[case]
    shared, partners, worths = _pair_entities(probe, library.bits, start, size), probe.partners, library.mask_worths
    score = shared * worths[0] if shared else 0.0
    for group in range(1, len(worths)):  # Only under rules that value some attributes above others.
        for entity in range(size):
            for word in range(library.bits.shape[1] if partners[entity] >= 0 else 0):
                theirs = probes.bits[probes.starts[probe.case] + partners[entity], word] & library.masks[group, word]
                score += popcount(library.bits[start + entity, word] & theirs) * (worths[group] - worths[0])
    links, probe_links, first = library.links, probes.links, probes.link_starts[probe.case]
    for link in range(library.link_starts[case], library.link_starts[case + 1]):
        one, other = partners[links[link, 1]], partners[links[link, 2]]
        candidate = probe.first_link[one] if one >= 0 else -1
        while candidate >= 0:
            is_same = (probe_links[first + candidate, 2] == other) & (
                probe_links[first + candidate, 0] == links[link, 0]
            )
            score += is_same * library.link_worths[link]
            candidate = probe.next_link[candidate]
    return score


@jit
def _merge_shortlists(
    probes: FlatCases, library: FlatCases, shortlists: NDArray[np.int64], partners: NDArray[np.int16]
) -> NDArray[np.float64]:
    scores = np.zeros(shortlists.shape)
    for row in range(len(shortlists)):
        probe = _as_probe(probes, row)
        for rank, case in enumerate(shortlists[row]):
            if case >= 0:
                scores[row, rank] = _match(probes, probe, library, case)
                for entity in range(min(partners.shape[2], library.starts[case + 1] - library.starts[case])):
                    partners[row, rank, entity] = probe.partners[entity]
    return scores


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
