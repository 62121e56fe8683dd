"""The SPARQL index: a disposable cache of the RDF view.

Each revision of a knowledge base has a snapshot of its own, which never changes once it has its name, so any number
of processes can read it. The next snapshot starts as hard links to the last, and takes only the graphs that changed.
The default graph holds each triple of the named graphs once, so that a plain pattern finds no duplicates.
"""

import json
import os
import secrets
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import PIPE
from typing import NamedTuple

from wixkb import __version__
from wixkb.cases.nodes import Node, Triple
from wixkb.cases.rdf import digest, with_twins
from wixkb.errors import WixkbError
from wixkb.progress import Progress, silent
from wixkb.resources import resource_folder
from wixkb.store.cache import index_folder, index_locked
from wixkb.store.database import Database
from wixkb.store.graphs import Graph, as_nquads

_VERSIONS = "graph-versions.json"
_MOST_GRAPHS_TO_PATCH = 200  # Removing quads is slow: beyond this, and a quarter of all, a fresh start is quicker.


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
        draft = folder.with_name(f"draft-{secrets.token_hex(4)}")  # A killed process's writer may still be at work.
        versions = {graph.name: graph.version for graph in graphs}
        try:
            usable = [snapshot for snapshot in earlier if f"-{software}-" in snapshot.name]
            held = _start_from(usable[0], draft, versions) if usable else {}
            _update(draft, held, graphs, progress)
            (draft / _VERSIONS).write_text(json.dumps(versions))
            draft.rename(folder)
        finally:
            for leftover in (*folder.parent.glob("draft-*"), *earlier):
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
    changes: dict[Node, str | None] = dict.fromkeys(held.keys() - {graph.name for graph in graphs})
    changes |= {
        graph.name: as_nquads(_content(graph)) for graph in graphs if held.get(graph.name) not in (None, graph.version)
    }
    new = [graph for graph in graphs if graph.name not in held]
    command = [sys.executable, "-P", str(Path(__file__).with_name("index_worker.py")), str(folder)]
    with subprocess.Popen(command, stdin=PIPE, stderr=PIPE) as writer:
        assert writer.stdin is not None
        try:
            with suppress(BrokenPipeError):
                writer.stdin.write(json.dumps(changes).encode() + b"\n")
                for done, graph in enumerate(new):
                    progress("Indexing", done, len(new))
                    triples = _content(graph)
                    writer.stdin.write((as_nquads(triples, graph.name) + as_nquads(triples)).encode())
                    writer.stdin.flush()
            complaint = writer.communicate()[1].decode(errors="replace").strip().rpartition("\n")[2]
        finally:
            writer.kill()
    if writer.returncode:
        raise OSError(complaint or "its writer was killed")


def _content(graph: Graph) -> set[Triple]:
    return set(with_twins(graph.triples()))
