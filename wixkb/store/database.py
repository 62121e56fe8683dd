"""One SQLite file: opening it safely, and reading and writing it in transactions.

It has a rollback journal and no write-ahead log, so whatever has been committed is in the one file. That can be copied,
moved, replaced or made read-only between any two transactions. The price is that a commit waits for readers, so long
reading is done on a `copy`.
"""

import logging
import os
import random
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

from wixkb.store.migrations import APPLICATION_ID, create_tables, format_version, has_sound_schema, migrate
from wixkb.support.errors import WixkbError
from wixkb.support.version import FORMAT_VERSION

_SECONDS_PER_WAIT = 0.1
"""SQLite's own waiting is deaf to Ctrl-C, so it is asked to wait only briefly, again and again."""
_DAMAGED = "is damaged. Restore it from a copy, or import an export into a new file"
_SECONDS_OF_SILENCE = 1.0
_TRIES_TO_LEAVE_THE_LOG = 6


class Database:
    """A knowledge base file, or one in memory. Threads may share it; they take turns.

    A file of an older format is migrated. If it cannot be written, or `upgrade` is false, a copy in memory is.
    """

    def __init__(
        self, path: str | os.PathLike[str] | None = None, *, create: bool = True, upgrade: bool = True
    ) -> None:
        self.path = None if path is None else Path(path).absolute()
        self.name = "The knowledge base" if path is None else os.fspath(path)
        self.turn = threading.RLock()
        self._upgrade, self._is_open, self._is_writing = upgrade, True, False
        self._is_copy = True  # Until the file is known to be of the current format.
        self._opened_as: object = None
        if self.path is not None and not create and not self.path.exists():
            raise WixkbError(f"{self.name} does not exist. Create it with `wixkb learn` or `wixkb import`.")
        if self.path is not None and self.path.is_dir():
            raise WixkbError(f"{self.name} is a folder. Name a knowledge base file first, such as shapes.wixkb.")
        with self._explaining_failures():
            self._connection = self._open(create)
        with self.reading() as connection:
            if not has_sound_schema(connection):
                logging.getLogger("wixkb").warning("%s %s.", self.name, _DAMAGED)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Give a connection that sees one committed state throughout. Others' commits wait until it is given back."""
        with self.turn, self._explaining_failures():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._follow_file(to_write=False)
            with self._transaction(self._connection, "BEGIN"):
                yield self._connection

    @contextmanager
    def writing(self, *, patient: bool = True) -> Iterator[sqlite3.Connection]:
        """Give a connection whose changes land together or not at all. Nested calls join the outermost."""
        with self.turn, self._explaining_failures():
            if self._is_writing:
                with self._revising():
                    yield self._connection
                return
            if self._connection.in_transaction:
                raise WixkbError(f"{self.name} cannot be written in the middle of reading it.")
            self._follow_file(to_write=True)
            try:
                self._is_writing = True
                with self._transaction(self._connection, "BEGIN IMMEDIATE", patient), self._revising():
                    yield self._connection
            finally:
                self._is_writing = False

    def row(self, query: str) -> tuple[Any, ...]:
        """Return a query's first row. One statement needs no transaction, which takes several times as long."""
        with self.turn, self._explaining_failures():
            if not self._connection.in_transaction:
                self._follow_file(to_write=False)
            return tuple(self._patiently(self._connection, query).fetchall()[0])

    @property
    def revision(self) -> str:
        """A token that changes with every write, by any process; a key for caches."""
        return str(self.row("SELECT revision FROM state")[0])

    def copy(self) -> Database:
        """Return the present state as a knowledge base in memory, which can be read at leisure."""
        copy = Database()
        copy.name = self.name
        with self.reading() as connection:
            if self._is_writing:  # A backup would wait for ever for this very write.
                copy.adopt(connection.serialize())
            else:
                connection.backup(copy._connection)
        return copy

    def snapshot(self) -> bytes:
        """Return the whole knowledge base, for `adopt`."""
        with self.reading() as connection:
            return connection.serialize()

    def adopt(self, snapshot: bytes) -> None:
        with self.turn:
            self._connection.deserialize(snapshot)

    def close(self) -> None:
        with self.turn:
            self._is_open = False
            self._connection.close()

    def _follow_file(self, *, to_write: bool) -> None:
        """Open the file afresh if it may have been replaced, or have another mode. One that has moved is only read."""
        if self.path is None or not self._is_open:
            return
        if (state := self._file_state()) is None:
            if to_write:
                raise WixkbError(
                    f"{self.name} has been moved or deleted, so nothing was stored. Open it where it is now."
                )
        elif state != self._opened_as or (to_write and self._is_copy):
            stale, self._connection = self._connection, self._open(create=False)
            stale.close()

    def _file_state(self) -> object:
        """Return a value that changes with any write to the file, or change of its mode; None if there is no file."""
        states = []
        with suppress(OSError):
            for name in (self.path, *([f"{self.path}-wal"] if self._is_copy else ())) if self.path else ():
                status = os.stat(name)  # noqa: PTH116
                states.append((status.st_ino, status.st_ctime_ns, status.st_size))
        return states or None

    def _open(self, create: bool) -> sqlite3.Connection:
        for tries_left in reversed(range(_TRIES_TO_LEAVE_THE_LOG)):
            state, connection = self._file_state(), _connect(self._address(create))
            try:
                is_old = self._checked_version(connection, create) < FORMAT_VERSION
                if is_old and self._upgrade and self._is_writable() and not self._migrated(connection) and tries_left:
                    connection.close()  # Two processes that both hold the log would wait for each other.
                    time.sleep(random.uniform(0, _SECONDS_PER_WAIT))
                    continue
                self._is_copy = format_version(connection) < FORMAT_VERSION
                if self._is_copy:
                    with closing(connection) as original:
                        connection = _migrated_copy(original)
            except BaseException:
                connection.close()
                raise
            break
        self._opened_as = state
        return connection

    def _address(self, create: bool) -> str:
        if self.path is None:
            return ":memory:"
        if self._is_copy and self.path.exists() and not self._is_writable() and _has_idle_log(self.path):
            return f"{self.path.as_uri()}?immutable=1"  # Or SQLite would need to make the log's files.
        return f"{self.path.as_uri()}?mode={'rwc' if create else 'rw'}"

    def _is_writable(self) -> bool:
        return self.path is None or all(os.access(each, os.W_OK) for each in (self.path, self.path.resolve().parent))

    def _checked_version(self, connection: sqlite3.Connection, create: bool) -> int:
        def is_blank() -> bool:
            return self._patiently(connection, "SELECT count(*) FROM sqlite_schema").fetchone()[0] == 0

        self._patiently(connection, "PRAGMA secure_delete = ON")
        self._patiently(connection, "PRAGMA cache_spill = OFF")  # Readers can go on until a write commits.
        if create and is_blank():
            with self._transaction(connection, "BEGIN IMMEDIATE"):
                if is_blank():  # Another process may have been quicker.
                    create_tables(connection)
        with self._transaction(connection, "BEGIN"):
            if is_blank():
                raise WixkbError(f"{self.name} is empty. Teach it with `wixkb learn`.")
            version, application = format_version(connection), connection.execute("PRAGMA application_id").fetchone()[0]
        if application != APPLICATION_ID or version < 1:
            raise WixkbError(f"{self.name} is not a wixkb knowledge base. Give the name of a .wixkb file.")
        if version > FORMAT_VERSION:
            raise WixkbError(
                f"{self.name} has format version {version}, newer than this wixkb's {FORMAT_VERSION}. Upgrade wixkb."
            )
        return version

    def _migrated(self, connection: sqlite3.Connection) -> bool:
        """Migrate the file, unless another process holds version 1's write-ahead log, or the disk is full."""
        try:
            connection.execute("PRAGMA journal_mode = DELETE")
            with self._transaction(connection, "BEGIN IMMEDIATE"):
                migrate(connection)
        except sqlite3.OperationalError:
            return False
        return True

    @contextmanager
    def _transaction(self, connection: sqlite3.Connection, begin: str, patient: bool = True) -> Iterator[None]:
        try:
            self._patiently(connection, begin, patient)
            self._patiently(connection, "PRAGMA schema_version", patient)  # A plain BEGIN locks nothing yet.
            yield
            self._patiently(connection, "COMMIT", patient)
        finally:
            connection.rollback()

    @contextmanager
    def _revising(self) -> Iterator[None]:
        changes = self._connection.total_changes
        yield
        if self._connection.total_changes != changes:
            self._connection.execute("UPDATE state SET revision = hex(randomblob(16))")

    def _patiently(self, connection: sqlite3.Connection, statement: str, patient: bool = True) -> sqlite3.Cursor:
        """Run a statement once the file is free. After a while, say why nothing happens, or else give up."""
        start, has_said = time.monotonic(), False
        while True:
            try:
                return connection.execute(statement)
            except UnicodeDecodeError:  # SQLite's complaint quotes a schema that is no longer text.
                raise WixkbError(f"{self.name} {_DAMAGED}.") from None
            except sqlite3.OperationalError as error:
                is_long = time.monotonic() - start > _SECONDS_OF_SILENCE
                if _code(error) != sqlite3.SQLITE_BUSY or (is_long and not patient):
                    raise
            if is_long and not has_said:
                has_said = True
                logging.getLogger("wixkb").warning("Waiting for another program to finish with %s.", self.name)
            time.sleep(0.001)

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            match _code(error):
                case sqlite3.SQLITE_NOTADB:
                    problem = "is not a wixkb knowledge base. Give the name of a .wixkb file"
                case sqlite3.SQLITE_CORRUPT:
                    problem = _DAMAGED
                case sqlite3.SQLITE_CANTOPEN:
                    problem = "cannot be opened. Check that it names a file in a folder that exists and can be written"
                case sqlite3.SQLITE_READONLY:
                    problem = (
                        "cannot be written. Check its and its folder's permissions, and close it in any older wixkb"
                    )
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    problem = f"was left as it was ({error}). Check that the disk has room"
                case _:
                    problem = f"cannot be used: {str(error).rstrip('.')}"
            raise WixkbError(f"{self.name} {problem}.") from error


def _connect(address: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        address, timeout=_SECONDS_PER_WAIT, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.text_factory = partial(str, encoding="utf-8", errors="replace")  # Damaged text fails its checksum.
    return connection


def _migrated_copy(original: sqlite3.Connection) -> sqlite3.Connection:
    copy = _connect(":memory:")
    original.backup(copy)
    migrate(copy)
    copy.execute("VACUUM")  # Its header would still speak of a write-ahead log.
    copy.execute("PRAGMA query_only = ON")
    return copy


def _has_idle_log(path: Path) -> bool:
    """Say whether a file keeps a write-ahead log, as version 1 did, and has none at present."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(20)[18:] == b"\2\2" and not Path(f"{path.resolve()}-wal").exists()
    return False


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
