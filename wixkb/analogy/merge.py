"""Merging kernels into the heaviest one-to-one union: greedy merges from several starts, each repaired by exchanges."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.layout import Ids
from wixkb.analogy.network import Floats, Network
from wixkb.compiled import kernel

Chosen = NDArray[np.bool_]

_TOLERANCE = 1e-13
_SORTED_AT_MOST = 64


class Index(NamedTuple):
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


@kernel
def index_of(net: Network) -> Index:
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
        for slot in (net.bases[pair] + 0, net.base_slots + net.targets[pair]):
            bindings[binding_offsets[slot + 1]] = pair
            binding_offsets[slot + 1] += 1
    return Index(holder_offsets, holders, binding_offsets, bindings)


@kernel
def _empty(net: Network) -> _Merge:
    return _Merge(
        np.zeros(len(net.starts), np.bool_),
        np.zeros(len(net.bases), np.int32),
        np.zeros(net.base_slots, np.int32),
        np.zeros(net.target_slots, np.int32),
    )


@kernel
def _fits(net: Network, merge: _Merge, k: int) -> bool:
    """Whether the kernel is not yet chosen, and keeps the merge one-to-one."""
    at, end, fits = net.starts[k], net.ends[k], not merge.chosen[k]
    while fits and at < end:
        pair = net.members[at]
        fits = (merge.uses[pair] > 0) | (merge.base_pair[net.bases[pair]] | merge.target_pair[net.targets[pair]] == 0)
        at += 1
    return fits


@kernel
def _toggle(net: Network, merge: _Merge, k: int) -> float:
    """Add or drop a kernel, and return the change in score."""
    step = -1 if merge.chosen[k] else 1
    merge.chosen[k] = step > 0
    change = 0.0
    for at in range(net.starts[k], net.ends[k]):
        pair = net.members[at]
        merge.uses[pair] += step
        if merge.uses[pair] == (step > 0):
            merge.base_pair[net.bases[pair]] = merge.target_pair[net.targets[pair]] = (pair + 1) * (step > 0)
            change += net.worths[pair]
    return step * change


@kernel
def _absorb(net: Network, merge: _Merge, order: Ids) -> float:
    """The greedy merge: add each kernel of `order` that fits, and then any other, heaviest first."""
    gain = 0.0
    for at in range(len(order) + len(net.starts)):
        k = order[at] if at < len(order) else at - len(order)
        if _fits(net, merge, k):
            gain += _toggle(net, merge, k)
    return gain


@kernel
def _exchange(net: Network, index: Index, merge: _Merge, k: int, least: float, log: Ids, queue: Ids) -> float:
    """Force a kernel in, evict its rivals, and fill the gaps. Undo it all, and return 0, unless that gains `least`."""
    gain, evicted, queued = 0.0, 0, 0
    for at in range(net.starts[k], net.ends[k]):
        pair = net.members[at]
        for side in range(2):
            rival = (merge.target_pair[net.targets[pair]] if side else merge.base_pair[net.bases[pair]]) - 1
            if rival >= 0 and rival != pair:
                for holder in range(index.holder_offsets[rival], index.holder_offsets[rival + 1]):
                    if merge.chosen[index.holders[holder]]:
                        log[evicted] = index.holders[holder]
                        gain += _toggle(net, merge, log[evicted])
                        evicted += 1
    log[evicted] = k
    gain += _toggle(net, merge, k)
    logged = evicted + 1

    # Only a kernel that holds one of the new bindings, or uses a slot that was freed, can have come to fit.
    seen = -1
    for entry in range(logged):
        for at in range(net.starts[log[entry]], net.ends[log[entry]]):
            pair = net.members[at]
            if pair < net.first_binding or merge.uses[pair] != (entry == evicted):
                continue
            for side in range(2):
                slot = net.base_slots + net.targets[pair] if side else net.bases[pair] + 0
                if queue[len(net.starts) + slot] or (side and entry == evicted):
                    continue
                queue[len(net.starts) + slot], seen = seen - 1 if seen < 0 else seen + 1, slot
                for near in range(index.binding_offsets[slot], index.binding_offsets[slot + 1]):
                    binding = index.bindings[near]
                    busy = merge.base_pair[net.bases[binding]] | merge.target_pair[net.targets[binding]]
                    if busy and not merge.uses[binding]:
                        continue
                    for holder in range(index.holder_offsets[binding], index.holder_offsets[binding + 1]):
                        if queued < len(net.starts) and _fits(net, merge, index.holders[holder]):
                            queue[queued] = index.holders[holder]
                            queued += 1
    while seen >= 0:
        queue[len(net.starts) + seen], seen = 0, queue[len(net.starts) + seen] - 1

    sweep = queued > _SORTED_AT_MOST or queued == len(net.starts)
    for at in range(len(net.starts) if sweep else queued):
        if not sweep:
            for later in range(at + 1, queued):
                if queue[later] < queue[at]:
                    queue[at], queue[later] = queue[later], queue[at]
        candidate = at if sweep else queue[at]
        if _fits(net, merge, candidate):
            log[logged] = candidate
            gain += _toggle(net, merge, candidate)
            logged += 1
    if gain >= least:
        return gain
    for entry in range(logged - 1, -1, -1):
        _toggle(net, merge, log[entry])
    return 0.0


@kernel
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


@kernel
def _repair(net: Network, index: Index, merge: _Merge, score: float, trials: int, floor: float) -> float:
    """Make exchanges until none of the `trials` most promising gains anything. Return the new score."""
    count = len(net.starts)
    log, queue = np.zeros(2 * count + 1, np.int32), np.zeros(count + net.base_slots + net.target_slots, np.int32)
    promise, support = np.zeros(count), np.zeros(len(net.bases))
    while True:
        _promise(net, merge, promise, support)
        histogram = np.zeros(257, np.int32)
        for k in range(count):
            histogram[int(256 * promise[k])] += 1
        level, above = 256, histogram[256]
        while level > 256 * floor and above < trials:
            level -= 1
            above += histogram[level]
        before, left = score, 2 * trials
        for k in range(count):
            if 256 * promise[k] >= level and not merge.chosen[k] and left:
                gain = _exchange(net, index, merge, k, _TOLERANCE * score + 1e-300, log, queue)
                score += gain
                left -= gain == 0
        score += _absorb(net, merge, log[:0])
        if score <= before * (1 + _TOLERANCE):
            return score


@kernel
def merge_from(net: Network, index: Index, order: Ids, trials: int, floor: float) -> tuple[float, Chosen]:
    """Merge greedily, starting with the kernels of `order`, and repair the result. Return its score and kernels."""
    merge = _empty(net)
    score = _absorb(net, merge, order)
    return _repair(net, index, merge, score, trials, floor) if trials else score, merge.chosen


@kernel
def best_merge(
    net: Network, index: Index, starts: int, repairs: int, trials: int, floor: float
) -> tuple[float, Chosen]:
    """Merge greedily from up to `starts` kernels that no earlier merge took, and repair the best `repairs` merges."""
    count = len(net.starts)
    merge, covered = _empty(net), np.zeros(count, np.bool_)
    scores, seeds = np.zeros(starts), np.zeros(starts, np.int32)
    made = 0
    for seed in range(count):
        if made < starts and not covered[seed] and (made == 0 or net.kernel_worths[seed] > 0):
            seeds[made] = seed
            scores[made] = _absorb(net, merge, seeds[made : made + 1])
            made += 1
            for k in range(count):
                if merge.chosen[k]:
                    covered[k] = True
                    _toggle(net, merge, k)
    best, chosen = -1.0, merge.chosen
    for _ in range(min(repairs, made)):
        top = 0
        for other in range(made):
            if scores[other] > scores[top] * (1 + _TOLERANCE):
                top = other
        if scores[top] < 0.5 * best:
            break
        score, found = merge_from(net, index, seeds[top : top + 1], trials, floor)
        scores[top] = -1.0
        if score > best * (1 + _TOLERANCE):
            best, chosen = score, found
    return best, chosen


@kernel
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
