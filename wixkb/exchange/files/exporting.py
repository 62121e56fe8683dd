"""Writing an export, which replaces a file only once it is complete, and never the knowledge base."""

import logging
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wixkb.exchange.files.formats import format_of
from wixkb.exchange.files.writing import write
from wixkb.exchange.view.graphs import Graph
from wixkb.support.errors import WixkbError
from wixkb.support.progress import Progress


def check_destination(path: Path, knowledge_base: Path | None) -> None:
    """Refuse a file that is in no format, or that an export must not replace."""
    if path.exists() and knowledge_base is not None and knowledge_base.exists() and path.samefile(knowledge_base):
        raise WixkbError(f"{path} is the knowledge base itself. Export to another file, such as shapes.trig.")
    if path.exists() and not path.is_file():
        raise WixkbError(f"{path} is not a file. Name a file to export to, such as shapes.trig.")
    format_of(path)


def export(path: Path, graphs: list[Graph], progress: Progress) -> None:
    """Write graphs in the format that the extension names, and warn of whatever that drops."""
    try:
        with _replacing(path.resolve()) as file:
            dropped = write(file, graphs, format_of(path), progress)
    except OSError as error:
        reason = error.strerror or error
        raise WixkbError(f"{path} was not written ({reason}). Check the folder, and that the disk has room.") from error
    for sentence in dropped:
        logging.getLogger("wixkb").warning("%s", sentence)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    draft = path.with_name(f".wixkb-export-{secrets.token_hex(4)}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
