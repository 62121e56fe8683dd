"""A mapping as a picture: of the parts, where the cases are of drawings, and else of two graphs laid out alike."""

from collections.abc import Iterator, Sequence

import numpy as np

from wixkb.cases import Case, Term
from wixkb.support.svg import COLOURS, DARK, PALE, Line, Shape, side_by_side

_MOST_ENTITIES, _MOST_NAMED_FACTS, _CLEAR_OF_ENDS = 60, 40, 0.9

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
            yield Shape(lines, str(numbers[name] + 1), COLOURS[numbers[name] % len(COLOURS)], width=3)
        else:
            yield Shape(lines, "", PALE, is_dashed=True)


def _entity_of(term: Term) -> Term:
    """A function of one entity, such as its pressure, stands where that does."""
    return _entity_of(term[1]) if not isinstance(term, str) and len(term) == 2 else term


def _graph(case: Case, numbers: dict[str, int], mapped: set[str], slots: int) -> Iterator[Shape]:
    """Entities stand in a ring, each where its partner does. A fact about two is an arrow; about more, a star."""
    names = [*numbers, *(name for name in case.entities if name not in numbers)][:slots]
    turns = 2 * np.pi * np.arange(len(names)) / slots
    places: dict[object, Line] = dict(zip(names, np.c_[np.sin(turns), -np.cos(turns)], strict=True))
    yield Shape([np.array([(-1, -1), (1, 1)])], colour="none")
    relations = [
        (term[0], [places[entity] for entity in entities], text)
        for term, text in zip(case.terms, case.texts, strict=True)
        if not isinstance(term, str) and len(entities := [*map(_entity_of, term[1:])]) > 1
        if all(entity in places for entity in entities)
    ]
    for predicate, ends, text in relations:
        name = str(predicate) if len(relations) <= _MOST_NAMED_FACTS else ""
        hub = np.mean(ends, axis=0)
        lines = [np.array([hub, hub + _CLEAR_OF_ENDS * (end - hub)]) for end in ends]
        lines = [np.array([lines[0][1], lines[1][1]])] if len(ends) == 2 else lines
        yield Shape(lines, name, DARK if text in mapped else PALE, text not in mapped, is_arrow=len(ends) == 2)
    for name in names:
        number = numbers.get(name)
        text, colour = (name, PALE) if number is None else (f"{number + 1} {name}", COLOURS[number % len(COLOURS)])
        yield Shape([places[name][None]], text, colour, width=12)
