"""The process that writes a snapshot of the index. It is run as a script, with the snapshot's folder as its argument.

The first line of its input is JSON: for each graph that has changed, its triples in N-Triples, or null if it has gone.
The rest is N-Quads to add. Its one reply is null, or what went wrong.

RocksDB is kept out of the user's own process, since it hangs in any child forked from it.
"""

import json
import sys
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import IO

from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, Store, Triple, parse

_LARGEST_TRANSACTION = 1_000_000  # Bytes of N-Quads.
_BATCH = 16_000_000
_LOADERS = 2


def main() -> None:
    try:
        _write(Store(sys.argv[1]), sys.stdin.buffer)
        print("null")
    except (OSError, RuntimeError, SyntaxError) as error:
        print(json.dumps(repr(error)))


def _write(store: Store, requests: IO[bytes]) -> None:
    missing: list[Quad] = []
    # All removals come first, or one might take from the default graph a triple that has only moved.
    for name, text in json.loads(requests.readline()).items():
        graph = NamedNode(name[1:-1]) if name.startswith("<") else BlankNode(name.removeprefix("_:"))
        for triple in _keep_only(store, graph, {quad.triple for quad in parse(text or "", RdfFormat.N_TRIPLES)}):
            missing += [_in_graph(triple, graph), Quad(*triple)]
        if text is None:
            store.remove_graph(graph)
    store.extend(missing)
    start = _lines(requests, _BATCH)
    if len(start) < _LARGEST_TRANSACTION:
        store.extend(parse(start, RdfFormat.N_QUADS))  # The bulk loader would leave ten more files at each small write.
    else:
        _load_in_bulk(store, start, requests)
        store.optimize()  # A tenth more time here makes every query a third quicker.
    store.flush()


def _lines(stream: IO[bytes], size: int) -> bytes:
    return stream.read(size) + stream.readline()


def _load_in_bulk(store: Store, batch: bytes, rest: IO[bytes]) -> None:
    """Load each batch while the next is being worked out, with only a few of them in memory."""
    loading: deque[Future[None]] = deque()
    with ThreadPoolExecutor(_LOADERS) as loaders:
        while batch:
            loading.append(loaders.submit(_load, store, batch))
            if len(loading) > _LOADERS:
                loading.popleft().result()
            batch = _lines(rest, _BATCH)
    for load in loading:
        load.result()


def _load(store: Store, batch: bytes) -> None:
    if b"_:" in batch:  # The quicker loader renames blank nodes, which would part one from its other triples.
        store.bulk_extend(parse(batch, RdfFormat.N_QUADS, lenient=True))
    else:
        store.bulk_load(batch, RdfFormat.N_QUADS, lenient=True)


def _keep_only(store: Store, graph: NamedNode | BlankNode, wanted: set[Triple]) -> set[Triple]:
    """Remove from a graph all but the `wanted` triples, and return those of them that it lacks."""
    held = {quad.triple for quad in store.quads_for_pattern(None, None, None, graph)}
    for triple in held - wanted:
        store.remove(_in_graph(triple, graph))
        if len(list(islice(store.quads_for_pattern(*triple), 2))) == 1:
            store.remove(Quad(*triple))
    return wanted - held


def _in_graph(triple: Triple, graph: NamedNode | BlankNode) -> Quad:
    return Quad(triple.subject, triple.predicate, triple.object, graph)


if __name__ == "__main__":
    main()
