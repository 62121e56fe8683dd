"""The API for whole pages: reading, teaching, keeping, saving and comparing them."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat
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
from wixkb.support.html import data_uri
from wixkb.web.drawings import lesson_json
from wixkb.web.files import attachment
from wixkb.web.request import ApiRequest

_LONGEST_SHOWN = 2600


def page(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    """Return a page as wixkb sees it, which a browser may not, and its `frame` in the units of its boxes."""
    found, jpeg = page_of(request.picture()), io.BytesIO()
    Image.fromarray(reduced(found.pixels, _LONGEST_SHOWN)).save(jpeg, "jpeg", quality=85)
    size = [side * found.scale for side in found.pixels.shape[1::-1]]
    return {"image": data_uri("image/jpeg", jpeg.getvalue()), "frame": [*found.origin, *size]}


def read(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    diagram = replace(kb.read(request.picture()), input=request.file_name)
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
        _add_paths(diagram, request)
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


def _add_paths(diagram: Diagram, request: ApiRequest) -> None:
    """Give links and wires the paths that `read` found for them. Those that a user made run between middles."""

    def through(*ids: SymbolId) -> Polyline:
        return [(round(x + w / 2), round(y + h / 2)) for x, y, w, h in (diagram.symbol(each).box for each in ids)]

    def given(name: str) -> Iterator[Any]:
        return chain(request.structure(name, list) if name in request.parameters else (), repeat(None))

    def polyline(points: Any) -> Polyline:
        try:
            return [(int(x), int(y)) for x, y in points]
        except (TypeError, ValueError, OverflowError):
            raise WixkbError("Give each path as a list of [x, y] points.") from None

    for link, path in zip(diagram.links, given("link_paths"), strict=False):
        link.path = polyline(path or through(link.source, link.target))
    diagram.wire_paths = [
        [polyline(path) for path in paths if path] if isinstance(paths, list) else [through(*wire)]
        for wire, paths in zip(diagram.wires, given("wire_paths"), strict=False)
    ]


def check(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return given_diagram(request).as_dict()


def compare(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    comparison = compare_diagrams(given_diagram(request, "model"), given_diagram(request, "attempt"))
    return comparison.as_dict() | {"svg": comparison.svg}


def given_diagram(request: ApiRequest, name: str = "diagram") -> Diagram:
    return Diagram.from_dict(request.structure(name, dict))
