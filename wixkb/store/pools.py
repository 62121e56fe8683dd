"""The settings and the cached pools in the file, kept in step with a `Memory`."""

import secrets
from collections import defaultdict
from sqlite3 import Connection

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.pool import GeneralizationPool
from wixkb.learning.example import Kind
from wixkb.learning.memory import Memory
from wixkb.learning.settings import Settings
from wixkb.sketch.families import families
from wixkb.store.blobs import dump_item, load_item


class StoredMemory:
    """Reads and writes the memory of one kind of example. Only items that have changed are read or written."""

    def __init__(self, kind: Kind) -> None:
        self._kind = kind
        self._memory = Memory(Settings(kind))
        self._rows: list[tuple[str, int, str]] = []
        self._items: dict[str, Generalization] = {}
        """By their rows' revisions, which are never used twice: a rolled-back write leaves nothing wrong here."""

    def load(self, connection: Connection) -> Memory:
        stored = connection.execute("SELECT json FROM settings WHERE kind = ?", (self._kind,)).fetchone()
        settings = Settings.from_json(stored[0]) if stored else Settings(self._kind)
        query = "SELECT label, position, revision FROM items WHERE kind = ? ORDER BY label, position"
        rows = connection.execute(query, (self._kind,)).fetchall()
        if rows == self._rows and settings == self._memory.settings:
            return self._memory
        scheme = families(settings.encoder.detail).scheme if settings.uses_fragments else None
        items, groups = {}, defaultdict(list)
        for label, position, revision in rows:
            if revision in self._items:
                items[revision] = self._items[revision]
            else:
                query = "SELECT content FROM items WHERE kind = ? AND label = ? AND position = ?"
                items[revision] = load_item(
                    connection.execute(query, (self._kind, label, position)).fetchone()[0], scheme
                )
            groups[label].append(items[revision])
        pools = {label: GeneralizationPool(settings.threshold, items=group) for label, group in groups.items()}
        self._memory, self._rows, self._items = Memory(settings, pools), rows, items
        return self._memory

    def save(self, connection: Connection, memory: Memory) -> None:
        """Replace the memory that `load` last returned, in the same transaction."""
        kind = self._kind
        before = {(label, position): self._items[revision] for label, position, revision in self._rows}
        after = {
            (label, position): item for label, pool in memory.pools.items() for position, item in enumerate(pool.items)
        }
        connection.executemany(
            "DELETE FROM items WHERE kind = ? AND label = ? AND position = ?",
            [(kind, *place) for place, item in before.items() if after.get(place) is not item],
        )
        for place, item in after.items():
            if before.get(place) is not item:
                revision = secrets.token_hex(8)
                row = (kind, *place, len(item.members), revision, dump_item(item))
                connection.execute("INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)", row)
                self._items[revision] = item
        connection.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (kind, memory.settings.to_json()))
