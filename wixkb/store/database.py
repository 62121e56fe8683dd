"""One SQLite file: opening it safely, and reading and writing it in transactions."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wixkb.support.errors import WixkbError

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"wixk")
_SECONDS_TO_WAIT_FOR_A_WRITER = 3600


class Database:
    """A knowledge base file, or one in memory. Threads may share it; they take turns."""

    def __init__(self, path: str | os.PathLike[str] | None = None, *, create: bool = True) -> None:
        self.path = None if path is None else Path(path).absolute()
        self._name = "The knowledge base" if path is None else os.fspath(path)
        self._turn = threading.RLock()
        if self.path is not None and not create and not self.path.exists():
            raise WixkbError(f"{self._name} does not exist. Create it with `wixkb learn` or `wixkb import`.")
        if self.path is not None and self.path.is_dir():
            raise WixkbError(f"{self._name} is a folder. Name a knowledge base file first, such as shapes.wixkb.")
        with self._explaining_failures():
            self._connection = self._connect()
            try:
                self._prepare(create)
            except BaseException:
                self._connection.close()
                raise

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Give a connection that sees one committed state throughout, whoever writes meanwhile."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """Give a connection whose changes land together or not at all. Nested calls join the outermost."""
        with self._transaction("BEGIN IMMEDIATE") as connection:
            changes = connection.total_changes
            yield connection
            if connection.total_changes != changes:
                connection.execute("UPDATE state SET revision = hex(randomblob(16))")

    @property
    def revision(self) -> str:
        """A token that changes with every write, by any process; a key for caches."""
        with self.reading() as connection:
            return str(connection.execute("SELECT revision FROM state").fetchone()[0])

    def erase_traces(self) -> None:
        """Empty the write-ahead log, which holds earlier copies of rows that have since been deleted."""
        with self._turn, self._explaining_failures():
            self._connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    def snapshot(self) -> bytes:
        """Return the whole of a knowledge base that is in memory, for `adopt`."""
        with self._turn:
            return self._connection.serialize()

    def adopt(self, snapshot: bytes) -> None:
        with self._turn:
            self._connection.deserialize(snapshot)

    def _connect(self) -> sqlite3.Connection:
        address = ":memory:"
        if self.path is not None:
            # A read-only folder has no room for the log's companion files, and no writer to guard against.
            frozen = self.path.exists() and not os.access(self.path.parent, os.W_OK)
            address = self.path.as_uri() + ("?immutable=1" if frozen and not Path(f"{self.path}-wal").exists() else "")
        return sqlite3.connect(
            address, _SECONDS_TO_WAIT_FOR_A_WRITER, isolation_level=None, check_same_thread=False, uri=True
        )

    def _prepare(self, create: bool) -> None:
        execute = self._connection.execute
        if create and self._is_blank():
            with self._transaction("BEGIN IMMEDIATE"):
                if self._is_blank():  # Another process may have been quicker.
                    for statement in _statements(Path(__file__).with_name("schema.sql").read_text()):
                        execute(statement)
                    execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                    execute(f"PRAGMA user_version = {FORMAT_VERSION}")
        if self._is_blank():
            raise WixkbError(f"{self._name} is empty. Teach it with `wixkb learn`.")
        if execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
            raise WixkbError(f"{self._name} is not a wixkb knowledge base. Give the name of a .wixkb file.")
        if (version := execute("PRAGMA user_version").fetchone()[0]) > FORMAT_VERSION:
            raise WixkbError(
                f"{self._name} has format version {version}, newer than this wixkb's {FORMAT_VERSION}. Upgrade wixkb."
            )
        execute("PRAGMA secure_delete = ON")
        execute("PRAGMA foreign_keys = ON")
        if create:
            self._use_write_ahead_log()

    def _use_write_ahead_log(self) -> None:
        """Let readers go on during a write. The switch does not wait for a busy file, so queue for it first."""
        while True:
            try:
                self._connection.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                with self._transaction("BEGIN IMMEDIATE"):
                    pass

    def _is_blank(self) -> bool:
        return self._connection.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0] == 0

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        with self._turn, self._explaining_failures():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute(begin)
            with self._connection:
                yield self._connection

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_NOTADB:
                    problem = "is not a wixkb knowledge base. Give the name of a .wixkb file"
                case sqlite3.SQLITE_CORRUPT:
                    problem = "is damaged. Restore it from a copy, or import an export into a new file"
                case sqlite3.SQLITE_CANTOPEN:
                    problem = "cannot be opened. Check that it names a file in a folder that exists"
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    problem = f"was left as it was ({error}). Check that the disk has room"
                case _:
                    problem = f"cannot be used: {str(error).rstrip('.')}"
            raise WixkbError(f"{self._name} {problem}.") from error


def _statements(script: str) -> Iterator[str]:
    """Split a script, since `executescript` would commit the transaction that guards it."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
