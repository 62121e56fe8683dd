"""Graduated assignment (Gold and Rangarajan, 1996), for cases in which no heavy kernel shows the way.

Among many light kernels, a greedy merge commits to its first guesses. Here every binding instead has a degree of
belief, which grows with the belief in the kernels that need it, and all of them harden together.
"""

import numpy as np

from wixkb.analogy.layout import Ids
from wixkb.analogy.network import Network
from wixkb.compiled import kernel

_BALANCING_ROUNDS = 3


@kernel
def annealed_order(net: Network, settled: Ids, unit: float, beta: float, rate: float, rounds: int) -> Ids:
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
            kernels[kept], pulls[kept], offsets[kept + 1] = k, min(worth / unit, 20.0), end
            kept += 1

    beliefs, support = np.zeros(count), np.zeros(count)
    sums, scales = np.zeros(len(held)), np.zeros(len(held))
    for _ in range(rounds):
        for slot in range(len(held)):
            sums[slot], scales[slot] = 0.0, 1.0
        for binding in range(count):
            slot = net.bases[first + binding]
            sums[slot] = max(sums[slot], support[binding])
        for binding in range(count):
            beliefs[binding] = np.exp(max(beta * (support[binding] - sums[net.bases[first + binding]]), -60.0))
            support[binding] = 0.0
        for balancing in range(2 * _BALANCING_ROUNDS):  # Sinkhorn's: base slots and target slots in turn.
            low, high = (net.base_slots, len(held)) if balancing % 2 else (0, net.base_slots)
            for slot in range(low, high):
                sums[slot] = 1e-30
            for binding in range(count):
                one, other = net.bases[first + binding] + 0, net.base_slots + net.targets[first + binding]
                if balancing % 2:
                    one, other = other, one
                sums[one] += beliefs[binding] * scales[other]
            for slot in range(low, high):
                scales[slot] = 1.0 / sums[slot]
        undecided = 0.0
        for binding in range(count):
            beliefs[binding] *= (
                scales[net.bases[first + binding]] * scales[net.base_slots + net.targets[first + binding]]
            )
            undecided += beliefs[binding] * (1.0 - beliefs[binding])
        for k in range(kept):
            at, end = offsets[k], offsets[k + 1]
            if end - at == 2:
                support[needs[at]] += pulls[k] * beliefs[needs[at + 1]]
                support[needs[at + 1]] += pulls[k] * beliefs[needs[at]]
                continue
            for own in range(at, end):
                pull = pulls[k]
                for other in range(at, end):
                    pull *= beliefs[needs[other]] if other != own else 1.0
                support[needs[own]] += pull
        beta *= rate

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
