"""The SPARQL index: a disposable cache of the RDF view.

Each revision of a knowledge base has a snapshot of its own, which never changes once it has its name, so any number
of processes can read it. The next snapshot starts as hard links to the last, and takes only the graphs that changed.
The first of such a line is kept too, to start from again if something that was taught since is forgotten.
The default graph holds each triple of the named graphs once, so that a plain pattern finds no duplicates.
"""

import json
import os
import secrets
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from wixkb.cases.rdf.nodes import Node
from wixkb.exchange.sparql.cache import (
    OUTLINE,
    SOURCES,
    index_folder,
    index_locked,
    seen_sources,
    standing_outline,
    stored_sources,
)
from wixkb.exchange.sparql.detail import Detail
from wixkb.exchange.sparql.graph_texts import graph_texts
from wixkb.exchange.view.graphs import Graph
from wixkb.exchange.view.outline import Outline
from wixkb.store.database import Database
from wixkb.support.digests import code_digest, digest, files_digest
from wixkb.support.errors import WixkbError
from wixkb.support.progress import Progress, silent
from wixkb.support.resources import PACKAGE, resource_folder
from wixkb.support.sidecar import Sidecar, SidecarDied

_VERSIONS = "graph-versions.json"
_MOST_GRAPHS_TO_PATCH = 200  # Removing quads is slow: beyond this, and a quarter of all, a fresh start is quicker.


class Scope(NamedTuple):
    """What a query sees. Each scope has snapshots of its own."""

    infer: bool
    detail: Detail


class Contents(NamedTuple):
    """What a snapshot should hold, as of one revision."""

    revision: str
    connection: Connection
    graphs: Callable[[Outline | None], tuple[list[Graph], Outline]]
    """Given the outline of an earlier snapshot's facts, if there is one."""


class QueryIndex:
    """The snapshots of one knowledge base."""

    def __init__(self, database: Database, contents: Callable[[Scope], AbstractContextManager[Contents]]) -> None:
        self._database = database
        self._contents = contents
        self._turn = threading.Lock()
        self._latest: dict[Scope, tuple[int, Path]] = {}

    def snapshot(self, scope: Scope, progress: Progress = silent) -> Path:
        """Return the folder of a store that reflects every write before this call, making it first if need be.

        Threads that wait together share one update, however much is written meanwhile.
        """
        arrival = time.monotonic_ns()
        with self._turn:
            started, folder = self._latest.get(scope, (arrival, Path()))
            if started <= arrival or not folder.is_dir():
                started, folder = self._latest[scope] = time.monotonic_ns(), self._up_to_date(scope, progress)
            return folder

    def has(self, scope: Scope) -> bool:
        """Say whether a scope's snapshot is up to date."""
        return self._snapshot_folder(scope, self._database.revision).is_dir()

    def discard(self, snapshot: Path) -> None:
        """Remove a snapshot that cannot be read, and those that share its files, unless it has only been replaced."""
        with index_locked(self._database):
            if snapshot.is_dir():
                _remove(*_of_same_scope(snapshot))

    def _up_to_date(self, scope: Scope, progress: Progress) -> Path:
        if (folder := self._snapshot_folder(scope, self._database.revision)).is_dir():
            return folder
        try:
            with index_locked(self._database), self._contents(scope) as contents:
                if not (folder := self._snapshot_folder(scope, contents.revision)).is_dir():
                    _build(folder, contents, progress)
        except OSError as error:
            raise WixkbError(
                f"The query index cannot be written in {folder.parent} ({error}). Check that the disk has room."
            ) from error
        return folder

    def _snapshot_folder(self, scope: Scope, revision: str) -> Path:
        variant = f"{'inferred' if scope.infer else 'stated'}+{scope.detail}"
        return index_folder(self._database) / f"{variant}-{_software_version()}-{digest(revision)}"


def _build(folder: Path, contents: Contents, progress: Progress) -> None:
    variant, software, _ = folder.name.split("-")
    earlier = _of_same_scope(folder)
    usable = [snapshot for snapshot in earlier if f"-{software}-" in snapshot.name]
    outline = standing_outline(usable[-1], contents.connection) if usable else None
    if outline is None:
        usable = []
    graphs, outline = contents.graphs(outline)
    draft = folder.with_name(f"draft-{secrets.token_hex(4)}")  # A killed process's writer may still be at work.
    versions = {graph.name: graph.version for graph in graphs}
    try:
        held, seen = _start_from(usable[-1], draft, versions) if usable else ({}, set())
        with graph_texts(folder.parent, variant, software) as text_of:
            _update(draft, held, graphs, text_of, progress)
        (draft / _VERSIONS).write_text(json.dumps(versions))
        (draft / SOURCES).write_text(json.dumps(list(seen | stored_sources(contents.connection))))
        (draft / OUTLINE).write_text(outline.to_json())
        draft.rename(folder)
    except OSError:
        _remove(*earlier)  # They may be damaged, or be what fills the disk.
        raise
    finally:
        _remove(*folder.parent.glob("draft-*"))
    _remove(*(snapshot for snapshot in earlier if not (held and snapshot == usable[0])))


def _of_same_scope(snapshot: Path) -> list[Path]:
    """Return the snapshots that there are of this one's scope, oldest first."""
    return sorted(snapshot.parent.glob(f"{snapshot.name.partition('-')[0]}-*"), key=os.path.getmtime)


def _remove(*folders: Path) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


@cache
def _software_version() -> str:
    return digest(code_digest(PACKAGE), files_digest(resource_folder("ontology").glob("*.ttl")))[:8]


def _start_from(snapshot: Path, draft: Path, wanted: dict[Node, str]) -> tuple[dict[Node, str], set[str]]:
    """Make `draft` a copy of `snapshot`, if that saves work. Returns its graphs' versions, and the sources it saw."""
    try:
        held: dict[Node, str] = json.loads((snapshot / _VERSIONS).read_text())
        outdated = sum(wanted.get(name) != version for name, version in held.items())
        if outdated <= max(_MOST_GRAPHS_TO_PATCH, len(held) / 4):
            shutil.copytree(
                snapshot, draft, copy_function=_link_or_copy, ignore=shutil.ignore_patterns("LOG*", SOURCES, OUTLINE)
            )
            return held, seen_sources(snapshot)
    except OSError, ValueError:
        _remove(draft)
    return {}, set()


def _link_or_copy(source: str, target: str) -> None:
    (os.link if source.endswith(".sst") else shutil.copy)(source, target)  # RocksDB never alters a table file.


def _update(
    folder: Path, held: dict[Node, str], graphs: list[Graph], text_of: Callable[[Graph], bytes], progress: Progress
) -> None:
    changes: dict[Node, str | None] = dict.fromkeys(held.keys() - {graph.name for graph in graphs})
    new = [graph for graph in graphs if graph.name not in held]
    for graph in (each for each in graphs if held.get(each.name) not in (None, each.version)):
        if graph.growth and graph.growth.version == held[graph.name]:
            new.append(graph.growth._replace(examples=()))
        else:
            changes[graph.name] = text_of(graph).decode()
    writer = Sidecar(Path(__file__).with_name("index_worker.py"), str(folder))
    try:
        writer.send(json.dumps(changes).encode() + b"\n")
        for done, graph in enumerate(new):
            progress("Indexing", done, len(new))
            text = text_of(graph)
            writer.send(text.replace(b".\n", f"{graph.name} .\n".encode()) + text)
        complaint = writer.finish()
    except SidecarDied:
        complaint = "its writer was killed"
    finally:
        writer.stop()
    if complaint:
        raise OSError(complaint)
