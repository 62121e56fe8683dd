"""Named graphs written out in each format, with a word on whatever the format cannot hold."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from pyoxigraph import RdfFormat, parse, serialize

from wixkb.cases import format_term
from wixkb.cases.ontology import RDF
from wixkb.cases.rdf.nodes import BASE_KB, PREFIXES, Node, Triple, node_term
from wixkb.cases.rdf.triples import with_twins
from wixkb.cases.stated_facts import microtheory_name
from wixkb.cases.syntax.krf import in_kif
from wixkb.exchange.files.formats import Logic
from wixkb.exchange.files.prolog_export import prolog_texts
from wixkb.exchange.view.graphs import Graph, as_file, as_nquads
from wixkb.exchange.view.names import EXAMPLE, ITEM, OWN_GRAPHS
from wixkb.support.errors import WixkbError
from wixkb.support.outputs import SIGNATURE
from wixkb.support.progress import Progress
from wixkb.support.version import FORMAT_VERSION

_NOT_IN_XML = re.compile(r"\\[bf]|\\u00[01].|\\uFFF[EF]|[\ufffe\uffff]|(\\\\)")  # As N-Triples escapes them.
_XML_NAME_AT_END = re.compile(r"[^\W\d][\w.-]*>$")
_XML_SYNTAX_NAMES = {
    f"<{RDF}{name}>"
    for name in ("RDF", "Description", "ID", "about", "parseType", "resource", "li", "nodeID", "datatype")
}
_PREFIXES = {prefix: start for prefix, start in PREFIXES.items() if prefix != "wixkb"}  # Scenes have odd names.
_STAMP = f"{SIGNATURE}, in format version {FORMAT_VERSION}"
_WRAPPINGS: dict[RdfFormat | Logic, tuple[str, str]] = {
    RdfFormat.RDF_XML: ("", f"\n<!-- {_STAMP} -->\n"),
    RdfFormat.JSON_LD: (f'{{"@context": {{"{_STAMP}": null}}, "@graph": ', "}\n"),
    Logic.KRF: (f";;; {_STAMP}\n", ""),
    Logic.KIF: (f";;; {_STAMP}\n", ""),
    Logic.PROLOG: (f"% {_STAMP}\n", ""),
}
"""What stands before and after an export, to say what made it. JSON-LD has no comments, but has terms for nothing."""
_KEEP_ALL = "Use .trig to keep everything."


def write(file: IO[bytes], graphs: list[Graph], syntax: RdfFormat | Logic, progress: Progress) -> list[str]:
    """Write graphs to a file, and return a sentence for each kind of thing that the format dropped."""

    def each() -> Iterator[Graph]:
        for done, graph in enumerate(graphs):
            progress("Exporting", done, len(graphs))
            yield graph

    dropped = _dropped([graph.name for graph in graphs], syntax)
    before, after = _WRAPPINGS.get(syntax, (f"# {_STAMP}\n", ""))
    if syntax == Logic.KRF and any(graph.name.startswith(OWN_GRAPHS) for graph in graphs):
        after = "(in-microtheory BaseKB)\n"  # Or a fact that is typed at the end would be one of an example's.
    file.write(before.encode())
    if isinstance(syntax, Logic):
        texts = prolog_texts(each()) if syntax == Logic.PROLOG else _lisp_texts(each(), syntax)
        file.writelines(text.encode() for text in texts)
    elif unwritten := _write_rdf(file, each(), syntax):
        first = " ".join(unwritten[0])[:200]
        if any(subject.startswith(OWN_GRAPHS) for subject, _, _ in unwritten):  # It could not be imported.
            raise WixkbError(f"XML cannot hold the control character in a label or a file's name. {_KEEP_ALL}")
        dropped.append(f"XML has no way to write {len(unwritten)} of the triples, such as {first}. {_KEEP_ALL}")
    file.write(after.encode())
    return dropped


def _dropped(names: list[Node], syntax: RdfFormat | Logic) -> list[str]:
    if syntax == Logic.PROLOG:
        return [f"Prolog drops ink, settings, datatypes and language tags, and cannot be imported. {_KEEP_ALL}"]
    if syntax == Logic.KRF or (isinstance(syntax, RdfFormat) and syntax.supports_datasets):
        return []
    theirs = [format_term(node_term(name)) for name in names if name != BASE_KB and not name.startswith(OWN_GRAPHS)]
    lost = []
    if theirs:
        lost.append(f"which microtheory each fact is in ({', '.join(theirs[:5])}{', ...' if theirs[5:] else ''})")
    if syntax != Logic.KIF and any(name.startswith(OWN_GRAPHS) for name in names):
        lost.append("the graph of each example, generalisation and scene, which an import works out again")
    return [f"{syntax.name} has no named graphs, so it drops {', and '.join(lost)}. {_KEEP_ALL}"] if lost else []


def _write_rdf(file: IO[bytes], graphs: Iterable[Graph], syntax: RdfFormat) -> list[Triple]:
    """Write graphs as RDF, and return the triples that could not be."""
    unwritten: list[Triple] = []

    def texts() -> Iterator[str]:
        for graph in graphs:
            by_subject: dict[Node, dict[Triple, None]] = {}
            for triple in with_twins(graph.triples()):
                if syntax == RdfFormat.RDF_XML and not _fits_xml(triple):
                    unwritten.append(triple)
                else:
                    by_subject.setdefault(triple[0], {})[triple] = None
            name = graph.name if syntax.supports_datasets and graph.name != BASE_KB else ""
            yield as_nquads((*triples for triples in by_subject.values()), name)

    if syntax in (RdfFormat.N_QUADS, RdfFormat.N_TRIPLES):
        file.writelines(text.encode() for text in texts())
    else:
        output = _CarriageReturnsEscaped(file) if syntax == RdfFormat.RDF_XML else file
        prefixes = {} if syntax == RdfFormat.JSON_LD else _PREFIXES
        serialize(parse(as_file(texts()), RdfFormat.N_QUADS, lenient=True), output, syntax, prefixes=prefixes)
    return unwritten


def _fits_xml(triple: Triple) -> bool:
    _, predicate, value = triple
    has_control = value.startswith('"') and any(not found[1] for found in _NOT_IN_XML.finditer(value))
    return not has_control and predicate not in _XML_SYNTAX_NAMES and _XML_NAME_AT_END.search(predicate) is not None


class _CarriageReturnsEscaped(io.BytesIO):
    """Passes XML on to a file. pyoxigraph leaves carriage returns bare, and readers would make them line feeds."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def write(self, data: Any) -> int:
        self._file.write(bytes(data).replace(b"\r", b"&#13;"))
        return len(data)


def _lisp_texts(graphs: Iterable[Graph], syntax: Logic) -> Iterator[str]:
    for graph in graphs:
        name, sentences = microtheory_name(graph.name), graph.sentences()
        if syntax == Logic.KRF:
            lines = list(map(format_term, [("in-microtheory", name), *sentences]))
        elif graph.name.startswith((EXAMPLE, ITEM)):
            lines = [format_term(("ist", name, in_kif(sentence))) for sentence in sentences]
        else:
            lines = [format_term(in_kif(sentence)) for sentence in sentences]
        yield "\n".join(lines) + "\n\n"
