"""The level of the 2019 paper."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wixkb.cases import Case
from wixkb.cases.level import View
from wixkb.cases.ontology import ontology
from wixkb.ink import Ink
from wixkb.sketch.geometry.lines import Element, nearest_of
from wixkb.sketch.geometry.texture import strip_texture
from wixkb.sketch.level import SketchLevel, SketchView
from wixkb.sketch.parts.attributes import ATTRIBUTES
from wixkb.sketch.parts.decomposition import Decomposition, decompose
from wixkb.sketch.parts.statements import part_facts


@dataclass(frozen=True, eq=False)
class PartView(SketchView):
    decomposition: Decomposition

    @cached_property
    def elements(self) -> list[Element]:
        wholes = {
            cycle.name: "a hole" if cycle.kind == "hole" else "the outline" for cycle in self.decomposition.cycles
        }
        return [
            Element(f"piece of {wholes[str(part.parent)]}" if part.kind == "segment" else part.kind, [rim], rim)
            for part in self.decomposition.parts
            for rim in [np.r_[part.polygon, part.polygon[:1]]]
        ]

    def holds(self, finer: View) -> NDArray[np.bool_]:
        """What lies nearest to a segment is held by its cycle too."""
        assert isinstance(finer, SketchView)
        parts = self.decomposition.parts
        cycles = [self.case.entities.index(str(part.parent)) if part.kind == "segment" else -1 for part in parts]
        leaves = [number for number in range(len(parts)) if number not in cycles]
        held = np.zeros((len(parts), len(finer.places)), np.bool_)
        held[leaves] = np.arange(len(leaves))[:, None] == nearest_of([parts[k].polygon for k in leaves], finer.places)
        for segment, cycle in enumerate(cycles):
            held[cycle] |= held[segment] & (cycle >= 0)
        return held


@dataclass(frozen=True)
class PartLevel(SketchLevel):
    """Edge-cycles and their segments, with their attributes and relations. The entities are the parts, in order."""

    attributes: tuple[str, ...] = ATTRIBUTES
    closed_only: bool = False
    strips_texture: bool = True
    """Take texture out of the ink, and state it of the cycle that held it."""

    name = "parts"
    version = 1
    noun = "part"
    holding = "fragmentOf"

    def view(self, content: Ink, name: str = "example") -> PartView:
        decomposition = self.decompose(content)
        facts = part_facts(decomposition, self.attributes)
        case = Case.from_facts(facts, ontology(), name=name)
        rims = ([np.r_[part.polygon, part.polygon[:1]]] for part in decomposition.parts)
        return PartView(replace(case, lines=dict(zip(case.entities, rims, strict=False))), decomposition)

    def decompose(self, ink: Ink) -> Decomposition:
        plain, textures = strip_texture(ink) if self.strips_texture else (ink, [])
        return decompose(plain, closed_only=self.closed_only, textures=textures)
