"""A drawing taken apart: its edge-cycles, their tree and their segments."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.sketch.geometry.skeleton import Skeleton, find_skeleton
from wixkb.sketch.geometry.texture import TexturedRegion, texture_within
from wixkb.sketch.parts.cycles import find_cycles, pen_radius
from wixkb.sketch.parts.measures import Measures, measure
from wixkb.sketch.parts.segments import Polygon, segment, smooth_outline

MOST_PARTS = 40


class Part(NamedTuple):
    """An edge-cycle, or a segment of one."""

    name: str
    """Its entity's name in the case."""
    kind: Literal["outline", "hole", "segment"]
    polygon: Polygon
    """Rows of (x, y) in the ink's pixels."""
    parent: str | None
    """A segment's cycle, or the cycle just around a cycle."""
    measures: Measures
    filled: bool = False
    texture: str | None = None


class Join(NamedTuple):
    """Two segments, and the ends of the closure at which they meet."""

    first: Part
    second: Part
    closure: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Decomposition:
    """At most `MOST_PARTS` parts: the cycles, largest first, and then the segments of those that have closures."""

    parts: tuple[Part, ...]
    joins: tuple[Join, ...]
    pen: float
    """The width, in the ink's pixels, of the line between an outline and its holes."""
    skeleton: Skeleton
    medial_axes: tuple[Polygon, ...]
    """Points along each cycle's medial axis."""

    @property
    def cycles(self) -> list[Part]:
        return [part for part in self.parts if part.kind != "segment"]

    def segments_of(self, cycle: Part) -> list[Part]:
        return [part for part in self.parts if part.parent == cycle.name and part.kind == "segment"]

    def children_of(self, cycle: Part | None) -> list[Part]:
        """Return the cycles just inside a cycle or, for None, the roots of the tree."""
        return [part for part in self.cycles if part.parent == (cycle and cycle.name)]


def decompose(
    ink: NDArray[np.uint8], *, closed_only: bool = False, textures: Sequence[TexturedRegion] = ()
) -> Decomposition:
    """Take ink apart as Chen, Rabkina, McLure and Forbus (2019) do.

    `closed_only` leaves out the edges that enclose nothing. `textures` are what `strip_texture` took from this ink.

    >>> import cv2
    >>> ring = cv2.circle(np.zeros((60, 60), np.uint8), (30, 30), 25, 255, 3)
    >>> [(part.name, part.kind, part.parent) for part in decompose(ring).parts]
    [('EdgeCycle-1', 'outline', None), ('EdgeCycle-2', 'hole', 'EdgeCycle-1')]
    """
    skeleton = find_skeleton(ink, closed_only=closed_only)
    radius = pen_radius(skeleton)
    cycles: list[Part] = []
    for number, cycle in enumerate(find_cycles(skeleton, radius), 1):
        polygon = smooth_outline(skeleton.to_ink(cycle.contour), max(ink.shape))
        parent = cycles[cycle.parent].name if cycle.parent >= 0 else None
        kind: Literal["outline", "hole"] = "hole" if cycle.hole else "outline"
        cycles.append(Part(f"EdgeCycle-{number}", kind, polygon, parent, measure(polygon), cycle.filled))
    for index, texture in texture_within([cycle.polygon for cycle in cycles], textures).items():
        cycles[index] = cycles[index]._replace(texture=texture)

    segmentations = [segment(cycle.polygon) for cycle in cycles]
    segments: list[Part] = []
    joins: list[Join] = []
    for whole, cut in zip(cycles, segmentations, strict=True):
        if 1 < len(cut.segments) <= MOST_PARTS - len(cycles) - len(segments):
            pieces = [
                Part(f"EdgeCycle-Seg-{number}", "segment", polygon, whole.name, measure(polygon))
                for number, polygon in enumerate(cut.segments, len(segments) + 1)
            ]
            segments += pieces
            joins += [Join(pieces[first], pieces[second], cut.closures[at]) for first, second, at in cut.joins]
    axes = tuple(cut.medial_axis for cut in segmentations)
    return Decomposition((*cycles, *segments), tuple(joins), 2 * radius / skeleton.scale, skeleton, axes)
