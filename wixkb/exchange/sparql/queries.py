"""Running SPARQL in worker processes, so that a runaway query costs only itself."""

import json
import logging
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from wixkb.cases.rdf.nodes import PREFIXES
from wixkb.exchange.sparql.detail import could_match_parts, names_fragments
from wixkb.exchange.sparql.index import QueryIndex, Scope
from wixkb.exchange.sparql.wording import dataset_clauses, hints_for, mistake_in
from wixkb.support.errors import WixkbError
from wixkb.support.progress import Progress, silent
from wixkb.support.sidecar import SidecarDied, SidecarPool

DEFAULT_SECONDS = 30.0
MAX_SECONDS = 1_000_000
MAX_QUERY_CHARACTERS = 1_000_000

RowsFormat = Literal["json", "xml", "csv", "tsv"]
GraphFormat = Literal["ttl", "nt", "rdf", "jsonld"]

_ATTEMPTS = 5


class QueryResponse(NamedTuple):
    """A query's answer in one of the W3C's formats."""

    kind: Literal["rows", "boolean", "graph"]
    media_type: str
    body: bytes


class Queries:
    """Answers queries on an index. Each thread that asks has a worker to itself, which stays warm for the next."""

    def __init__(
        self, index: QueryIndex, remembered: Callable[[], dict[str, str]], has_many_examples: Callable[[], bool]
    ) -> None:
        """`remembered()` gives the prefixes that imported files declared."""
        self._index, self._remembered = index, remembered
        self._has_many_examples = has_many_examples
        self._workers = SidecarPool(Path(__file__).with_name("query_worker.py"))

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
        prefixes = self._remembered() | PREFIXES
        request: dict[str, Any] = {
            "query": query,
            "prefixes": prefixes,
            "clauses": dataset_clauses(query),
            "rows_format": rows_format,
            "graph_format": graph_format,
        }
        if default_graphs or named_graphs:
            request["dataset"] = {"default_graph": list(default_graphs), "named_graphs": list(named_graphs)}
        scope = Scope(infer, "fragments" if fragments or names_fragments(query) else "parts")
        if scope.detail == "parts" and "dataset" not in request and self._can_do_without_parts(query, prefixes, scope):
            scope = Scope(infer, "labels")
        for _ in range(_ATTEMPTS):
            snapshot = self._index.snapshot(scope, progress)
            header, body = self._ask({**request, "index": str(snapshot), "seconds": timeout})
            if "unparsed" in header and (mistake := mistake_in(query, prefixes)):
                raise WixkbError(f"The query is not valid SPARQL: {mistake}")
            if "refused" in header:
                raise WixkbError(header["refused"])
            if "broken" not in header:
                for hint in hints_for(query):
                    logging.getLogger("wixkb").warning("%s", hint)
                if header["kind"] == "rows" and rows_format == "json":
                    body = _with_columns_as_written(body, query)
                return QueryResponse(header["kind"], header["media_type"], body)
            self._index.discard(snapshot)
        raise WixkbError(f"The query index cannot be read ({header['broken']}). Check the disk, then try again.")

    def stop(self) -> None:
        """End the idle workers."""
        self._workers.stop()

    def _can_do_without_parts(self, query: str, prefixes: dict[str, str], scope: Scope) -> bool:
        return not self._index.has(scope) and self._has_many_examples() and not could_match_parts(query, prefixes)

    def _ask(self, request: dict[str, Any]) -> tuple[dict[str, Any], bytes]:
        start, seconds = time.monotonic(), request["seconds"]
        try:
            with self._workers.borrowed() as worker:
                return worker.ask(json.dumps(request).encode() + b"\n")
        except SidecarDied:
            if time.monotonic() - start >= seconds:
                problem = f"was stopped at its time limit of {seconds:g} s. Narrow it, or raise the timeout"
            else:
                problem = "ran out of memory, nests too deeply or was killed. Simplify it and try again"
            raise WixkbError(f"The query {problem}.") from None


def _with_columns_as_written(body: bytes, query: str) -> bytes:
    """Put the variables of `SELECT *` in the query's order. pyoxigraph would give ?o ?p ?s."""
    select = re.search(r"(?i)\bselect\s*(?:distinct|reduced)?\s*([*?$(])", query)
    if select is None or select[1] != "*":
        return body
    start, end = body.index(b"["), body.index(b"]") + 1
    written = {name: place for place, name in enumerate(dict.fromkeys(re.findall(r"[?$](\w+)", query)))}
    names = sorted(json.loads(body[start:end]), key=lambda name: written.get(name, len(written)))
    return body[:start] + json.dumps(names).encode() + body[end:]
