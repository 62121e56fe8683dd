"""The ink between the symbols as a graph of strokes, with small gaps closed and stubs taken off."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from scipy.ndimage import minimum_filter1d
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from wixkb.diagrams.boxes import Floats, Integers
from wixkb.diagrams.paper import PEN, PageInk
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import morphed
from wixkb.sketch.geometry.edges import Edges, trace
from wixkb.sketch.geometry.thinning import thin

_TANGENT = int(4 * PEN)
"""Over how many pixels a stroke's direction is taken."""
_GAP, _LEAST_GAP, _MOST_GAP = 0.22, 5 * PEN, 12 * PEN
"""The widest gap that is closed, as a share of a typical symbol's side and in pixels."""
_ALIGNED, _STRAIGHT, _ELBOW, _CORNER_GAP, _DASHES = 0.85, 0.93, 0.7, 0.6, 1.8
_LEEWAY, _WIDEST = 0.2, 1.5
_KNOT, _STUB, _HAIRPIN = 2.5 * PEN, 0.25, -0.4
_REACH, _FAN, _ASKEW = 0.9, (0.0, -0.3, 0.3, -0.6, 0.6), 3.0
"""How far a line may stop short of a symbol; by what angles it may miss, and how much longer that makes the gap."""


class Terminal(NamedTuple):
    """Where a stroke meets a symbol."""

    way: int
    """The way that leaves the symbol."""
    symbol: int
    gap: float
    """In pixels."""


class StrokeGraph:
    """Each stroke `k` gives two *ways*: `2k` along it, and `2k + 1` back."""

    def __init__(self, ink: PageInk, bodies: Sequence[Integers]) -> None:
        self.unit = float(np.median(np.sqrt([cv2.boundingRect(body)[2:] for body in bodies]).prod(axis=1)))
        """A typical symbol's side."""
        self.owners = np.zeros(ink.mask.shape, np.uint16)
        """One more than the number of the symbol that each pixel is in, or 0."""
        for number, body in enumerate(bodies, 1):
            cv2.fillConvexPoly(self.owners, body, (number,))
        self.drawn = ink.skeleton * (self.owners == 0)
        lines = _bridged(self.drawn, self.owners, float(np.clip(_GAP * self.unit, _LEAST_GAP, _MOST_GAP)))
        edges = _cut_at_hairpins(trace(lines))
        self.lines, self.lengths = edges.lines(), np.diff(edges.offsets)
        places, self.directions = _ends(edges)
        self.nodes = _nodes(places, edges, self.lengths)
        """Where each way starts. It ends where `way ^ 1` starts."""
        self.places = places
        is_knot = (self.lengths < _KNOT) & (self.nodes[::2] == self.nodes[1::2])
        is_free = np.bincount(self.nodes)[self.nodes] == 1
        self.terminals = _terminals(places, self.directions, self.owners, _REACH * self.unit)
        is_free[[terminal.way for terminal in self.terminals]] = False
        is_stub = is_free.reshape(-1, 2).any(axis=1) & (self.lengths < _STUB * self.unit)
        self.ways_from: defaultdict[int, list[int]] = defaultdict(list)
        for way in np.flatnonzero(np.repeat(~(is_knot | is_stub), 2)).tolist():
            self.ways_from[int(self.nodes[way])].append(way)

    def points(self, way: int) -> Integers:
        return self.lines[way // 2][:: 1 - 2 * (way % 2)]

    def turn(self, arriving: int, leaving: int) -> float:
        """Return the cosine of the turn from one way into the next: 1 for straight on."""
        return -float(self.directions[arriving ^ 1] @ self.directions[leaving])


def _cut_at_hairpins(edges: Edges) -> Edges:
    """A shaft that runs on into one barb of its head has its tip there."""
    straightness = edges.straightness(_TANGENT)
    places = np.flatnonzero((straightness < _HAIRPIN) & (straightness == minimum_filter1d(straightness, _TANGENT)))
    return edges.cut_at(places)


def _ends(edges: Edges) -> tuple[Integers, Floats]:
    """Return where each way starts, and in which direction."""
    first, last = edges.offsets[:-1], edges.offsets[1:] - 1
    starts = np.column_stack([first, last]).ravel()
    inner = np.column_stack([np.minimum(first + _TANGENT, last), np.maximum(last - _TANGENT, first)]).ravel()
    steps = edges.points[inner, :2] - edges.points[starts, :2]
    return edges.points[starts, :2], steps / np.maximum(np.hypot(*steps.T), 1)[:, None]


def _nodes(places: Integers, edges: Edges, lengths: Integers) -> Integers:
    """Thinning makes two junctions of a crossing, and those are one node."""
    unique, nodes = np.unique(places[:, 0].astype(np.int64) << 32 | places[:, 1], return_inverse=True)
    is_joint = (edges.points[edges.offsets[:-1], 2] > 2) & (edges.points[edges.offsets[1:] - 1, 2] > 2)
    knots = nodes.reshape(-1, 2)[is_joint & (lengths < _KNOT)]
    graph = coo_array((np.ones(len(knots)), knots.T), (len(unique), len(unique)))
    return np.asarray(connected_components(graph, directed=False)[1][nodes])


def _bridged(drawn: Pixels, owners: Pixels, widest: float) -> Pixels:
    """Join the ends of straight strokes to an end that faces them or is close, or else to a line just ahead."""
    edges = trace(drawn)
    places, directions = _ends(edges)
    starts = np.column_stack([edges.offsets[:-1], edges.offsets[1:] - 1]).ravel()
    lengths, spans = np.repeat(np.diff(edges.offsets), 2), np.repeat(np.hypot(*(places[::2] - places[1::2]).T), 2)
    is_free = edges.points[starts, 2] <= 1
    is_long, is_alone = lengths > 1.5 * widest, is_free & is_free[np.arange(len(starts)) ^ 1]
    leeway = np.clip(_LEEWAY * lengths, _CORNER_GAP * widest, _WIDEST * widest)  # A long line may stop further short.
    is_straight = spans >= _STRAIGHT * (lengths - 1)
    is_dash = is_straight & is_alone
    ends = np.flatnonzero(is_free & (is_long | is_straight | (is_alone & (spans >= _ELBOW * lengths))))
    ends = ends[~_along(owners, places[ends], -directions[ends], np.arange(1, 4)).any(axis=1)]
    if not len(ends):
        return drawn
    one, other = ends[KDTree(places[ends]).query_pairs(_DASHES * widest, output_type="ndarray")].T
    steps = places[other] - places[one]
    distances = np.maximum(np.hypot(*steps.T), 1)
    is_dot = lengths < PEN * 1.5
    facing = np.minimum(
        np.where(is_dot[one], 0.9, -(steps * directions[one]).sum(axis=1) / distances),
        np.where(is_dot[other], 0.9, (steps * directions[other]).sum(axis=1) / distances),
    )
    is_corner = is_long[one] & is_long[other] & (distances < np.minimum(leeway[one], leeway[other]))
    # Only dashes that are well in line are joined over more than the widest gap.
    is_in_line = np.where(distances > widest, (facing > _STRAIGHT) & (is_dash[one] | is_dash[other]), facing > _ALIGNED)
    is_in_line &= (is_long | is_dash)[one] | (is_long | is_dash)[other]
    lines, joined = drawn.copy(), set[int]()
    pairs = np.flatnonzero((is_in_line | is_corner) & (one != other ^ 1))
    for pair in pairs[np.argsort((distances * (2 - facing) ** 2)[pairs], kind="stable")]:
        if joined.isdisjoint(both := {int(one[pair]), int(other[pair])}):
            cv2.line(lines, places[one[pair]].tolist(), places[other[pair]].tolist(), 1)
            joined |= both
    for end in ends[is_long[ends]]:
        if end not in joined:
            _reach_ahead(lines, drawn, places[end], -directions[end], leeway[end])
    return thin(lines)


def _reach_ahead(lines: Pixels, drawn: Pixels, start: Integers, direction: Floats, farthest: float) -> None:
    ahead = np.rint(start + np.arange(3, farthest)[:, None] * direction).astype(int)
    x, y = ahead.clip(1, np.array(drawn.shape[::-1]) - 2).T
    if (hits := np.flatnonzero(drawn[y, x] | drawn[y + 1, x] | drawn[y, x + 1])).size:
        cv2.line(lines, start.tolist(), (int(x[hits[0]]), int(y[hits[0]])), 1)


def _along(picture: Pixels, starts: Integers, directions: Floats, steps: Floats | Integers) -> Pixels:
    """Return a row of the picture's values for each ray."""
    x, y = ((starts[:, axis, None] + 0.5 + np.outer(directions[:, axis], steps)).astype(np.intp) for axis in (0, 1))
    return picture.take(y * picture.shape[1] + x, mode="clip") * (x >= 0) * (x < picture.shape[1])


def _terminals(places: Integers, directions: Floats, owners: Pixels, reach: float) -> list[Terminal]:
    """A way is a terminal if a symbol lies just behind its start."""
    steps = np.unique(np.rint(np.linspace(0, 1, 24) ** 1.5 * reach)) + 1
    cell = int(reach / 8) + 1
    is_near = morphed((owners[::cell, ::cell] > 0).view(np.uint8), cv2.MORPH_DILATE, 19)
    ways = np.flatnonzero(is_near[tuple((places // cell).T[::-1])])
    places, directions = places[ways], directions[ways]
    gaps, symbols = np.full(len(places), reach), np.zeros(len(places), int)
    for angle in _FAN:
        rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        met = _along(owners, places, -directions @ rotation, steps)
        first = (met > 0).argmax(axis=1)
        owner, gap = met[np.arange(len(met)), first], steps[first] * (1 + _ASKEW * abs(angle))
        is_nearer = (owner > 0) & (gap < gaps)
        gaps[is_nearer], symbols[is_nearer] = gap[is_nearer], owner[is_nearer]
    return [
        Terminal(*each)
        for each in zip(ways.tolist(), (symbols - 1).tolist(), gaps.tolist(), strict=True)
        if each[1] >= 0
    ]
