"""The pages of a PDF file."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

import pypdfium2

from wixkb.errors import WixkbError
from wixkb.ink import limits
from wixkb.ink.formats.file import File, damaged
from wixkb.ink.items import Item
from wixkb.ink.page import Page, image_page

_SIDE = 2000
_PDFIUM = threading.Lock()  # It allows one call at a time, even on different documents.


def pdf_items(file: File) -> Iterator[Item]:
    content = file.read(limits.FILE_BYTES)
    with _document(content) as document:
        pages = len(document)
    for page in range(pages):
        yield Item(file.name if pages == 1 else f"{file.name}#{page + 1}", file.label, partial(_render, content, page))


def _render(content: bytes, index: int) -> Page:
    with (
        _document(content) as document,
        closing(document[index]) as page,
        closing(page.render(scale=_SIDE / max(*page.get_size(), 1))) as bitmap,
    ):
        return image_page(bitmap.to_pil())


@contextmanager
def _document(content: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            yield document
    except (pypdfium2.PdfiumError, ValueError) as error:
        if "password" in str(error).lower():
            raise WixkbError("it needs a password. Save a copy without one.") from None
        raise WixkbError(damaged(error)) from None
