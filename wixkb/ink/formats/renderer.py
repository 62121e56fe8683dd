"""A program that draws SVG and PDF, and stops itself if one job takes too long. It imports nothing of wixkb."""

import faulthandler
import pickle
import signal
import sys
from contextlib import closing
from typing import Any


def svg_png(content: bytes, side: int, has_text: bool) -> bytes:
    import resvg_py

    return bytes(
        resvg_py.svg_to_bytes(content.decode(), width=side, height=side, dpi=96, skip_system_fonts=not has_text)
    )


def pdf_page_count(content: bytes) -> int:
    import pypdfium2

    with closing(pypdfium2.PdfDocument(content)) as document:
        return len(document)


def pdf_page(content: bytes, side: int, index: int) -> tuple[str, tuple[int, int], bytes, str, str, int]:
    """Return the arguments of Pillow's `frombytes`."""
    import pypdfium2

    with (
        closing(pypdfium2.PdfDocument(content)) as document,
        closing(document[index]) as page,
        closing(page.render(scale=side / max(*page.get_size(), 1))) as bitmap,
    ):
        return "RGB", (bitmap.width, bitmap.height), bytes(bitmap.buffer), "raw", bitmap.mode, bitmap.stride


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    content = b""
    while True:  # Until the pipe closes.
        job, new_content, arguments, seconds = pickle.load(sys.stdin.buffer)
        content = new_content or content
        faulthandler.dump_traceback_later(seconds, exit=True)  # Unlike a thread, it works while the GIL is held.
        try:
            reply: tuple[Any, str | None] = globals()[job](content, *arguments), None
        except (ValueError, RuntimeError) as error:
            reply = None, str(error)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
