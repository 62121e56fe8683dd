"""Handwriting: the small pieces of ink that are neither symbol nor line, and what each belongs to."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.spatial import KDTree

from wixkb.diagrams.boxes import Boxes, Integers, around, centres, from_corner_and_size, gaps, sides, sizes
from wixkb.diagrams.paper import PEN, PageInk
from wixkb.ink.imaging import morphed

_STEP = 2
"""The page is looked at in pixels of this size."""
_OUTLINE = 0.05
"""How far into a symbol its own outline may reach, as a share of its side."""
_LONGEST_PIECE, _FARTHEST = 1.5, 0.8
"""As shares of a typical symbol's side."""
_SPACE_ACROSS, _SPACE_DOWN = 1.0, 0.5
"""The gaps within one caption, as shares of the height of its letters."""
_WIDE, _FEWEST_PIECES, _BUSY = 2.0, 3, 1.6


def captions(
    ink: PageInk,
    bodies: Sequence[Integers],
    are_closed: Sequence[bool],
    arrows: Sequence[Integers],
    wires: Sequence[Integers],
) -> tuple[list[Boxes | None], list[Boxes | None]]:
    """Return the box of the writing in or else beside each symbol, and of that beside each arrow."""
    boxes = from_corner_and_size([cv2.boundingRect(body) for body in bodies])
    unit, (x, y) = float(np.median(sides(boxes))), ink.edges.points[:, :2].T // _STEP
    free = np.zeros([side // _STEP + 1 for side in ink.mask.shape], np.uint8)
    free[y, x] = 1
    owners = np.zeros(free.shape, np.uint16)
    for number, (body, side) in enumerate(zip(bodies, sides(boxes), strict=True), 1):
        cv2.fillConvexPoly(owners, body // _STEP, (number,))
        if not are_closed[number - 1]:
            cv2.fillConvexPoly(free, body // _STEP, (0,))
        cv2.polylines(free, [body // _STEP], True, (0,), int(2 * (2 * PEN + _OUTLINE * side) / _STEP))
    cv2.polylines(free, [line // _STEP for line in (*arrows, *wires)], False, (0,), int(3 * PEN / _STEP))
    for tip in (line[-1] // _STEP for line in arrows):
        cv2.circle(free, tip.tolist(), int(max(0.2 * unit, 5 * PEN) / _STEP), (0,), -1)
    stats = cv2.connectedComponentsWithStats(free)[2][1:]
    stats = stats[(stats[:, 4] * _STEP > 2 * PEN) & (stats[:, 2:4].max(axis=1) * _STEP < _LONGEST_PIECE * unit)]
    pieces, lengths = from_corner_and_size(stats[:, :4] * _STEP), stats[:, 4] * _STEP
    within = owners[tuple((centres(pieces) // _STEP).astype(int).T[::-1])]
    of_symbols = [_writing(pieces[within == number], lengths[within == number]) for number in range(1, len(bodies) + 1)]

    of_arrows: list[Boxes | None] = [None] * len(arrows)
    words = _words(pieces[within == 0], lengths[within == 0], free.shape)
    distances = gaps(words, boxes)
    distances[:, [each is not None for each in of_symbols]] = np.inf
    along = [KDTree(line[len(line) // 8 :]).query(centres(words))[0] - sizes(words).min(axis=1) / 4 for line in arrows]
    distances = np.column_stack([distances, *along])
    for word in distances.min(axis=1).argsort(kind="stable"):
        nearest = int(distances[word].argmin())
        claimants, place = (of_symbols, nearest) if nearest < len(bodies) else (of_arrows, nearest - len(bodies))
        if distances[word, nearest] < _FARTHEST * unit and claimants[place] is None:
            claimants[place] = words[word]
    return of_symbols, of_arrows


def _writing(pieces: Boxes, lengths: Integers) -> Boxes | None:
    """Tell writing from the mark that a symbol may hold, such as a cross: it is busy, and wide or in many pieces."""
    if not len(pieces):
        return None
    width, height = sizes(box := around(pieces))
    is_writing = lengths.sum() > _BUSY * max(width, height) and (
        len(pieces) >= _FEWEST_PIECES or width > _WIDE * height
    )
    return box if is_writing else None


def _words(pieces: Boxes, lengths: Integers, shape: tuple[int, ...]) -> Boxes:
    if not len(pieces):
        return pieces
    letter, marks = float(np.median(sizes(pieces).max(axis=1))) / _STEP, np.zeros(shape, np.uint8)
    for left, top, right, bottom in (pieces // _STEP).astype(int).tolist():
        marks[top:bottom, left:right] = 1
    groups = cv2.connectedComponents(
        morphed(marks, cv2.MORPH_DILATE, int(_SPACE_DOWN * letter), int(_SPACE_ACROSS * letter))
    )[1]
    numbers = groups[tuple((pieces[:, :2] // _STEP).astype(int).T[::-1])]
    words = [(around(pieces[numbers == each]), lengths[numbers == each].sum()) for each in np.unique(numbers)]
    # Dashes and the remains of lines are no longer than their boxes.
    return np.array([box for box, length in words if length > 1.2 * sizes(box).max()], np.float32).reshape(-1, 4)
