"""Figures as SVG that can be put in any page: no script, no style and no reference to anything outside.

Colour is never the only sign. Corresponding parts share a number, and unmatched ones are dashed and lettered.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wixkb.analogy.generalization import Generalization
from wixkb.explaining.figures import Figure, figure_of_item, member_inks, silhouette
from wixkb.learning.example import Example
from wixkb.learning.memory import Memory
from wixkb.sketch.geometry.lines import Line
from wixkb.support import svg
from wixkb.support.svg import COLOURS

_SIDE, _PADDING, _CAPTION, _BADGE = 280, 32, 44, 10
_TEXT, _MUTED, _INK, _HIGHLIGHT = "#1c2430", "#5a6675", "#d9dee4", "#ffe680"
_GHOSTS = 8

Marked = Sequence[tuple[str, Sequence[int]]]


class Panel(NamedTuple):
    figure: Figure
    title: str
    notes: Sequence[str]
    matched: Marked
    """Each mark with its sections."""
    unmatched: Marked
    highlighted: int | None


def pair_svg(panels: Sequence[Panel], description: str) -> str:
    """Draw figures side by side."""
    groups = (f'<g transform="translate({at * _SIDE})">{"".join(_panel(each))}</g>' for at, each in enumerate(panels))
    return svg.document(len(panels) * _SIDE, _SIDE + _CAPTION, description, "".join(groups))


def generalization_svg(memory: Memory, item: Generalization, find_example: Callable[[str], Example]) -> str:
    """Draw an item of a pool of drawings: a typical member with its probable parts darker, over faint other ones."""
    figure = figure_of_item(item, memory.settings, find_example)
    ghosts = [] if item.is_outlier else [silhouette(ink) for ink in member_inks(item, find_example, _GHOSTS)]
    shapes = [svg.path(_fitting(each)(each), "Z", fill=_TEXT, fill_rule="evenodd", opacity=0.07) for each in ghosts]
    fit = _fitting(figure.silhouette)
    if item.is_outlier:
        shapes.append(svg.path(fit(figure.silhouette), "Z", fill=_TEXT, fill_rule="evenodd"))
    else:
        for number, section in enumerate(figure.sections):
            shapes.append(svg.path(fit(section.lines), stroke=_TEXT, stroke_width=7, opacity=_darkness(figure, number)))
    description = "An example" if item.is_outlier else f"A generalisation of {len(item.members)} examples"
    return svg.document(_SIDE, _SIDE, description, "".join(shapes))


def _panel(panel: Panel) -> Iterator[str]:
    figure, fit = panel.figure, _fitting(panel.figure.silhouette)
    lines = [fit(section.lines) for section in figure.sections]
    yield svg.path(fit(figure.silhouette), "Z", fill=_INK, fill_rule="evenodd", stroke=_INK, stroke_width=2)
    if panel.highlighted is not None:
        yield svg.path(lines[panel.highlighted], stroke=_HIGHLIGHT, stroke_width=22, opacity=0.85)
    alone = {*sections for _, sections in panel.unmatched}
    badges: list[tuple[str, str | None, list[Line]]] = []
    for number, (mark, sections) in enumerate(panel.matched):
        colour, kept = COLOURS[number % len(COLOURS)], [section for section in sections if section not in alone]
        for section in kept:
            width = 9 if figure.parts[figure.sections[section].part].traits["kind"] == "outline" else 5
            yield svg.path(lines[section], stroke=colour, stroke_width=width, opacity=_darkness(figure, section))
        for part in dict.fromkeys(figure.sections[section].part for section in kept):
            badges.append((mark, colour, [line for each in figure.of([part]) if each in kept for line in lines[each]]))
    for mark, sections in panel.unmatched:
        own = [*lines[section] for section in sections]
        yield svg.path(
            own, stroke=_TEXT, stroke_width=3, stroke_dasharray="3 7", opacity=_darkness(figure, sections[0])
        )
        badges.append((mark, None, own))
    yield from _badges(badges, np.concatenate([*section for section in lines]))
    yield svg.text_at(_SIDE / 2, _SIDE + 6, svg.shortened(panel.title, 24), fill=_TEXT, font_size=16, font_weight=600)
    for row, note in enumerate(filter(None, panel.notes)):
        yield svg.text_at(_SIDE / 2, _SIDE + 23 + 14 * row, svg.shortened(note, 44), fill=_MUTED, font_size=11)


def _badges(badges: Sequence[tuple[str, str | None, list[Line]]], drawn: Line) -> Iterator[str]:
    """Put each mark against its own lines, where it covers the least of the others and of the other marks."""
    placed = np.full((1, 2), -1e3)
    around = 1.35 * _BADGE * np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(8) * np.pi / 4])
    for mark, colour, lines in badges:
        own = np.concatenate(lines)
        anchors = own[np.linspace(0.2 * (len(own) - 1), 0.8 * (len(own) - 1), 5).round().astype(int)[[2, 1, 3, 0, 4]]]
        spots = (anchors[:, None] + around).reshape(-1, 2)
        from_ink, from_marks = (np.linalg.norm(spots[:, None] - each, axis=2).min(axis=1) for each in (drawn, placed))
        room = np.minimum(from_ink, 1.25 * _BADGE) + 2 * np.minimum(from_marks, 2.3 * _BADGE)
        x, y = spots[room.round().argmax()]
        placed = np.r_[placed, [(x, y)]]
        box = {"x": x - _BADGE, "y": y - _BADGE, "width": 2 * _BADGE, "height": 2 * _BADGE}
        yield svg.element("rect", **box, rx=_BADGE if colour else 2, fill=colour or "#fff", stroke=colour or _TEXT)
        yield svg.text_at(x, y + 4.5, mark, fill="#fff" if colour else _TEXT, font_size=13, font_weight=700)


def _darkness(figure: Figure, section: int) -> float:
    """Any two drawings share some facts, so the scale starts well above zero."""
    return (
        1.0 if figure.probabilities is None else float(np.interp(figure.probabilities[section], (0.5, 0.9), (0.25, 1)))
    )


def _fitting(outlines: list[Line]) -> Callable[[list[Line]], list[Line]]:
    """Return the map that puts these outlines in the middle of a panel."""
    points = np.concatenate(outlines)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    scale = (_SIDE - 2 * _PADDING) / max(float(np.ptp(points, axis=0).max()), 1.0)
    return lambda lines: [(line - middle) * scale + _SIDE / 2 for line in lines]
