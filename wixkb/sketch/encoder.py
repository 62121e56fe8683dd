"""Ink to a case: edge fragments to recognise it by, and the paper's parts to speak of it in."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, NamedTuple, get_args

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.content_vectors import unit_content
from wixkb.cases import Case, PackedAttributes
from wixkb.cases.ontology import ontology
from wixkb.ink import Ink
from wixkb.sketch.fragments.contours import Contours, X, Y, trace_contours
from wixkb.sketch.fragments.descriptors import describe
from wixkb.sketch.fragments.families import Detail, families
from wixkb.sketch.fragments.normalization import NormalizedInk, Pose, redraw
from wixkb.sketch.geometry.texture import strip_texture
from wixkb.sketch.parts import DEFAULT_ATTRIBUTES, Decomposition, Part, decompose, part_facts, parts_case

Preset = Literal["default", "paper"]
PRESETS: tuple[Preset, ...] = get_args(Preset)


class _Level(NamedTuple):
    """The arguments of `redraw` and `trace_contours`."""

    span: float
    width: int
    thinning: float
    chord: int
    fragments: int


_LEVELS: dict[Detail, _Level] = {"coarse": _Level(4.6, 60, 0.85, 5, 48), "fine": _Level(3.9, 100, 0.7, 3, 80)}


class Fragments(NamedTuple):
    """A case of fragments, and where they are."""

    case: Case
    page: NormalizedInk
    contours: Contours

    @property
    def places(self) -> NDArray[np.float64]:
        """The middle of each fragment, as (x, y) in the ink's pixels."""
        return self.page.to_ink(self.contours.points[self.contours.middles][:, [X, Y]])


@dataclass(frozen=True)
class Encoder:
    """One way to encode drawings. The paper's preset has parts alone."""

    preset: Preset = "default"
    pose: Pose = "unslanted"
    detail: Detail = "coarse"
    attributes: tuple[str, ...] = DEFAULT_ATTRIBUTES
    closed_only: bool = False
    keep_texture: bool = False
    """Cut fragments from hatching and dots too, for labels that differ in nothing else."""

    def for_matching(self, ink: Ink, name: str = "drawing") -> Case:
        """Return the level of the case that recognition goes by."""
        if self.preset == "paper":
            return parts_case(ink, self.attributes, closed_only=self.closed_only, name=name)
        return self.fragments(ink, name).case

    def fragments(self, ink: Ink, name: str = "drawing") -> Fragments:
        level, attributes = _LEVELS[self.detail], families(self.detail)
        page = redraw(self.as_matched(ink), self.pose, level.span, level.width, level.thinning)
        contours = trace_contours(page.pixels, level.width, level.chord, level.fragments)
        bits, content = describe(contours, attributes)
        heads, offsets = _chain(len(contours.links) // 2)
        case = Case(
            name,
            _fragment_names(len(bits)),
            (ontology()["nextFragment"],),
            heads,
            offsets,
            contours.links,
            PackedAttributes(attributes.scheme, bits),
            unit_content(content),
        )
        return Fragments(case, page, contours)

    def as_matched(self, ink: Ink) -> Ink:
        """Return the ink that fragments are cut from."""
        return ink if self.keep_texture else strip_texture(ink)[0]

    def parts(self, ink: Ink) -> Decomposition:
        plain, textures = (ink, []) if self.preset == "paper" else strip_texture(ink)
        return decompose(plain, closed_only=self.closed_only, textures=textures)

    def encode(self, ink: Ink, name: str = "drawing") -> Case:
        """Return the whole case: the fragments as its first entities, then the parts, linked by `fragmentOf`."""
        if self.preset == "paper":
            return self.for_matching(ink, name)
        fragments, decomposition = self.fragments(ink, name), self.parts(ink)
        entities, packed = fragments.case.entities, fragments.case.attributes
        assert packed is not None
        facts = [*part_facts(decomposition, self.attributes), *fragments.case.terms[len(entities) :]]
        lying_on = zip(entities, parts_under(fragments, decomposition), strict=False)
        facts += [("fragmentOf", fragment, part.name) for fragment, part in lying_on]
        case = Case.from_facts(facts, ontology(), name=name, entities=entities)
        bits = np.pad(packed.bits, ((0, len(case.entities) - len(entities)), (0, 0)))
        return replace(case, attributes=PackedAttributes(packed.scheme, bits))


def parts_under(fragments: Fragments, decomposition: Decomposition) -> list[Part]:
    """Return the part that each fragment lies on: the nearest segment, or cycle that has no segments."""
    divided = {part.parent for part in decomposition.parts if part.kind == "segment"}
    leaves = [part for part in decomposition.parts if part.name not in divided]
    polygons = [part.polygon.astype(np.float32) for part in leaves]
    distances = [
        [abs(cv2.pointPolygonTest(each, place, True)) for each in polygons] for place in fragments.places.tolist()
    ]
    return [leaves[nearest] for nearest in np.argmin(distances, axis=1)] if leaves else []


@cache
def _fragment_names(count: int) -> tuple[str, ...]:
    return tuple(f"Fragment-{number}" for number in range(1, count + 1))


@cache
def _chain(links: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The heads and offsets of so many binary facts with one predicate, shared by every case that has so many."""
    return np.zeros(links, np.int32), np.arange(0, 2 * links + 1, 2, dtype=np.int32)
