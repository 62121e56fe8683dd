"""Taking back and renaming what was taught, along with all that was learned from it or said about it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from sqlite3 import Connection

from wixkb.exchange.kept_diagrams import forget_diagram
from wixkb.exchange.mentions import forget_mentions, move_mentions, rename_mentions
from wixkb.exchange.sparql.cache import forgetting
from wixkb.learning.example import Kind
from wixkb.learning.labels import Label
from wixkb.learning.memory import Memory
from wixkb.store import examples
from wixkb.store.database import Database
from wixkb.store.pages import forget_page, prune_pages
from wixkb.stored_memory import StoredMemory


class Corrections:
    def __init__(self, database: Database, stored: Mapping[Kind, StoredMemory]) -> None:
        self._database, self._stored = database, stored

    def forget_label(self, label: Label) -> int:
        with self._erasing() as connection:
            return examples.delete_label(connection, examples.find_label(connection, str(label)))

    def forget_examples(self, ids: Iterable[str]) -> int:
        with self._erasing() as connection:
            return sum(forget_page(connection, each) or examples.delete_example(connection, each) for each in ids)

    def forget_diagram(self, name: str) -> int:
        with forgetting(self._database) as connection:
            return forget_diagram(connection, name)

    @contextmanager
    def _erasing(self) -> Iterator[Connection]:
        with forgetting(self._database) as connection, self.following_deletions(connection):
            yield connection
            prune_pages(connection)

    @contextmanager
    def following_deletions(self, connection: Connection) -> Iterator[None]:
        """Follow the deletion of examples with that of the facts about them, and of what they taught."""
        before, ids = self._memories(), examples.listing(connection).keys()
        yield
        left = examples.listing(connection).keys()
        forget_mentions(connection, ids - left)
        for kind, memory in before.items():
            if touched := memory.labels_holding(memory.members - left):
                self._stored[kind].revise(connection, memory, replayed=touched)

    def rename(self, label: Label, new_label: Label, only: str | None = None) -> dict[str, str]:
        """Move a label's examples, or `only` one of them. Returns their new ids by their old ones."""
        with self._database.writing() as connection:
            before, old = self._memories(), examples.find_label(connection, str(label))
            new, new_ids = examples.relabel(connection, old, str(new_label), only)
            move_mentions(connection, new_ids)
            if only is None:
                rename_mentions(connection, old, new)
            for kind, memory in before.items():
                if old in memory.pools:
                    integers = {new} if isinstance(new_label, int) else set()
                    self._stored[kind].revise(connection, memory, integers, replayed={old, new})
        return new_ids

    def _memories(self) -> dict[Kind, Memory]:
        return {kind: stored.current() for kind, stored in self._stored.items()}
