"""Generated sheets of many drawings, and how well `--split` finds them."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.paper import KINDS, Kind, photographed, sized

PAPERS = {
    "clean": Kind(noise=0, blur=0),
    **{
        name: KINDS[name]
        for name in ("soft shadow", "hard shadow", "faint pencil", "ruled", "squared", "speckled scan", "on a desk")
    },
}
BAR_SYMBOLS = {
    "minus": [[(15, 100), (185, 100)]],
    "upright bar": [[(100, 15), (100, 185)]],
    "equals": [[(15, y), (185, y)] for y in (72, 128)],
    "parallel": [[(x, 15), (x, 185)] for x in (78, 122)],
    "three bars": [[(15, y), (185, y)] for y in (50, 100, 150)],
    "capacitor": [[(10, 100), (84, 100)], [(84, 55), (84, 145)], [(116, 100), (190, 100)], [(116, 55), (116, 145)]],
}


def freehand(strokes: Sequence[Sequence[tuple[int, int]]], rng: Generator) -> np.ndarray:
    """Return straight strokes whose ends are each a little out of place."""
    lines = np.int32(strokes + rng.normal(0, 4, np.shape(strokes)))
    return cv2.polylines(np.zeros((200, 200), np.uint8), lines, False, 255, 5, cv2.LINE_AA)


def sheet(inks: Sequence[np.ndarray], kind: Kind, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return a picture of the drawings, in uneven rows, and their boxes (left, top, right, bottom) in reading order.

    Drawings are 60 to 200 pixels in size, vary by up to half either way, and lie 0.2 to 1.2 of their size apart.
    """
    size = rng.uniform(60, min(200, 900 / np.sqrt(len(inks))))
    gap, variation = size * rng.uniform(0.2, 1.2), rng.uniform(0, 0.4)
    columns = int(np.clip(round(np.sqrt(len(inks)) * rng.uniform(0.8, 1.6)), 2, 12))
    covers = [sized(ink, round(size * np.exp(rng.uniform(-variation, variation)))) for ink in inks]
    is_aligned = rng.random() < 0.5
    corners, top = [], 0.7 * size
    for start in range(0, len(covers), columns):
        row, left = covers[start : start + columns], 0.7 * size
        height = max(len(cover) for cover in row)
        for cover in row:
            width = size * np.exp(variation) if is_aligned else cover.shape[1]
            y = top + (height - len(cover)) * rng.uniform(0.3, 0.7) + rng.uniform(0, 0.1) * size
            corners.append((round(left + (width - cover.shape[1]) / 2), round(y)))
            left += width + gap * rng.uniform(0.8, 1.3)
        top += height + 0.1 * size + gap * rng.uniform(0.8, 1.5)
    boxes = np.array([(x, y, x + c.shape[1], y + len(c)) for (x, y), c in zip(corners, covers, strict=True)])
    page = np.zeros((boxes[:, 3].max() + round(0.7 * size), boxes[:, 2].max() + round(0.7 * size)), np.float32)
    for (left, top, right, bottom), cover in zip(boxes, covers, strict=True):
        page[top:bottom, left:right] = cover
    picture, view = photographed(page, kind, rng)
    return picture, cv2.perspectiveTransform(np.float32(boxes).reshape(-1, 2, 2), view).reshape(-1, 4)


def matches(true_boxes: np.ndarray, found: Sequence[tuple[int, int, int, int]]) -> list[int]:
    """Return, for each found box that overlaps a true one by 70% of their union, the number of that one."""
    numbers = []
    # The padding keeps one pixel from deciding the overlap of a thin bar.
    truth = true_boxes + np.array([-3, -3, 3, 3])
    for x, y, width, height in found:
        box = np.array([x - 3, y - 3, x + width + 3, y + height + 3])
        shared = (np.minimum(truth[:, 2:], box[2:]) - np.maximum(truth[:, :2], box[:2])).clip(0).prod(axis=1)
        overlaps = shared / ((truth[:, 2:] - truth[:, :2]).prod(axis=1) + (box[2:] - box[:2]).prod() - shared)
        if overlaps.max() > 0.7:
            numbers.append(int(overlaps.argmax()))
    return numbers
