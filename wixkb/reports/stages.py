"""A figure of each stage by which ink becomes a case."""

from collections.abc import Callable, Iterable
from functools import partial, singledispatch
from string import ascii_lowercase

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wixkb.cases.level import View
from wixkb.ink import Ink
from wixkb.sketch.fragments.level import FragmentView
from wixkb.sketch.geometry.edges import trace
from wixkb.sketch.parts import Decomposition, Part
from wixkb.sketch.parts.level import PartView
from wixkb.sketch.strokes.level import StrokeView

_ALERT = "#d62728"
_COLOURS = [colormaps["tab10"](k) for k in (0, 1, 2, 4, 5, 6, 8, 9)]


Stages = dict[str, Callable[[Axes], object]]


def stages_figure(ink: Ink, views: Iterable[View]) -> Figure:
    """Draw the ink, and then how each view of it comes about."""
    stages: Stages = {"Ink": lambda axes: axes.imshow(ink, cmap="gray_r", vmin=0, vmax=255)}
    for view in views:
        stages |= _stages(view)
    columns = 3 if len(stages) % 3 == 0 else 4
    rows = -(-len(stages) // columns)
    figure = Figure(figsize=(3.6 * columns, 3.7 * rows), dpi=120, layout="constrained")
    height, width = ink.shape
    reach = 0.55 * max(ink.shape)
    for index, (title, draw) in enumerate(stages.items()):
        axes = figure.add_subplot(rows, columns, index + 1)
        axes.set_title(f"({ascii_lowercase[index]}) {title}", loc="left", fontsize=11)
        axes.set_axis_off()
        if title != "Decomposition tree":
            axes.imshow(ink, cmap="gray_r", vmin=0, vmax=255, alpha=0.12)
            axes.set(xlim=(width / 2 - reach, width / 2 + reach), ylim=(height / 2 + reach, height / 2 - reach))
        draw(axes)
    return figure


@singledispatch
def _stages(view: View) -> Stages:
    return {}


@_stages.register
def _(view: PartView) -> Stages:
    parts = view.decomposition
    return {
        "Edges, junctions and bridged gaps": partial(_edges, parts=parts),
        "Edge-cycles": partial(_cycles, parts=parts),
        "Decomposition tree": partial(_tree, parts=parts),
        "Medial axes": partial(_medial_axes, parts=parts),
        "Closures and segments of outlines": partial(_segments, parts=parts, kind="outline"),
        "Closures and segments of holes": partial(_segments, parts=parts, kind="hole"),
    }


@_stages.register
def _(view: StrokeView) -> Stages:
    return {"Loops, strokes and dots": partial(_elements, strokes=view)}


@_stages.register
def _(view: FragmentView) -> Stages:
    return {"Edge fragments": partial(_fragments, fragments=view)}


def _colour(number: int) -> tuple[float, ...]:
    return _COLOURS[number % len(_COLOURS)]


def _number(part: Part) -> str:
    return part.name.rpartition("-")[2]


def _edges(axes: Axes, parts: Decomposition) -> None:
    skeleton = parts.skeleton
    edges = trace(skeleton.pixels)
    for number, line in enumerate(edges.lines()):
        axes.plot(*skeleton.to_ink(line).T, color=_colour(number), linewidth=1.5, marker="." if len(line) == 1 else "")
    for bridge in skeleton.bridges:
        axes.plot(*skeleton.to_ink(bridge).T, color=_ALERT, linewidth=3.5)
    axes.plot(*skeleton.to_ink(edges.junctions()).T, "o", color="black", markersize=3.5)


def _cycles(axes: Axes, parts: Decomposition) -> None:
    for number, cycle in enumerate(parts.cycles):
        axes.fill(
            *cycle.polygon.T, facecolor=(_colour(number), 0.3 * (cycle.kind == "hole")), edgecolor=_colour(number)
        )
        # A hole's number goes in the far corner, clear of its outline's.
        x, y = cycle.polygon[(cycle.polygon.sum(axis=1) * (-1 if cycle.kind == "hole" else 1)).argmin()]
        axes.text(x, y, _number(cycle), ha="center", va="center", fontsize=8, bbox=_badge(number))


def _badge(number: int) -> dict[str, object]:
    return {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": _colour(number)}


def _tree(axes: Axes, parts: Decomposition) -> None:
    """List the cycles as an indented outline, which stays legible however broad the tree is."""
    rows: list[Part] = []

    def add(cycle: Part, depth: int, parent_row: int) -> None:
        row = len(rows)
        rows.append(cycle)
        if depth:
            axes.plot([depth - 0.8, depth - 0.8, depth], [parent_row, row, row], color="grey", linewidth=0.8)
        count = len(parts.segments_of(cycle))
        traits = [cycle.kind, cycle.filled and "filled", cycle.texture, count and f"{count} segments"]
        text = f"{_number(cycle)}  {', '.join(str(trait).lower() for trait in traits if trait)}"
        axes.text(depth, row, text, va="center", fontsize=8, bbox=_badge(int(_number(cycle)) - 1))
        for child in parts.children_of(cycle):
            add(child, depth + 1, row)

    for root in parts.children_of(None):
        add(root, 0, 0)
    axes.set(xlim=(-0.5, 11), ylim=(max(len(rows), 12), -1))


def _medial_axes(axes: Axes, parts: Decomposition) -> None:
    for number, (cycle, axis) in enumerate(zip(parts.cycles, parts.medial_axes, strict=True)):
        axes.fill(*cycle.polygon.T, fill=False, edgecolor=_colour(number), linewidth=0.6)
        axes.plot(*axis.T, ".", color=_colour(number), markersize=2.5)


def _segments(axes: Axes, parts: Decomposition, kind: str) -> None:
    cycles = {cycle.name: cycle for cycle in parts.cycles if cycle.kind == kind}
    for cycle in cycles.values():
        axes.fill(*cycle.polygon.T, fill=False, edgecolor="grey", linewidth=0.8)
        for segment in parts.segments_of(cycle):
            axes.fill(*segment.polygon.T, color=_colour(int(_number(segment))), alpha=0.45, linewidth=0)
            axes.text(segment.measures.x, segment.measures.y, _number(segment), ha="center", va="center", fontsize=8)
    for join in parts.joins:
        if join.first.parent in cycles:
            axes.plot(*join.closure.T, color=_ALERT, linewidth=1.5)


def _elements(axes: Axes, strokes: StrokeView) -> None:
    for number, (element, place) in enumerate(zip(strokes.elements, strokes.places, strict=True)):
        for line in element.lines:
            axes.plot(*line.T, color=_colour(number), linewidth=2.5)
        axes.text(place[0], place[1], str(number + 1), ha="center", va="center", fontsize=8, bbox=_badge(number))


def _fragments(axes: Axes, fragments: FragmentView) -> None:
    places = fragments.places
    starts, ends = places[fragments.contours.links.reshape(-1, 2).T]
    steps = 0.8 * (ends - starts)
    axes.plot(*places.T, ".", color="black", markersize=2.5)
    if len(steps):
        headings = np.arctan2(steps[:, 1], steps[:, 0])
        axes.quiver(*starts.T, *steps.T, headings, angles="xy", scale_units="xy", scale=1, cmap="hsv", width=0.006)
