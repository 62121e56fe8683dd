"""Graduated assignment (Gold and Rangarajan, 1996), for cases in which no heavy kernel shows the way.

Among many light kernels, a greedy merge commits to its first guesses. Here every binding instead has a degree of
belief, which grows with the belief in the kernels that need it, and all of them harden together. The mapping then
grows outwards from the firmest belief, which settles the ties that chains and grids leave.
"""

from typing import NamedTuple

import numpy as np

from wixkb.analogy.sme.general.merge import KernelIndex
from wixkb.analogy.sme.general.network import Network
from wixkb.analogy.sme.layout import Floats, Ids
from wixkb.support.jit import jit, jit_inline

_ROUNDS = 25
_HARDENING = 1.1
_BALANCING_ROUNDS = 3
_MOST_PULL = 20.0
_VOTES_PER_BELIEF = 1.5


class _Needs(NamedTuple):
    """Kernel `k` still needs the `bindings` from `offsets[k]`, counted from the first, and pulls with `pulls[k]`."""

    offsets: Ids
    bindings: Ids
    pulls: Floats


@jit
def annealed_order(net: Network, index: KernelIndex, settled: Ids, unit: float) -> Ids:
    """Return the `settled` kernels, then those that annealing adds to them. `unit` is a light kernel's worth."""
    kernels, count = len(net.starts), len(net.bases) - net.first_binding
    held = np.zeros(net.base_slots + net.target_slots, np.int32)  # The number, plus one, of each slot's pair.
    for k in settled:
        for pair in net.members[net.starts[k] : net.ends[k]]:
            held[net.bases[pair]] = held[net.base_slots + net.targets[pair]] = pair + 1
    needs = _Needs(np.zeros(kernels + 1, np.int32), np.empty(len(net.members), np.int32), np.zeros(kernels))
    _list_needs(net, held, unit, needs)

    beliefs, support = np.zeros(count), np.zeros(count)
    sums, scales = np.zeros(len(held)), np.zeros(len(held))
    for turn in range(_ROUNDS):
        _believe(net, support, _HARDENING**turn, beliefs, sums, scales)
        _gather_support(needs, beliefs, support)

    missing = np.zeros(kernels, np.int32)
    _grow(net, index, needs, held, beliefs, missing, np.zeros(count, np.int32))
    order, listed = np.empty(len(settled) + kernels, np.int32), 0
    for at in range(len(settled) + kernels):
        k = settled[at] if at < len(settled) else at - len(settled)
        if at < len(settled) or (needs.pulls[k] > 0 and not missing[k]):
            order[listed] = k
            listed += 1
    return order[:listed]


@jit_inline
def _list_needs(net: Network, held: Ids, unit: float, needs: _Needs) -> None:
    """A kernel that does not fit the pairs `held` needs nothing and has no pull."""
    for k in range(len(net.starts)):
        end, worth, fits = needs.offsets[k], 0.0, True
        for at in range(net.starts[k], net.ends[k]):
            pair = net.members[at]
            if held[net.bases[pair]] != pair + 1:
                fits &= held[net.bases[pair]] | held[net.base_slots + net.targets[pair]] == 0
                if pair < net.first_binding or at == net.ends[k] - 1:  # Packed attributes are a kernel of their own.
                    worth += net.worths[pair]
                if pair >= net.first_binding:
                    needs.bindings[end] = pair - net.first_binding
                    end += 1
        needs.offsets[k + 1] = end if fits else needs.offsets[k]
        needs.pulls[k] = min(worth / unit, _MOST_PULL) if fits else 0.0


@jit_inline
def _believe(net: Network, support: Floats, hardness: float, beliefs: Floats, sums: Floats, scales: Floats) -> None:
    """Turn each binding's support into a belief, such that the beliefs at each slot sum to about one."""
    bases, targets = net.bases[net.first_binding :], net.targets[net.first_binding :]
    for slot in range(len(sums)):
        sums[slot], scales[slot] = 0.0, 1.0
    for binding in range(len(beliefs)):
        sums[bases[binding]] = max(sums[bases[binding]], support[binding])
    for binding in range(len(beliefs)):
        beliefs[binding] = np.exp(max(hardness * (support[binding] - sums[bases[binding]]), -60.0))
    for balancing in range(2 * _BALANCING_ROUNDS):  # Sinkhorn's method: base slots and target slots in turn.
        low, high = (net.base_slots, len(sums)) if balancing % 2 else (0, net.base_slots)
        for slot in range(low, high):
            sums[slot] = 1e-30
        for binding in range(len(beliefs)):
            if balancing % 2:
                sums[net.base_slots + targets[binding]] += beliefs[binding] * scales[bases[binding]]
            else:
                sums[bases[binding]] += beliefs[binding] * scales[net.base_slots + targets[binding]]
        for slot in range(low, high):
            scales[slot] = 1.0 / sums[slot]
    for binding in range(len(beliefs)):
        beliefs[binding] *= scales[bases[binding]] * scales[net.base_slots + targets[binding]]


@jit_inline
def _gather_support(needs: _Needs, beliefs: Floats, support: Floats) -> None:
    """Let each kernel support each of its bindings, as far as its other bindings are believed."""
    for binding in range(len(support)):
        support[binding] = 0.0
    for k in range(len(needs.pulls)):
        pull = needs.pulls[k]
        for at in range(needs.offsets[k], needs.offsets[k + 1]):
            pull *= beliefs[needs.bindings[at]]
        for at in range(needs.offsets[k], needs.offsets[k + 1]):
            support[needs.bindings[at]] += pull / (beliefs[needs.bindings[at]] + 1e-300)


@jit_inline
def _grow(net: Network, index: KernelIndex, needs: _Needs, held: Ids, votes: Floats, missing: Ids, free: Ids) -> None:
    """Make bindings one at a time, by `votes`: their belief, and the pull of the kernels that they would complete.

    Leave in `missing` how many bindings each kernel still lacks.
    """
    remaining = len(free)
    for binding in range(remaining):
        votes[binding], free[binding] = _VOTES_PER_BELIEF * votes[binding], binding
    for k in range(len(missing)):
        missing[k] = needs.offsets[k + 1] - needs.offsets[k]
        if missing[k] == 1:
            votes[needs.bindings[needs.offsets[k]]] += needs.pulls[k]
    while remaining:
        best, kept = -1, 0
        for binding in free[:remaining]:
            pair = net.first_binding + binding
            if held[net.bases[pair]] | held[net.base_slots + net.targets[pair]] == 0:
                best = binding if best < 0 or votes[binding] > votes[best] else best
                free[kept] = binding
                kept += 1
        remaining = kept
        if best >= 0:
            pair = net.first_binding + best
            held[net.bases[pair]] = held[net.base_slots + net.targets[pair]] = pair + 1
            for k in index.holders[index.holder_offsets[pair] : index.holder_offsets[pair + 1]]:
                missing[k] -= 1
                for at in range(needs.offsets[k], needs.offsets[k + 1] if missing[k] == 1 else 0):
                    votes[needs.bindings[at]] += needs.pulls[k]  # Votes for the bindings already made do no harm.
