"""Boxed pages, which are primary data, and the spotter that is derived from them."""

from contextlib import suppress
from sqlite3 import Connection

from wixkb.diagrams.pages import KeptPage
from wixkb.store.blobs import DAMAGE, Arrays, dump_arrays, load_arrays
from wixkb.store.documents import delete_document, read_documents, write_document
from wixkb.store.examples import delete_digests, drawing_labels

_KIND = "page"


def read_pages(connection: Connection) -> list[KeptPage]:
    """Return the pages that are whole, in an order that does not depend on how they were taught."""
    return [KeptPage.from_json(text) for _, text in sorted(read_documents(connection, _KIND).items())]


def write_page(connection: Connection, page: KeptPage) -> None:
    write_document(connection, _KIND, page.id, page.to_json(), level=0)  # PNG is compressed already.


def delete_page(connection: Connection, page_id: str) -> None:
    delete_document(connection, _KIND, page_id)


def forget_page(connection: Connection, page_id: str) -> int:
    """Erase a page, if there is one with this id, and the examples cut from it. Returns how many those were."""
    page = next((each for each in read_pages(connection) if each.id == page_id), None)
    delete_page(connection, page_id.encode(errors="replace").decode())
    return delete_digests(connection, page.digests) if page else 0


def count_pages(connection: Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM documents WHERE kind = ?", (_KIND,)).fetchone()[0])


def read_spotter(connection: Connection, fingerprint: str) -> Arrays | None:
    row = connection.execute("SELECT content FROM spotter WHERE fingerprint = ?", (fingerprint,)).fetchone()
    with suppress(*DAMAGE):
        return load_arrays(row[0]) if row else None
    return None


def write_spotter(connection: Connection, fingerprint: str, arrays: Arrays) -> None:
    delete_spotter(connection)
    connection.execute("INSERT INTO spotter (fingerprint, content) VALUES (?, ?)", (fingerprint, dump_arrays(arrays)))


def delete_spotter(connection: Connection) -> None:
    connection.execute("DELETE FROM spotter")


def prune_pages(connection: Connection) -> None:
    """After examples are forgotten, erase the spotter, which remembers them, and any page that has none left."""
    delete_spotter(connection)
    if not count_pages(connection):
        return
    left = drawing_labels(connection).keys()
    for page in read_pages(connection):
        if left.isdisjoint(page.digests):
            delete_page(connection, page.id)
