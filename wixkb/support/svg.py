"""SVG that can be put in any page: no script, no style and no reference to anything outside."""

from collections.abc import Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Line = NDArray[Any]

COLOURS = ("#0072b2", "#d55e00", "#009e73", "#b5579a", "#b07800", "#3a97c9", "#5b4bb7", "#6b7d1e")
"""After Okabe and Ito's palette for colour-blind readers, darkened to carry white numbers."""

DARK, PALE, WRONG = "#1c2430", "#8a95a3", "#b3261e"

_SIDE, _MARGIN, _TITLE, _LETTER = 520, 48, 28, 6
_ARROWHEAD = np.array([(-10, -4), (0, 0), (-10, 4)])


class Shape(NamedTuple):
    """Lines in a picture's own coordinates, with a text within them or else above. A single point is drawn as a dot."""

    lines: Sequence[Line]
    text: str = ""
    colour: str = DARK
    is_dashed: bool = False
    is_arrow: bool = False
    width: float = 1.5


def side_by_side(panels: Sequence[tuple[str, Sequence[Shape]]], description: str) -> str:
    """Draw titled panels, each scaled to fit."""
    extents = [np.ptp(points, axis=0) for _, shapes in panels if len(points := _points(shapes))]
    tallest = max((extent[1] / (extent.max() or 1) for extent in extents), default=0)
    height = round(2 * _MARGIN + tallest * (_SIDE - 2 * _MARGIN))
    groups = (
        element(
            "g",
            text_at(_SIDE / 2, 22, shortened(title, 50), fill=DARK, font_weight=600) + "".join(_fitted(shapes, height)),
            transform=f"translate({at * _SIDE})",
        )
        for at, (title, shapes) in enumerate(panels)
    )
    return document(len(panels) * _SIDE, height + _TITLE, description, "".join(groups))


def _points(shapes: Sequence[Shape]) -> Line:
    return np.concatenate([np.zeros((0, 2)), *(*shape.lines for shape in shapes)])


def _fitted(shapes: Sequence[Shape], height: int) -> Iterator[str]:
    if not len(points := _points(shapes)):
        return
    middle, scale = (
        (points.min(axis=0) + points.max(axis=0)) / 2,
        (_SIDE - 2 * _MARGIN) / (np.ptp(points, axis=0).max() or 1),
    )
    texts, taken = [], list[tuple[float, float, float]]()
    for shape in shapes:
        lines = [(line - middle) * scale + (_SIDE / 2, height / 2 + _TITLE) for line in shape.lines]
        yield path(
            lines, stroke=shape.colour, stroke_width=shape.width, stroke_dasharray="6 6" if shape.is_dashed else "none"
        )
        if shape.is_arrow and (length := np.hypot(*(way := lines[0][-1] - lines[0][-2]))):
            x, y = way / length
            yield path([_ARROWHEAD @ [(x, y), (-y, x)] + lines[0][-1]], stroke=shape.colour, stroke_width=shape.width)
        if shape.text:
            own = np.concatenate(lines)
            text, (x, y) = shortened(shape.text, 26), (own.min(axis=0) + own.max(axis=0)) / 2 + (0, 4)
            reach = _LETTER * len(text) / 2
            y = y if np.ptp(own[:, 0]) > 2 * reach else own[:, 1].min() - 6
            while any(abs(x - at) < reach + other and abs(y - level) < 12 for at, level, other in taken):
                y += 13
            taken.append((x, y, reach))
            halo = {"stroke": "#fff", "stroke_width": 3, "paint_order": "stroke"}
            texts.append(text_at(x, y, text, fill=shape.colour, font_size=12, **halo))
    yield from texts


def path(lines: Sequence[Line], end: str = "l0 0", **attributes: object) -> str:
    """The default `end` gives a single point something to draw."""
    steps = "".join(f"M{' '.join(f'{value:.1f}' for value in line.ravel().tolist())}{end}" for line in lines)
    return element("path", d=steps, **attributes)


def text_at(x: float, y: float, text: str, **attributes: object) -> str:
    return element("text", escaped(text), x=x, y=y, **attributes)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2 - 1]}…{text[-most // 2 :]}"


def escaped(text: str) -> str:
    return escape("".join(each if each.isprintable() else repr(each)[1:-1] for each in text))


def element(tag: str, content: str = "", /, **attributes: object) -> str:
    values = (round(value, 2) if isinstance(value, float) else value for value in attributes.values())
    written = (f' {name.replace("_", "-")}="{value}"' for name, value in zip(attributes, values, strict=True))
    return f"<{tag}{''.join(written)}>{content}</{tag}>"


def document(width: int, height: int, description: str, content: str) -> str:
    return element(
        "svg",
        element("title", escaped(description)) + element("rect", width=width, height=height, fill="#fff") + content,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role="img",
        fill="none",
        stroke_linecap="round",
        stroke_linejoin="round",
        font_family="system-ui, sans-serif",
        text_anchor="middle",
    )
