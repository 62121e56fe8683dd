"""The pages of a PDF file."""

from collections.abc import Iterator
from functools import partial

from PIL import Image

from wixkb.ink import limits
from wixkb.ink.formats import renderer
from wixkb.ink.formats.file import File
from wixkb.ink.formats.rendering import rendered
from wixkb.ink.items import Item
from wixkb.ink.page import Page, image_page

_SIDE = 2000


def pdf_items(file: File) -> Iterator[Item]:
    content = file.read(limits.FILE_BYTES)
    pages = rendered(renderer.pdf_page_count, content)
    for page in range(pages):
        yield Item(file.name if pages == 1 else f"{file.name}#{page + 1}", file.label, partial(_render, content, page))


def _render(content: bytes, index: int) -> Page:
    return image_page(Image.frombytes(*rendered(renderer.pdf_page, content, _SIDE, index)))
