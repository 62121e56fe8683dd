"""The settings and the cached pools in the file, kept in step with the table of examples."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from dataclasses import replace
from sqlite3 import Connection

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.sage import GeneralizationPool
from wixkb.learning.example import Example, Kind
from wixkb.learning.memory import Memory
from wixkb.learning.settings import Options, Settings
from wixkb.sketch.fragments.families import families
from wixkb.store.blobs import dump_item, load_item
from wixkb.store.examples import read_examples
from wixkb.support.cluster import Workers
from wixkb.support.progress import Progress, silent


class StoredMemory:
    """Reads and writes the memory of one kind of example. Only items that have changed are read or written."""

    def __init__(self, kind: Kind, workers: Workers) -> None:
        self._kind, self._workers = kind, workers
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

    def learn(
        self,
        connection: Connection,
        added: Iterable[Example],
        options: Options,
        are_integers: bool,
        progress: Progress = silent,
    ) -> None:
        """Learn those of the examples just added to the table that are of this kind."""
        memory, new = self.load(connection), [example for example in added if example.kind == self._kind]
        is_same = memory.settings.options.overruled_by(options) == memory.settings.options
        if not new and (is_same or not memory.pools):
            return
        are_integers = are_integers and (memory.settings.integer_labels or not memory.pools)
        memory = memory.learning(
            new, lambda: list(read_examples(connection, kind=self._kind)), options, self._workers, progress
        )
        progress("Saving", 0, None)
        self._save(connection, memory.with_settings(replace(memory.settings, integer_labels=are_integers)))

    def restore(self, connection: Connection, added: Iterable[Example], exported: Settings | None) -> None:
        """Learn imported examples. An empty memory adopts their settings, and so answers as their own did."""
        new = [example for example in added if example.kind == self._kind]
        if exported is None or self.load(connection).pools:
            self.learn(connection, new, Options(), exported is not None and exported.integer_labels)
        elif new:
            self._save(connection, Memory(exported).assimilating(new, self._workers, silent))

    def replay(self, connection: Connection, labels: Set[str], change: Callable[[Settings], Settings]) -> None:
        """Build these labels' pools again from the examples that they now have."""
        memory = self.load(connection)
        if labels & memory.pools.keys():
            left = [each for label in labels for each in read_examples(connection, kind=self._kind, label=label)]
            memory = memory.without(labels).with_settings(change(memory.settings))
            self._save(connection, memory.assimilating(left, self._workers, silent))

    def _save(self, connection: Connection, memory: Memory) -> None:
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
