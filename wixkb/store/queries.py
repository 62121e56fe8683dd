"""Running SPARQL in worker processes, so that a runaway query costs only itself."""

import json
import re
import subprocess
import sys
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from wixkb.cases.nodes import PREFIXES
from wixkb.cases.ontology import ontology
from wixkb.errors import WixkbError
from wixkb.progress import Progress, silent
from wixkb.store.index import Index, Scope

DEFAULT_SECONDS = 30.0
MAX_SECONDS = 1_000_000
MAX_QUERY_CHARACTERS = 1_000_000

RowsFormat = Literal["json", "xml", "csv", "tsv"]
GraphFormat = Literal["ttl", "nt", "rdf", "jsonld"]

_MOST_IDLE_WORKERS = 4
_ATTEMPTS = 5


class QueryResponse(NamedTuple):
    """A query's answer in one of the W3C's formats."""

    kind: Literal["rows", "boolean", "graph"]
    media_type: str
    body: bytes


class Queries:
    """Answers queries on an index. Each thread that asks has a worker to itself, which stays warm for the next."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._idle: list[_Worker] = []

    def run(
        self,
        query: str,
        *,
        rows_format: RowsFormat = "json",
        graph_format: GraphFormat = "ttl",
        infer: bool = True,
        fragments: bool = False,
        default_graphs: Sequence[str] = (),
        named_graphs: Sequence[str] = (),
        timeout: float = DEFAULT_SECONDS,
        progress: Progress = silent,
    ) -> QueryResponse:
        """Return the answer to a query. `timeout` is in seconds, and leaves out the time taken to update the index.

        Edge fragments multiply the triples several times over, so a query sees them only if it names one of their
        terms or asks for `fragments`. Graphs given by IRI replace the query's own FROM and FROM NAMED.
        """
        if not isinstance(query, str):
            raise WixkbError(f"The query is a {type(query).__name__}. Give its text, as `path.read_text()` does.")
        if not 0 < timeout <= MAX_SECONDS:
            raise WixkbError(f"The time limit is {timeout}. Give a number of seconds above 0, up to {MAX_SECONDS:,}.")
        if len(query) > MAX_QUERY_CHARACTERS:
            raise WixkbError(f"The query has over {MAX_QUERY_CHARACTERS:,} characters. Import the data in it instead.")
        request: dict[str, Any] = {
            "query": query,
            "prefixes": PREFIXES,
            "rows_format": rows_format,
            "graph_format": graph_format,
        }
        if default_graphs or named_graphs:
            request["dataset"] = {"default_graph": list(default_graphs), "named_graphs": list(named_graphs)}
        scope = Scope(infer, fragments or _names_fragments(query))
        for _ in range(_ATTEMPTS):
            snapshot = self._index.snapshot(scope, progress)
            header, body = self._ask({**request, "index": str(snapshot), "seconds": timeout})
            if "refused" in header:
                raise WixkbError(header["refused"])
            if "broken" not in header:
                if header["kind"] == "rows" and rows_format == "json":
                    body = _with_columns_as_written(body, query)
                return QueryResponse(header["kind"], header["media_type"], body)
            self._index.discard(snapshot)
        raise WixkbError(f"The query index cannot be read ({header['broken']}). Check the disk, then try again.")

    def stop(self) -> None:
        """End the idle workers."""
        idle, self._idle = self._idle, []
        for worker in idle:
            worker.stop()

    def _ask(self, request: dict[str, Any]) -> tuple[dict[str, Any], bytes]:
        worker = self._take_worker()
        try:
            reply = worker.ask(request)
        except BaseException:
            worker.stop()
            raise
        if len(self._idle) < _MOST_IDLE_WORKERS:
            self._idle.append(worker)
        return reply

    def _take_worker(self) -> "_Worker":
        with suppress(IndexError):
            while not (worker := self._idle.pop()).is_alive():
                worker.stop()
            return worker
        return _Worker()


def _with_columns_as_written(body: bytes, query: str) -> bytes:
    """Put the variables of `SELECT *` in the query's order. pyoxigraph would give ?o ?p ?s."""
    select = re.search(r"(?i)\bselect\s*(?:distinct|reduced)?\s*([*?$(])", query)
    if select is None or select[1] != "*":
        return body
    start, end = body.index(b"["), body.index(b"]") + 1
    written = {name: place for place, name in enumerate(dict.fromkeys(re.findall(r"[?$](\w+)", query)))}
    names = sorted(json.loads(body[start:end]), key=lambda name: written.get(name, len(written)))
    return body[:start] + json.dumps(names).encode() + body[end:]


def _names_fragments(query: str) -> bool:
    return not _fragment_terms().isdisjoint(re.findall(r":(\w+)", query))


@cache
def _fragment_terms() -> set[str]:
    terms = {"EdgeFragment", "nextFragment", "fragmentOf"}
    families = {name for name, term in ontology().items() if "EdgeFragment" in term.parents}
    return terms | families | {name for name, term in ontology().items() if families.intersection(term.parents)}


class _Worker:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", Path(__file__).with_name("query_worker.py")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.stop = weakref.finalize(self, _end, self._process)

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: dict[str, Any]) -> tuple[dict[str, Any], bytes]:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None and replies is not None
        start = time.monotonic()
        with suppress(BrokenPipeError):
            requests.write(json.dumps(request).encode() + b"\n")
            requests.flush()
        if (line := replies.readline()).endswith(b"\n"):
            header = json.loads(line)
            if len(body := replies.read(header["size"])) == header["size"]:
                return header, body
        if time.monotonic() - start >= request["seconds"]:
            raise WixkbError(
                f"The query was stopped at its time limit of {request['seconds']:g} s. Narrow it, or raise the timeout."
            )
        raise WixkbError("The query ran out of memory, nests too deeply or was killed. Simplify it and try again.")


def _end(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    with suppress(BrokenPipeError), process:  # Closes the pipes and waits.
        pass
