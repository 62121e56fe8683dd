"""The text of the graphs that are slow to work out, kept beside the index so that a new one need only load them.

Unlike the index, this can erase one graph and leave no trace of it.
"""

import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from wixkb.cases.rdf.triples import with_twins
from wixkb.exchange.view.graphs import Graph, as_nquads

_FILE = "graph-texts.sqlite"
_TABLE = "texts (scope TEXT, name TEXT, version TEXT, examples TEXT, text BLOB, PRIMARY KEY (scope, name))"


@contextmanager
def graph_texts(folder: Path, scope: str, software: str) -> Iterator[Callable[[Graph], bytes]]:
    """Give a function from a graph to its N-Triples, which remembers the graphs that are made of examples."""

    def text_of(graph: Graph) -> bytes:
        key = scope, graph.name, software + graph.version
        if row := texts.execute("SELECT text FROM texts WHERE (scope, name, version) = (?, ?, ?)", key).fetchone():
            with suppress(zlib.error):
                return zlib.decompress(row[0])
        text = as_nquads(set(with_twins(graph.triples()))).encode()
        if graph.examples:
            entry = *key, " ".join(graph.examples), zlib.compress(text, 1)
            texts.execute("REPLACE INTO texts VALUES (?, ?, ?, ?, ?)", entry)
        return text

    with _opened(folder) as texts:
        yield text_of


def erase_texts(folder: Path, *, keeping: set[str]) -> None:
    """Erase every graph but those made only of the examples in `keeping`."""
    if (folder / _FILE).exists():
        with suppress(_UnusableError), _opened(folder) as texts:
            rows = texts.execute("SELECT rowid, examples FROM texts")
            gone = [(row,) for row, examples in rows if not keeping.issuperset(examples.split())]
            texts.executemany("DELETE FROM texts WHERE rowid = ?", gone)


class _UnusableError(OSError):
    """The file could not be read or written, and has been removed."""


@contextmanager
def _opened(folder: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(folder / _FILE)) as texts, texts:
            texts.execute("PRAGMA secure_delete = ON")
            texts.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE}")
            yield texts
    except sqlite3.Error as error:
        for file in folder.glob(f"{_FILE}*"):
            file.unlink()
        raise _UnusableError(error) from error
