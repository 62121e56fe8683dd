"""Making the tables of the current format, from nothing or from a released format.

A migration carries primary data over and drops the rest. The caller's transaction makes it all or nothing.
"""

import re
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from wixkb.store.checksums import checksum
from wixkb.store.documents import write_document
from wixkb.support.version import FORMAT_VERSION

APPLICATION_ID = int.from_bytes(b"wixk")
_SCHEMA = Path(__file__).with_name("schema.sql")

_KEPT_FROM_1 = {
    "examples": ("id, kind, label, source, digest", "'{}'", "position, content"),
    "sightings": ("id, scene, category, words, senses", "", "position"),
    "facts": ("microtheory, fact", "", "position"),
}
"""For each table: the columns that its checksum covers, the defaults of new ones that it also covers, and the rest."""


def create_tables(connection: sqlite3.Connection) -> None:
    for statement in _statements(_SCHEMA.read_text()):
        connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def has_sound_schema(connection: sqlite3.Connection) -> bool:
    """Say whether every table is still defined as it was made. No checksum covers that."""
    rows = connection.execute("SELECT CAST(sql AS BLOB) FROM sqlite_schema WHERE sql IS NOT NULL")
    stored = {_bare(sql.decode(errors="replace")) for (sql,) in rows}
    return stored >= {bare for each in _statements(_SCHEMA.read_text()) if (bare := _bare(each)).startswith("CREATE")}


def _bare(statement: str) -> str:
    return " ".join(re.sub("--.*", "", statement).split()).removesuffix(";")


def migrate(connection: sqlite3.Connection) -> None:
    """Bring a knowledge base of any released format up to date."""
    while (version := format_version(connection)) < FORMAT_VERSION:
        _MIGRATIONS[version](connection)


def format_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _from_1(connection: sqlite3.Connection) -> None:
    execute = connection.execute
    settings = execute("SELECT kind, json FROM settings").fetchall()
    for table in ("state", "settings", "items", "sighting_state"):
        execute(f"DROP TABLE {table}")
    for index in ("examples_by_label", "examples_by_digest", "sightings_by_scene"):
        execute(f"DROP INDEX {index}")
    for table in _KEPT_FROM_1:
        execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    create_tables(connection)
    connection.create_function("checksum", -1, checksum)
    for table, (checked, defaults, others) in _KEPT_FROM_1.items():
        sealed = f"{checked}, {others}, checksum({', '.join(filter(None, (checked, defaults)))})"
        execute(f"INSERT INTO {table} ({checked}, {others}, checksum) SELECT {sealed} FROM old_{table}")
        execute(f"DROP TABLE old_{table}")
    for kind, text in settings:  # What was chosen has no fingerprint, and so will be chosen again.
        write_document(connection, "options", kind, text)


_MIGRATIONS = {1: _from_1}


def _statements(script: str) -> Iterator[str]:
    """Split a script, since `executescript` would commit the transaction that guards it."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
