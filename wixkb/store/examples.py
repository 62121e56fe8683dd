"""The table of examples, in the order in which they were taught."""

import hashlib
from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from wixkb.learning.example import Content, Example, Kind, Lesson, kind_of
from wixkb.learning.labels import checked_label, known_label, normal_label
from wixkb.store.blobs import compressed, content_bytes, load_content
from wixkb.support.errors import WixkbError


def add_examples(connection: Connection, taught: Iterable[tuple[Content, str, str]]) -> Lesson:
    """Store each (content, label, source) that is new. A label keeps the Unicode form in which it was first given."""
    lesson, spellings = Lesson(), _spellings(connection)
    for content, given, source in taught:
        label = spellings.setdefault(normal_label(checked_label(given)), given)
        data = content_bytes(content)
        digest = _digest(data)
        twins = list(_select(connection, "digest = ?", digest))
        if any(twin.label == label for twin in twins):
            lesson.repeats += 1
            continue
        example = Example(_id(digest, label), label, source.encode(errors="replace").decode(), content)
        connection.execute(
            "INSERT INTO examples (id, kind, label, source, digest, content) VALUES (?, ?, ?, ?, ?, ?)",
            (example.id, kind_of(content), label, example.source, digest, compressed(data)),
        )
        lesson.added.append(example)
        lesson.conflicts += [(example, twin) for twin in twins[:1]]
    return lesson


def read_examples(connection: Connection, *, kind: Kind | None = None, label: str | None = None) -> Iterator[Example]:
    wanted = {name: value for name, value in (("kind", kind), ("label", label)) if value is not None}
    return _select(connection, " AND ".join(f"{name} = ?" for name in wanted) or "1", *wanted.values())


def find_example(connection: Connection, example_id: str) -> Example:
    found = list(_select(connection, "id = ?", example_id.encode(errors="replace").decode()))
    if not found:
        raise WixkbError(f"This knowledge base has no example {example_id!r}. List them with `wixkb examples`.")
    return found[0]


def is_known(connection: Connection, content: Content) -> bool:
    digest = _digest(content_bytes(content))
    return connection.execute("SELECT 1 FROM examples WHERE digest = ?", (digest,)).fetchone() is not None


def label_counts(connection: Connection) -> dict[str, int]:
    return dict(connection.execute("SELECT label, count(*) FROM examples GROUP BY label"))


def find_label(connection: Connection, label: str) -> str:
    """Return a label as it is stored, or raise an error that suggests the nearest."""
    return known_label(label, _spellings(connection).values())


def delete_examples(connection: Connection, *, label: str | None = None, example_id: str | None = None) -> int:
    return connection.execute("DELETE FROM examples WHERE label = ? OR id = ?", (label, example_id)).rowcount


def relabel(connection: Connection, label: str, new_label: str) -> str:
    """Move a label's examples to another, in their places, and return it as stored. What both have is kept once."""
    others = {key: spelling for key, spelling in _spellings(connection).items() if spelling != label}
    new_label = others.get(normal_label(checked_label(new_label)), new_label)
    rows = connection.execute("SELECT position, digest FROM examples WHERE label = ?", (label,)).fetchall()
    connection.executemany(
        "UPDATE OR REPLACE examples SET id = ?, label = ? WHERE position = ?",
        [(_id(digest, new_label), new_label, position) for position, digest in rows],
    )
    return new_label


def _select(connection: Connection, condition: str, *values: str) -> Iterator[Example]:
    rows = connection.execute(
        f"SELECT id, label, source, content FROM examples WHERE {condition} ORDER BY position", values
    )
    return (Example(example_id, label, source, load_content(blob)) for example_id, label, source, blob in rows)


def _spellings(connection: Connection) -> dict[str, str]:
    return {normal_label(label): label for (label,) in connection.execute("SELECT DISTINCT label FROM examples")}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _id(digest: str, label: str) -> str:
    return _digest((digest + label).encode())[:14]
