"""The table of examples, in the order in which they were taught."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from sqlite3 import Connection, Cursor
from typing import Any

from wixkb.learning.example import Content, Example, Kind, Lesson
from wixkb.learning.labels import checked_label, known_label, normal_label
from wixkb.learning.shelf import Holding
from wixkb.store.blobs import DAMAGE, content_bytes, dump_content, load_content
from wixkb.store.checksums import checksum, report_damage, sealed
from wixkb.support.errors import WixkbError

_COLUMNS = "id, kind, label, source, digest, details, checksum, content"
_Row = tuple[Any, ...]


class StoredShelf:
    """The examples of one kind, for learning. One that is damaged is left out."""

    def __init__(self, connection: Connection, kind: Kind) -> None:
        self._connection, self._kind = connection, kind

    def holdings(self) -> dict[str, Holding]:
        return self._holdings

    def first_digests(self, label: str, count: int) -> list[str]:
        return [digest for (digest,) in self._first("digest", label, count)]

    def first(self, label: str, count: int) -> list[Example]:
        return list(_whole(self._first(_COLUMNS, label, count)))

    def in_order(self, label: str) -> list[Example]:
        return list(read_examples(self._connection, kind=self._kind, label=label))

    @cached_property
    def _holdings(self) -> dict[str, Holding]:
        query = "SELECT label, count(*), min(digest) FROM examples WHERE kind = ? GROUP BY label"
        return {label: Holding(size, least) for label, size, least in self._connection.execute(query, (self._kind,))}

    def _first(self, columns: str, label: str, count: int) -> Cursor:
        query = f"SELECT {columns} FROM examples WHERE label = ? AND kind = ? ORDER BY digest LIMIT ?"
        return self._connection.execute(query, (label, self._kind, count))


def add_examples(connection: Connection, taught: Iterable[tuple[Content, str, str]]) -> Lesson:
    """Store each (content, label, source) that is new. A label keeps the Unicode form in which it was first given."""
    lesson, spellings = Lesson(), _spellings(connection)
    for content, given, source in taught:
        label = spellings.setdefault(normal_label(checked_label(given)), given)
        digest = digest_of(content)
        twins = list(_whole(_select(connection, "digest = ?", digest)))
        if any(twin.label == label for twin in twins):
            lesson.repeats += 1
            continue
        example = Example(_id(digest, label), label, source.encode(errors="replace").decode(), content, digest)
        row = *sealed(example.id, example.kind, label, example.source, digest, "{}"), dump_content(content)
        # All that this can replace is a damaged copy of the same example.
        connection.execute(f"REPLACE INTO examples ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        lesson.added.append(example)
        lesson.conflicts += [(example, twin) for twin in twins[:1]]
    return lesson


def read_examples(connection: Connection, *, kind: Kind | None = None, label: str | None = None) -> Iterator[Example]:
    """Yield the examples that are whole, and warn of any that is damaged."""
    wanted = {name: value for name, value in (("kind", kind), ("label", label)) if value is not None}
    return _whole(_select(connection, " AND ".join(f"{name} = ?" for name in wanted) or "1", *wanted.values()))


def find_example(connection: Connection, example_id: str) -> Example:
    row = _find_row(connection, example_id)
    if (example := _loaded(row)) is None:
        raise WixkbError(f"{_named(row)} is damaged. Teach it again, or erase it with `wixkb forget --example`.")
    return example


def listing(connection: Connection) -> dict[str, str]:
    """Return each example's source by its id, in the order of teaching."""
    return dict(connection.execute("SELECT id, source FROM examples ORDER BY position"))


def has_examples(connection: Connection, kind: Kind) -> bool:
    return connection.execute("SELECT 1 FROM examples WHERE kind = ?", (kind,)).fetchone() is not None


def is_known(connection: Connection, content: Content) -> bool:
    return connection.execute("SELECT 1 FROM examples WHERE digest = ?", (digest_of(content),)).fetchone() is not None


def digest_of(content: Content) -> str:
    return _digest(content_bytes(content))


def drawing_labels(connection: Connection) -> dict[str, str]:
    """Return each drawing's label, by its digest. Of two labels, the later counts."""
    return dict(connection.execute("SELECT digest, label FROM examples WHERE kind = 'drawing' ORDER BY position"))


def delete_digests(connection: Connection, digests: Iterable[str]) -> int:
    return connection.executemany("DELETE FROM examples WHERE digest = ?", zip(digests)).rowcount


def label_counts(connection: Connection) -> dict[str, int]:
    return dict(connection.execute("SELECT label, count(*) FROM examples GROUP BY label"))


def find_label(connection: Connection, label: str) -> str:
    """Return a label as it is stored, or raise an error that suggests the nearest."""
    return known_label(label, _spellings(connection).values())


def delete_label(connection: Connection, label: str) -> int:
    return connection.execute("DELETE FROM examples WHERE label = ?", (label,)).rowcount


def delete_example(connection: Connection, example_id: str) -> int:
    """Delete one example, even if it is damaged."""
    return connection.execute("DELETE FROM examples WHERE id = ?", _find_row(connection, example_id)[:1]).rowcount


def relabel(connection: Connection, label: str, new_label: str, only: str | None = None) -> tuple[str, dict[str, str]]:
    """Move a label's examples, or `only` one, to another, in their places. What both have is kept once.

    Returns the new label as it is stored, and each example's new id by its old one.
    """
    others = {key: spelling for key, spelling in _spellings(connection).items() if only or spelling != label}
    new_label, new_ids = others.get(normal_label(checked_label(new_label)), new_label), {}
    for row in (_select(connection, "id = ?", only) if only else _select(connection, "label = ?", label)).fetchall():
        find_example(connection, row[0])  # A new checksum must not hide damage.
        old_id, kind, _, source, digest, details, *_ = row
        new_ids[old_id] = _id(digest, new_label)
        seal = checksum(new_ids[old_id], kind, new_label, source, digest, details)
        statement = "UPDATE OR REPLACE examples SET id = ?, label = ?, checksum = ? WHERE id = ?"
        connection.execute(statement, (new_ids[old_id], new_label, seal, old_id))
    return new_label, new_ids


def _select(connection: Connection, condition: str, *values: str) -> Cursor:
    return connection.execute(f"SELECT {_COLUMNS} FROM examples WHERE {condition} ORDER BY position", values)


def _find_row(connection: Connection, example_id: str) -> _Row:
    row: _Row | None = _select(connection, "id = ?", example_id.encode(errors="replace").decode()).fetchone()
    if row is None:
        raise WixkbError(f"This knowledge base has no example {example_id!r}. List them with `wixkb examples`.")
    return row


def _whole(rows: Iterable[_Row]) -> Iterator[Example]:
    for row in rows:
        if example := _loaded(row):
            yield example
        else:
            report_damage(_named(row))


def _loaded(row: _Row) -> Example | None:
    *fields, seal, blob = row
    with suppress(*DAMAGE):
        if checksum(*fields) == seal:
            example_id, _, label, source, digest, _ = fields
            return Example(example_id, label, source, load_content(blob), digest)
    return None


def _named(row: _Row) -> str:
    example_id, _, label, source, *_ = row
    return f"The example {example_id} ({source!r}, taught as {label!r})"


def _spellings(connection: Connection) -> dict[str, str]:
    return {normal_label(label): label for (label,) in connection.execute("SELECT DISTINCT label FROM examples")}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _id(digest: str, label: str) -> str:
    return _digest((digest + label).encode())[:14]
