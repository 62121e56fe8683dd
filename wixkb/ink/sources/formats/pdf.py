"""The pages of a PDF file."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PIL import Image

from wixkb.ink import limits
from wixkb.ink.page import Page, image_page
from wixkb.ink.sources.formats import renderer
from wixkb.ink.sources.formats.file import File
from wixkb.ink.sources.formats.rendering import rendered
from wixkb.ink.sources.pending import PendingPicture

_SIDE = 2000


def pdf_pictures(file: File) -> Iterator[PendingPicture]:
    content = file.read(limits.FILE_BYTES)
    content = content[content.index(b"%PDF-") :]  # A mail's or a server's headers may come first.
    pages, _ = rendered(renderer.pdf_page_count, content)
    for page in range(pages):
        yield PendingPicture(
            file.name if pages == 1 else f"{file.name}#{page + 1}", file.label, partial(_render, content, page)
        )


def _render(content: bytes, index: int) -> Page:
    (size, mode, stride), pixels = rendered(renderer.pdf_page, content, _SIDE, index)
    page = image_page(Image.frombytes("RGB", tuple(size), pixels, "raw", mode, stride))
    return page if max(size) >= _SIDE else replace(page, scale=_SIDE / max(size))
