"""A file on disk, in an archive or in memory, and what can go wrong in reading it."""

import base64
import gzip
import io
import os
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from lzma import LZMAError
from pathlib import Path
from typing import IO, cast
from urllib.parse import unquote_to_bytes

from wixkb.ink import limits
from wixkb.ink.drawing import Unreadable
from wixkb.ink.sources.pending import as_label
from wixkb.support.errors import WixkbError

# zipfile raises the last two for a damaged directory.
READING_ERRORS = (
    WixkbError,
    OSError,
    EOFError,
    zlib.error,
    LZMAError,
    zipfile.BadZipFile,
    ValueError,
    NotImplementedError,
)

_HEAD_BYTES = 2048
_BEFORE_TEXT = b"\xef\xbb\xbf \t\r\n\"'"


@dataclass(frozen=True)
class File:
    """`label` is the name of the folder that holds it, and `beside` finds another file in that folder."""

    name: str
    label: str | None
    open: Callable[[], IO[bytes]]
    size: int = 0
    beside: Callable[[str], File | None] = lambda name: None

    @staticmethod
    def on_disk(name: str | os.PathLike[str]) -> File:
        path = Path(name)

        def beside(other: str) -> File | None:
            return File.on_disk(path.with_name(other)) if path.with_name(other).is_file() else None

        label = as_label(path.parent.name) if path.parent.name != ".." else None
        size = path.stat().st_size if os.path.isfile(path) else 0  # noqa: PTH113  It survives any bad name.
        return File(os.fspath(name), label, partial(_open_on_disk, path), size, beside)

    @staticmethod
    def in_memory(name: str, content: bytes | bytearray) -> File:
        return File(name, None, partial(io.BytesIO, content), len(content))

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(_HEAD_BYTES)

    def read(self, limit: int) -> bytes:
        """Return the whole content, or raise if it is over `limit` bytes."""
        limits.require_bytes(self.size, limit)
        pieces: list[bytes] = []
        size = 0
        with self.open() as stream:
            while piece := stream.read(limits.MEGABYTE):
                pieces.append(piece)
                limits.require_bytes(size := size + len(piece), limit)
        return b"".join(pieces)

    def unpacked(self) -> File:
        """Return the content of a gzip file or a data URL, and any other file as it is."""
        if (head := self.head()).lstrip(_BEFORE_TEXT).startswith(b"data:"):
            content = data_url_content(self.read(limits.FILE_BYTES).lstrip(_BEFORE_TEXT))
            return replace(self, open=partial(io.BytesIO, content), size=len(content))
        if not head.startswith(b"\x1f\x8b"):
            return self

        @contextmanager
        def open_unpacked() -> Iterator[gzip.GzipFile]:
            with self.open() as packed, gzip.GzipFile(fileobj=packed) as stream:
                yield stream

        return replace(self, open=cast(Callable[[], IO[bytes]], open_unpacked))


def data_url_content(url: bytes) -> bytes:
    kind, _, content = url.partition(b",")
    return base64.b64decode(unquote_to_bytes(content)) if kind.endswith(b"base64") else unquote_to_bytes(content)


def unreadable(source: str, error: Exception) -> Unreadable:
    """Say in one line why `source` could not be read, and what to do."""
    if isinstance(error, WixkbError):
        cause = str(error)
    elif isinstance(error, FileNotFoundError | NotADirectoryError):
        cause = "there is no such file or folder. Check the path."
    elif isinstance(error, OSError) and error.strerror:
        cause = f"it cannot be read ({error.strerror}). Check the file and its permissions."
    else:
        cause = damaged(error)
    return Unreadable(source, f"{source}: {cause}")


def damaged(error: Exception) -> str:
    detail = " ".join(str(error).split()).rstrip(".")[:120] or type(error).__name__
    return f"the file is truncated or damaged ({detail}). Save or download it again."


def _open_on_disk(path: Path) -> IO[bytes]:
    mode = path.stat().st_mode
    if not stat.S_ISREG(mode):  # Opening a pipe could wait for ever.
        raise WixkbError(f"it is {'a folder' if stat.S_ISDIR(mode) else 'not an ordinary file'}. Give a picture file.")
    return path.open("rb")
