"""Ink as the elements that a reader sees in it: loops, strokes, dots and filled areas.

The paper's edge-cycles follow each side of a line separately. A reader sees the line once, so elements are made of the
edges that the cycles are built from.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink import Ink
from wixkb.sketch.geometry.edges import trace
from wixkb.sketch.geometry.lines import Element, Line, length
from wixkb.sketch.geometry.skeleton import Skeleton, find_skeleton

# Lengths are fractions of the drawing's longer side.
_SMALLEST_LOOP = 0.04
_DOT = 0.07
_SHORTEST_STROKE = 0.14
_ARM = 0.14
_STEP = 0.02
_CORNER = np.cos(np.radians(58))
_STRAIGHT_ON = np.cos(np.radians(40))
_MOST_ELEMENTS = 14


def find_elements(ink: Ink) -> list[Element]:
    """Return the elements in the ink's own pixels, longest first. There is always at least one.

    >>> lollipop = cv2.circle(np.zeros((90, 50), np.uint8), (25, 25), 20, 255, 3)
    >>> [element.kind for element in find_elements(cv2.line(lollipop, (25, 45), (25, 86), 255, 3))]
    ['closed loop', 'stroke']
    """
    skeleton = find_skeleton(ink, closed_only=False)
    loops, open_edges = _loops(skeleton, _near_ink(ink, skeleton))
    elements = [*loops, *_filled(skeleton), *_strokes(open_edges, skeleton)]
    if not elements:
        middle = (np.argwhere(ink).mean(axis=0)[None, ::-1] + 0.5) * skeleton.scale + skeleton.margin - 0.5
        elements = [Element("dot", [middle], middle)]
    elements.sort(key=lambda element: -sum(map(length, element.lines)))
    if len(elements) > _MOST_ELEMENTS:
        elements[_MOST_ELEMENTS - 4 :] = _grouped(elements[_MOST_ELEMENTS - 4 :], skeleton)

    def on_ink(line: Line) -> Line:
        return skeleton.to_ink(_smoothed(line, _STEP * skeleton.size))  # type: ignore[arg-type]

    return [Element(kind, [*map(on_ink, lines)], on_ink(extent)) for kind, lines, extent in elements]


def _loops(skeleton: Skeleton, inked: NDArray[np.bool_]) -> tuple[list[Element], list[Line]]:
    """Give each enclosed area, from the smallest up, the edges around it. Returns the loops and the other edges."""
    drawn = skeleton.pixels if skeleton.solid is None else skeleton.pixels | skeleton.solid
    _, regions, statistics, _ = cv2.connectedComponentsWithStats(1 - drawn, connectivity=4)
    areas, outside = statistics[:, cv2.CC_STAT_AREA], int(regions[0, 0])
    edges = [edge.astype(float) for edge in trace(skeleton.pixels).lines()]
    bordering: dict[int, set[int]] = defaultdict(set)
    for number, edge in enumerate(edges):
        x, y = edge[len(edge) // 2].astype(int)
        if len(sides := set(map(int, regions[y - 1 : y + 2, x - 1 : x + 2].flat)) - {0}) > 1:
            for region in sides - {outside}:
                bordering[region].add(number)
    loops, free = [], set(range(len(edges)))
    for region in sorted(bordering, key=areas.__getitem__):
        if areas[region] < (_SMALLEST_LOOP * skeleton.size) ** 2:
            continue
        rim = max(_contours(regions == region), key=len)
        around = {number for number in bordering[region] if _touches(edges[number], rim)}
        runs = {number: _inked_runs(edges[number], inked) for number in around}
        own = sorted(around & free)
        lines = [*runs[number] for number in own]
        if sum(map(length, lines)) > 0.55 * length(rim):
            gap = sum(len(edges[number]) - sum(map(len, runs[number])) for number in around)
            loops.append(Element("nearly closed loop" if gap else "closed loop", lines, rim))
            free -= set(own)
    return loops, [edges[number] for number in sorted(free)]


def _inked_runs(edge: Line, inked: NDArray[np.bool_]) -> list[Line]:
    """Leave out where an edge only bridges a gap."""
    x, y = edge.astype(int).T
    if (is_inked := inked[y, x]).all():
        return [edge]
    changes = np.flatnonzero(np.diff(is_inked, prepend=False, append=False))
    return [edge[start:stop] for start, stop in changes.reshape(-1, 2)]


def _near_ink(ink: Ink, skeleton: Skeleton) -> NDArray[np.bool_]:
    """Say which pixels of the skeleton's page are on the ink, or beside it."""
    y, x = (
        skeleton.to_ink(np.arange(side, dtype=np.int32)).round().astype(int).clip(0, ink_side - 1)
        for side, ink_side in zip(skeleton.pixels.shape, ink.shape, strict=True)
    )
    return (cv2.dilate(ink, np.ones((3, 3), np.uint8)) > ink.max() // 3)[y][:, x]


def _touches(edge: Line, rim: Line) -> bool:
    return bool(np.abs(rim - edge[len(edge) // 2]).max(axis=1).min() <= 2)


def _contours(mask: NDArray[np.generic]) -> list[Line]:
    found = cv2.findContours(mask.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    return [np.r_[contour[:, 0], contour[:1, 0]].astype(float) for contour in found]


def _filled(skeleton: Skeleton) -> Iterator[Element]:
    for rim in [] if skeleton.solid is None else _contours(skeleton.solid):
        yield Element("filled shape", [rim], rim)


def _strokes(edges: list[Line], skeleton: Skeleton) -> Iterator[Element]:
    """Follow edges straight through junctions, and cut them at corners. Stubs count with whatever they touch."""
    drawn = skeleton.pixels if skeleton.solid is None else skeleton.pixels | skeleton.solid
    _, figures, statistics, _ = cv2.connectedComponentsWithStats(drawn)
    spans, told = statistics[:, 2:4].max(axis=1), set()
    for path in sorted(_joined(edges, round(_ARM * skeleton.size)), key=len, reverse=True):
        figure = figures[int(path[0, 1]), int(path[0, 0])]
        is_alone = spans[figure] < 1.5 * _SHORTEST_STROKE * skeleton.size and figure not in told
        told.add(figure)
        if is_alone and spans[figure] < _DOT * skeleton.size:
            yield Element("dot", [path], path)
        elif is_alone or length(path) >= _SHORTEST_STROKE * skeleton.size:
            yield from (Element("stroke", [line], line) for line in _cut_at_corners(path, round(_ARM * skeleton.size)))


def _joined(edges: list[Line], arm: int) -> list[Line]:
    """Join edges end to end, the straightest continuations first. Rays `2k` and `2k + 1` are one edge, each way."""
    degrees = Counter(tuple(edge[end]) for edge in edges for end in (0, -1))
    junctions, rays = {point: point for point in degrees}, []
    for edge in edges:
        start, end = tuple(edge[0]), tuple(edge[-1])
        if len(edge) < 0.6 * arm and min(degrees[start], degrees[end]) > 2:  # Thinning splits a crossing in two.
            junctions[end] = junctions[start]
        else:
            rays += [edge, edge[::-1]]
    meeting = defaultdict(list)
    for number, ray in enumerate(rays):
        meeting[junctions[tuple(ray[0])]].append(number)
    headings = [_unit(ray[min(arm, len(ray) - 1)] - ray[0]) for ray in rays]
    turns = [
        (headings[one] @ headings[other], one, other, len(ends))
        for ends in meeting.values()
        for one, other in combinations(ends, 2)
    ]
    onward: dict[int, int] = {}
    for opposition, one, other, ways in sorted(turns):
        if (ways == 2 or opposition < -_STRAIGHT_ON) and one not in onward and other not in onward:
            onward[one], onward[other] = other, one
    paths, walked = [], set()
    for at in sorted(range(len(rays)), key=onward.__contains__):
        path = []
        while at >= 0 and at // 2 not in walked:
            walked.add(at // 2)
            path.append(rays[at])
            at = onward.get(at ^ 1, -1)
        if path:
            paths.append(np.concatenate(path))
    return paths


def _cut_at_corners(path: Line, arm: int) -> list[Line]:
    steps = _unit(path[arm:] - path[:-arm])
    straightness = (steps[arm:] * steps[:-arm]).sum(axis=1)
    cuts = [0, len(path) - 1]
    for point in np.argsort(straightness)[: np.count_nonzero(straightness < _CORNER)] + arm:
        if min(abs(point - cut) for cut in cuts) > 1.6 * arm:
            cuts.append(point)
    return [path[start : stop + 1] for start, stop in pairwise(sorted(cuts))]


def _grouped(elements: list[Element], skeleton: Skeleton) -> list[Element]:
    """Gather the small elements of a busy drawing by the ninth of the page that they lie in."""
    sides = np.array(skeleton.pixels.shape[::-1]) - 2 * skeleton.margin
    cells = defaultdict(list)
    for element in elements:
        cells[tuple(np.clip(3 * (element.extent.mean(axis=0) - skeleton.margin) // sides, 0, 2))].append(element)
    return [
        Element("group of marks", lines, np.concatenate(lines)) if len(group) > 1 else group[0]
        for group in cells.values()
        for lines in [[*element.lines for element in group]]
    ]


def _smoothed(line: Line, step: float) -> Line:
    """Return a run of pixels as fewer points, without its staircase. The ends stay."""
    if len(line) < 3:
        return line
    inner, count = line.copy(), int(len(line) / max(step, 2)) + 2
    inner[1:-1] = (line[:-2] + line[1:-1] + line[2:]) / 3
    return inner[(np.arange(count) * ((len(line) - 1) / (count - 1))).round().astype(int)]


def _unit(vectors: Line) -> Line:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
