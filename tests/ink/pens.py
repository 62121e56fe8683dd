"""Small drawings whose right reading can be seen by eye."""

import cv2
import numpy as np


def drawn(lines=(), discs=(), filled=(), width=5):
    page = np.zeros((200, 200), np.uint8)
    cv2.polylines(page, [np.int32(line) for line in lines], False, 255, width, cv2.LINE_AA)
    for x, y, radius in discs:
        cv2.circle(page, (x, y), radius, 255, -1, cv2.LINE_AA)
    for polygon in filled:
        cv2.fillPoly(page, [np.int32(polygon)], 255, cv2.LINE_AA)
    return page


HOUSE_STROKES = [
    [(40, 90), (40, 180), (160, 180), (160, 90)],
    [(20, 105), (100, 20), (180, 105)],
    [(60, 180), (60, 125), (95, 125), (95, 180)],
]
HOUSE = drawn(HOUSE_STROKES)
SHAPES = {
    "house": HOUSE,
    "disc": drawn(discs=[(100, 100, 80)]),
    "triangle": drawn(filled=[[(100, 20), (20, 180), (180, 180)]]),
    "box": drawn([[(20, 30), (180, 30), (180, 170), (20, 170), (20, 30)]]),
    "equals": drawn([[(20, 70), (180, 70)], [(20, 130), (180, 130)]]),
    "i": drawn([[(100, 80), (100, 190)]], discs=[(100, 35, 5)]),
    "grid": drawn([line for n in range(10, 200, 36) for line in ([(10, n), (190, n)], [(n, 10), (n, 190)])], width=2),
    "ladder": drawn(
        [*([(70, y), (130, y)] for y in range(25, 190, 20)), *([(x, 5), (x, 195)] for x in (70, 130))], width=2
    ),
}


def cropped(ink):
    x, y, width, height = cv2.boundingRect(np.uint8(ink > 110))
    return ink[y : y + height, x : x + width]


def likeness(ink, other):
    """The share of each one's strokes that lie near the other's, once both are centred and sized alike."""
    first, second = _centred(np.uint8(ink)), _centred(np.uint8(other))
    near_first, near_second = (cv2.dilate(np.uint8(mask), np.ones((5, 5), np.uint8)) > 0 for mask in (first, second))
    return min(near_second[first].mean(), near_first[second].mean())


def _centred(ink):
    ink = cropped(ink)
    square = np.pad(ink, [((max(ink.shape) - side) // 2,) * 2 for side in ink.shape])
    return cv2.resize(square, (96, 96), interpolation=cv2.INTER_AREA) > 60
