"""Keeping what was learned from one kind of example in step with the file."""

import logging
from collections.abc import Iterable, Set
from contextlib import closing, suppress
from sqlite3 import Connection
from typing import Any

from wixkb.analogy.prolog.rules import StoredRules, load_rules
from wixkb.learning.example import Example, Kind
from wixkb.learning.memory import Memory
from wixkb.learning.options import Options
from wixkb.learning.revision import revised
from wixkb.learning.settings import Settings
from wixkb.store.database import Database
from wixkb.store.derived import DerivedTables, StaleError
from wixkb.store.documents import read_documents, write_document
from wixkb.store.examples import StoredShelf, has_examples
from wixkb.support.cluster import Workers
from wixkb.support.errors import WixkbError
from wixkb.support.progress import Progress, silent

_log = logging.getLogger("wixkb")


class StoredMemory:
    """The methods that change it take the `current` memory from before the table of examples was changed."""

    def __init__(self, database: Database, kind: Kind, workers: Workers) -> None:
        self._database, self._kind, self._workers = database, kind, workers
        self._tables = DerivedTables(kind)
        self._current: tuple[str, Memory] | None = None

    def current(self) -> Memory:
        """Return the memory as of the last write by anyone. If what is stored will not do, learn it again."""
        with self._database.turn:
            with self._database.reading() as connection:
                revision = self._database.revision
                if self._current is not None and self._current[0] == revision:
                    return self._current[1]
                text = read_documents(connection, "options").get(self._kind)
                primary = Settings(self._kind) if text is None else Settings.from_json(text).primary()
                if not has_examples(connection, self._kind):
                    return self._remembered(revision, Memory(primary))
                try:
                    return self._remembered(revision, self._tables.load(connection, primary))
                except StaleError as reason:
                    _log.warning("Learning the %ss again, as their generalisations %s.", self._kind, reason)
                    copy = self._database.copy()
            with closing(copy), copy.reading() as connection:
                memory = revised(Memory(primary), StoredShelf(connection, self._kind), self._workers)
            # A file that is read-only or busy is answered for from memory, and left to the next writer.
            with suppress(WixkbError), self._database.writing(patient=False) as connection:
                if self._database.revision == revision:
                    self._tables.save(connection, memory)
            return self._remembered(revision, memory)

    def learn(
        self,
        connection: Connection,
        memory: Memory,
        added: Iterable[Example],
        options: Options,
        integers: Set[str],
        progress: Progress = silent,
    ) -> None:
        """Learn those of the examples just added to the table that are of this kind."""
        new, fixed = [example for example in added if example.kind == self._kind], memory.settings.fixed
        if not new and (fixed.overruled_by(options) == fixed or not memory.pools):
            return
        if not memory.pools and fixed.rules is None and (in_use := load_rules().stored()) != StoredRules():
            options = Options(rules=in_use).overruled_by(options)
        # A damaged example that is taught again must not be in its pool twice.
        mended = memory.labels_holding({example.id for example in new})
        self.revise(connection, memory, integers, added=new, replayed=mended, options=options, progress=progress)

    def restore(
        self, connection: Connection, memory: Memory, added: Iterable[Example], exported: Settings | None
    ) -> None:
        """Learn imported examples. An empty memory adopts their settings, and so answers as their own did."""
        new = [example for example in added if example.kind == self._kind]
        integers = {example.label for example in new if exported and exported.is_integer(example.label)}
        if exported is None or memory.pools:
            self.learn(connection, memory, new, Options(), integers)
        elif new:
            self.revise(connection, Memory(exported), integers, added=new)

    def revise(
        self,
        connection: Connection,
        memory: Memory,
        integers: Set[str] = frozenset(),
        *,
        progress: Progress = silent,
        **changes: Any,
    ) -> None:
        """Bring the memory into line with the table of examples, and store it. `changes` are those of `revised`.

        `integers` are the labels just given as integers. One that is already known stays as it was first given.
        """
        shelf, old = StoredShelf(connection, self._kind), memory.settings
        types = {
            label: old.is_integer(label) if label in memory.pools else label in integers for label in shelf.holdings()
        }
        memory = revised(
            memory.with_settings(old.with_labels(types)), shelf, self._workers, progress=progress, **changes
        )
        progress("Saving", 0, None)
        write_document(connection, "options", self._kind, memory.settings.primary().to_json())
        self._tables.save(connection, memory)

    def _remembered(self, revision: str, memory: Memory) -> Memory:
        in_use = load_rules().stored() if self._current is None and memory.pools else StoredRules()
        if in_use not in (StoredRules(), memory.settings.options.rules):
            _log.warning(
                "This knowledge base keeps the alignment rules that it was taught under, not those in WIXKB_RULES_DIR. "
                "`wixkb learn --rules` changes them."
            )
        self._current = revision, memory
        return memory
