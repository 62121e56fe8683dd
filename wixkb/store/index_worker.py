"""The process that writes a snapshot of the index. It is run as a script, with the snapshot's folder as its argument.

The first line of its input is JSON: for each graph that has changed, its triples in N-Triples, or null if it has gone.
The rest is N-Quads to add. RocksDB is kept out of the user's own process, since it hangs in any child forked from it.
"""

import io
import json
import sys
from itertools import islice
from typing import IO, Any

from pyoxigraph import BlankNode, NamedNode, Quad, RdfFormat, Store, Triple, parse

_LARGEST_TRANSACTION = 1_000_000  # Bytes of N-Quads.


def main() -> None:
    store, requests = Store(sys.argv[1]), sys.stdin.buffer
    missing: list[Quad] = []
    # All removals come first, or one might take from the default graph a triple that has only moved.
    for name, text in json.loads(requests.readline()).items():
        graph = NamedNode(name[1:-1]) if name.startswith("<") else BlankNode(name.removeprefix("_:"))
        for triple in _keep_only(store, graph, {quad.triple for quad in parse(text or "", RdfFormat.N_TRIPLES)}):
            missing += [_in_graph(triple, graph), Quad(*triple)]
        if text is None:
            store.remove_graph(graph)
    store.extend(missing)
    start = requests.read(_LARGEST_TRANSACTION)
    if len(start) < _LARGEST_TRANSACTION:
        store.load(start, RdfFormat.N_QUADS)  # The bulk loader would leave ten more files behind at each small write.
    else:
        store.bulk_load(_Resumed(start, requests), RdfFormat.N_QUADS, lenient=True)
        store.optimize()  # A tenth more time here makes every query a third quicker.
    store.flush()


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


class _Resumed(io.BytesIO):
    """A stream, with what was already read from it put back in front."""

    def __init__(self, start: bytes, rest: IO[bytes]) -> None:
        super().__init__(start)
        self._rest = rest

    def read(self, size: Any = -1) -> bytes:
        return super().read(size) or self._rest.read(size)


if __name__ == "__main__":
    main()
