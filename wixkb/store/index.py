"""The SPARQL index: a disposable cache of the RDF view, in the user's private cache folder.

Each revision of a knowledge base has a snapshot of its own, which never changes once it has its name, so any number
of processes can read it. The next snapshot starts as hard links to the last, and takes only the graphs that changed.
The default graph holds each triple of the named graphs once, so that a plain pattern finds no duplicates.
"""

import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain, islice
from pathlib import Path

import platformdirs
from filelock import FileLock
from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, Store, parse

from wixkb import __version__
from wixkb.cases.nodes import Node, Triple
from wixkb.cases.rdf import digest, with_twins
from wixkb.errors import WixkbError
from wixkb.progress import Progress, silent
from wixkb.resources import resource_folder
from wixkb.store.database import Database
from wixkb.store.graphs import Graph, as_file, as_nquads

_VERSIONS, _OWNER = "graph-versions.json", "knowledge-base"
_MOST_GRAPHS_TO_PATCH = 200  # Removing quads is slow: beyond this, and a quarter of all, a fresh start is quicker.
_LARGEST_TRANSACTION = 1_000_000  # Bytes of N-Quads.


class Index:
    """The snapshots of one knowledge base. `graphs(infer)` lists what they should hold."""

    def __init__(self, database: Database, graphs: Callable[[bool], list[Graph]]) -> None:
        self._database = database
        self._graphs = graphs
        lasting = _lasting_folder(database.path)
        self._folder = lasting or Path(tempfile.mkdtemp(prefix="wixkb-index-"))
        self.close = weakref.finalize(self, _remove, None if lasting else self._folder)

    def snapshot(self, *, infer: bool, progress: Progress = silent) -> Path:
        """Return the folder of a store that reflects the last write, bringing it up to date first if need be."""
        if (folder := self._snapshot_folder(infer)).is_dir():
            return folder
        try:
            with self._locked(), self._database.reading():
                if not (folder := self._snapshot_folder(infer)).is_dir():
                    self._build(folder, self._graphs(infer), progress)
        except OSError as error:
            raise WixkbError(
                f"The query index cannot be written in {self._folder} ({error}). Check that the disk has room."
            ) from error
        return folder

    @contextmanager
    def erased(self) -> Iterator[None]:
        """Remove every snapshot, and let no process build another until the block ends."""
        with self._locked():
            for snapshot in [entry for entry in self._folder.iterdir() if entry.is_dir()]:
                shutil.rmtree(snapshot)
            yield

    @contextmanager
    def _locked(self) -> Iterator[None]:
        _remove_orphans()
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self._folder / "lock"):
            if self._database.path is not None and not (self._folder / _OWNER).exists():
                (self._folder / _OWNER).write_bytes(os.fsencode(self._database.path.resolve()))
            yield

    def _snapshot_folder(self, infer: bool) -> Path:
        return self._folder / f"{'inferred' if infer else 'stated'}-{_software_version()}-{self._database.revision}"

    def _build(self, folder: Path, graphs: list[Graph], progress: Progress) -> None:
        variant, software, _ = folder.name.split("-")
        earlier = list(self._folder.glob(f"{variant}-*"))
        draft = self._folder / "draft"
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


def _cache_folder() -> Path:
    return platformdirs.user_cache_path("wixkb") / "indexes"


def _lasting_folder(path: Path | None) -> Path | None:
    """Return where a knowledge base's snapshots outlast this process, if they can."""
    with suppress(OSError):
        if path is not None:
            _cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            if os.access(_cache_folder(), os.W_OK):
                return _cache_folder() / digest(str(path.resolve()))
    return None


def _remove_orphans() -> None:
    """Remove the indexes of knowledge bases that have been deleted or moved."""
    for owner in _cache_folder().glob(f"*/{_OWNER}"):
        with suppress(OSError):
            path = os.fsdecode(owner.read_bytes())
            if path and not Path(path).exists():
                _remove(owner.parent)


def _remove(folder: Path | None) -> None:
    if folder is not None:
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
