"""The connected pieces of ink on a page."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import STROKE_LEVEL, Pixels
from wixkb.ink.imaging import above, around, dilated, pen_width

Choice = NDArray[np.intp]
"""The numbers of some pieces."""


@dataclass(frozen=True)
class Pieces:
    """Piece `i` is where `numbers == i + 1`. Boxes are left, top, right and bottom."""

    marks: Pixels
    numbers: NDArray[np.int32]
    boxes: NDArray[np.int32]
    areas: NDArray[np.int32]

    @staticmethod
    def of(marks: Pixels) -> Pieces:
        strokes = above(marks, STROKE_LEVEL)
        numbers, drawn = np.zeros(marks.shape, np.int32), around(strokes)
        _, numbers[drawn], stats, _ = cv2.connectedComponentsWithStats(strokes[drawn])
        corners, sizes = np.add(stats[1:, :2], [drawn[1].start, drawn[0].start], dtype=np.int32), stats[1:, 2:4]
        return Pieces(marks, numbers, np.hstack([corners, corners + sizes]), stats[1:, 4].astype(np.int32))

    @property
    def all(self) -> Choice:
        return np.arange(len(self.areas))

    def bounds(self, chosen: Choice) -> NDArray[np.int32]:
        return np.concatenate([self.boxes[chosen, :2].min(axis=0), self.boxes[chosen, 2:].max(axis=0)])

    def only(self, chosen: Choice) -> tuple[Pixels, int, int]:
        """Return the chosen pieces with their soft edges, cut out of the page, and the corner of the cut."""
        left, top, right, bottom = (self.bounds(chosen) + np.array([-1, -1, 1, 1])).clip(0)
        marks, numbers = self.marks[top:bottom, left:right], self.numbers[top:bottom, left:right]
        if len(chosen) < len(self.areas):
            owners = np.full(len(self.areas) + 1, 2, np.uint8)
            owners[0], owners[chosen + 1] = 0, 1
            whose = owners.take(numbers)
            marks = marks * ((whose == 1) | (dilated(whose) < 2))
        return marks, int(left), int(top)

    def pen_width(self, chosen: Choice) -> float:
        return pen_width(np.pad(above(self.only(chosen)[0], STROKE_LEVEL), 1))


def sides_of(boxes: NDArray) -> NDArray:
    return boxes[..., 2:] - boxes[..., :2]


def sizes_of(boxes: NDArray) -> NDArray:
    return sides_of(boxes).max(axis=-1)


def gaps(boxes: NDArray, box: NDArray) -> NDArray[np.float64]:
    """Return how far each of `boxes` is from `box`, 0 where they overlap."""
    apart = np.maximum(boxes[..., :2] - box[..., 2:], box[..., :2] - boxes[..., 2:]).clip(0)
    return np.hypot(apart[..., 0], apart[..., 1])
