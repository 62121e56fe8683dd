"""Writing the files that users ask for. One appears only once it is complete, and replaces only what wixkb made."""

import fcntl
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from wixkb.support.errors import WixkbError

SIGNATURE = "Made by wixkb"
"""Every such file says this near its start or its end."""

_SEARCHED = 4096
_DRAFT = ".wixkb-export-"


def require_replaceable(path: Path, noun: str = "file") -> None:
    """Refuse a place where no file can be written, or that holds something else than wixkb's own output."""
    if path.is_dir() or not path.resolve().parent.is_dir():
        raise WixkbError(f"Cannot write a {noun} at {path}. Name a file in a folder that exists.")
    if path.is_file() and (size := path.stat().st_size):
        with path.open("rb") as file:
            start = file.read(_SEARCHED)
            file.seek(max(0, size - _SEARCHED))
            is_ours = SIGNATURE.encode() in start + file.read() and not start.startswith(b"SQLite format")
        if not is_ours:
            raise WixkbError(f"{path} is not an earlier output of wixkb's, so it stays. Give the {noun} another name.")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Give a file that takes the place of `path` if the block ends well."""
    try:
        require_replaceable(path)
        is_device = path.exists() and not path.is_file()
        with path.open("wb") if is_device else _drafting(path.resolve()) as file:
            yield file
    except OSError as error:
        reason = error.strerror or error
        raise WixkbError(f"{path} was not written ({reason}). Check the folder, and that the disk has room.") from error


@contextmanager
def _drafting(path: Path) -> Iterator[IO[bytes]]:
    """A draft is locked while it is written, so one that can be locked was left by a process that was killed."""
    for abandoned in path.parent.glob(f"{_DRAFT}{'[0-9a-f]' * 8}"):
        with suppress(OSError), abandoned.open("rb") as unlocked:
            fcntl.flock(unlocked, fcntl.LOCK_EX | fcntl.LOCK_NB)
            abandoned.unlink()
    draft, file = _locked_draft(path.parent)
    try:
        with file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _locked_draft(folder: Path) -> tuple[Path, IO[bytes]]:
    while True:
        draft = folder / f"{_DRAFT}{secrets.token_hex(4)}"
        file = draft.open("x+b")
        with suppress(OSError):  # Some file systems have no locks, and then no draft is taken for abandoned.
            fcntl.flock(file, fcntl.LOCK_EX)
        if draft.exists():  # Another process may have cleared it away just before the lock.
            return draft, file
        file.close()
