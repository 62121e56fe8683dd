"""Merging kernels into the heaviest one-to-one union: greedy merges from several starts, each repaired by exchanges."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.sme.general.network import Network
from wixkb.analogy.sme.layout import Floats, Ids
from wixkb.support.jit import jit, jit_inline

Chosen = NDArray[np.bool_]

TOLERANCE = 1e-13
"""A gain of less than this share of the score is rounding."""

_LEVELS = 256
_MOST_ROUNDS = 100
_SORTED_AT_MOST = 64


class KernelIndex(NamedTuple):
    """Which kernels hold each pair, and which bindings use each base slot and then each target slot."""

    holder_offsets: Ids
    holders: Ids
    binding_offsets: Ids
    bindings: Ids


class _Merge(NamedTuple):
    """A one-to-one union of kernels."""

    chosen: Chosen
    uses: Ids
    """How many of the chosen kernels hold each pair."""
    base_pair: Ids
    target_pair: Ids
    """The number, plus one, of the pair that holds each slot; 0 if it is free."""


@jit
def index_of(net: Network) -> KernelIndex:
    holder_offsets = np.zeros(len(net.bases) + 2, np.int32)
    binding_offsets = np.zeros(net.base_slots + net.target_slots + 2, np.int32)
    for k in range(len(net.starts)):
        for at in range(net.starts[k], net.ends[k]):
            holder_offsets[net.members[at] + 2] += 1
    for pair in range(net.first_binding, len(net.bases)):
        binding_offsets[net.bases[pair] + 2] += 1
        binding_offsets[net.base_slots + net.targets[pair] + 2] += 1
    for offsets in (holder_offsets, binding_offsets):
        for at in range(1, len(offsets)):
            offsets[at] += offsets[at - 1]
    holders, bindings = np.zeros(holder_offsets[-1], np.int32), np.zeros(binding_offsets[-1], np.int32)
    for k in range(len(net.starts)):
        for at in range(net.starts[k], net.ends[k]):
            holders[holder_offsets[net.members[at] + 1]] = k
            holder_offsets[net.members[at] + 1] += 1
    for pair in range(net.first_binding, len(net.bases)):
        for slot in (np.int64(net.bases[pair]), net.base_slots + net.targets[pair]):
            bindings[binding_offsets[slot + 1]] = pair
            binding_offsets[slot + 1] += 1
    return KernelIndex(holder_offsets, holders, binding_offsets, bindings)


@jit
def _empty(net: Network) -> _Merge:
    return _Merge(
        np.zeros(len(net.starts), np.bool_),
        np.zeros(len(net.bases), np.int32),
        np.zeros(net.base_slots, np.int32),
        np.zeros(net.target_slots, np.int32),
    )


@jit_inline
def _fits(net: Network, merge: _Merge, k: int | np.int64) -> bool:
    """Whether the kernel is not yet chosen, and keeps the merge one-to-one."""
    at, end, fits = net.starts[k], net.ends[k], not merge.chosen[k]
    while fits and at < end:
        pair = net.members[at]
        fits = (merge.uses[pair] > 0) | (merge.base_pair[net.bases[pair]] | merge.target_pair[net.targets[pair]] == 0)
        at += 1
    return fits


@jit_inline
def _toggle(net: Network, merge: _Merge, k: int | np.int64) -> float:
    """Add or drop a kernel, and return the change in score."""
    sign = -1 if merge.chosen[k] else 1
    merge.chosen[k] = sign > 0
    change = 0.0
    for at in range(net.starts[k], net.ends[k]):
        pair = net.members[at]
        merge.uses[pair] += sign
        if merge.uses[pair] == (sign > 0):
            merge.base_pair[net.bases[pair]] = merge.target_pair[net.targets[pair]] = (pair + 1) * (sign > 0)
            change += net.worths[pair]
    return sign * change


@jit_inline
def _absorb(net: Network, merge: _Merge, order: Ids) -> float:
    """The greedy merge: add each kernel of `order` that fits, and then any other, heaviest first."""
    gain = 0.0
    for at in range(len(order) + len(net.starts)):
        k = order[at] if at < len(order) else at - len(order)
        if _fits(net, merge, k):
            gain += _toggle(net, merge, k)
    return gain


@jit_inline
def _exchange(
    net: Network, index: KernelIndex, merge: _Merge, k: int, least: float, log: Ids, queue: Ids, visits: Ids
) -> float:
    """Force a kernel in, evict its rivals, and fill the gaps. Undo it all, and return 0, unless that gains `least`."""
    gain, logged, rebinds = 0.0, 0, False
    for at in range(net.starts[k], net.ends[k]):
        pair = net.members[at]
        for side in range(2):
            rival = (merge.target_pair[net.targets[pair]] if side else merge.base_pair[net.bases[pair]]) - 1
            if rival >= 0 and rival != pair:
                rebinds |= rival >= net.first_binding
                for holder in range(index.holder_offsets[rival], index.holder_offsets[rival + 1]):
                    if merge.chosen[index.holders[holder]]:
                        log[logged] = index.holders[holder]
                        gain += _toggle(net, merge, np.int64(log[logged]))
                        logged += 1
    log[logged] = k
    gain += _toggle(net, merge, k)
    logged += 1

    queued = _queue_newly_fitting(net, index, merge, log[:logged], queue, visits)
    # Facts that differ only in the order of their arguments are rivals with the same bindings, which no index finds.
    sweep = queued > _SORTED_AT_MOST or queued == len(queue) or (logged > 1 and not rebinds)
    for at in range(len(net.starts) if sweep else queued):
        for later in range(at + 1, 0 if sweep else queued):
            if queue[later] < queue[at]:
                queue[at], queue[later] = queue[later], queue[at]
        candidate = at if sweep else np.int64(queue[at])
        if _fits(net, merge, candidate):
            log[logged] = candidate
            gain += _toggle(net, merge, candidate)
            logged += 1
    if gain > least:
        return gain
    for entry in range(logged - 1, -1, -1):
        _toggle(net, merge, np.int64(log[entry]))
    return 0.0


@jit_inline
def _queue_newly_fitting(net: Network, index: KernelIndex, merge: _Merge, changed: Ids, queue: Ids, visits: Ids) -> int:
    """Queue the kernels that fit and hold a binding made by the last of `changed`, or use a slot freed by the rest."""
    visits[-1] += 1  # The last cell counts the calls; the others hold the call that last visited each slot.
    queued = 0
    for entry in range(len(changed)):
        added = entry == len(changed) - 1
        for at in range(net.starts[changed[entry]], net.ends[changed[entry]]):
            pair = net.members[at]
            if pair < net.first_binding or merge.uses[pair] != added:
                continue
            for side in range(1 if added else 2):
                slot = net.base_slots + net.targets[pair] if side else net.bases[pair]
                if visits[slot] == visits[-1]:
                    continue
                visits[slot] = visits[-1]
                for near in range(index.binding_offsets[slot], index.binding_offsets[slot + 1]):
                    binding = index.bindings[near]
                    busy = merge.base_pair[net.bases[binding]] | merge.target_pair[net.targets[binding]]
                    if busy and not merge.uses[binding]:
                        continue
                    for holder in range(index.holder_offsets[binding], index.holder_offsets[binding + 1]):
                        if _fits(net, merge, np.int64(index.holders[holder])):
                            queue[queued] = index.holders[holder]
                            queued += 1
                            if queued > _SORTED_AT_MOST or queued == len(queue):
                                return queued
    return queued


@jit_inline
def _promise(net: Network, merge: _Merge, promise: Floats, support: Floats) -> None:
    """Estimate, for each kernel, what forcing it in would gain as a share of what it would lose."""
    for pair in range(len(support)):
        support[pair] = 0.0
    for k in range(len(net.starts)):
        missing, last = 0, 0
        for at in range(net.starts[k], net.ends[k]):
            pair = net.members[at]
            if merge.chosen[k]:
                support[pair] += net.kernel_worths[k]
            elif pair >= net.first_binding and not merge.uses[pair]:
                missing, last = missing + 1, pair
        if missing == 1:
            support[last] += net.kernel_worths[k]
    for k in range(len(net.starts)):
        gain, loss = net.kernel_worths[k], 0.0
        for at in range(net.starts[k], net.ends[k]):
            pair = net.members[at]
            if not merge.uses[pair]:
                gain += support[pair]
                one, other = merge.base_pair[net.bases[pair]], merge.target_pair[net.targets[pair]]
                if pair >= net.first_binding:
                    loss += (support[one - 1] if one else 0.0) + (support[other - 1] if other else 0.0)
        promise[k] = 0.0 if merge.chosen[k] else gain / (gain + loss + 1e-300)


@jit
def merge_from(net: Network, index: KernelIndex, order: Ids, trials: int, least_promise: float) -> tuple[float, Chosen]:
    """Merge greedily from `order`, then exchange until none of the `trials` most promising kernels gains anything."""
    count, merge = len(net.starts), _empty(net)
    log, queue = np.empty(2 * count + 1, np.int32), np.empty(count, np.int32)
    visits, histogram = np.zeros(net.base_slots + net.target_slots + 1, np.int32), np.zeros(_LEVELS + 1, np.int32)
    promise, support = np.empty(count), np.empty(len(net.bases))
    score, before = _absorb(net, merge, order), 0.0
    for _ in range(_MOST_ROUNDS):
        if score <= before * (1 + TOLERANCE):
            break
        _promise(net, merge, promise, support)
        for k in range(count):
            histogram[int(_LEVELS * promise[k])] += 1
        level, above = _LEVELS, 0
        for lower in range(_LEVELS, -1, -1):
            if above < trials and lower >= _LEVELS * least_promise:
                level, above = lower, above + histogram[lower]
            histogram[lower] = 0
        before, failures = score, 0
        for k in range(count):
            if _LEVELS * promise[k] >= level and not merge.chosen[k] and failures < 2 * trials:
                gain = _exchange(net, index, merge, k, TOLERANCE * score, log, queue, visits)
                score += gain
                failures += gain == 0
        score += _absorb(net, merge, order[:0])
    return score, merge.chosen


@jit
def greedy_starts(net: Network, limit: int) -> tuple[Ids, Floats, float]:
    """Return up to `limit` kernels from which greedy merges differ, those merges' scores, and a score none can pass.

    Kernels that no earlier merge took are tried first, since they lead furthest afield.
    """
    count, merge = len(net.starts), _empty(net)
    seeds, scores, fingerprints = np.zeros(limit, np.int32), np.zeros(limit), np.zeros(limit)
    standing = np.zeros(count, np.int32)  # 0: in no merge yet; 1: in a merge; 2: tried.
    ceiling = _ceiling(net, np.zeros(net.base_slots), np.zeros(net.target_slots))
    made = tried = 0
    for turn in range(2 * count):
        seed = turn % count
        if standing[seed] != turn // count or net.kernel_worths[seed] == 0:
            continue
        seeds[made], standing[seed], fingerprints[made] = seed, 2, 0.0
        scores[made] = _absorb(net, merge, seeds[made : made + 1])
        for k in range(count):
            if merge.chosen[k]:
                standing[k] = max(standing[k], 1)
                fingerprints[made] += (k + 7) ** 3 % 1_000_003  # An order-free hash of the set of kernels.
                _toggle(net, merge, k)
        new = True
        for earlier in range(made):
            new &= fingerprints[earlier] != fingerprints[made]
        made, tried = made + new, tried + 1
        if tried == limit or scores[made - 1] >= ceiling:
            break
    return seeds[:made], scores[:made], ceiling


@jit_inline
def _ceiling(net: Network, base_best: Floats, target_best: Floats) -> float:
    """Return what a mapping would score if each item of one side had its best partner."""
    for k in range(len(net.starts)):
        for at in range(net.starts[k], net.ends[k]):
            pair = net.members[at]
            base_best[net.bases[pair]] = max(base_best[net.bases[pair]], net.worths[pair])
            target_best[net.targets[pair]] = max(target_best[net.targets[pair]], net.worths[pair])
    base_total = target_total = 0.0
    for worth in base_best:
        base_total += worth
    for worth in target_best:
        target_total += worth
    return min(base_total, target_total) * (1 - TOLERANCE)


@jit
def merge_afresh(net: Network, unused: Chosen, least: float) -> tuple[float, Ids]:
    """Merge greedily, giving first choice to the `unused` kernels, as SME does for its alternative mappings.

    Mark the kernels taken as used. Return as `pairs_of`, or no partners if the score is under `least`.
    """
    merge, order, count = _empty(net), np.empty(len(unused), np.int32), 0
    for k in range(len(unused)):
        if unused[k] and net.kernel_worths[k] > 0:
            order[count] = k
            count += 1
    if count == 0 or _absorb(net, merge, order[:count]) < least:
        return 0.0, order[:0]
    for k in range(len(unused)):
        unused[k] &= not merge.chosen[k]
    return pairs_of(net, merge.chosen)


@jit
def pairs_of(net: Network, chosen: Chosen) -> tuple[float, Ids]:
    """Return the score of some kernels, and each base slot's partner in them or -1."""
    partners = np.zeros(net.base_slots, np.int32)
    for slot in range(net.base_slots):
        partners[slot] = -1
    score = 0.0
    for k in range(len(chosen)):
        for at in range(net.starts[k], net.ends[k] if chosen[k] else 0):
            pair = net.members[at]
            if partners[net.bases[pair]] < 0:
                partners[net.bases[pair]] = net.targets[pair]
                score += net.worths[pair]
    return score, partners
