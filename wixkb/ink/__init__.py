"""Pictures, files and data sets become clean ink; a page becomes its separate drawings."""

from wixkb.ink.drawing import LONGEST_SIDE, STROKE_LEVEL, Box, Drawing, Ink, OtherFile, Strokes, Unreadable
from wixkb.ink.sources.in_hand import Picture, split_page, to_drawing, to_drawings
from wixkb.ink.sources.stream import read_inputs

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
