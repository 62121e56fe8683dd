"""A sidecar that draws SVG and PDF, and stops itself if one job takes too long."""

import faulthandler
import json
import sys
from contextlib import closing
from itertools import islice
from typing import Any

lazy import pypdfium2
lazy import resvg_py

_POINTS = 72

Result = tuple[Any, bytes]
"""Details that JSON can hold, and a picture."""


def svg_png(document: bytes, side: int, has_text: bool) -> Result:
    png = resvg_py.svg_to_bytes(document.decode(), width=side, height=side, dpi=96, skip_system_fonts=not has_text)
    return None, bytes(png)


def pdf_page_count(document: bytes) -> Result:
    with closing(pypdfium2.PdfDocument(document)) as pdf:
        return len(pdf), b""


def pdf_page(document: bytes, side: int, index: int) -> Result:
    """Return a bitmap's size, mode and stride, and its raw pixels."""
    with closing(pypdfium2.PdfDocument(document)) as pdf:
        pdf.init_forms()  # Signatures and other fields are drawn too.
        with closing(pdf[index]) as page, closing(page.render(scale=_scale(page, side))) as bitmap:
            return ((bitmap.width, bitmap.height), bitmap.mode, bitmap.stride), bytes(bitmap.buffer)


def _scale(page: Any, side: int) -> float:
    """A scan is not enlarged, which would only make steps of its pixels."""
    scale, objects = side / max(*page.get_size(), 1), list(islice(page.get_objects(), 2))
    if len(objects) == 1 and isinstance(objects[0], pypdfium2.PdfImage):
        scan = objects[0].get_metadata()
        return min(scale, max(scan.horizontal_dpi, scan.vertical_dpi, _POINTS) / _POINTS)
    return float(scale)


def _serve() -> None:
    document = b""
    while line := sys.stdin.buffer.readline():
        job, arguments, seconds, size = json.loads(line)
        document = sys.stdin.buffer.read(size) or document
        faulthandler.dump_traceback_later(seconds, exit=True)  # Unlike a thread, it works while the GIL is held.
        try:
            details, pixels = globals()[job](document, *arguments)
            reply = {"details": details, "size": len(pixels)}
        except (ValueError, RuntimeError) as error:
            reply, pixels = {"error": str(error)}, b""
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.buffer.writelines([json.dumps(reply).encode(), b"\n", pixels])
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
