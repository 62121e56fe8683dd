"""What the levels of a drawing have in common: their entities lie somewhere on the ink."""

import inspect
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from wixkb.cases.level import Level, View
from wixkb.ink import Drawing, Ink
from wixkb.ink.measures import measure
from wixkb.sketch.geometry.lines import Element, Line, nearest_of
from wixkb.sketch.naming import element_names


@dataclass(frozen=True, eq=False)
class SketchView(View):
    @property
    @abstractmethod
    def elements(self) -> list[Element]:
        """Each entity's kind and lines, in the ink's pixels."""

    @cached_property
    def places(self) -> Line:
        """A point on each entity."""
        return np.array([element.lines[0][len(element.lines[0]) // 2] for element in self.elements])

    @property
    def rotation(self) -> NDArray[np.float64]:
        """How far the drawing was turned to be described, as a matrix from the view's axes to the ink's."""
        return np.eye(2)

    @cached_property
    def names(self) -> dict[str, str]:
        return dict(zip(self.case.entities, element_names(self.elements), strict=True))

    def holds(self, finer: View) -> NDArray[np.bool_]:
        """An entity holds those that lie nearer to it than to any other."""
        assert isinstance(finer, SketchView)
        nearest = nearest_of([np.concatenate(element.lines) for element in self.elements], finer.places)
        return np.arange(len(self.elements))[:, None] == nearest


@dataclass(frozen=True)
class SketchLevel(Level):
    shared_code = (
        *Path(__file__).parent.glob("*.py"),
        Path(__file__).with_name("geometry"),
        Path(inspect.getfile(Drawing)),
        Path(inspect.getfile(measure)),
    )

    @abstractmethod
    def view(self, content: Ink, name: str = "example") -> SketchView:
        """Describe a drawing."""
