"""The table of texts that are kept whole under a name."""

import zlib
from sqlite3 import Connection

from wixkb.store.checksums import checksum, report_damage, sealed


def write_document(connection: Connection, kind: str, name: str, text: str) -> None:
    row = *sealed(kind, name), zlib.compress(text.encode())
    connection.execute("REPLACE INTO documents (kind, name, checksum, content) VALUES (?, ?, ?, ?)", row)


def read_documents(connection: Connection, kind: str) -> dict[str, str]:
    """Return the documents of one kind that are whole, by name."""
    texts = {}
    for its_kind, name, seal, content in connection.execute("SELECT kind, name, checksum, content FROM documents"):
        try:
            if checksum(its_kind, name) != seal:
                raise zlib.error
            if its_kind == kind:
                texts[name] = zlib.decompress(content).decode()
        except (zlib.error, TypeError):
            report_damage(f"The record of {its_kind!r} for {name!r}")
    return texts
