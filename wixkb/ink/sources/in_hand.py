"""Whatever a caller has in hand becomes drawings."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from wixkb.ink.array_shapes import as_strokes
from wixkb.ink.drawing import Drawing, Strokes, Unreadable
from wixkb.ink.page import Page
from wixkb.ink.sources.formats import pictures_in
from wixkb.ink.sources.formats.file import File
from wixkb.ink.sources.formats.raster import loaded_page
from wixkb.ink.sources.pending import PendingPicture
from wixkb.support.errors import WixkbError
from wixkb.support.threads import on_all_cores

Picture = str | os.PathLike[str] | Image.Image | np.ndarray | bytes | Strokes | Sequence[ArrayLike] | Drawing
"""A path, a Pillow image, an array, the bytes of a file, strokes (also as a plain list) or a drawing already read."""

_LARGEST_JOB = 32


def to_drawing(picture: Picture) -> Drawing:
    """Return the drawing in a picture, with the paper taken away. Raise `WixkbError` if there is none.

    >>> page = np.full((40, 60), 255, np.uint8)
    >>> page[10:13, 20:50] = 90
    >>> drawing = to_drawing(page)
    >>> drawing.box, drawing.ink.shape, int(drawing.ink.max())
    ((20, 10, 30, 3), (7, 34), 255)
    """
    return _drawing(picture, "picture")


def to_drawings(pictures: Iterable[Picture]) -> list[Drawing]:
    """Return the drawing in each picture, using all cores. Those with no name are `picture #1`, `picture #2`..."""
    drawings: dict[int, Drawing] = {}
    slow: list[tuple[int, Picture]] = []
    for index, picture in enumerate(pictures):
        if (
            isinstance(picture, np.ndarray)
            and (pending := PendingPicture(f"picture #{index + 1}", None, as_strokes(picture) or picture)).is_quick
        ):
            drawings[index] = pending.drawings(split=False)[0]
        else:
            slow.append((index, picture))

    def read(job: list[tuple[int, Picture]]) -> dict[int, Drawing]:
        return {index: _drawing(picture, f"picture #{index + 1}") for index, picture in job}

    size = min(_LARGEST_JOB, len(slow) // _LARGEST_JOB + 1)
    for done in on_all_cores(read, (slow[start : start + size] for start in range(0, len(slow), size))):
        drawings.update(done)
    return [drawings[index] for index in range(len(drawings))]


def split_page(picture: Picture) -> list[Drawing]:
    """Return the separate drawings on a page, row by row from the top, and from left to right within a row."""
    if isinstance(picture, Drawing):
        return [picture]
    return [*pending.drawings(split=True) for pending in _pending(picture)]


def page_of(picture: Picture) -> Page:
    """Return the pixels in which `split_page` looks for drawings."""
    if isinstance(picture, Drawing):
        raise WixkbError(f"{picture.source}: a drawing no longer has its page. Give the picture that it came from.")
    return _only_item(picture, "picture").page(split=True)


def is_data_url(picture: object) -> bool:
    return isinstance(picture, str) and picture.startswith("data:image/")


def _pending(picture: Picture, source: str = "picture") -> Iterator[PendingPicture]:
    """Yield the one picture, or each page of a file that has several. `source` names what has no name."""
    picture = picture.encode() if is_data_url(picture) else picture  # type: ignore[union-attr]
    if isinstance(picture, str | os.PathLike | bytes | bytearray):
        file = File.in_memory(source, picture) if isinstance(picture, bytes | bytearray) else File.on_disk(picture)
        for pending in pictures_in(file):
            if isinstance(pending, Unreadable):
                raise WixkbError(pending.message)
            yield pending
    elif isinstance(picture, Image.Image):
        yield PendingPicture(source, None, partial(loaded_page, picture))
    else:
        yield PendingPicture(source, None, picture if isinstance(picture, Strokes) else _content(picture, source))


def _only_item(picture: Picture, source: str) -> PendingPicture:
    first, *others = islice(_pending(picture, source), 2)
    if others:
        name = first.source.rpartition("#")[0]
        raise WixkbError(
            f"{name}: it holds more than one picture. Give one at a time. `wixkb.ink.read_inputs` reads them all."
        )
    return first


def _drawing(picture: Picture, source: str) -> Drawing:
    return picture if isinstance(picture, Drawing) else _only_item(picture, source).drawings(split=False)[0]


def _content(picture: Any, source: str) -> np.ndarray | Strokes:
    """Tell a list of strokes from a list of rows of pixels, or from anything else that acts as an array."""
    if strokes := as_strokes(picture):
        return strokes
    try:
        if (array := np.asarray(picture)).ndim:
            return array
    except ValueError:
        raise WixkbError(f"{source}: the list is uneven. Give rows of pixels, or strokes of (x, y) points.") from None
    raise WixkbError(
        f"{source}: {type(picture).__name__} is not a picture. Give a path, an image, an array or strokes."
    )
