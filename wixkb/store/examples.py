"""The table of examples, in the order in which they were taught."""

import hashlib
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from sqlite3 import Connection

from wixkb.errors import WixkbError
from wixkb.learning.example import Content, Example, Kind, kind_of
from wixkb.store.blobs import compressed, content_bytes, load_content

LONGEST_LABEL = 1000


@dataclass
class Lesson:
    """What came of teaching some examples."""

    added: list[Example] = field(default_factory=list)
    repeats: int = 0
    """How many were already known by the same label, and so added nothing."""
    conflicts: list[tuple[Example, Example]] = field(default_factory=list)
    """Each added example that is also known by another label, with that earlier example. Both are kept."""


def add_examples(connection: Connection, taught: Iterable[tuple[Content, str, str]]) -> Lesson:
    """Store each (content, label, source) that is new. A label keeps the Unicode form in which it was first given."""
    lesson, spellings = Lesson(), _spellings(connection)
    for content, given, source in taught:
        label = spellings.setdefault(_normal(checked_label(given)), given)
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
    spellings = _spellings(connection)
    if _normal(label) in spellings:
        return spellings[_normal(label)]
    from difflib import get_close_matches

    close = get_close_matches(label, spellings.values(), n=1)
    advice = f"Did you mean {close[0]!r}?" if close else "List its labels with `wixkb info`."
    raise WixkbError(f"This knowledge base has no label {label!r}. {advice}")


def delete_examples(connection: Connection, *, label: str | None = None, example_id: str | None = None) -> int:
    return connection.execute("DELETE FROM examples WHERE label = ? OR id = ?", (label, example_id)).rowcount


def relabel(connection: Connection, label: str, new_label: str) -> str:
    """Move a label's examples to another, in their places, and return it as stored. What both have is kept once."""
    others = {key: spelling for key, spelling in _spellings(connection).items() if spelling != label}
    new_label = others.get(_normal(checked_label(new_label)), new_label)
    rows = connection.execute("SELECT position, digest FROM examples WHERE label = ?", (label,)).fetchall()
    connection.executemany(
        "UPDATE OR REPLACE examples SET id = ?, label = ? WHERE position = ?",
        [(_id(digest, new_label), new_label, position) for position, digest in rows],
    )
    return new_label


def checked_label(label: str) -> str:
    if not label.strip() or len(label) > LONGEST_LABEL:
        raise WixkbError(f"A label must have 1 to {LONGEST_LABEL} characters, not all blank; got {label[:40]!r}.")
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in label):
        raise WixkbError(f"The label {label!r} is not valid text. Rename its folder, or give another label.")
    return label


def _select(connection: Connection, condition: str, *values: str) -> Iterator[Example]:
    rows = connection.execute(
        f"SELECT id, label, source, content FROM examples WHERE {condition} ORDER BY position", values
    )
    return (Example(example_id, label, source, load_content(blob)) for example_id, label, source, blob in rows)


def _spellings(connection: Connection) -> dict[str, str]:
    return {_normal(label): label for (label,) in connection.execute("SELECT DISTINCT label FROM examples")}


def _normal(label: str) -> str:
    return unicodedata.normalize("NFC", label)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _id(digest: str, label: str) -> str:
    return _digest((digest + label).encode())[:14]
