"""The API for whole pages: reading, teaching, keeping, saving and comparing them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice, repeat
from typing import Any

from PIL import Image
from starlette.responses import Response

from wixkb.diagrams.comparing import compare as compare_diagrams
from wixkb.diagrams.diagram import Diagram
from wixkb.diagrams.graph import Polyline, SymbolId
from wixkb.diagrams.outputs import SUFFIXES
from wixkb.diagrams.pages import BoxedPage
from wixkb.ink.imaging import reduced
from wixkb.ink.sources.in_hand import page_of
from wixkb.knowledge_base import KnowledgeBase
from wixkb.reports.annotated import annotated_diagram
from wixkb.support.errors import WixkbError
from wixkb.support.html import jpeg_uri
from wixkb.web.drawings import lesson_json
from wixkb.web.files import attachment
from wixkb.web.request import ApiRequest

_LONGEST_SHOWN = 2600


def page(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    """Return a page as wixkb sees it, which a browser may not, and its `frame` in the units of its boxes."""
    found = page_of(request.picture())
    image = jpeg_uri(Image.fromarray(reduced(found.pixels, _LONGEST_SHOWN)))
    size = [side * found.scale for side in found.pixels.shape[1::-1]]
    return {"image": image, "frame": [*found.origin, *size]}


def read(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return _with_paths(replace(kb.read(request.picture()), input=request.file_name))


def _with_paths(diagram: Diagram) -> dict[str, Any]:
    return diagram.as_dict() | {"link_paths": [link.path for link in diagram.links], "wire_paths": diagram.wire_paths}


def learn(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    symbols, shown = given_diagram(request).symbols, page_of(request.picture())
    if not symbols:
        raise WixkbError("The page has no boxes. Draw one around each symbol.")
    labels, boxes = [str(symbol.label) for symbol in symbols], [symbol.box for symbol in symbols]
    return lesson_json(
        kb.learn([BoxedPage(request.file_name, lambda: shown, labels, boxes)], progress=request.progress)
    )


def listing(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return {
        "diagrams": [diagram.as_dict() for diagram in kb.diagrams()],
        "pages": [{"id": each.id, "source": each.source, "boxes": len(each.boxes)} for each in kb.pages()],
    }


def keep(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return {"name": kb.keep(given_diagram(request))[0]}


def save(kb: KnowledgeBase, request: ApiRequest) -> Response:
    diagram = given_diagram(request)
    if request.text("format") == "png":
        _straighten(diagram)
        return attachment("diagram.png", [".png"], annotated_diagram(page_of(request.picture()), diagram).save)
    return attachment(
        f"diagram.{request.text('format')}",
        SUFFIXES,
        lambda path: (
            replace(diagram, input=str(path.parent / diagram.input)).save(path)
            if path.suffix == ".json"  # COCO names its pictures from its own folder.
            else diagram.save(path)
        ),
    )


def check(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return _with_paths(given_diagram(request))


def compare(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    comparison = compare_diagrams(given_diagram(request, "model"), given_diagram(request, "attempt"))
    return comparison.as_dict() | {"svg": comparison.svg}


def given_diagram(request: ApiRequest, name: str = "diagram") -> Diagram:
    """Return a diagram with the paths of ink that `read` gave, where it still has them."""
    diagram = Diagram.from_dict(reading := request.structure(name, dict))
    try:
        for link, path in zip(diagram.links, reading.get("link_paths") or (), strict=False):
            link.path = _polyline(path or ())
        given = chain(reading.get("wire_paths") or (), repeat(None))
        diagram.wire_paths = [
            [*filter(None, map(_polyline, paths or ()))] for paths in islice(given, len(diagram.wires))
        ]
    except TypeError, ValueError, OverflowError:
        raise WixkbError("Give each path as a list of [x, y] points.") from None
    return diagram


def _polyline(points: Iterable[Any]) -> Polyline:
    return [(int(x), int(y)) for x, y in points]


def _straighten(diagram: Diagram) -> None:
    """Have the links and wires that have no ink run between their symbols' middles."""

    def through(*ids: SymbolId) -> Polyline:
        return _polyline((x + w / 2, y + h / 2) for x, y, w, h in (diagram.symbol(each).box for each in ids))

    for link in diagram.links:
        link.path = link.path or through(link.source, link.target)
    diagram.wire_paths = [
        paths or [through(*wire)] for wire, paths in zip(diagram.wires, diagram.wire_paths, strict=True)
    ]
