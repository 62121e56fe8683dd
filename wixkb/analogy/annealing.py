"""Graduated assignment (Gold and Rangarajan, 1996), for cases in which no heavy kernel shows the way.

Among many light kernels, a greedy merge commits to its first guesses. Here every binding instead has a degree of
belief, which grows with the belief in the kernels that need it, and all of them harden together.
"""

import numpy as np

from wixkb.analogy.layout import Floats, Ids, step
from wixkb.analogy.network import Network
from wixkb.compiled import kernel

_ROUNDS = 25
_HARDENING = 1.1
_BALANCING_ROUNDS = 3
_MOST_PULL = 20.0


@kernel
def annealed_order(net: Network, settled: Ids, unit: float) -> Ids:
    """Return the `settled` kernels, then the believed ones that go with them. `unit` is a light kernel's worth."""
    count, first = len(net.bases) - net.first_binding, net.first_binding
    held = np.zeros(net.base_slots + net.target_slots, np.int32)
    for k in settled:
        for pair in net.members[net.starts[k] : net.ends[k]]:
            held[net.bases[pair]] = held[net.base_slots + net.targets[pair]] = pair + 1

    # Keep the kernels that fit, each as the bindings that it still needs.
    kernels, offsets = np.zeros(len(net.starts), np.int32), np.zeros(len(net.starts) + 1, np.int32)
    needs, pulls = np.empty(len(net.members), np.int32), np.zeros(len(net.starts))
    kept = 0
    for k in range(len(net.starts)):
        end, worth, fits = offsets[kept], 0.0, True
        for at in range(net.starts[k], net.ends[k]):
            pair = net.members[at]
            if held[net.bases[pair]] != pair + 1:
                fits &= held[net.bases[pair]] | held[net.base_slots + net.targets[pair]] == 0
                if pair < first or at == net.ends[k] - 1:  # An entity pair's attributes are a kernel of their own.
                    worth += net.worths[pair]
                if pair >= first:
                    needs[end] = pair - first
                    end += 1
        if fits:
            kernels[kept], pulls[kept], offsets[kept + 1] = k, min(worth / unit, _MOST_PULL), end
            kept += 1

    beliefs, support = np.zeros(count), np.zeros(count)
    sums, scales = np.zeros(len(held)), np.zeros(len(held))
    for turn in range(_ROUNDS):
        _believe(net, support, _HARDENING**turn, beliefs, sums, scales)
        _gather_support(needs, offsets, pulls[:kept], beliefs, support)

    order = np.zeros(len(settled) + kept, np.int32)
    listed = len(settled)
    for at in range(listed):
        order[at] = settled[at]
    for k in range(kept):
        pulls[k] = 1.0
        for at in range(offsets[k], offsets[k + 1]):
            pulls[k] *= beliefs[needs[at]]
    for least in (0.7, 0.3, 0.1, 0.01):
        for k in range(kept):
            if pulls[k] > least:
                order[listed], pulls[k] = kernels[k], 0.0
                listed += 1
    return order[:listed]


@step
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


@step
def _gather_support(needs: Ids, offsets: Ids, pulls: Floats, beliefs: Floats, support: Floats) -> None:
    """Let each kernel support each of its bindings, as far as its other bindings are believed."""
    for binding in range(len(support)):
        support[binding] = 0.0
    for k in range(len(pulls)):
        pull = pulls[k]
        for at in range(offsets[k], offsets[k + 1]):
            pull *= beliefs[needs[at]]
        for at in range(offsets[k], offsets[k + 1]):
            support[needs[at]] += pull / (beliefs[needs[at]] + 1e-300)
