"""A mapping as a picture: of the parts, where the cases are of drawings, and else of two graphs laid out alike."""

from collections.abc import Iterator, Sequence

import numpy as np

from wixkb.cases import Case
from wixkb.support.svg import COLOURS, DARK, PALE, Line, Shape, side_by_side

_MOST_ENTITIES, _MOST_NAMED_FACTS = 60, 40

Pairs = Sequence[tuple[str, str]]


def mapping_svg(base: Case, target: Case, entities: Pairs, expressions: Pairs) -> str:
    slots = min(len(base.entities) + len(target.entities) - len(entities), _MOST_ENTITIES)
    panels = []
    for side, case in enumerate((base, target)):
        numbers = {pair[side]: number for number, pair in enumerate(entities)}
        mapped = {pair[side] for pair in expressions}
        panels.append((case.name, [*(_parts(case, numbers) if case.lines else _graph(case, numbers, mapped, slots))]))
    return side_by_side(panels, f"{base.name} mapped to {target.name}")


def _parts(case: Case, numbers: dict[str, int]) -> Iterator[Shape]:
    for name, lines in (case.lines or {}).items():
        if name in numbers:
            yield Shape(lines, f"{numbers[name] + 1} {name}", COLOURS[numbers[name] % len(COLOURS)], width=3)
        else:
            yield Shape(lines, name, PALE, is_dashed=True)


def _graph(case: Case, numbers: dict[str, int], mapped: set[str], slots: int) -> Iterator[Shape]:
    """Entities stand in a ring, each where its partner does. Facts that relate two of them are arrows."""
    names = [*numbers, *(name for name in case.entities if name not in numbers)][:slots]
    turns = 2 * np.pi * np.arange(len(names)) / slots
    places: dict[object, Line] = dict(zip(names, np.c_[np.sin(turns), -np.cos(turns)], strict=True))
    yield Shape([np.array([(-1, -1), (1, 1)])], colour="none")
    relations = [
        (term, text)
        for term, text in zip(case.terms, case.texts, strict=True)
        if len(term) == 3 and not isinstance(term, str)
    ]
    for (predicate, one, other), text in relations:
        if one in places and other in places:
            line = np.array([(0.95, 0.05), (0.05, 0.95)]) @ [places[one], places[other]]
            name = str(predicate) if len(relations) <= _MOST_NAMED_FACTS else ""
            yield Shape([line], name, DARK if text in mapped else PALE, text not in mapped, is_arrow=True)
    for name in names:
        number = numbers.get(name)
        text, colour = (name, PALE) if number is None else (f"{number + 1} {name}", COLOURS[number % len(COLOURS)])
        yield Shape([places[name][None]], text, colour, width=12)
