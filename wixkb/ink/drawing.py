"""What reading a picture gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ink = NDArray[np.uint8]
"""A drawing alone: 0 is paper and 255 full ink, with `MARGIN` pixels around it and no side over `LONGEST_SIDE`."""

Pixels = NDArray[Any]
"""A page of uint8: grey, or RGB with shape (height, width, 3). OpenCV's type hints cannot keep track of the dtype."""

Box = tuple[int, int, int, int]
"""x, y, width and height."""

STROKE_LEVEL, FRINGE_LEVEL = 110, 24
"""Strokes are `ink > STROKE_LEVEL`. Lower values are their soft edges, which a crop keeps down to `FRINGE_LEVEL`."""

MARGIN = 2
LONGEST_SIDE = 192
THUMBNAIL_SIDE = 64
"""Up to this size every pixel counts: nothing is taken for a speck, a ruled line or a shadow."""


@dataclass(frozen=True, eq=False, slots=True)
class Drawing:
    """One drawing, and where it came from.

    `source` is the input as the user named it, followed by `#n` for one of many in a file. `box` is in the pixels of
    the upright picture. `is_photograph` means that the picture is no drawing at all, and `looks_like_sheet` that it
    plainly holds many. `row` counts from 0 down a page that was split.
    """

    ink: Ink = field(repr=False)
    source: str = "picture"
    label: str | None = None
    box: Box = (0, 0, 0, 0)
    is_photograph: bool = False
    looks_like_sheet: bool = False
    row: int | None = None


@dataclass(frozen=True, eq=False)
class Strokes:
    """Pen input: a list of strokes, each a list of (x, y) points in any unit, with y pointing down."""

    lines: Sequence[ArrayLike]


@dataclass(frozen=True)
class Unreadable:
    """A file, or one picture in a file, that could not be read. `message` names both it and the cause."""

    source: str
    message: str


@dataclass(frozen=True)
class OtherFile:
    """A file that the caller has asked to read itself."""

    path: Path
    label: str | None
