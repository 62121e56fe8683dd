"""Diagrams written for other programs: COCO, Turtle, GraphML and Graphviz's DOT."""

import io
import json
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath

from pyoxigraph import RdfFormat, parse, serialize
lazy import networkx

from wixkb.cases.rdf.nodes import PREFIXES
from wixkb.cases.rdf.triples import with_twins
from wixkb.diagrams.facts import triples
from wixkb.diagrams.graph import SymbolGraph
from wixkb.support.errors import WixkbError
from wixkb.support.outputs import SIGNATURE, replacing, require_replaceable

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def require_writable(path: Path) -> None:
    if path.suffix.lower() not in _WRITERS:
        raise WixkbError(f"{path} names no format for diagrams. End it with {', '.join(_WRITERS)}.")
    require_replaceable(path)


def write_diagrams(diagrams: Sequence[SymbolGraph], path: str | os.PathLike[str]) -> None:
    """Write diagrams to one file, in the format that its extension names."""
    require_writable(path := Path(path))
    with replacing(path) as file:
        file.write(_WRITERS[path.suffix.lower()](diagrams, path).encode(errors="replace"))


def _coco(diagrams: Sequence[SymbolGraph], path: Path) -> str:
    """Pictures are named from the file's own folder, so that it can be taught as it is."""
    labels = sorted({str(symbol.label) for diagram in diagrams for symbol in diagram.symbols})
    images, annotations = [], list[dict[str, object]]()
    for number, diagram in enumerate(diagrams, 1):
        width, height = diagram.size or (0, 0)
        name = PurePath(os.path.relpath(diagram.input, path.parent)).as_posix()
        images.append({"id": number, "file_name": name, "width": width, "height": height})
        for symbol in diagram.symbols:
            own = {"id": len(annotations) + 1, "image_id": number, "category_id": labels.index(str(symbol.label)) + 1}
            place = {"bbox": symbol.box, "area": symbol.box[2] * symbol.box[3], "iscrowd": 0, "segmentation": []}
            annotations.append(own | place | {"score": symbol.confidence})
    categories = [{"id": number, "name": name, "supercategory": "symbol"} for number, name in enumerate(labels, 1)]
    head = {"info": {"description": SIGNATURE}, "licenses": []}
    return json.dumps(head | {"categories": categories, "images": images, "annotations": annotations}) + "\n"


def _turtle(diagrams: Sequence[SymbolGraph], _: Path) -> str:
    lines = "".join(f"{' '.join(triple)} .\n" for diagram in diagrams for triple in with_twins(triples(diagram)))
    text = serialize(parse(lines, RdfFormat.N_TRIPLES), format=RdfFormat.TURTLE, prefixes=PREFIXES)
    return f"# {SIGNATURE}\n{(text or b'').decode()}"


def _graphml(diagrams: Sequence[SymbolGraph], _: Path) -> str:
    """Several pages make one graph, in which each node says which page it is on."""
    whole = networkx.MultiDiGraph()
    for number, diagram in enumerate(diagrams, 1):
        graph, prefix = diagram.to_networkx(), f"{number}:" if len(diagrams) > 1 else ""
        whole.add_nodes_from((f"{prefix}{node}", data | {"page": diagram.input}) for node, data in graph.nodes.items())
        for source, target, data in graph.edges(data=True):
            whole.add_edge(f"{prefix}{source}", f"{prefix}{target}", f"e{whole.number_of_edges()}", **data)
    text = "\n".join(networkx.generate_graphml(whole, named_key_ids=True))
    return _NOT_IN_XML.sub("\ufffd", f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n<!-- {SIGNATURE} -->\n')


def _dot(diagrams: Sequence[SymbolGraph], _: Path) -> str:
    text = io.StringIO()
    print(f"// {SIGNATURE}\ndigraph {{\n  node [shape=box]", file=text)
    for number, diagram in enumerate(diagrams, 1):
        graph = diagram.to_networkx()
        names = {node: _quoted(f"{number}:{node}") for node in graph}
        print(f"  subgraph cluster_{number} {{\n    label={_quoted(PurePath(diagram.input).name)}", file=text)
        for node, data in graph.nodes.items():
            look = "shape=point" if data["kind"] == "wire" else f"label={_quoted(data['name'] + '?' * data['unsure'])}"
            print(f"    {names[node]} [{look}]", file=text)
        for source, target, data in graph.edges(data=True):
            look = " [dir=none]" if data["kind"] == "wire" else " [style=dashed]" if data["dashed"] else ""
            print(f"    {names[source]} -> {names[target]}{look}", file=text)
        print("  }", file=text)
    return text.getvalue() + "}\n"


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("&", "&amp;") + '"'


_WRITERS: dict[str, Callable[[Sequence[SymbolGraph], Path], str]] = {
    ".json": _coco,
    ".ttl": _turtle,
    ".graphml": _graphml,
    ".dot": _dot,
    ".gv": _dot,
}
SUFFIXES = tuple(_WRITERS)
