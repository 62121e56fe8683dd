"""File formats, told apart by their content, since extensions are often wrong."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import PurePath

from wixkb.ink import limits
from wixkb.ink.drawing import Unreadable
from wixkb.ink.sources.formats import arrays, quickdraw, raster
from wixkb.ink.sources.formats.file import READING_ERRORS, File, unreadable
from wixkb.ink.sources.pending import PendingPicture
from wixkb.support.errors import WixkbError
lazy from wixkb.ink.sources.formats import inkml, markup, svg
lazy from wixkb.ink.sources.formats.pdf import pdf_pictures

_SUFFIXES = {*raster.SUFFIXES, ".pdf", ".svg", ".svgz", ".inkml", ".ndjson", ".npy"}
_Reader = Callable[[File], Iterator[PendingPicture | Unreadable]]


def pictures_in(file: File) -> Iterator[PendingPicture | Unreadable]:
    """Yield the pictures in a file, at least one, or else why it could not be read."""
    is_empty = True
    try:
        file = file.unpacked()
        for pending in _reader(file.head())(file):
            is_empty = False
            yield pending
        if is_empty:
            raise WixkbError("there are no drawings in it. Check that it is the right file.")
    except READING_ERRORS as error:
        yield unreadable(file.name, error)


def holds_drawings(file: File) -> bool:
    """Whether a file met in a folder is meant as input, or is a note or the like."""
    if PurePath(file.name.lower().removesuffix(".gz")).suffix in _SUFFIXES or "idx3-ubyte" in file.name:
        return True
    try:
        head = file.unpacked().head()
    except READING_ERRORS:
        return False
    return arrays.is_idx_images(head) or raster.has_signature(head) or quickdraw.is_drawing_line(head)


def _reader(head: bytes) -> _Reader:
    text = head.lstrip(b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n")
    if not head:
        raise WixkbError("the file is empty. Save the picture again.")
    if head.startswith(b"\x93NUMPY"):
        return arrays.npy_pictures
    if re.match(rb"\0\0[\x08\x09\x0b-\x0e][\x01-\x04]", head):
        return arrays.idx_pictures
    if b"%PDF-" in head and not raster.has_signature(head):
        return pdf_pictures
    if text.startswith(b"<"):
        return _xml_items
    if text.startswith((b"{", b"[")) or (b'"drawing"' in head and b"\0" not in head):
        return quickdraw.ndjson_pictures
    return raster.raster_pictures


def _xml_items(file: File) -> Iterator[PendingPicture]:
    root = markup.parse(file.read(limits.TEXT_BYTES))
    if markup.local_name(root.tag) == "svg":
        yield PendingPicture(file.name, file.label, partial(svg.svg_page, root))
    elif markup.local_name(root.tag) == "ink":
        yield PendingPicture(file.name, file.label, inkml.inkml_strokes(root))
    else:
        raise WixkbError(f"it is not a picture, but XML of type <{markup.local_name(root.tag)}>. Give SVG or InkML.")
