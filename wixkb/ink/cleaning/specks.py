"""Telling a drawing's own dots from dust, speckle and the dots of dotted paper."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import STROKE_LEVEL, Pixels
from wixkb.ink.imaging import above, morphed, pen_width

Choice = NDArray[np.bool_]

_FEWEST_SPECKLES = 8
_MOST_COMPARED = 500


@dataclass(frozen=True)
class Components:
    """The connected marks on a page. Part `i` is where `numbers == i + 1`; boxes are left, top, right and bottom."""

    marks: Pixels
    numbers: NDArray[np.int32]
    boxes: NDArray[np.int32]
    areas: NDArray[np.int32]

    @staticmethod
    def of(marks: Pixels) -> "Components":
        strokes = above(marks, STROKE_LEVEL)
        x, y, width, height = cv2.boundingRect(strokes)
        drawn = np.s_[y : y + max(height, 1), x : x + max(width, 1)]
        numbers = np.zeros(marks.shape, np.int32)
        _, numbers[drawn], stats, _ = cv2.connectedComponentsWithStats(strokes[drawn])
        corners, sizes = np.add(stats[1:, :2], [x, y], dtype=np.int32), stats[1:, 2:4]
        return Components(marks, numbers, np.hstack([corners, corners + sizes]), stats[1:, 4].astype(np.int32))

    @property
    def sizes(self) -> NDArray[np.int32]:
        return (self.boxes[:, 2:] - self.boxes[:, :2]).max(axis=1)

    def bounds(self, chosen: Choice) -> NDArray[np.int32]:
        return np.concatenate([self.boxes[chosen, :2].min(axis=0), self.boxes[chosen, 2:].max(axis=0)])

    def only(self, chosen: Choice) -> tuple[Pixels, int, int]:
        """Return the chosen components with their soft edges, cut out of the page, and the corner of the cut."""
        left, top, right, bottom = (self.bounds(chosen) + np.array([-1, -1, 1, 1])).clip(0)
        marks = self.marks[top:bottom, left:right]
        if not chosen.all():
            mask = np.r_[False, chosen].astype(np.uint8).take(self.numbers[top:bottom, left:right])
            others = (self.numbers[top:bottom, left:right] > 0).view(np.uint8) - mask
            marks = marks * (morphed(others, cv2.MORPH_DILATE, 3) <= mask)
        return marks, int(left), int(top)

    def pen_width(self, chosen: Choice) -> float:
        return pen_width(np.pad(above(self.only(chosen)[0], STROKE_LEVEL), 1))


def gaps(boxes: NDArray, box: NDArray) -> NDArray[np.float64]:
    """Return how far each of `boxes` is from `box`, 0 where they overlap."""
    apart = np.maximum(boxes[..., :2] - box[..., 2:], box[..., :2] - boxes[..., 2:]).clip(0)
    return np.hypot(apart[..., 0], apart[..., 1])


def without_speckle(components: Components) -> Choice:
    """Leave out the smallest marks if many like them are strewn all over the page."""
    sizes = components.sizes
    is_small = sizes <= max(0.12 * sizes.max(initial=0), 3)
    if is_small.all() or is_small.sum() < _FEWEST_SPECKLES:
        return np.ones(len(sizes), bool)
    is_small &= sizes <= 3 * np.median(sizes[is_small]) + 2
    large = np.argsort(-sizes)[: min(np.count_nonzero(~is_small), _MOST_COMPARED)]
    remoteness = np.full(len(sizes), np.inf)
    is_dot = np.zeros(len(sizes), bool)
    for index in large:
        distances = gaps(components.boxes, components.boxes[index]) / sizes[index]
        np.minimum(remoteness, distances, out=remoteness)
        is_dot |= (distances < 0.6) & _could_dot(components, index)
    is_stray = is_small & (remoteness > 0.1) & ~is_dot
    if (
        is_stray.sum() < _FEWEST_SPECKLES
        or (np.ptp(components.boxes[is_stray, :2], axis=0) < np.multiply(components.marks.shape[::-1], 0.5)).any()
    ):
        return (components.areas > 2) | ~is_stray
    # Specks that touch make a few larger ones.
    limit = float(np.quantile(components.areas[is_stray], 0.95)) * (1.5 if is_stray.sum() < 100 else 2.5)
    if (is_stray & (remoteness > 0.6)).sum() < _FEWEST_SPECKLES and is_stray.sum() < 20 + 2 * len(large):
        limit = min(limit, 0.4 * components.pen_width(~is_small) ** 2)  # They may well be drawn.
    return is_dot | (components.areas > limit) | (sizes > 2 * np.quantile(sizes[is_stray], 0.95) + 2)


def _could_dot(components: Components, stem: int) -> Choice:
    """Return which components lie above or below a narrow upright stroke and are as wide as it, as in i and !."""
    left, top, right, bottom = components.boxes[stem]
    if right - left > 0.35 * (bottom - top):
        return np.zeros(len(components.areas), bool)
    pen = components.areas[stem] / (bottom - top)
    return (
        (components.areas > 0.5 * pen**2)
        & (components.boxes[:, 0] < right + pen)
        & (components.boxes[:, 2] > left - pen)
    )


def one_drawing(components: Components, chosen: Choice) -> Choice:
    """Keep the large marks, and those small ones near enough to belong with them, like the dot of an i."""
    sizes = components.sizes
    kept = chosen & (sizes >= 0.3 * sizes[chosen].max())
    if (kept == chosen).all():
        return kept
    pen = components.pen_width(kept)
    while True:
        bounds = components.bounds(kept)
        size = (bounds[2:] - bounds[:2]).max()
        is_simple = components.areas[kept].sum() / pen < 2.5 * size
        reach = np.where(sizes > 0.1 * size, 0.5, 0.25) if not is_simple else np.full(len(sizes), 0.9)
        reach[(sizes > 0.1 * size) & (components.areas < 0.6 * sizes**2)] = 1.5  # A stroke, not a blot or a hole.
        reach[(components.areas < 0.15 * pen**2) & (sizes < 0.05 * size)] = 0.02
        joining = chosen & ~kept & (gaps(components.boxes, bounds) <= reach * size)
        if not joining.any():
            return kept
        kept |= joining
