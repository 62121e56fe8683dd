"""The SPARQL index: a disposable cache of the RDF view.

Each revision of a knowledge base has a snapshot of its own, which never changes once it has its name, so any number
of processes can read it. The next snapshot starts as hard links to the last, and takes only the graphs that changed.
The default graph holds each triple of the named graphs once, so that a plain pattern finds no duplicates.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, Store, parse

from wixkb import __version__
from wixkb.cases.nodes import Node, Triple
from wixkb.cases.rdf import digest, with_twins
from wixkb.errors import WixkbError
from wixkb.progress import Progress, silent
from wixkb.resources import resource_folder
from wixkb.store.cache import index_folder, index_locked
from wixkb.store.database import Database
from wixkb.store.graphs import Graph, as_file, as_nquads

_VERSIONS = "graph-versions.json"
_MOST_GRAPHS_TO_PATCH = 200  # Removing quads is slow: beyond this, and a quarter of all, a fresh start is quicker.
_LARGEST_TRANSACTION = 1_000_000  # Bytes of N-Quads.


class Scope(NamedTuple):
    """What a query sees besides the stated facts about parts. Each scope has snapshots of its own."""

    infer: bool
    fragments: bool


class Index:
    """The snapshots of one knowledge base. `graphs(scope)` lists what they should hold."""

    def __init__(self, database: Database, graphs: Callable[[Scope], list[Graph]]) -> None:
        self._database = database
        self._graphs = graphs

    def snapshot(self, scope: Scope, progress: Progress = silent) -> Path:
        """Return the folder of a store that reflects the last write, bringing it up to date first if need be."""
        if (folder := self._snapshot_folder(scope)).is_dir():
            return folder
        try:
            with index_locked(self._database), self._database.reading():
                if not (folder := self._snapshot_folder(scope)).is_dir():
                    self._build(folder, self._graphs(scope), progress)
        except OSError as error:
            raise WixkbError(
                f"The query index cannot be written in {folder.parent} ({error}). Check that the disk has room."
            ) from error
        return folder

    def _snapshot_folder(self, scope: Scope) -> Path:
        variant = ("inferred" if scope.infer else "stated") + "+fragments" * scope.fragments
        return index_folder(self._database) / f"{variant}-{_software_version()}-{self._database.revision}"

    def _build(self, folder: Path, graphs: list[Graph], progress: Progress) -> None:
        variant, software, _ = folder.name.split("-")
        earlier = list(folder.parent.glob(f"{variant}-*"))
        draft = folder.parent / "draft"
        versions = {graph.name: graph.version for graph in graphs}
        try:
            _remove(draft)
            usable = [snapshot for snapshot in earlier if f"-{software}-" in snapshot.name]
            held = _start_from(usable[0], draft, versions) if usable else {}
            _update(draft, held, graphs, progress)
            (draft / _VERSIONS).write_text(json.dumps(versions))
            draft.rename(folder)
        finally:
            for leftover in (draft, *earlier):
                _remove(leftover)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


@cache
def _software_version() -> str:
    files = sorted(resource_folder("ontology").glob("*.ttl"))
    return digest(__version__, [path.read_bytes() for path in files])[:8]


def _start_from(snapshot: Path, draft: Path, wanted: dict[Node, str]) -> dict[Node, str]:
    """Make `draft` a copy of `snapshot`, if that saves work, and return the version of each graph in it."""
    try:
        held: dict[Node, str] = json.loads((snapshot / _VERSIONS).read_text())
        outdated = sum(wanted.get(name) != version for name, version in held.items())
        if outdated > max(_MOST_GRAPHS_TO_PATCH, len(held) / 4):
            return {}
        shutil.copytree(snapshot, draft, copy_function=_link_or_copy, ignore=shutil.ignore_patterns("LOG*"))
    except (OSError, ValueError):
        _remove(draft)
        return {}
    return held


def _link_or_copy(source: str, target: str) -> None:
    (os.link if source.endswith(".sst") else shutil.copy)(source, target)  # RocksDB never alters a table file.


def _update(folder: Path, held: dict[Node, str], graphs: list[Graph], progress: Progress) -> None:
    store = Store(folder)
    changed = [graph for graph in graphs if held.get(graph.name) != graph.version]
    for name in held.keys() - {graph.name for graph in graphs}:
        _keep_only(store, name, set())
        store.remove_graph(_graph_term(name))
    # All removals come first, or one might take from the default graph a triple that has only moved.
    missing = {graph.name: _keep_only(store, graph.name, _content(graph)) for graph in changed if graph.name in held}

    def additions() -> Iterator[str]:
        for done, graph in enumerate(changed):
            progress("Indexing", done, len(changed))
            triples = missing.pop(graph.name) if graph.name in held else _content(graph)
            yield as_nquads(triples, graph.name) + as_nquads(triples)

    texts = as_file(additions())
    start = texts.read(_LARGEST_TRANSACTION) + texts.readline()
    if len(start) < _LARGEST_TRANSACTION:
        store.load(start, RdfFormat.N_QUADS)  # The bulk loader would leave ten more files behind at each small write.
    else:
        store.bulk_extend(chain(*(parse(part, RdfFormat.N_QUADS, lenient=True) for part in (start, texts))))
    store.flush()


def _content(graph: Graph) -> set[Triple]:
    return set(with_twins(graph.triples()))


def _keep_only(store: Store, name: Node, wanted: set[Triple]) -> set[Triple]:
    """Remove from a graph all but the `wanted` triples, and return those of them that it lacks."""
    missing = set(wanted)
    for quad in list(store.quads_for_pattern(None, None, None, _graph_term(name))):
        subject, predicate, value, _ = quad
        if (triple := (str(subject), str(predicate), str(value))) in wanted:
            missing.discard(triple)
            continue
        store.remove(quad)
        if len(list(islice(store.quads_for_pattern(subject, predicate, value), 2))) == 1:
            store.remove(Quad(subject, predicate, value))
    return missing


def _graph_term(name: Node) -> NamedNode | BlankNode:
    return NamedNode(name[1:-1]) if name.startswith("<") else BlankNode(name.removeprefix("_:"))
