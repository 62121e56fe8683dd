"""Where a knowledge base's query index lives, and how it is erased along with whatever is forgotten."""

import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from sqlite3 import Connection

import platformdirs
from filelock import FileLock

from wixkb.exchange.sparql.graph_texts import erase_texts
from wixkb.exchange.view.outline import Outline
from wixkb.store.database import Database

SOURCES, OUTLINE = "sources.json", "outline.json"
_OWNER = "knowledge-base"
_folders: weakref.WeakKeyDictionary[Database, Path] = weakref.WeakKeyDictionary()


def index_folder(database: Database) -> Path:
    """Return a private folder in the user's cache or, failing that or a file, one that goes when `database` does."""
    if database not in _folders:
        if database.path is not None and _has_cache():
            folder = _cache() / sha256(os.fsencode(database.path.resolve())).hexdigest()[:32]
        else:
            folder = Path(tempfile.mkdtemp(prefix="wixkb-index-"))
            weakref.finalize(database, shutil.rmtree, folder, ignore_errors=True)
        _folders.setdefault(database, folder)
    return _folders[database]


@contextmanager
def index_locked(database: Database) -> Iterator[Path]:
    """Give the index's folder to one process and thread at a time. Enter this before any transaction."""
    _remove_orphans()
    folder = index_folder(database)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if database.path is not None and not (folder / _OWNER).exists():
            with suppress(OSError):  # A full disk must not keep anyone from forgetting.
                (folder / "owner-draft").write_bytes(os.fsencode(database.path.resolve()))
                (folder / "owner-draft").replace(folder / _OWNER)
        yield folder


@contextmanager
def forgetting(database: Database) -> Iterator[Connection]:
    """Give a connection for a write whose deleted rows must not survive in the index.

    Oxigraph keeps the text of a deleted triple for ever, so only a snapshot that never saw those rows may stay.
    """
    with index_locked(database) as folder, database.writing() as connection:
        yield connection
        left = stored_sources(connection)
        erase_texts(folder, keeping=left)
        for snapshot in [entry for entry in folder.iterdir() if entry.is_dir()]:
            if not (_saw_only(snapshot, left) and standing_outline(snapshot, connection)):
                shutil.rmtree(snapshot)


def stored_sources(connection: Connection) -> set[str]:
    """Return the id of each example and sighting. With the facts, they are all that the index is made from."""
    return {name for (name,) in connection.execute("SELECT id FROM examples UNION ALL SELECT id FROM sightings")}


def seen_sources(snapshot: Path) -> set[str]:
    """Return the sources of a snapshot, and of every earlier one that it was patched from."""
    return set(json.loads((snapshot / SOURCES).read_text()))


def standing_outline(snapshot: Path, connection: Connection) -> Outline | None:
    """Return the outline of a snapshot's facts, unless one of them has since been retracted or altered."""
    try:
        outline = Outline.from_json((snapshot / OUTLINE).read_text())
    except OSError, ValueError, TypeError:  # It was never finished.
        return None
    return outline if outline.still_holds(connection) else None


def _saw_only(snapshot: Path, sources: set[str]) -> bool:
    try:
        return seen_sources(snapshot) <= sources
    except OSError, ValueError:
        return False


def _cache() -> Path:
    return platformdirs.user_cache_path("wixkb") / "indexes"


def _has_cache() -> bool:
    with suppress(OSError):
        _cache().mkdir(mode=0o700, parents=True, exist_ok=True)
    return os.access(_cache(), os.W_OK)


def _remove_orphans() -> None:
    """Remove the indexes of knowledge bases that have been deleted or moved."""
    with suppress(OSError):
        for owner in list(_cache().glob(f"*/{_OWNER}")):
            with suppress(OSError):
                if not Path(os.fsdecode(owner.read_bytes())).exists():
                    shutil.rmtree(owner.parent)
