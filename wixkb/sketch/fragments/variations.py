"""Mirroring and turning a case of fragments, which only renames its attributes."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from wixkb.cases import Case, PackedAttributes
from wixkb.sketch.fragments.contours import HEADING, IN_COLUMN, IN_ROW, X, Y
from wixkb.sketch.fragments.descriptors import CONTENT_SIDE
from wixkb.sketch.fragments.families import DETAILS, LAYERS, PLACES, THINGS, TURNS, Detail, families


class Variation(NamedTuple):
    """Exchange left and right if `mirrored`, then make `turns` quarter turns clockwise."""

    mirrored: bool = False
    turns: int = 0

    def __str__(self) -> str:
        turn = ("", "turned a quarter clockwise", "turned upside down", "turned a quarter anticlockwise")[self.turns]
        return " and ".join(filter(None, ("mirrored" if self.mirrored else "", turn))) or "as drawn"

    def of_picture(self, picture: NDArray[np.generic]) -> NDArray[np.generic]:
        """Vary an array whose first two axes are rows and columns."""
        return np.rot90(picture[:, ::-1] if self.mirrored else picture, -self.turns)

    def of_point(self, x: float, y: float) -> tuple[float, float]:
        x = -x if self.mirrored else x
        return ((x, y), (-y, x), (-x, -y), (y, -x))[self.turns]

    def of_heading(self, heading: float) -> float:
        """A mirrored fragment also runs backwards, to keep the ink on its right."""
        return ((-heading if self.mirrored else heading) + self.turns / 4) % 1

    def of_case(self, case: Case) -> Case:
        """Return the case so varied, and the same object for as long as `case` lives."""
        if self == AS_DRAWN:
            return case
        made = _VARIED.setdefault(case, {})
        return made[self] if self in made else made.setdefault(self, self._applied(case))

    def _applied(self, case: Case) -> Case:
        assert case.attributes is not None and case.content_vector is not None
        detail = next(each for each in DETAILS if families(each).scheme == case.attributes.scheme)
        table = case.attributes.unpacked()[:, _attribute_sources(self, detail)]
        return replace(
            case,
            arguments=case.arguments.reshape(-1, 2)[:, :: -1 if self.mirrored else 1].flatten(),
            attributes=PackedAttributes.pack(case.attributes.scheme, table),
            content_vector=case.content_vector[_content_sources(self, len(case.content_vector))],
        )


AS_DRAWN = Variation()
_VARIED: WeakKeyDictionary[Case, dict[Variation, Case]] = WeakKeyDictionary()


def variations(*, mirror: bool, turn: bool, flip: bool = False) -> list[Variation]:
    """Return every combination of what is allowed, starting with no change. To flip is to exchange top and bottom.

    >>> [str(each) for each in variations(mirror=False, turn=False, flip=True)]
    ['as drawn', 'mirrored and turned upside down']
    """
    found = [Variation(each, turns) for turns in range(4 if turn else 1) for each in (False, True)[: 1 + mirror]]
    flipped = [Variation(not each.mirrored, (2 - each.turns) % 4) for each in found if flip]
    return [*dict.fromkeys(found + flipped)]


@cache
def _attribute_sources(variation: Variation, detail: Detail) -> NDArray[np.int64]:
    """For each attribute of a varied fragment, the attribute that it had before."""
    _, windows, neighbourhoods = families(detail)
    sources = np.empty(len(windows), np.int64)
    for column, (quantity, middle, half_width) in enumerate(windows.tolist()):
        if quantity in (X, Y):
            axis = variation.of_point(quantity == X, quantity == Y)
            quantity, middle = X if axis[0] else Y, middle * sum(axis)
        elif quantity == HEADING:
            middle = variation.of_heading(middle)
        elif quantity in (IN_ROW, IN_COLUMN) and variation.turns % 2:
            quantity = IN_ROW + IN_COLUMN - quantity
        sources[np.abs(windows - (quantity, middle, half_width)).sum(axis=1).argmin()] = column
    for layer, _, _, _, levels, *_ in neighbourhoods.tolist():
        for _ in range(int(levels)):
            sources = np.r_[sources, len(sources) + _grid_sources(variation, round(PLACES**0.5), int(layer))]
    return sources


@cache
def _content_sources(variation: Variation, length: int) -> NDArray[np.int64]:
    layers = [_grid_sources(variation, CONTENT_SIDE, layer) for layer in range(len(LAYERS))]
    moved = np.concatenate([number * len(layer) + layer for number, layer in enumerate(layers)])
    return np.concatenate([moved, np.arange(len(moved), length)])  # Measures stay as they are.


def _grid_sources(variation: Variation, side: int, layer: int) -> NDArray[np.int64]:
    ways = 4 if layer == TURNS else THINGS
    becomes = [thing - thing % ways + round(variation.of_heading(thing / ways) * ways) for thing in range(THINGS)]
    grid = np.arange(side * side * THINGS).reshape(side, side, THINGS)
    return variation.of_picture(grid)[:, :, np.argsort(becomes)].ravel().astype(np.int64)
