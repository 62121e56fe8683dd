"""SME's quick greedy merge, for flat cases: packed attributes, and relations between two plain entities.

The rules say what each shared attribute and relation is worth, and the score is the one that `match` gives to the same
mapping. Two things make it cheap. All the attributes that two entities share are one kernel, counted by a popcount.
A relation is looked up once its entities have partners, and not paired with every other beforehand.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from wixkb.analogy.rules import Rules
from wixkb.cases import AttributeScheme, Case, PackedAttributes, Predicate
from wixkb.compiled import kernel

MOST_ENTITIES = 255
_MEMO_BITS = 21
_LEVELS = 2**20 - 1
_relation_numbers: dict[str, int] = {}
_unused_numbers = count()


class FlatCases(NamedTuple):
    """Cases laid end to end for the kernels, under one set of rules."""

    bits: NDArray[np.uint64]
    """A row per entity, in whole groups of four words, without the attributes that the rules do not pair."""
    starts: NDArray[np.int64]
    links: NDArray[np.int32]
    """A row per relation: its predicate's number and its two entities."""
    link_starts: NDArray[np.int64]
    link_worths: NDArray[np.float64]
    masks: NDArray[np.uint64]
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
    held = np.concatenate([_attributes(case).bits for case in cases])
    bits = np.zeros((len(held), masks.shape[1]), np.uint64)
    bits[:, : held.shape[1]] = held
    bits &= np.bitwise_or.reduce(masks)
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
        self._memo = np.zeros(2 ** min(_MEMO_BITS + 1, 2 * len(library.starts).bit_length() + 1), np.int64)

    def among(self, groups: NDArray[np.int64]) -> NDArray[np.float64]:
        """Return a symmetric matrix for each row of case numbers."""
        return _mutual_similarities(self.cases, np.ascontiguousarray(groups, np.int64), self._memo)


def shared_attribute_worth(base: Case, target: Case, rules: Rules) -> NDArray[np.float64]:
    """Return what the packed attributes common to each base and each target entity add to a mapping that pairs them."""
    if base.attributes is None or target.attributes is None:
        return np.zeros((len(base.entities), len(target.entities)))
    scheme = base.attributes.scheme
    _, ours, theirs = np.intersect1d(scheme.names, target.attributes.scheme.names, return_indices=True)
    return (base.attributes.unpacked() * rules.attribute_worths(scheme))[:, ours] @ target.attributes.unpacked().T[
        theirs
    ]


def _attributes(case: Case) -> PackedAttributes:
    assert case.attributes is not None
    return case.attributes


def _relation(predicate: Predicate, rules: Rules) -> tuple[int, float]:
    return _relation_numbers.setdefault(predicate.name, next(_unused_numbers)), rules.relation_worth(predicate)


@lru_cache(maxsize=64)
def _worth_masks(scheme: AttributeScheme, rules: Rules) -> tuple[NDArray[np.uint64], NDArray[np.float64]]:
    worths = np.pad(rules.attribute_worths(scheme), (0, -len(scheme.names) % 256))
    distinct = np.unique(worths[worths > 0])
    masks = np.packbits(worths == distinct[:, None], axis=1, bitorder="little")
    return np.ascontiguousarray(masks).view(np.uint64), distinct


@intrinsic
def _popcount(_: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@kernel
def _shared_worth(
    ours: NDArray[np.uint64],
    entity: int,
    theirs: NDArray[np.uint64],
    partner: int,
    masks: NDArray[np.uint64],
    mask_worths: NDArray[np.float64],
) -> float:
    worth = 0.0
    for group in range(len(masks)):
        shared = 0
        for word in range(masks.shape[1]):
            shared += _popcount(ours[entity, word] & theirs[partner, word] & masks[group, word])
        worth += shared * mask_worths[group]
    return worth


@kernel
def _score_selves(cases: FlatCases) -> None:
    for case in range(len(cases.self_scores)):
        score = 0.0
        for entity in range(cases.starts[case], cases.starts[case + 1]):
            score += _shared_worth(cases.bits, entity, cases.bits, entity, cases.masks, cases.mask_worths)
        for link in range(cases.link_starts[case], cases.link_starts[case + 1]):
            score += cases.link_worths[link]
        cases.self_scores[case] = score


class _Probe(NamedTuple):
    """One case arranged to be matched with many, and the room that a merge works in."""

    case: int
    columns: NDArray[np.uint64]
    """Its bits transposed, and padded so that loops over its entities fill whole vector registers."""
    first_link: NDArray[np.int64]
    next_link: NDArray[np.int64]
    kernels: NDArray[np.int32]
    best: NDArray[np.int32]
    free: NDArray[np.int32]
    partners: NDArray[np.int32]


@kernel
def _as_probe(cases: FlatCases, case: int) -> _Probe:
    start, size = cases.starts[case], cases.starts[case + 1] - cases.starts[case]
    width = (size + 15) // 16 * 16
    columns = np.zeros((cases.bits.shape[1], width), np.uint64)
    for entity in range(size):
        for word in range(len(columns)):
            columns[word, entity] = cases.bits[start + entity, word]
    first_link = np.full(size, -1)
    next_link = np.empty(cases.link_starts[case + 1] - cases.link_starts[case], np.int64)
    for link in range(len(next_link)):
        entity = cases.links[cases.link_starts[case] + link, 1]
        next_link[link], first_link[entity] = first_link[entity], link
    room = np.empty((3, 256), np.int32)
    return _Probe(case, columns, first_link, next_link, np.empty((256, width), np.int32), room[0], room[1], room[2])


@kernel
def _pair_entities(probe: _Probe, probe_size: int, bits: NDArray[np.uint64]) -> None:
    """Absorb kernels from the largest down, skipping any that would give an entity a second partner.

    A kernel is one integer: its size, then its two entities, so that a plain maximum picks the next.
    """
    columns, kernels, best, free, partners = probe.columns, probe.kernels, probe.best, probe.free, probe.partners
    width, height = columns.shape[1], (len(bits) + 15) // 16 * 16
    best[:height] = 0
    for entity in range(len(bits)):
        for other in range(width):
            kernels[entity, other] = entity << 8 | other
        for word in range(0, len(columns), 4):
            a, b, c, d = bits[entity, word], bits[entity, word + 1], bits[entity, word + 2], bits[entity, word + 3]
            for other in range(width):
                shared = _popcount(a & columns[word, other]) + _popcount(b & columns[word + 1, other])
                shared += _popcount(c & columns[word + 2, other]) + _popcount(d & columns[word + 3, other])
                kernels[entity, other] += shared << 16
        largest = np.int32(0)
        for other in range(width):
            largest = max(largest, kernels[entity, other])
        best[entity], partners[entity] = largest, -1
    free[:width] = -1
    unpaired = min(len(bits), probe_size)
    while unpaired:
        largest = np.int32(0)
        for entity in range(height):
            largest = max(largest, best[entity])
        if largest >> 16 == 0:
            break
        entity, partner = largest >> 8 & 255, largest & 255
        largest = np.int32(0)
        if free[partner]:
            free[partner], partners[entity] = 0, partner
            unpaired -= 1
        else:
            for other in range(width):
                largest = max(largest, np.int32(kernels[entity, other] & free[other]))
        best[entity] = largest


@kernel
def _match(probes: FlatCases, probe: _Probe, library: FlatCases, case: int) -> float:
    """Leave the mapping in `probe.partners`, and return its score."""
    start, end, probe_start = library.starts[case], library.starts[case + 1], probes.starts[probe.case]
    _pair_entities(probe, probes.starts[probe.case + 1] - probe_start, library.bits[start:end])
    partners, score = probe.partners, 0.0
    for entity in range(end - start):
        if partners[entity] >= 0:
            score += _shared_worth(
                library.bits,
                start + entity,
                probes.bits,
                probe_start + partners[entity],
                library.masks,
                library.mask_worths,
            )
    links, probe_links, first = library.links, probes.links, probes.link_starts[probe.case]
    for link in range(library.link_starts[case], library.link_starts[case + 1]):
        one, other = partners[links[link, 1]], partners[links[link, 2]]
        candidate = probe.first_link[one] if one >= 0 else -1
        while candidate >= 0:
            if probe_links[first + candidate, 2] == other and probe_links[first + candidate, 0] == links[link, 0]:
                score += library.link_worths[link]
            candidate = probe.next_link[candidate]
    return score


@kernel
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


@kernel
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
                pair = low << _MEMO_BITS | high
                slot = (pair * 0x2545F4914F6CDD1D >> 32) & (len(memo) - 1)
                entry = memo[slot]
                if entry >> 20 != pair:
                    if probe.case != low:
                        probe = _as_probe(library, low)
                    selves = library.self_scores[low] + library.self_scores[high]
                    similarity = 2 * _match(library, probe, library, high) / selves if selves else 0.0
                    memo[slot] = entry = pair << 20 | int(similarity * _LEVELS + 0.5)
                similarities[row, i, j] = similarities[row, j, i] = (entry & _LEVELS) / _LEVELS
    return similarities
