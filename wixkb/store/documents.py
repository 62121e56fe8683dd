"""The table of texts that are kept whole under a name."""

import zlib
from sqlite3 import Connection

from wixkb.store.checksums import checksum, report_damage, sealed


def write_document(connection: Connection, kind: str, name: str, text: str, level: int = -1) -> None:
    row = *sealed(kind, name), zlib.compress(text.encode(), level)
    connection.execute("REPLACE INTO documents (kind, name, checksum, content) VALUES (?, ?, ?, ?)", row)


def delete_document(connection: Connection, kind: str, name: str) -> None:
    connection.execute("DELETE FROM documents WHERE kind = ? AND name = ?", (kind, name))


def read_documents(connection: Connection, kind: str) -> dict[str, str]:
    """Return the documents of one kind that are whole, by name."""
    texts = {}
    # Every kind is checked, as that may be what is damaged, but a page's picture is read only if it is wanted.
    query = "SELECT kind, name, checksum, CASE kind WHEN ? THEN content END FROM documents"
    for its_kind, name, seal, content in connection.execute(query, (kind,)):
        try:
            if checksum(its_kind, name) != seal:
                raise zlib.error
            if its_kind == kind:
                texts[name] = zlib.decompress(content).decode()
        except zlib.error, TypeError:
            report_damage(f"The record of {its_kind!r} for {name!r}")
    return texts
