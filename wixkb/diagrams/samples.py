"""Flowcharts and circuits to try things with, drawn by a simulated unsteady hand."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.diagrams.diagram import Diagram
from wixkb.diagrams.graph import Link, Symbol
from wixkb.diagrams.pages import BoxedPage
from wixkb.ink.drawing import Pixels
from wixkb.ink.page import Page

Points = NDArray[np.complex128]
"""x + iy."""

_CELL = 260
_RING = np.exp(1j * np.linspace(0, 2 * np.pi, 40))
_STEPS = {
    "start": 75 * _RING.real + 36j * _RING.imag,
    "step": np.array([-80 - 42j, 80 - 42j, 80 + 42j, -80 + 42j, -80 - 42j]),
    "choice": np.array([-85, -58j, 85, 58j, -85]),
}
_PARTS = {
    "resistor": [np.array([-45, *(np.linspace(-38, 38, 6) + 15j * np.resize([1, -1], 6)), 45])],
    "lamp": [36 * _RING, np.array([-25 - 25j, 25 + 25j]), np.array([-25 + 25j, 25 - 25j])],
    "cell": [np.array([-9 - 38j, -9 + 38j]), np.array([9 - 17j, 9 + 17j])],
}
"""Each lies level, and its wires meet it at its left and right."""
_WORDS = ("read x", "add 1", "print", "begin", "sort", "wait", "done", "x > 0", "empty", "copy")


class Sample(NamedTuple):
    pixels: Pixels
    truth: Diagram

    def boxed(self) -> BoxedPage:
        labels, boxes = [str(each.label) for each in self.truth.symbols], [each.box for each in self.truth.symbols]
        return BoxedPage(self.truth.input, lambda: Page(self.pixels), labels, boxes)


class _Hand:
    def __init__(self, name: str, seed: int, columns: float, rows: float) -> None:
        self.random = np.random.default_rng(seed)
        self.sample = Sample(np.full((int(rows * _CELL), int(columns * _CELL)), 255, np.uint8), Diagram(input=name))
        self._waves, self._phases = self.random.normal(0, 0.02, (2, 2)), self.random.uniform(0, 2 * np.pi, 2)

    def draw(self, *corners: complex) -> Points:
        points = np.concatenate([np.linspace(one, other, 12) for one, other in pairwise(corners)])
        wobble = np.sin(np.column_stack([points.real, points.imag]) @ self._waves + self._phases)
        shaky = np.column_stack([points.real, points.imag]) + 3 * wobble
        cv2.polylines(self.sample.pixels, [np.int32(16 * shaky)], False, (30,), 2, cv2.LINE_AA, 4)  # type: ignore[list-item]
        return np.asarray(shaky @ [1, 1j])

    def write(self, text: str, middle: complex) -> None:
        font = cv2.FONT_HERSHEY_SCRIPT_SIMPLEX
        (width, height), _ = cv2.getTextSize(text, font, 0.8, 1)
        start = int(middle.real - width / 2), int(middle.imag + height / 2)
        cv2.putText(self.sample.pixels, text, start, font, 0.8, (30,), 1, cv2.LINE_AA)

    def symbol(self, label: str, strokes: list[Points]) -> int:
        points = np.concatenate([self.draw(*stroke) for stroke in strokes])
        box = cv2.boundingRect(np.column_stack([points.real, points.imag]).astype(np.int32))
        symbols = self.sample.truth.symbols
        symbols.append(Symbol(len(symbols) + 1, label, (box[0] - 4, box[1] - 4, box[2] + 8, box[3] + 8)))
        return len(symbols)

    def arrow(self, source: int, target: int, *corners: complex, dashed: bool = False) -> None:
        for one, other in pairwise(corners):
            ends = np.linspace(one, other, 2 * int(abs(other - one) / 26) + 2 if dashed else 2)
            for dash in ends.reshape(-1, 2):
                self.draw(*dash)
        back = 20 * np.exp(1j * np.angle(corners[-2] - corners[-1]))
        self.draw(corners[-1] + back * np.exp(0.5j), corners[-1], corners[-1] + back * np.exp(-0.5j))
        self.sample.truth.links.append(Link(source, target, dashed))


def flowchart(seed: int) -> Sample:
    """A row of steps with a choice among them, from which a step below leads back by a dashed arrow."""
    hand = _Hand(f"flowchart-{seed}.png", seed, 6.4, 2.6)
    choice, sides = int(hand.random.integers(2, 4)), {}
    for column, row in [*((column, 0) for column in range(5)), (choice, 1)]:
        label = "start" if column in (0, 4) else "choice" if (column, row) == (choice, 0) else "step"
        middle, (across, down) = _CELL * complex(0.8 + 1.2 * column, 0.7 + 1.1 * row), hand.random.uniform(0.85, 1.2, 2)
        outline = across * _STEPS[label].real + 1j * down * _STEPS[label].imag
        sides[hand.symbol(label, [middle + outline])] = middle, outline.real.max() + 3, 1j * (outline.imag.max() + 3)
        hand.write(hand.random.choice(_WORDS), middle)
    for one, other in pairwise(range(1, 6)):
        hand.arrow(one, other, sides[one][0] + sides[one][1], sides[other][0] - sides[other][1])
    asked, before, below = sides[choice + 1], sides[choice], sides[6]
    hand.arrow(choice + 1, 6, asked[0] + asked[2], below[0] - below[2])
    corner = complex(before[0].real, below[0].imag)
    hand.arrow(6, choice, below[0] - below[1], corner, before[0] + before[2], dashed=True)
    hand.write("no", (asked[0] + below[0]) / 2 + 35)
    return hand.sample


def circuit(seed: int) -> Sample:
    """A ladder: a cell, two more rungs, and a part in each length of the upper rail."""
    hand = _Hand(f"circuit-{seed}.png", seed, 3.6, 2)
    left, middle, right = _CELL * (np.array([0.5, 1.8, 3.1]) + hand.random.normal(0, 0.05, 3))
    top, bottom = 0.45j * _CELL, 1.6j * _CELL
    rungs = [(x + top, x + bottom) for x in (left, middle, right)]
    labels = ["cell", *hand.random.permutation(["resistor", "resistor", "lamp", str(hand.random.choice([*_PARTS]))])]
    for label, (start, end) in zip(
        labels, [*rungs, (left + top, middle + top), (middle + top, right + top)], strict=True
    ):
        centre, along = (start + end) / 2, np.exp(1j * np.angle(end - start)) * hand.random.uniform(0.9, 1.15)
        reach = along * np.concatenate(_PARTS[label]).real.max()
        number = hand.symbol(str(label), [centre + along * stroke for stroke in _PARTS[label]])
        hand.draw(start, centre - reach)
        hand.draw(centre + reach, end)
        hand.write(f"{label[0].upper()}{number}", centre - 70j * along)
    hand.draw(left + bottom, right + bottom)
    hand.sample.truth.wires += [[1, 2, 3], [1, 4], [2, 4, 5], [3, 5]]
    return hand.sample
