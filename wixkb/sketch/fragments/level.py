"""The level that carries the accuracy."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.content_vectors import unit_content
from wixkb.cases import AttributeScheme, Case, PackedAttributes
from wixkb.cases.ontology import ontology
from wixkb.ink import Ink
from wixkb.ink.measures import Measure
from wixkb.sketch.fragments.contours import HOLE_SIZE, LENGTH, NO_SIZE, Contours, X, Y, trace_contours
from wixkb.sketch.fragments.descriptors import describe
from wixkb.sketch.fragments.families import Detail, families
from wixkb.sketch.fragments.focus import EMPHASES, Focus
from wixkb.sketch.fragments.measured import with_entries
from wixkb.sketch.fragments.normalization import NormalizedInk, Pose, redraw
from wixkb.sketch.geometry.lines import Element, Line
from wixkb.sketch.geometry.texture import strip_texture
from wixkb.sketch.level import SketchLevel, SketchView


class _Resolution(NamedTuple):
    """The arguments of `redraw` and `trace_contours`."""

    span: float
    width: int
    thinning: float
    chord: int
    fragments: int


_RESOLUTIONS: dict[Detail, _Resolution] = {
    "coarse": _Resolution(4.6, 60, 0.85, 5, 48),
    "fine": _Resolution(3.9, 100, 0.7, 3, 80),
}


@dataclass(frozen=True, eq=False)
class FragmentView(SketchView):
    pose: Pose
    normalized: NormalizedInk
    contours: Contours
    span: float

    @property
    def intricacy(self) -> float:
        """The log of the contours' length, in coarse drawing widths, plus the share of it that runs round holes."""
        lengths, hole_sizes = self.contours.points[:, [LENGTH, HOLE_SIZE]].T
        total = max(float(lengths.sum()), 1e-3)
        return float(
            np.log(total * self.span / _RESOLUTIONS["coarse"].span) + lengths[hole_sizes != NO_SIZE].sum() / total
        )

    @cached_property
    def places(self) -> Line:
        return self.normalized.to_ink(self.contours.points[self.contours.middles][:, [X, Y]])

    @property
    def elements(self) -> list[Element]:
        return [Element("edge fragment", [point], point) for point in self.places[:, None]]

    @property
    def rotation(self) -> NDArray[np.float64]:
        """Only laying the long axis level is a turn; taking out slant is not."""
        cos, sin = self.normalized.frame[:, 0] if self.pose == "evened" else (1.0, 0.0)
        return np.array([[cos, -sin], [sin, cos]]) / np.hypot(cos, sin)


@dataclass(frozen=True)
class FragmentLevel(SketchLevel):
    """Short directed pieces of the line between ink and paper, each with a binarised shape context."""

    pose: Pose = "unslanted"
    detail: Detail = "coarse"
    keep_texture: bool = False
    """Cut fragments from hatching and dots too, for labels that differ in nothing else."""
    measures: tuple[Measure, ...] = ()
    """What counts besides shape."""
    focus: Focus = "whole"

    name = "fragments"
    version = 3
    is_bulky = True

    @property
    def scheme(self) -> AttributeScheme:
        return families(self.detail).scheme

    def view(self, content: Ink, name: str = "example") -> FragmentView:
        (span, width, thinning, chord, count), attributes = _RESOLUTIONS[self.detail], families(self.detail)
        emphasis = EMPHASES[self.focus]
        span, thinning = span * emphasis.room, thinning * emphasis.wear
        ink = np.asarray(content if self.keep_texture else strip_texture(np.asarray(content))[0])
        normalized = redraw(ink, self.pose, span, width, thinning)
        contours = trace_contours(normalized.pixels, width, chord, count, emphasis)
        bits, content_vector = describe(contours, attributes)
        heads, offsets = _chain(len(contours.links) // 2)
        case = Case(
            name,
            _fragment_names(len(bits)),
            (ontology()["nextFragment"],),
            heads,
            offsets,
            contours.links,
            PackedAttributes(attributes.scheme, bits),
            unit_content(with_entries(content_vector, content, self.measures) if self.measures else content_vector),
        )
        return FragmentView(case, self.pose, normalized, contours, span)


@cache
def _fragment_names(count: int) -> tuple[str, ...]:
    return tuple(f"Fragment-{number}" for number in range(1, count + 1))


@cache
def _chain(links: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The heads and offsets of so many binary facts with one predicate, shared by every case that has so many."""
    return np.zeros(links, np.int32), np.arange(0, 2 * links + 1, 2, dtype=np.int32)
