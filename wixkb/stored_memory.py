"""Keeping what was learned from one kind of example in step with the file."""

import logging
from collections.abc import Callable, Iterable, Set
from contextlib import suppress
from dataclasses import replace
from sqlite3 import Connection

from wixkb.analogy.prolog.rules import StoredRules, load_rules
from wixkb.learning.example import Example, Kind
from wixkb.learning.memory import Memory
from wixkb.learning.options import Options
from wixkb.learning.settings import Settings
from wixkb.store.database import Database
from wixkb.store.derived import DerivedTables, StaleError
from wixkb.store.documents import read_documents, write_document
from wixkb.store.examples import has_examples, read_examples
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
                    examples = list(read_examples(connection, kind=self._kind))
            memory = Memory(primary)
            if examples:
                memory = memory.with_examples(examples, lambda: examples, Options(), self._workers, silent)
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
        are_integers: bool,
        progress: Progress = silent,
    ) -> None:
        """Learn those of the examples just added to the table that are of this kind."""
        new, fixed = [example for example in added if example.kind == self._kind], memory.settings.fixed
        if not new and (fixed.overruled_by(options) == fixed or not memory.pools):
            return
        if not memory.pools and fixed.rules is None and (in_use := load_rules().stored()) != StoredRules():
            options = Options(rules=in_use).overruled_by(options)
        are_integers = are_integers and (memory.settings.integer_labels or not memory.pools)
        # A damaged example that is taught again must not be in its pool twice.
        mended = memory.labels_holding({example.id for example in new})
        memory = memory.with_labels_replayed(mended, self._others(connection, mended, new), self._workers)
        memory = memory.with_examples(
            new, lambda: list(read_examples(connection, kind=self._kind)), options, self._workers, progress
        )
        progress("Saving", 0, None)
        self._save(connection, memory.with_settings(replace(memory.settings, integer_labels=are_integers)))

    def restore(
        self, connection: Connection, memory: Memory, added: Iterable[Example], exported: Settings | None
    ) -> None:
        """Learn imported examples. An empty memory adopts their settings, and so answers as their own did."""
        new = [example for example in added if example.kind == self._kind]
        if exported is None or memory.pools:
            self.learn(connection, memory, new, Options(), exported is not None and exported.integer_labels)
        elif new and exported.chosen_from:
            self._save(connection, Memory(exported).with_assimilated(new, self._workers, silent))
        elif new:
            self._save(connection, Memory(exported).with_examples(new, lambda: new, Options(), self._workers, silent))

    def replay(
        self, connection: Connection, memory: Memory, labels: Set[str], change: Callable[[Settings], Settings]
    ) -> None:
        """Build these labels' pools again from the examples that they now have."""
        if labels & memory.pools.keys():
            memory = memory.with_settings(change(memory.settings))
            self._save(connection, memory.with_labels_replayed(labels, self._others(connection, labels), self._workers))

    def _others(self, connection: Connection, labels: Set[str], than: Iterable[Example] = ()) -> list[Example]:
        ids = {example.id for example in than}
        stored = (each for label in labels for each in read_examples(connection, kind=self._kind, label=label))
        return [example for example in stored if example.id not in ids]

    def _save(self, connection: Connection, memory: Memory) -> None:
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
