"""The attributes of edge fragments, as the ontology declares them."""

from functools import cache
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from wixkb.cases import AttributeScheme
from wixkb.cases.ontology import Value, ontology, properties
from wixkb.sketch.fragments.contours import QUANTITIES

Detail = Literal["coarse", "fine"]
DETAILS: tuple[Detail, ...] = get_args(Detail)

LAYERS = ("silhouette", "edges", "turns")
SILHOUETTE, EDGES, TURNS = range(len(LAYERS))
PLACES = 9
THINGS = 8


class Families(NamedTuple):
    """The attributes of one level of detail: windows first, then each neighbourhood's."""

    scheme: AttributeScheme
    windows: NDArray[np.float32]
    """A row per attribute: the quantity's number, the window's middle, and its half-width."""
    neighbourhoods: NDArray[np.float32]
    """A row per family: the layer that it sees, spacing, blur, background, levels, and the share for each level."""


@cache
def families(detail: Detail) -> Families:
    """Return the attributes that a fragment can have at this level of detail.

    >>> families("coarse").scheme.names[:2]
    ('Bending0', 'Bending1')
    """
    declared = {name: properties(name) for name, term in ontology().items() if "EdgeFragment" in term.parents}
    used = {name: family for name, family in declared.items() if family.get("levelOfDetail", detail) == detail}
    used = dict(sorted(used.items(), key=_bit_order))
    members = [(name, family, number) for name, family in used.items() for number in range(int(family["memberCount"]))]
    return Families(
        AttributeScheme(
            tuple(f"{name}{number}" for name, _, number in members),
            sum("isStated" in family for _, family, _ in members),
        ),
        np.array([_window(family, number) for _, family, number in members if "quantity" in family], np.float32),
        np.array([_neighbourhood(family) for family in used.values() if "seeing" in family], np.float32),
    )


def _bit_order(entry: tuple[str, dict[str, Value]]) -> tuple[bool, bool, str]:
    """Stated families come first, and neighbourhoods last. Their order in the file means nothing."""
    name, family = entry
    return "isStated" not in family, "seeing" in family, name


def _window(family: dict[str, Value], number: int) -> tuple[Value, ...]:
    middle = float(family["first"]) + number * float(family["spacing"])
    return QUANTITIES.index(family["quantity"]), middle, family["halfWidth"]


def _neighbourhood(family: dict[str, Value]) -> tuple[Value, ...]:
    levels = int(family["memberCount"]) // (PLACES * THINGS)
    shares = family["someShare"], family.get("largeShare", 1.0)
    return LAYERS.index(family["seeing"]), family["spacing"], family["blur"], family["background"], levels, *shares
