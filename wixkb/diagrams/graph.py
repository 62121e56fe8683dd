"""What a diagram holds: symbols, the arrows between them, and the wires that join them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

lazy import networkx

from wixkb.ink import Box, Drawing
from wixkb.learning.labels import Label
from wixkb.support.errors import WixkbError

type SymbolId = int | str
type Polyline = list[tuple[int, int]]


@dataclass
class Symbol:
    """Boxes are x, y, width and height, in the picture's own pixels."""

    id: SymbolId
    label: Label
    box: Box
    confidence: float = 1.0
    unsure: bool = False
    caption_box: Box | None = None
    """Around the handwriting that is in it or beside it."""
    caption: str | None = None
    """What a user says is written there."""
    drawing: Drawing | None = field(default=None, repr=False, compare=False)
    """Its ink, for `KnowledgeBase.explain`, if it was read from a page."""

    @property
    def name(self) -> str:
        return self.caption or f"{self.label} {self.id}"


@dataclass
class Link:
    """An arrow or a dashed line."""

    source: SymbolId
    target: SymbolId
    dashed: bool = False
    caption_box: Box | None = None
    path: Polyline = field(default_factory=list, repr=False, compare=False)


@dataclass
class SymbolGraph:
    """
    >>> diagram = SymbolGraph.from_dict({"symbols": [{"id": 1, "label": "lamp", "box": [0, 0, 9, 9], "caption": "L1"}]})
    >>> diagram.symbol(1).name, diagram.wires
    ('L1', [])
    """

    symbols: list[Symbol] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    wires: list[list[SymbolId]] = field(default_factory=list)
    """For each plain line, with all its branches, the symbols that it joins."""
    input: str = "picture"
    size: tuple[int, int] | None = None
    """The picture's width and height."""
    wire_paths: list[list[Polyline]] = field(default_factory=list, repr=False, compare=False)

    def symbol(self, id_or_caption: SymbolId) -> Symbol:
        """An id comes before a caption that is spelled like it."""
        named = {each.caption: each for each in reversed(self.symbols)} | {str(each.id): each for each in self.symbols}
        if str(id_or_caption) in named:
            return named[str(id_or_caption)]
        raise WixkbError(f"{self.input} has no symbol {id_or_caption!r}. `wixkb read` lists their ids.")

    def without_ink(self) -> Self:
        """Return a copy that takes little memory."""
        return replace(self, symbols=[replace(symbol, drawing=None) for symbol in self.symbols])

    def as_dict(self) -> dict[str, Any]:
        """Return what `wixkb read --json` prints."""

        def fields(thing: object, *names: str) -> dict[str, Any]:
            return {name: list(value) if isinstance(value := getattr(thing, name), tuple) else value for name in names}

        of_a_symbol = ("id", "label", "confidence", "unsure", "box", "caption_box", "caption")
        return fields(self, "input", "size") | {
            "symbols": [fields(symbol, *of_a_symbol) for symbol in self.symbols],
            "links": [fields(link, "source", "target", "dashed", "caption_box") for link in self.links],
            "wires": [list(wire) for wire in self.wires],
        }

    @classmethod
    def from_dict(cls, reading: Mapping[str, Any]) -> Self:
        """Read what `as_dict` gives. Only each symbol's id, label and box are needed."""
        try:
            symbols = [_symbol(each) for each in reading["symbols"]]
            links = [
                Link(
                    _tidied(each["source"]),
                    _tidied(each["target"]),
                    bool(each.get("dashed")),
                    _optional_box(each.get("caption_box")),
                )
                for each in reading.get("links") or ()
            ]
            wires, ids = (
                [[*map(_tidied, wire)] for wire in reading.get("wires") or ()],
                {symbol.id for symbol in symbols},
            )
            joined = {*(link.source, link.target) for link in links}.union(*wires)
            size = (int(given[0]), int(given[1])) if (given := reading.get("size")) else None
        except KeyError as error:
            raise WixkbError(f"The diagram lacks a field {error}. Give what `wixkb read --json` prints.") from None
        except (AttributeError, IndexError, TypeError, ValueError) as error:
            raise WixkbError(f"That is not a diagram ({error}). Give what `wixkb read --json` prints.") from None
        if len(set(map(str, ids))) < len(symbols):
            raise WixkbError("Two of the diagram's symbols have the same id. Give each its own.")
        if strays := joined - ids:
            raise WixkbError(f"The diagram joins {strays.pop()!r}, which is no symbol's id. Correct or remove that.")
        return cls(symbols, links, wires, str(reading.get("input", "picture")), size)

    def to_networkx(self) -> networkx.MultiDiGraph:
        """Return a node for each symbol and each wire. Edges are arrows, dashed lines, and from symbols to wires."""
        graph = networkx.MultiDiGraph(name=self.input)
        for each in self.symbols:
            place = dict(zip(("x", "y", "width", "height"), each.box, strict=True))
            told = {"label": str(each.label), "name": each.name, "confidence": each.confidence, "unsure": each.unsure}
            graph.add_node(each.id, kind="symbol", **told, **place)
        for link in self.links:
            graph.add_edge(link.source, link.target, kind="arrow", dashed=link.dashed)
        for number, wire in enumerate(self.wires, 1):
            graph.add_node(f"wire {number}", kind="wire")
            graph.add_edges_from((symbol, f"wire {number}", {"kind": "wire"}) for symbol in wire)
        return graph


def _tidied(value: Any) -> Any:
    """A reading may have been corrected by hand, or have passed through a program that has no integers."""
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value.strip() if isinstance(value, str) else value


def _symbol(given: Mapping[str, Any]) -> Symbol:
    id_, label, caption = _tidied(given["id"]), _tidied(given["label"]), _tidied(given.get("caption"))
    if not (isinstance(id_, int | str) and isinstance(label, int | str) and isinstance(caption, str | None)):
        raise TypeError("an id, label or caption is neither text nor an integer")
    confidence, caption_box = float(given.get("confidence", 1)), _optional_box(given.get("caption_box"))
    return Symbol(id_, label, _box(given["box"]), confidence, bool(given.get("unsure")), caption_box, caption or None)


def _box(given: Any) -> Box:
    x, y, width, height = (value if isinstance(value, int) else float(value) for value in given)
    if not (math.isfinite(x + y + width + height) and width > 0 and height > 0):
        raise ValueError(f"the box {given} has no size")
    return x, y, width, height  # type: ignore[return-value]


def _optional_box(given: Any) -> Box | None:
    return None if given is None else _box(given)
