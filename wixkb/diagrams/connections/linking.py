"""Arrows or wires: which a page's lines are, and what each joins."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import cv2
import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial.distance import cdist

from wixkb.diagrams.boxes import Integers, grown, window
from wixkb.diagrams.connections.routes import PLAUSIBLE, routes
from wixkb.diagrams.connections.strokes import StrokeGraph
from wixkb.diagrams.paper import PEN, PageInk

_HEAD, _LEAST_HEAD, _MOST_HEAD = 0.28, 6 * PEN, 25 * PEN
"""How far back from a tip its head may reach, as a share of a typical symbol's side and in pixels."""
_SHAFT, _ONE_SIDE, _DETACHED, _NO_BARB = 1.0 * PEN, 0.2, 0.4, 2.5
"""Half a shaft's width; what ink counts for on one side only, and if detached; and in reaches, the longest barb."""
_HEADED, _SHARE_OF_ARROWS = 0.15, 0.35
"""How much more ink one end of an arrow has, and what share of a page's lines must be so for all to be arrows."""
_CLEARLY_HEADED = 0.25
_ONWARD = 0.07
_DASHED, _FEWEST_GAPS = 0.15, 3
_TOUCHING = 0.25
"""The widest gap between a wire and a symbol, as a share of a typical symbol's side."""
_STRAIGHT_ON, _UNDOTTED = 0.85, 0.65


class Line(NamedTuple):
    """An arrow or a dashed line, between symbols' numbers."""

    source: int
    target: int
    dashed: bool
    points: Integers


class Net(NamedTuple):
    symbols: tuple[int, ...]
    strokes: list[Integers]


def connections(ink: PageInk, bodies: Sequence[Integers]) -> tuple[list[Line], list[Net]]:
    """Most pages have arrows or wires throughout, so the page's clear cases settle its doubtful ones."""
    if len(bodies) < 2:
        return [], []
    graph = StrokeGraph(ink, bodies)
    between, reach = ink.mask * (graph.owners == 0), float(np.clip(_HEAD * graph.unit, _LEAST_HEAD, _MOST_HEAD))
    long_lines = [
        np.ascontiguousarray(line)
        for line in graph.lines
        if len(line) > reach and np.hypot(*np.ptp(line, axis=0)) > _NO_BARB * reach
    ]
    cv2.polylines(between, long_lines, False, (0,), int(1.5 * _SHAFT))
    whole, branches = routes(graph)
    paths = [route.points(graph) for route in whole]
    heads = np.array([[_head(between, path[::step], reach) for step in (1, -1)] for path in paths]).reshape(-1, 2)
    is_believed = np.array([route.cost < PLAUSIBLE for route in whole], bool)
    is_believed |= (np.ptp(heads, axis=1) > _CLEARLY_HEADED) & np.array([_is_straight(path) for path in paths], bool)
    whole, paths, heads = [*compress(whole, is_believed)], [*compress(paths, is_believed)], heads[is_believed]
    lines = {}
    for route, path, (first, last) in zip(whole, paths, heads, strict=True):
        line = Line(route.start.symbol, route.end.symbol, _is_dashed(graph, path), path)
        onward = np.sign((path[-1] - path[0]).sum())  # Other things being equal, people draw rightwards and down.
        lines[route] = line if last + _ONWARD * onward >= first else _reversed(line)
    is_solid = np.array([not line.dashed for line in lines.values()], bool)
    if (np.ptp(heads[is_solid], axis=1) > _HEADED).sum() <= _SHARE_OF_ARROWS * is_solid.sum():
        return [line for line in lines.values() if line.dashed], _nets(graph, ink, [*lines.values()])
    found = [*lines.values()]
    for branch, trunk in (pair for pair in branches if pair[1] in lines):
        path = branch.points(graph)
        line = Line(branch.start.symbol, lines[trunk].target, _is_dashed(graph, path), path)
        is_fork = _head(between, path, reach) > max(_HEADED, _head(between, path[::-1], reach))
        found.append(_reversed(line._replace(target=lines[trunk].source)) if is_fork else line)
    distinct = {line[:3]: line for line in reversed(found)}
    return sorted((line for line in distinct.values() if line.source != line.target), key=lambda line: line[:3]), []


def _is_straight(path: Integers) -> bool:
    return bool(np.abs(path[-1] - path[0]).max() > _STRAIGHT_ON * len(path) > _LEAST_HEAD)


def _reversed(line: Line) -> Line:
    return Line(line.target, line.source, line.dashed, line.points[::-1])


def _head(between: Integers, path: Integers, farthest: float) -> float:
    """Return how much ink lies on both sides of a path's start, per pixel of its length there."""
    reach = int(min(farthest, max(0.5 * len(path), 2 * PEN)))
    tip, axis = path[0], (path[min(int(1.5 * reach), len(path) - 1)] - path[0]).astype(float)
    axis /= max(np.hypot(*axis), 1)
    rows, columns = window(grown(np.tile(tip, 2), 1.3 * reach))
    pieces = cv2.connectedComponents(between[rows, columns])[1]
    y, x = np.nonzero(pieces > 0)
    if not len(x):
        return 0.0
    offsets = np.column_stack([x + columns.start, y + rows.start]) - tip
    shaft = path[: 3 * reach] - tip
    shaft_aside = np.median(shaft[: 2 * reach] @ [-axis[1], axis[0]])
    back, aside = offsets @ axis, offsets @ [-axis[1], axis[0]] - shaft_aside
    distances = cdist(offsets, shaft[::2]).min(axis=1)
    is_attached = np.isin(pieces[y, x], pieces[y, x][(distances < 2 * _SHAFT) | (np.hypot(*offsets.T) < 0.4 * reach)])
    is_barb = (np.abs(aside) > _SHAFT) & (back > -0.6 * reach) & (back < reach) & (np.abs(aside) < 0.8 * reach)
    is_barb &= (distances > _SHAFT) | (back < 0.7 * reach)
    weights = np.where(is_attached, 1, _DETACHED) * is_barb * (1 - 0.6 * np.hypot(back, aside) / reach).clip(0)
    less, more = sorted((weights[aside > 0].sum(), weights[aside < 0].sum()))
    return float((less + _ONE_SIDE * more) / (PEN * np.sqrt(reach * _LEAST_HEAD)) * 2)


def _is_dashed(graph: StrokeGraph, path: Integers) -> bool:
    x, y = path.T
    drawn = graph.drawn
    is_gap = (drawn[y, x] | drawn[y - 1, x] | drawn[y + 1, x] | drawn[y, x - 1] | drawn[y, x + 1]) == 0
    return bool(is_gap.mean() > _DASHED and np.count_nonzero(is_gap[1:] & ~is_gap[:-1]) >= _FEWEST_GAPS)


def _nets(graph: StrokeGraph, ink: PageInk, lines: list[Line]) -> list[Net]:
    """Wires that meet are one, but where two cross without a dot on a page that dots its junctions."""
    joined = DisjointSet(range(len(graph.lines)))
    heaviness = {
        node: _heaviness(ink, graph.places[ways[0]]) for node, ways in graph.ways_from.items() if len(ways) > 2
    }
    usual = np.median([each for node, each in heaviness.items() if len(graph.ways_from[node]) == 3] or 0)
    for node, ways in graph.ways_from.items():
        groups = [ways]
        if len(ways) == 4 and heaviness[node] < _UNDOTTED * usual:
            ahead = max(ways[1:], key=lambda way: graph.turn(ways[0] ^ 1, way))
            groups = [[ways[0], ahead], [way for way in ways[1:] if way != ahead]]
            groups = groups if all(graph.turn(one ^ 1, other) > _STRAIGHT_ON for one, other in groups) else [ways]
        for first, *others in filter(None, groups):
            for way in others:
                joined.merge(first // 2, way // 2)
    members = defaultdict(set)
    for terminal in graph.terminals:
        if terminal.gap < _TOUCHING * graph.unit:
            members[joined[terminal.way // 2]].add(terminal.symbol)
    dashed = {frozenset(line[:2]) for line in lines if line.dashed}
    nets = [
        Net(tuple(sorted(symbols)), [graph.lines[stroke] for stroke in sorted(joined.subset(root))])
        for root, symbols in members.items()
        if len(symbols) > 1 and symbols not in dashed
    ]
    return sorted(nets, key=lambda net: net.symbols)


def _heaviness(ink: PageInk, place: Integers) -> float:
    """Return the radius of the ink at a point, in pen widths."""
    around = ink.mask[window(grown(np.tile(place, 2), 4 * PEN))]
    return float(cv2.distanceTransform(around, cv2.DIST_L2, 3).max() / PEN)
