"""Sightings, the primary data of the scene dictionary: each time that a scene was seen, and with which words."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wixkb.scenes.sighting import Mention, Sighting
from wixkb.scenes.words import fold_name
from wixkb.store.checksums import sealed, whole_rows


class Bookmark(NamedTuple):
    """The last sighting that a reader has read, and under which hierarchy."""

    era: str
    position: int
    id: str | None
    hierarchy: str
    """The era of the `genls` facts; empty if there have never been any."""


LAST_BOOKMARK = """SELECT era, coalesce(position, 0), id, (SELECT era FROM hierarchy_state) FROM sighting_state
                   LEFT JOIN sightings ON position = (SELECT max(position) FROM sightings)"""


def add_sightings(connection: sqlite3.Connection, sightings: Iterable[Sighting]) -> int:
    """Append the sightings that are not there yet, and return how many they were."""
    rows = (
        sealed(id_, scene, category, _json(words), _json(senses)) for id_, scene, category, words, senses in sightings
    )
    statement = (
        "INSERT OR IGNORE INTO sightings (id, scene, category, words, senses, checksum) VALUES (?, ?, ?, ?, ?, ?)"
    )
    return connection.executemany(statement, rows).rowcount


def read_sightings(connection: sqlite3.Connection, after: int = 0) -> Iterator[Sighting]:
    """Yield the sightings beyond a position, in the order of teaching."""
    statement = (
        "SELECT id, scene, category, words, senses, checksum FROM sightings WHERE position > ? ORDER BY position"
    )
    for id_, scene, category, words, senses in whole_rows(connection.execute(statement, (after,)), "sighting"):
        mentions = () if senses == "[]" else tuple(map(Mention._make, json.loads(senses)))
        yield Sighting(id_, scene, category, tuple(json.loads(words)), mentions)


def delete_sightings(connection: sqlite3.Connection, scene: str) -> int:
    """Delete a scene's sightings, however they spell its name, and return how many they were."""
    connection.execute("UPDATE sighting_state SET era = hex(randomblob(16))")
    spellings = [(name,) for name in _spellings(connection) if fold_name(name) == fold_name(scene)]
    return connection.executemany("DELETE FROM sightings WHERE scene = ?", spellings).rowcount


def count_scenes(connection: sqlite3.Connection) -> int:
    return len({fold_name(name) for name in _spellings(connection)})


def _spellings(connection: sqlite3.Connection) -> list[str]:
    return [str(name) for (name,) in connection.execute("SELECT DISTINCT scene FROM sightings")]


def can_resume(connection: sqlite3.Connection, bookmark: Bookmark) -> bool:
    """Say whether all that was read up to `bookmark` still stands: none of it deleted, or rolled back."""
    statement = "SELECT era, (SELECT id FROM sightings WHERE position = ?) FROM sighting_state"
    return bool(connection.execute(statement, (bookmark.position,)).fetchone() == (bookmark.era, bookmark.id))


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
