"""Keeping files that name other files, as lists of pictures do, from reaching out of an upload's folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


@contextmanager
def confined_to(folder: Path) -> Iterator[None]:
    token = _folder.set(folder.resolve())
    try:
        yield
    finally:
        _folder.reset(token)


def is_reachable_file(path: Path) -> bool:
    """Say whether there is such a file, within the folder that this thread is confined to, if any."""
    folder = _folder.get()
    return os.path.isfile(path) and (folder is None or path.resolve().is_relative_to(folder))  # noqa: PTH113
