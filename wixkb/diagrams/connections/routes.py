"""Which strokes lead from one symbol to another. A route would rather go straight on at a junction than turn."""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from wixkb.diagrams.boxes import Integers
from wixkb.diagrams.connections.strokes import StrokeGraph, Terminal
from wixkb.diagrams.paper import PEN

_GAP, _TURN, _BEND, _FREE_BENDS = 1.0, 1.0, 0.12, 2
"""The cost of a gap as wide as a symbol at a terminal, of a right angle at a junction, and of a surplus bend."""
PLAUSIBLE, _MOST_COST = 1.7, 3.0
"""A route that costs more than the first needs an arrowhead to be believed."""
_SECOND = 0.8
"""The most that a second route between two symbols may cost. The Y of a "yes" looks much like an arrow."""
_MISSING, _NEW_INK = 1.5, 0.5


class Route(NamedTuple):
    cost: float
    start: Terminal
    end: Terminal
    ways: tuple[int, ...]

    def points(self, graph: StrokeGraph) -> Integers:
        return np.concatenate([graph.points(way) for way in self.ways])


def routes(graph: StrokeGraph) -> tuple[list[Route], list[tuple[Route, Route]]]:
    """Return the routes that have their strokes to themselves, and each branch with the route that it runs into."""
    ending_at = {terminal.way ^ 1: terminal for terminal in graph.terminals}
    bends = _Bends(graph)
    found = sorted(*_cheapest(graph, terminal, ending_at, bends) for terminal in graph.terminals)
    owners: dict[int, Route] = {}
    whole, branches, linked = [], [], set()
    for route in found:
        shared = next((place for place, way in enumerate(route.ways) if way // 2 in owners), None)
        own = route.ways[:shared]
        pair = frozenset((route.start.symbol, route.end.symbol))
        if pair in linked and route.cost > _SECOND:
            continue
        if shared is None:
            whole.append(route)
            linked.add(pair)
        elif route.cost < PLAUSIBLE and graph.lengths[[way // 2 for way in own]].sum() > _NEW_INK * graph.unit:
            branches.append((route._replace(ways=own), owners[route.ways[shared] // 2]))
        else:
            continue
        owners |= dict.fromkeys((way // 2 for way in own), route if shared is None else branches[-1][1])
    return whole, branches


class _Bends(dict[int, int]):
    """How often each stroke bends. Writing bends far more than a line does."""

    def __init__(self, graph: StrokeGraph) -> None:
        self._lines = graph.lines

    def __missing__(self, stroke: int) -> int:
        self[stroke] = max(len(cv2.approxPolyDP(np.ascontiguousarray(self._lines[stroke]), 1.5 * PEN, False)) - 2, 0)
        return self[stroke]


def _cheapest(graph: StrokeGraph, start: Terminal, ending_at: dict[int, Terminal], bends: _Bends) -> Iterator[Route]:
    """Dijkstra's search. Yield the best route to another symbol, if there is a plausible one."""
    queue: list[tuple[float, bool, tuple[int, ...]]] = [(_GAP * start.gap / graph.unit, False, (start.way,))]
    seen = set()
    while queue and queue[0][0] < _MOST_COST:
        cost, is_done, ways = heapq.heappop(queue)
        way = ways[-1]
        if is_done:
            yield Route(cost, start, ending_at[way], ways)
            return
        if way // 2 in seen:
            continue
        seen.add(way // 2)
        length = graph.lengths[way // 2]
        cost += _BEND * max(bends[way // 2] - _FREE_BENDS * length / graph.unit, 0)
        if way in ending_at and ending_at[way].symbol != start.symbol:
            end, drawn = ending_at[way], graph.lengths[[each // 2 for each in ways]].sum()
            missing = _MISSING * (start.gap + end.gap) / drawn
            heapq.heappush(queue, (cost + _GAP * end.gap / graph.unit + missing, True, ways))
        onward = [each for each in graph.ways_from[graph.nodes[way ^ 1]] if each != way ^ 1]
        for each in onward:
            turning = min(1 - graph.turn(way, each), 1.3) * (_TURN if len(onward) > 1 else 0.05)
            heapq.heappush(queue, (cost + turning, False, (*ways, each)))
