"""Any file that can be imported, as facts in microtheories."""

import gzip
import io
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from pyoxigraph import DefaultGraph, Literal, RdfFormat, Triple, parse

from wixkb.cases import Case, Term, stated_facts
from wixkb.cases.graphs import case_of_knowledge
from wixkb.cases.rdf.hierarchy import Hierarchy
from wixkb.cases.rdf.nodes import BASE_KB, OWN_BLANK_NODE, Node, escape
from wixkb.cases.sexpr import error_at, read_text
from wixkb.cases.stated_facts import Fact
from wixkb.cases.syntax.krf import Sentence, read_sentences
from wixkb.exchange.files.formats import Logic, format_of, is_rdf, uncompressed
from wixkb.exchange.files.xml_text import plain_xml
from wixkb.reasoning.prolog_text import read_prolog
from wixkb.support.digests import digest
from wixkb.support.errors import WixkbError
from wixkb.support.outputs import SIGNATURE

_Quad = tuple[Node, Node, Node, Node]
_TURTLE = re.compile(r"\s*(#|@|prefix\s|base\s|<\w+:[^\s>]*>\s+[a<])", re.IGNORECASE)
_DEEPEST_JSON = 500
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


def read_facts(path: Path, is_unwanted: Callable[[str], bool], prefixes: dict[str, str]) -> Iterator[tuple[Node, Fact]]:
    """Yield each fact of a file after its microtheory, which is `BaseKB` where the file names none.

    A quad whose text `is_unwanted` is left out, before the far slower work of taking it apart.
    The prefixes that the file declares are put in `prefixes`.
    """
    syntax = format_of(uncompressed(path) if is_rdf(path) else path)
    if isinstance(syntax, Logic):
        for name, sentence in _prolog_sentences(path) if syntax == Logic.PROLOG else read_sentences(path):
            yield BASE_KB if name is None else stated_facts.microtheory_node(name), stated_facts.from_sentence(sentence)
    else:
        if path.suffix.lower() == ".owl" and _TURTLE.match(_start_of(path)):
            syntax = RdfFormat.TURTLE  # Protégé gives every syntax this extension.
        for subject, predicate, value, graph in _with_stable_blank_nodes(_quads(path, syntax, is_unwanted, prefixes)):
            yield graph, stated_facts.from_triple((subject, predicate, value))


def line_of(path: Path, text: str) -> int:
    """Return the first line of a file that holds `text`, or 0."""
    with _opened(path, "replace") as file:
        return next((number for number, line in enumerate(file, 1) if text in line), 0)


def read_graph_case(path: Path) -> Case:
    """Return all that an RDF file says as one case."""
    facts = [fact for _, fact in read_facts(path, lambda _: False, {})]
    return case_of_knowledge(stated_facts.as_terms(facts), Hierarchy(stated_facts.links(facts)), path.stem)


def _prolog_sentences(path: Path) -> Iterator[tuple[Term | None, Sentence]]:
    text = read_text(path)
    if text.startswith(f"% {SIGNATURE}"):
        raise WixkbError(
            f"{path} is a Prolog export, which runs in swipl but cannot be imported. Export to .trig instead."
        )
    return read_prolog(text, path)


def _quads(
    path: Path, syntax: RdfFormat, is_unwanted: Callable[[str], bool], prefixes: dict[str, str]
) -> Iterator[_Quad]:
    try:
        if syntax == RdfFormat.JSON_LD:
            _check_json_depth(path)
        with _text_of(path, syntax) as file:
            yield from _parse(file, path, syntax, is_unwanted, prefixes)
    except UnicodeDecodeError:
        with _opened(path, "replace") as file:
            line = next(number for number, text in enumerate(file, 1) if "\ufffd" in text)
        raise error_at(path, line, "this is not UTF-8 text. Save the file as UTF-8.") from None
    except SyntaxError as error:
        problem = error.msg.partition(": ")[2] if error.msg.startswith("Parser error") else error.msg
        advice = f"{' '.join(problem.split())[:200].rstrip('.')}. Correct it, or check that the file is {syntax.name}."
        raise error_at(path, error.lineno or _line_reached(path, syntax), advice) from None


@contextmanager
def _opened(path: Path, errors: str = "strict") -> Iterator[IO[str]]:
    try:
        with (open if uncompressed(path) == path else gzip.open)(
            path, "rt", encoding="utf-8-sig", errors=errors, newline=""
        ) as file:
            yield cast(IO[str], file)
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise WixkbError(f"{path} is not a whole gzip file. Download or compress it again.") from None
    except OSError as error:
        raise WixkbError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def _start_of(path: Path) -> str:
    with _opened(path, "replace") as file:
        return file.read(1000)


def _parse(
    file: Any, path: Path, syntax: RdfFormat, is_unwanted: Callable[[str], bool], prefixes: dict[str, str]
) -> Iterator[_Quad]:
    # A digest of the folder keeps two files' `<#me>` apart, and keeps the folder's name out of an export.
    folder = digest(str(path.resolve().parent))[:12]
    quads = parse(file, syntax, base_iri=f"urn:wixkb:file:/{folder}/{escape(uncompressed(path).name)}")
    for quad in quads:
        if is_unwanted(str(quad)):
            continue
        subject, predicate, value, graph = quad
        if isinstance(value, Triple) or (isinstance(value, Literal) and value.direction):
            raise SyntaxError("triple terms and text directions are RDF 1.2, and wixkb holds RDF 1.1")
        yield str(subject), str(predicate), str(value), BASE_KB if isinstance(graph, DefaultGraph) else str(graph)
    prefixes.update(quads.prefixes)


def _text_of(path: Path, syntax: RdfFormat) -> AbstractContextManager[IO[str]]:
    if syntax != RdfFormat.RDF_XML:
        return _opened(path)
    with _opened(path) as file:
        return io.StringIO(plain_xml(cast(Any, file).buffer))


def _check_json_depth(path: Path) -> None:
    """pyoxigraph's time grows with the square of the nesting."""
    with _opened(path) as file:
        bare = np.frombuffer(_JSON_STRING.sub("", file.read()).encode(), np.uint8)
    marks = bare[np.isin(bare, list(b"{}[]\n"))]
    depths = np.cumsum(np.isin(marks, list(b"{[")).astype(np.int8) - np.isin(marks, list(b"}]")), dtype=np.int32)
    if depths.max(initial=0) > _DEEPEST_JSON:
        line = 1 + int(np.count_nonzero(marks[: np.argmax(depths > _DEEPEST_JSON)] == ord("\n")))
        raise SyntaxError(f"this nests more than {_DEEPEST_JSON} deep", (None, line, None, None))


def _line_reached(path: Path, syntax: RdfFormat) -> int:
    """Return the line of an error that came without one, by feeding the parser a line at a time."""
    with _text_of(path, syntax) as file:
        counter = _LineByLine(file)
        try:
            for _ in _parse(counter, path, syntax, lambda _: False, {}):
                pass
        except SyntaxError:
            return counter.line
    return 0


class _LineByLine(io.TextIOBase):
    def __init__(self, file: IO[str]) -> None:
        self._file = file
        self._ended = True
        self.line = 0

    def read(self, size: int | None = -1, /) -> str:
        text = self._file.readline(-1 if size is None else size)
        self.line += bool(text) and self._ended
        self._ended = text.endswith("\n")
        return text


def _with_stable_blank_nodes(quads: Iterable[_Quad]) -> Iterator[_Quad]:
    """Name each blank node after all that is said about its cluster.

    The same file then adds nothing the second time, while two files' `_:b0` stay apart.
    """
    waiting: list[tuple[_Quad, list[Node]]] = []
    leaders: dict[Node, Node] = {}

    def leader(node: Node) -> Node:
        while leaders.setdefault(node, node) != node:
            leaders[node] = node = leaders[leaders[node]]
        return node

    for quad in quads:
        if blanks := [node for node in quad if node[0] == "_" and not OWN_BLANK_NODE.fullmatch(node)]:
            waiting.append((quad, blanks))
            for other in blanks[1:]:
                leaders[leader(other)] = leader(blanks[0])
        else:
            yield quad
    clusters: dict[Node, list[_Quad]] = defaultdict(list)
    for quad, blanks in waiting:
        clusters[leader(blanks[0])].append(quad)
    seen: Counter[str] = Counter()
    for cluster in clusters.values():
        numbers: dict[Node, int] = {}
        shape = digest(
            [[numbers.setdefault(node, len(numbers)) if node in leaders else node for node in quad] for quad in cluster]
        )
        seen[shape] += 1
        names = {node: f"_:wix{digest(shape, seen[shape], number)}" for node, number in numbers.items()}
        for subject, predicate, value, graph in cluster:
            yield names.get(subject, subject), predicate, names.get(value, value), names.get(graph, graph)
