"""Pen strokes in the W3C's Ink Markup Language."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from wixkb.ink import limits
from wixkb.ink.drawing import Strokes
from wixkb.ink.sources.formats.markup import local_name
from wixkb.support.errors import WixkbError

Points = NDArray[np.float64]

_VALUE = re.compile(r"""([!'"]?)\s*([-+]?(?:#[\dA-Fa-f]+|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|[TF*?])""")
_XML_ID = "{http://www.w3.org/XML/1998/namespace}id"
_MILLIMETRES = {"m": 1000, "cm": 10, "mm": 1, "himetric": 0.01, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6}
_MOST_REFERENCES = 20


class _Context(NamedTuple):
    """How a trace's numbers are read. Each field is the element that says so, if any does."""

    traceFormat: Element | None = None
    inkSource: Element | None = None
    canvasTransform: Element | None = None


def inkml_strokes(root: Element) -> Strokes:
    traces = drawn_traces(root)
    return Strokes(list({id(points): points for points in traces.values()}.values()))


def drawn_traces(root: Element) -> dict[Element, Points]:
    """Return the points of each trace and view of one that is drawn, and not only defined or made above the paper."""
    if sum((each.text or "").count(",") for each in root.iter()) > limits.STROKE_POINTS:
        raise WixkbError(f"it has more than the limit of {limits.STROKE_POINTS:,} points. Simplify it.")
    document = _Document(root)
    drawn = {element: document.points(element) for element in _drawn(root)}
    if sum({id(points): len(points) for points in drawn.values()}.values()) > limits.STROKE_POINTS:
        raise WixkbError(f"it has more than the limit of {limits.STROKE_POINTS:,} points. Simplify it.")
    return drawn


def _drawn(parent: Element) -> Iterator[Element]:
    for element in parent:
        if (name := local_name(element.tag)) == "trace" or (name == "traceView" and "traceDataRef" in element.attrib):
            yield element
        elif name != "definitions":
            yield from _drawn(element)


class _Document:
    def __init__(self, root: Element) -> None:
        self._by_id = {each.get(_XML_ID, each.get("id")): each for each in root.iter()}
        self._contexts: dict[Element, _Context] = {}
        self._points: dict[Element, Points] = {}
        self._unit: float | None = None
        defined = [each for each in root.iter() if local_name(each.tag) == "traceFormat"]
        self._walk(root, _Context(defined[0] if len(defined) == 1 else None))

    def points(self, element: Element) -> Points:
        if local_name(element.tag) == "traceView":
            viewed = self._target(element.attrib["traceDataRef"])
            ends = element.get("from", "1"), element.get("to", "0")
            if local_name(viewed.tag) != "trace" or not all(map(str.isdecimal, ends)):
                if ends == ("1", "0") and viewed in self._points:
                    return self._points[viewed]
                raise WixkbError("it has a view of a group of traces, which is not supported. Export plain traces.")
            return (
                self.points(viewed)
                if ends == ("1", "0")
                else self.points(viewed)[max(int(ends[0]) - 1, 0) : int(ends[1]) or None]
            )
        if element not in self._points:
            self._points[element] = np.empty((0, 2)) if element.get("type") == "penUp" else self._read(element)
        return self._points[element]

    def _walk(self, parent: Element, context: _Context, is_drawn: bool = True) -> None:
        """Note each trace's context. Outside the definitions, one holds until the next."""
        for element in parent:
            name = local_name(element.tag)
            own = self._within(self._target(ref), _Context()) if (ref := element.get("contextRef")) else context
            if name == "context" and is_drawn:
                context = self._within(element, context)
            elif name in _Context._fields and is_drawn:
                context = context._replace(**{name: element})
            elif name == "trace":
                self._contexts[element] = own
            else:
                self._walk(element, own, is_drawn and name != "definitions")
                if is_drawn and name == "traceGroup":
                    self._points[element] = np.empty((0, 2))  # Its traces are drawn already.

    def _within(self, element: Element, context: _Context, depth: int = 0) -> _Context:
        if depth > _MOST_REFERENCES:
            raise WixkbError("its contexts refer to one another in a circle. Export the file again.")
        if ref := element.get("contextRef"):
            context = self._within(self._target(ref), _Context(), depth + 1)
        parts = {name: self._target(ref) for name in _Context._fields if (ref := element.get(f"{name}Ref"))}
        parts |= {local_name(each.tag): each for each in element if local_name(each.tag) in _Context._fields}
        if "inkSource" in parts and (own := next(_named(parts["inkSource"], "traceFormat"), None)) is not None:
            parts.setdefault("traceFormat", own)
        return context._replace(**parts)

    def _target(self, reference: str) -> Element:
        if (name := reference.removeprefix("#")).startswith("Default"):
            return self._by_id.get(name, Element(name))
        if name not in self._by_id:
            raise WixkbError(f"it refers to {reference!r}, which is not in the file. Export it as one file.")
        return self._by_id[name]

    def _read(self, trace: Element) -> Points:
        context = self._contexts.get(trace, _Context())
        channels = list(_named(context.traceFormat, "channel")) or [Element("channel", name=name) for name in "XY"]
        names = [channel.get("name") for channel in channels]
        if "X" not in names or "Y" not in names:
            raise WixkbError("its traces have no X and Y channels. Export the file again.")
        columns = names.index("X"), names.index("Y")
        values = [_VALUE.findall(point) for point in (trace.text or "").split(",") if point.strip()]
        if any(len(point) <= max(columns) for point in values):
            raise WixkbError("a trace has a point without both X and Y. Export the file again.")
        points = np.transpose([_channel([point[column] for point in values]) for column in columns]).reshape(-1, 2)
        steps = np.array([_step(channels[column], context.inkSource) for column in columns])
        self._unit = self._unit or abs(steps[0])  # Boxes are in the units of the first trace's X.
        return _transformed(points * steps / self._unit, context.canvasTransform, [*columns])


def _named(parent: Element | None, name: str) -> Iterator[Element]:
    return (each for each in (() if parent is None else parent.iter()) if local_name(each.tag) == name)


def _step(channel: Element, source: Element | None) -> float:
    """Return how far the pen goes for one count, and which way."""
    step, units = -1.0 if channel.get("orientation") == "-ve" else 1.0, channel.get("units", "")
    for each in _named(source, "channelProperty"):
        if (each.get("channel"), each.get("name")) == (channel.get("name"), "resolution"):
            step, units = step / (float(each.get("value", 1)) or 1), each.get("units", units).removeprefix("1/")
    return step * _MILLIMETRES.get(units, 1)


def _transformed(points: Points, transform: Element | None, columns: list[int]) -> Points:
    mapping = next(_named(transform, "mapping"), None)
    if mapping is None or mapping.get("type") in ("identity", "unknown", None):
        return points
    if (affine := next(_named(mapping, "affine"), None)) is None or mapping.get("type") != "affine":
        raise WixkbError(
            f"its canvas has a mapping of type {mapping.get('type')!r}, which is not supported. Export it as SVG."
        )
    matrix = np.array([row.split() for row in (affine.text or "").split(",") if row.strip()], float)
    if matrix.ndim != 2 or min(len(matrix), matrix.shape[1] - 1) <= max(columns):
        raise WixkbError("its canvas has an affine mapping that does not cover X and Y. Export the file again.")
    return np.asarray(points @ matrix[np.ix_(columns, columns)].T + matrix[columns, -1])


def _channel(values: list[tuple[str, str]]) -> list[float]:
    """Decode one channel. A prefix holds until the next: ! explicit, ' first difference, " second difference.

    >>> _channel([("", "#A"), ("'", "2"), ('"', "1"), ("", "0")])
    [10.0, 12.0, 15.0, 18.0]
    """
    positions = []
    mode, position, velocity, value = "!", 0.0, 0.0, 0.0
    for prefix, text in values:
        mode = prefix or mode
        if text not in "TF*?":
            value = float(int(text.replace("#", ""), 16) if "#" in text else text)
        velocity = value - position if mode == "!" else value if mode == "'" else velocity + value
        position += velocity
        positions.append(position)
    return positions
