"""Any file that can be imported, as facts in microtheories."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from xml.parsers import expat

import numpy as np
from pyoxigraph import DefaultGraph, Literal, RdfFormat, Triple, parse

from wixkb.cases import stated_facts
from wixkb.cases.rdf.nodes import BASE_KB, OWN_BLANK_NODE, Node, escape
from wixkb.cases.sexpr import error_at
from wixkb.cases.stated_facts import Fact
from wixkb.cases.syntax.krf import from_kif, read_sentences
from wixkb.exchange.files.formats import Logic, format_of
from wixkb.exchange.view.names import OWN_GRAPHS
from wixkb.support.digests import digest
from wixkb.support.errors import WixkbError

_Quad = tuple[Node, Node, Node, Node]
_LONGEST_ENTITY = 10_000
_DEEPEST_JSON = 500
_JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


def read_facts(path: Path, is_unwanted: Callable[[str], bool]) -> Iterator[tuple[Node, Fact]]:
    """Yield each fact of a file after its microtheory, which is `BaseKB` where the file names none.

    A quad whose text `is_unwanted` is left out, before the far slower work of taking it apart.
    """
    syntax = format_of(path)
    if syntax == Logic.PROLOG:
        raise WixkbError(f"{path} is Prolog, which wixkb exports but does not import. Export to .trig instead.")
    if isinstance(syntax, Logic):
        yield from _sentences(path)
    else:
        for subject, predicate, value, graph in _with_stable_blank_nodes(_quads(path, syntax, is_unwanted)):
            yield graph, stated_facts.from_triple((subject, predicate, value))


def line_of(path: Path, text: str) -> int:
    """Return the first line of a file that holds `text`, or 0."""
    with _opened(path) as file:
        return next((number for number, line in enumerate(file, 1) if text in line), 0)


def _sentences(path: Path) -> Iterator[tuple[Node, Fact]]:
    for name, sentence in read_sentences(path):
        match sentence:
            case ("ist", str(own), tuple(inner)) if inner and stated_facts.microtheory_node(own).startswith(OWN_GRAPHS):
                name, sentence = own, from_kif(inner)  # How a KIF export keeps each example's facts apart.
        yield BASE_KB if name is None else stated_facts.microtheory_node(name), stated_facts.from_sentence(sentence)


def _quads(path: Path, syntax: RdfFormat, is_unwanted: Callable[[str], bool]) -> Iterator[_Quad]:
    try:
        if syntax == RdfFormat.RDF_XML:
            _check_xml(path)
        elif syntax == RdfFormat.JSON_LD:
            _check_json_depth(path)
        with _opened(path) as file:
            yield from _parse(file, path, syntax, is_unwanted)
    except UnicodeDecodeError:
        with path.open(encoding="utf-8", errors="replace") as file:
            line = next(number for number, text in enumerate(file, 1) if "\ufffd" in text)
        raise error_at(path, line, "this is not UTF-8 text. Save the file as UTF-8.") from None
    except SyntaxError as error:
        problem = error.msg.partition(": ")[2] if error.msg.startswith("Parser error") else error.msg
        advice = f"{' '.join(problem.split())[:200].rstrip('.')}. Correct it, or check that the file is {syntax.name}."
        raise error_at(path, error.lineno or _line_reached(path, syntax), advice) from None


@contextmanager
def _opened(path: Path) -> Iterator[IO[str]]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield file
    except OSError as error:
        raise WixkbError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def _parse(file: Any, path: Path, syntax: RdfFormat, is_unwanted: Callable[[str], bool]) -> Iterator[_Quad]:
    # Relative IRIs are resolved against the file's name alone, so that no folder gets into an export.
    for quad in parse(file, syntax, base_iri=f"urn:wixkb:file:/{escape(path.name)}"):
        if is_unwanted(str(quad)):
            continue
        subject, predicate, value, graph = quad
        if isinstance(value, Triple) or (isinstance(value, Literal) and value.direction):
            raise SyntaxError("triple terms and text directions are RDF 1.2, and wixkb holds RDF 1.1")
        yield str(subject), str(predicate), str(value), BASE_KB if isinstance(graph, DefaultGraph) else str(graph)


def _check_xml(path: Path) -> None:
    """pyoxigraph accepts a file that was cut short, and expands entities without limit; expat does neither."""
    parser, sizes = expat.ParserCreate(), dict[str, int]()

    def declared(name: str, _: bool, value: str | None, *rest: object) -> None:
        sizes[name] = len(value or "") + sum(sizes.get(used, 0) for used in re.findall("&([^;&]+);", value or ""))
        if sizes[name] > _LONGEST_ENTITY:
            problem = f"the entity {name} stands for over {_LONGEST_ENTITY:,} characters"
            raise SyntaxError(problem, (None, parser.CurrentLineNumber, None, None))

    parser.EntityDeclHandler = declared
    try:
        with _opened(path) as file:
            while block := file.read(1 << 20):
                parser.Parse(block)
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise SyntaxError(expat.ErrorString(error.code), (None, error.lineno, None, None)) from None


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
    with _opened(path) as file:
        counter = _LineByLine(file)
        try:
            for _ in _parse(counter, path, syntax, lambda _: False):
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
