"""A drawing as parts, after Chen, Rabkina, McLure and Forbus (2019): edge-cycles, segments and their relations."""

from wixkb.sketch.parts.attributes import ATTRIBUTES, DEFAULT_ATTRIBUTES
from wixkb.sketch.parts.decomposition import MOST_PARTS, Decomposition, Part, decompose
from wixkb.sketch.parts.selection import select_attributes
from wixkb.sketch.parts.statements import part_facts

__all__ = [
    "ATTRIBUTES",
    "DEFAULT_ATTRIBUTES",
    "MOST_PARTS",
    "Decomposition",
    "Part",
    "decompose",
    "part_facts",
    "select_attributes",
]
