"""The search for the best mappings between two cases: which merges to try, and under which constraints."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.prolog.verdicts import VerdictTable
from wixkb.analogy.sme.comparison import Constraints
from wixkb.analogy.sme.general.annealing import annealed_order
from wixkb.analogy.sme.general.merge import (
    TOLERANCE,
    Chosen,
    KernelIndex,
    greedy_starts,
    index_of,
    merge_afresh,
    merge_from,
    pairs_of,
)
from wixkb.analogy.sme.general.network import NO_ATTRIBUTES, NO_GUIDE, Network, build_network
from wixkb.analogy.sme.layout import Floats, Ids
from wixkb.cases import Case

_CUTOFF = 0.8
"""An alternative mapping is kept if it scores this share of the best."""

_HEAVY = 4.0
"""Annealing leaves in place the chosen kernels that are worth this many times the median."""
_HOPE = 0.4
"""A greedy merge is repaired if it scores this share of the best so far."""
_AGREEING = 5
"""Repairs stop once this many have reached the best score."""
_ANNEALING_FROM = 32
"""Fewer kernels than this need no annealing."""


class Effort(NamedTuple):
    """How hard to search. It is counted in steps and never in seconds, so that results repeat."""

    starts: int
    repairs: int
    trials: int
    least_promise: float
    mappings: int


THOROUGH = Effort(starts=64, repairs=16, trials=40, least_promise=0.15, mappings=3)
QUICK = Effort(starts=8, repairs=1, trials=10, least_promise=0.4, mappings=1)


class Solution(NamedTuple):
    score: float
    partners: Ids
    """Each base slot's partner, or -1."""


def search(
    base: Case,
    target: Case,
    table: VerdictTable,
    effort: Effort,
    entity_worths: Floats = NO_ATTRIBUTES,
    constraints: Constraints | None = None,
) -> list[Solution]:
    """Return the best merge, then its alternatives. They leave room for required pairs, whose worth they omit."""
    guide = NO_GUIDE
    while True:
        net, cut_short = build_network(base, target, table, entity_worths, guide, constraints is not None)
        if constraints is not None:
            net = _constrained(net, base, target, constraints)
        index = index_of(net)
        chosen = _best(net, index, effort)
        best = Solution(*pairs_of(net, chosen))
        if not cut_short or len(guide):
            return _with_alternatives(net, chosen, best, effort.mappings)
        guide = best.partners
        for left, right in constraints.required if constraints else ():
            guide[left] = right


def _best(net: Network, index: KernelIndex, effort: Effort) -> Chosen:
    """Repair the best greedy merges, and then an annealed one, until enough of them agree on the best score."""
    best, chosen, agreeing = -1.0, np.zeros(0, np.bool_), 0

    def consider(order: Ids) -> None:
        nonlocal best, chosen, agreeing
        score, kernels = merge_from(net, index, order, effort.trials, effort.least_promise)
        if score > best * (1 + TOLERANCE):
            best, chosen, agreeing = score, kernels, 0
        agreeing += score >= best * (1 - TOLERANCE)

    seeds, scores, ceiling = greedy_starts(net, min(effort.starts, 8 + len(net.starts) // 4))
    if not len(seeds):
        consider(seeds)
    ranked = sorted(enumerate((scores / (ceiling or 1)).round(9).tolist()), key=lambda start: -start[1])
    for start, _ in ranked[: min(effort.repairs, 3 + len(net.starts) // 16)]:
        if agreeing < _AGREEING and scores[start] >= _HOPE * best and best < ceiling:
            consider(seeds[start : start + 1])
    if len(net.starts) >= _ANNEALING_FROM and best < ceiling:
        light = net.kernel_worths[np.count_nonzero(net.kernel_worths) // 2]
        heavy = (chosen & (net.kernel_worths > _HEAVY * light)).nonzero()[0].astype(np.int32)
        consider(annealed_order(net, index, heavy, light))
    return chosen


def _with_alternatives(net: Network, chosen: Chosen, best: Solution, limit: int) -> list[Solution]:
    found, unused = [best], ~chosen
    for _ in range(limit - 1):
        other = Solution(*merge_afresh(net, unused, _CUTOFF * best.score))
        if not len(other.partners):
            break
        if all(other.partners.tobytes() != earlier.partners.tobytes() for earlier in found):
            found.append(other)
    return found


def _constrained(net: Network, base: Case, target: Case, constraints: Constraints) -> Network:
    """Return the network without the kernels that hold a forbidden pair."""
    required = np.array(constraints.required, np.int64).reshape(-1, 2)
    base_partners, target_partners = np.full(net.base_slots, -1), np.full(net.target_slots, -1)
    base_partners[required[:, 0]], target_partners[required[:, 1]] = required[:, 1], required[:, 0]
    held = base_partners[net.bases] == net.targets
    banned = ~held & ((base_partners[net.bases] >= 0) | (target_partners[net.targets] >= 0))
    keys = net.bases.astype(np.int64) * net.target_slots + net.targets
    banned |= np.isin(keys, [left * net.target_slots + right for left, right in constraints.excluded])
    if constraints.identical_functions:
        left, right = (
            _function_names(base, net.base_slots)[net.bases],
            _function_names(target, net.target_slots)[net.targets],
        )
        banned |= (left != right) & (left != "") & (right != "")
    if constraints.no_other_entities:
        banned |= ~held & (net.bases < len(base.entities))

    worths = np.where(held, 0.0, net.worths)
    bans = np.concatenate([[0], np.cumsum(banned[net.members])])
    kept = bans[net.ends] == bans[net.starts]
    return net._replace(
        worths=worths, starts=net.starts[kept], ends=net.ends[kept], kernel_worths=net.kernel_worths[kept]
    )


def _function_names(case: Case, slots: int) -> NDArray[np.object_]:
    names = [predicate.name if predicate.kind == "function" else "" for predicate in case.predicates]
    return np.array([""] * (slots - len(names)) + names, object)
