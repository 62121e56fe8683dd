"""A named graph of the RDF view, made on demand, and the stream that carries triples to pyoxigraph."""

import io
from collections.abc import Callable, Iterable, Sequence
from typing import IO, Any, NamedTuple

from wixkb.cases.rdf.nodes import Node, Triple
from wixkb.cases.syntax.krf import Sentence


class Graph(NamedTuple):
    """One microtheory. Listing it is cheap; its content is worked out only when called for."""

    name: Node
    version: str
    """A token that changes whenever the triples do."""
    triples: Callable[[], Iterable[Triple]]
    sentences: Callable[[], Iterable[Sentence]]
    """The same content as Lisp and Prolog would say it."""
    is_in_ontology: bool = False
    """Whether it uses only the ontology's terms, so that a user's links between other terms do not bear on it."""
    examples: Sequence[str] = ()
    """The ids of the examples that it is worked out from, if it is worked out from no other knowledge."""
    growth: Graph | None = None
    """An earlier version, with the triples that have to be added to it."""


def as_nquads(triples: Iterable[Triple], graph: Node = "") -> str:
    """Return triples as N-Quads, in the default graph unless another is named."""
    return "".join([f"{subject} {predicate} {value} {graph} .\n" for subject, predicate, value in triples])


def as_file(texts: Iterable[str]) -> IO[bytes]:
    """Return a file that reads as the texts joined, without holding more than one of them."""
    return io.BufferedReader(_Joined(texts))


class _Joined(io.RawIOBase):
    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = filter(None, texts)
        self._current = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._current.readinto(buffer):
            return count
        self._current = io.BytesIO(next(self._texts, "").encode())
        return self._current.readinto(buffer)
