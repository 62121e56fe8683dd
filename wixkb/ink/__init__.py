"""Pictures, files and data sets become clean ink; a page becomes its separate drawings."""

from wixkb.ink.drawing import LONGEST_SIDE, STROKE_LEVEL, Box, Drawing, Ink, OtherFile, Strokes, Unreadable
from wixkb.ink.inputs import read_inputs
from wixkb.ink.pictures import Picture, split_page, to_drawing, to_drawings

__all__ = [
    "LONGEST_SIDE",
    "STROKE_LEVEL",
    "Box",
    "Drawing",
    "Ink",
    "OtherFile",
    "Picture",
    "Strokes",
    "Unreadable",
    "read_inputs",
    "split_page",
    "to_drawing",
    "to_drawings",
]
