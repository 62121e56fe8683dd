"""Pen strokes in the W3C's Ink Markup Language."""

import re
from xml.etree.ElementTree import Element

from wixkb.ink import limits
from wixkb.ink.drawing import Strokes
from wixkb.ink.sources.formats.markup import local_name
from wixkb.support.errors import WixkbError

_VALUE = re.compile(r"""([!'"]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[TF*?])""")


def drawn_traces(root: Element) -> list[Element]:
    return [element for element in root.iter() if local_name(element.tag) == "trace" and element.get("type") != "penUp"]


def inkml_strokes(root: Element) -> Strokes:
    """Return the traces that the pen drew, leaving out those made above the paper."""
    channels = [element for element in root.iter() if local_name(element.tag) == "channel"]
    names = [channel.get("name") for channel in channels]
    columns = (names.index("X"), names.index("Y")) if "X" in names and "Y" in names else (0, 1)
    x_sign, y_sign = (-1 if names[i:] and channels[i].get("orientation") == "-ve" else 1 for i in columns)
    traces = [element.text or "" for element in drawn_traces(root)]
    if sum(trace.count(",") for trace in traces) > limits.STROKE_POINTS:
        raise WixkbError(f"it has more than the limit of {limits.STROKE_POINTS:,} points. Simplify it.")
    lines: list[list[tuple[float, float]]] = []
    for trace in traces:
        points = [_VALUE.findall(point) for point in trace.split(",") if point.strip()]
        if any(len(point) <= max(columns) for point in points):
            raise WixkbError(f"trace {len(lines) + 1} has a point without both X and Y. Export the file again.")
        xs, ys = (_channel([point[column] for point in points]) for column in columns)
        lines.append([(x * x_sign, y * y_sign) for x, y in zip(xs, ys, strict=True)])
    return Strokes(lines)


def _channel(values: list[tuple[str, str]]) -> list[float]:
    """Decode one channel. A prefix holds until the next: ! explicit, ' first difference, " second difference.

    >>> _channel([("", "10"), ("'", "2"), ('"', "1"), ("", "0")])
    [10.0, 12.0, 15.0, 18.0]
    """
    positions = []
    mode, position, velocity, value = "!", 0.0, 0.0, 0.0
    for prefix, text in values:
        mode = prefix or mode
        value = value if text in "TF*?" else float(text)
        velocity = value - position if mode == "!" else value if mode == "'" else velocity + value
        position += velocity
        positions.append(position)
    return positions
