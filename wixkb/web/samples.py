"""A few doodles to try the workbench with, each drawn anew by a simulated unsteady hand."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from wixkb.ink import Strokes

Points = NDArray[np.float64]


def _line(*coordinates: float) -> Points:
    return np.array(coordinates, np.float64).reshape(-1, 2)


def _around(x: float, y: float, radius: float | Points, degrees: Points) -> Points:
    return np.column_stack([x + radius * np.cos(np.radians(degrees)), y + radius * np.sin(np.radians(degrees))])


def _arc(x: float, y: float, radius: float, start: float = 0, end: float = 360) -> Points:
    return _around(x, y, radius, np.linspace(start, end, 32))


_TURN = np.linspace(0, 360, 85)

SHAPES: dict[str, list[Points]] = {
    "boat": [_line(8, 66, 92, 66, 76, 86, 24, 86, 8, 66), _line(46, 66, 46, 10, 80, 54, 46, 54)],
    "cup": [_line(18, 24, 70, 24, 68, 68, 58, 82, 30, 82, 20, 68, 18, 24), _arc(71, 49, 15, -95, 100)],
    "fish": [_arc(44, 76, 44, -144, -36), _arc(44, 24, 44, 144, 36), _line(80, 50, 97, 33, 97, 67, 80, 50)],
    "house": [_line(18, 46, 18, 90, 82, 90, 82, 46, 50, 10, 18, 46, 82, 46), _line(42, 90, 42, 65, 58, 65, 58, 90)],
    "moon": [_arc(52, 50, 40, 60, 300), _arc(80, 50, 35.6, 103, 257)],
    "star": [_around(50, 53, np.resize([45.0, 18.0], 11), np.linspace(-90, 270, 11))],
    "sun": [_arc(50, 50, 20), *(_around(50, 50, np.array([29.0, 45.0]), np.full(2, a)) for a in range(0, 360, 45))],
    "tree": [
        _around(50, 36, 25 + 6 * np.abs(np.sin(np.radians(3.5 * _TURN))), _TURN),
        _line(44, 65, 41, 95, 59, 95, 56, 65),
    ],
}


def draw(name: str, random: np.random.Generator) -> list[Points]:
    """Return the strokes of one of the `SHAPES`, in a square of about 100 units, a little stretched and shaky."""
    stretch = np.eye(2) + random.normal(0, 0.06, (2, 2))
    waves, phases = random.normal(0, 0.06, (2, 2)), random.uniform(0, 2 * np.pi, 2)
    lines = [(_with_more_points(line) - 50) @ stretch for line in SHAPES[name]]
    return [50 + line + 2.5 * np.sin(line @ waves + phases) for line in lines]


def drawings(names: Iterable[str] = SHAPES, each: int = 5) -> tuple[list[Strokes], list[str]]:
    """Return the same few drawings of each shape every time, and their labels."""
    random, labels = np.random.default_rng(0), [name for name in names for _ in range(each)]
    return [Strokes(draw(label, random)) for label in labels], labels


def _with_more_points(line: Points) -> Points:
    steps = np.linspace(0, len(line) - 1, (len(line) - 1) * max(1, 48 // len(line)) + 1)
    return np.column_stack([np.interp(steps, np.arange(len(line)), axis) for axis in line.T])
