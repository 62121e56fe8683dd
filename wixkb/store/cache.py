"""Where a knowledge base's query index lives, and how it is erased along with whatever is forgotten."""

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

from wixkb.store.database import Database

_OWNER = "knowledge-base"
_folders: "weakref.WeakKeyDictionary[Database, Path]" = weakref.WeakKeyDictionary()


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
    """Give a connection for a write whose deleted rows must survive neither in the index nor in the log."""
    with index_locked(database) as folder, database.writing() as connection:
        yield connection
        for snapshot in [entry for entry in folder.iterdir() if entry.is_dir()]:
            shutil.rmtree(snapshot)
    database.erase_traces()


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
