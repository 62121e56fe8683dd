"""The tables of what follows from the examples: the chosen settings, and the items of each label's pool."""

import secrets
import sqlite3
import zlib
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.sage import GeneralizationPool
from wixkb.learning.example import Kind
from wixkb.learning.memory import Memory
from wixkb.learning.settings import Settings
from wixkb.store.blobs import DAMAGE, dump_item, load_item
from wixkb.store.documents import read_documents
from wixkb.support.digests import digest


class StaleError(Exception):
    """The derived data cannot be used. The message says why."""


class _Row(NamedTuple):
    level: str
    label: str
    position: int
    revision: str


class DerivedTables:
    """Loads and saves the memory of one kind of example. Only the items that have changed are read or written."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._memory, self._loaded = Memory(Settings(kind)), ("", b"")
        self._fac_tables = self._memory.fac_tables
        self._items: dict[str, Generalization] = {}
        """By their rows' revisions, which are never used twice: a rolled-back write leaves nothing wrong here."""

    def load(self, connection: sqlite3.Connection, primary: Settings) -> Memory:
        """Return the stored memory, or raise `StaleError` if it is missing, damaged, or does not fit `primary`."""
        try:
            stored = connection.execute(
                "SELECT manifest, content FROM derived WHERE kind = ?", (self._kind,)
            ).fetchone()
            if stored is None:
                raise StaleError("come from an earlier version of wixkb")
            if stored != self._loaded:
                self._memory, self._loaded = self._read(connection, *stored), stored
        except (sqlite3.DatabaseError, *DAMAGE):
            raise StaleError("were damaged") from None
        if self._memory.settings.primary() != primary:
            raise StaleError("were made under other options")
        return self._memory

    def save(self, connection: sqlite3.Connection, memory: Memory) -> None:
        self._fac_tables = memory.fac_tables  # What is loaded next has these very items.
        kind, level = self._kind, memory.settings.recipe.matched.name
        wanted = {
            (level, label, position): item
            for label, pool in memory.pools.items()
            for position, item in enumerate(pool.items)
        }
        rows = self._rows(connection)
        kept = [row for row in rows if row[:3] in wanted and self._items.get(row.revision) is wanted[row[:3]]]
        statement = "DELETE FROM items WHERE kind = ? AND level = ? AND label = ? AND position = ?"
        if kept:
            connection.executemany(statement, [(kind, *row[:3]) for row in set(rows).difference(kept)])
        else:
            connection.execute("DELETE FROM items WHERE kind = ?", (kind,))
        places = {row[:3] for row in kept}
        for place, item in wanted.items():
            if place not in places:
                row = _Row(*place, secrets.token_hex(8))
                connection.execute("INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)", (kind, *row, dump_item(item)))
                self._items[row.revision] = item
                kept.append(row)
        settings = zlib.compress(memory.settings.to_json().encode())
        connection.execute("REPLACE INTO derived VALUES (?, ?, ?)", (kind, _manifest(kept), settings))

    def _read(self, connection: sqlite3.Connection, manifest: str, content: bytes) -> Memory:
        settings, rows = Settings.from_json(zlib.decompress(content).decode()), self._rows(connection)
        if rows and not settings.basis.examples:
            raise StaleError("were made by another version of wixkb, or of its ontology or rules")
        if _manifest(rows) != manifest:
            raise StaleError("were damaged")
        query = "SELECT content FROM items WHERE kind = ? AND level = ? AND label = ? AND position = ?"
        items, groups = {}, defaultdict(list)
        for row in rows:
            if row.revision not in self._items:
                (blob,) = connection.execute(query, (self._kind, *row[:3])).fetchone()
                self._items[row.revision] = load_item(blob, settings.recipe.matched.scheme)
            items[row.revision] = self._items[row.revision]
            groups[row.label].append(items[row.revision])
        self._items = items
        sizes = {label: sum(len(item.members) for item in group) for label, group in groups.items()}
        pools = {
            label: GeneralizationPool(settings.threshold_of(label, sizes[label]), rules=settings.rules, items=group)
            for label, group in groups.items()
        }
        return Memory(settings, pools, self._fac_tables)

    def _rows(self, connection: sqlite3.Connection) -> list[_Row]:
        query = "SELECT level, label, position, revision FROM items WHERE kind = ? ORDER BY level, label, position"
        return [*map(_Row._make, connection.execute(query, (self._kind,)))]


def stored_settings(connection: sqlite3.Connection, kind: Kind) -> str | None:
    """Return the settings as JSON: with what was chosen if that can be read, and else the options alone."""
    with suppress(sqlite3.DatabaseError, *DAMAGE):
        (content,) = connection.execute("SELECT content FROM derived WHERE kind = ?", (kind,)).fetchone()
        return zlib.decompress(content).decode()
    return read_documents(connection, "options").get(kind)


def _manifest(rows: list[_Row]) -> str:
    """By `repr`, since one flipped bit can make the label "0" a number."""
    return digest(sorted(map(repr, map(tuple, rows))))
