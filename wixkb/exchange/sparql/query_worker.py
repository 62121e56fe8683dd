"""The process that runs SPARQL queries, one at a time, on a read-only index. It is run as a script.

A request is a line of JSON. A reply is a line of JSON, followed by `size` bytes of results.
"""

import faulthandler
import io
import json
import os
import re
import secrets
import sys
from functools import lru_cache
from typing import Any
from xml.parsers import expat
lazy import resource

from pyoxigraph import (
    DefaultGraph,
    NamedNode,
    Quad,
    QueryBoolean,
    QueryResultsFormat,
    QueryTriples,
    RdfFormat,
    Store,
    serialize,
)

MAX_RESULT_BYTES = 1_000_000_000

_NO_UPDATES = "Queries cannot change the knowledge base. Use `wixkb import`, `wixkb fact` or `wixkb forget`."
_UPDATE = re.compile(r"^\s*(insert|delete|load|clear|drop|create|add|move|copy|with)\b", re.IGNORECASE | re.MULTILINE)
_UNICODE_ESCAPE = re.compile(r"\\u(00[4-7][0-9a-fA-F])|\\U0000(00[4-7][0-9a-fA-F])")


class RefusedError(Exception):
    """The query is at fault, and the message says how."""


class _Results(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() > MAX_RESULT_BYTES:
            raise RefusedError(f"The answer is larger than {MAX_RESULT_BYTES // 10**9} GB. Add a LIMIT, or use export.")
        return super().write(data)


def main() -> None:
    _limit_memory()
    with open(os.devnull, "w") as nowhere:  # noqa: PTH123
        for line in sys.stdin.buffer:
            request = json.loads(line)
            # A watchdog in C, which ends this process even in mid-query and even if its parent is gone.
            faulthandler.dump_traceback_later(request["seconds"], exit=True, file=nowhere)
            header, body = _reply(request)
            faulthandler.cancel_dump_traceback_later()
            sys.stdout.buffer.write(json.dumps({**header, "size": len(body)}).encode() + b"\n")
            sys.stdout.buffer.write(body)
            sys.stdout.buffer.flush()


def _reply(request: dict[str, Any]) -> tuple[dict[str, str], bytes]:
    try:
        _refuse_services(request["query"], request["prefixes"])
        return _answer(request)
    except SyntaxError as error:
        if _UPDATE.search(request["query"]):
            return {"refused": _NO_UPDATES}, b""
        return {"refused": _syntax_advice(request["query"], error), "unparsed": ""}, b""
    except UnicodeError:
        return {"refused": "The query is not UTF-8 text. Save it as UTF-8."}, b""
    except RefusedError as error:
        return {"refused": str(error)}, b""
    except (OSError, RuntimeError) as error:
        _index.cache_clear()
        if isinstance(error, OSError) or re.search("corrupt|storage", str(error), re.IGNORECASE):
            return {"broken": str(error)}, b""
        return {"refused": f"The query failed: {error}."}, b""


def _answer(request: dict[str, Any]) -> tuple[dict[str, str], bytes]:
    try:
        dataset: dict[str, Any] = {
            role: list(map(NamedNode, iris)) for role, iris in request.get("dataset", {}).items()
        }
    except (TypeError, ValueError) as error:
        raise RefusedError(f"A graph's name is not an IRI ({error}). Give it whole, with no angle brackets.") from None
    store, dataset = _with_graphs_merged(_index(request["index"]), dataset, request)
    results = store.query(request["query"], prefixes=request["prefixes"], **dataset)
    output = _Results()
    if isinstance(results, QueryTriples):
        syntax = RdfFormat.from_extension(request["graph_format"])
        assert syntax is not None
        serialize(results, output, syntax, prefixes=request["prefixes"] if syntax == RdfFormat.TURTLE else None)
        return {"kind": "graph", "media_type": syntax.media_type}, _checked(output.getvalue(), syntax.media_type)
    table = QueryResultsFormat.from_extension(request["rows_format"])
    assert table is not None
    results.serialize(output, table)
    kind = "boolean" if isinstance(results, QueryBoolean) else "rows"
    return {"kind": kind, "media_type": table.media_type}, _checked(output.getvalue(), table.media_type)


def _with_graphs_merged(store: Store, dataset: dict[str, Any], request: dict[str, Any]) -> tuple[Store, dict[str, Any]]:
    """pyoxigraph would count a triple once for each of the default graphs that it is in."""
    prologue, *written = request["clauses"]
    if not dataset and len(written[0]) > 1:
        Store().query(request["query"], prefixes=request["prefixes"])  # So that an error is placed in the query itself.
        for role, names in zip(("default_graph", "named_graphs"), written, strict=True):
            rows: Any = Store().query(
                f"{prologue}SELECT ?g {{ VALUES ?g {{ {' '.join(names)} }} }}", prefixes=request["prefixes"]
            )
            dataset[role] = [row[0] for row in rows]
    if len(dataset.get("default_graph", ())) < 2:
        return store, dataset
    merged = Store()
    for graph in dataset["default_graph"]:
        merged.extend(Quad(*quad.triple) for quad in store.quads_for_pattern(None, None, None, graph))
    for graph in dataset["named_graphs"]:
        merged.extend(store.quads_for_pattern(None, None, None, graph))
    return merged, dataset | {"default_graph": DefaultGraph()}


def _checked(body: bytes, media_type: str) -> bytes:
    """pyoxigraph writes what XML cannot hold, and leaves carriage returns for readers to turn into line feeds."""
    if not media_type.endswith("xml"):
        return body
    try:
        expat.ParserCreate(namespace_separator=" ").Parse(body, True)
    except expat.ExpatError:
        raise RefusedError("XML cannot hold a predicate or a control character of this answer. Ask for JSON.") from None
    return body.replace(b"\r", b"&#13;")


@lru_cache(maxsize=1)
def _index(folder: str) -> Store:
    return Store.read_only(folder)


def _refuse_services(query: str, prefixes: dict[str, str]) -> None:
    """Refuse SERVICE, the one clause that reaches outside, with the engine's own parser as the judge.

    In a string, a name or a comment the word can be misspelt and the query still parses; as a keyword it cannot.
    """
    plain = _UNICODE_ESCAPE.sub(_letter, query)
    misspelt, count = re.subn("(?i)(ser)(vice)", rf"\1x{secrets.token_hex(8)}\2", plain)
    try:
        if count:
            Store().query(misspelt, prefixes=prefixes)
    except SyntaxError:
        raise SyntaxError("it has a typing error, or it uses SERVICE, which queries may not use") from None


def _letter(escape: re.Match[str]) -> str:
    character = chr(int(escape[1] or escape[2], 16))
    return character if character.isalpha() else escape[0]


def _syntax_advice(query: str, error: SyntaxError) -> str:
    problem = " ".join(str(error).split())
    if place := re.match(r"error at (\d+):(\d+)", problem):
        line, column = map(int, place.groups())
        near = [*query.split("\n"), ""][line - 1][max(column - 30, 0) : column + 20]
        problem = f"line {line}, column {column}, near {near!r}"
    return f"The query is not valid SPARQL: {problem[:200]}. Check its spelling, order and full stops."


def _limit_memory() -> None:
    """Let a runaway query fail by itself, before the machine starts to swap."""
    if sys.platform == "linux":
        half = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
        if resource.getrlimit(resource.RLIMIT_DATA)[0] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (half, half))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


if __name__ == "__main__":
    main()
