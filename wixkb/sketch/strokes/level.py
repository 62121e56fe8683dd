"""The level that explanations speak of."""

from dataclasses import dataclass
from functools import cache, cached_property

from wixkb.cases import Case
from wixkb.cases.ontology import ontology, properties
from wixkb.ink import Ink
from wixkb.sketch.geometry.lines import Element
from wixkb.sketch.geometry.texture import strip_texture
from wixkb.sketch.level import SketchLevel, SketchView
from wixkb.sketch.naming import Traits, element_names, traits_of_all
from wixkb.sketch.strokes.elements import find_elements


@dataclass(frozen=True, eq=False)
class StrokeView(SketchView):
    found: list[Element]
    traits: list[Traits]

    @property
    def elements(self) -> list[Element]:
        return self.found

    @cached_property
    def names(self) -> dict[str, str]:
        return dict(zip(self.case.entities, element_names(self.found, self.traits), strict=True))


@dataclass(frozen=True)
class StrokeLevel(SketchLevel):
    """Loops, strokes, dots and filled shapes, each with its size, form, direction and place.

    >>> import cv2, numpy as np
    >>> ring = StrokeLevel().view(cv2.circle(np.zeros((60, 60), np.uint8), (30, 30), 25, 255, 3))
    >>> [*ring.case.facts()], ring.names
    ([('ClosedLoop', 'Element-1'), ('Large', 'Element-1'), ('Round', 'Element-1')], \
{'Element-1': 'the large round closed loop'})
    """

    keep_texture: bool = False

    name = "strokes"
    version = 1
    noun = "element"

    def view(self, content: Ink, name: str = "example") -> StrokeView:
        elements = find_elements(content if self.keep_texture else strip_texture(content)[0])
        traits, collections = traits_of_all(elements), _collections()
        facts = [
            (collections[trait], f"Element-{number}") for number, own in enumerate(traits, 1) for trait in own.items()
        ]
        return StrokeView(Case.from_facts(facts, ontology(), name=name), elements, traits)


@cache
def _collections() -> dict[tuple[object, object], str]:
    """The ontology's collection for each (trait, word)."""
    declared = {name: properties(name) for name in ontology()}
    return {(about["trait"], about["label"]): name for name, about in declared.items() if "trait" in about}
