"""Arithmetic on boxes, each a row of left, top, right and bottom."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Boxes = NDArray[np.float32]
type Floats = NDArray[np.floating]
type Integers = NDArray[np.integer]


def from_corner_and_size(rows: ArrayLike) -> Boxes:
    """Convert rows of x, y, width and height."""
    given = np.asarray(rows, np.float32).reshape(-1, 4)
    return np.hstack([given[:, :2], given[:, :2] + given[:, 2:]])


def sizes(boxes: Boxes) -> Floats:
    return boxes[..., 2:] - boxes[..., :2]


def sides(boxes: Boxes) -> Floats:
    """Return the side of a square with each box's area."""
    return np.asarray(np.sqrt(sizes(boxes).prod(axis=-1)))


def centres(boxes: Boxes) -> Floats:
    return (boxes[..., 2:] + boxes[..., :2]) / 2


def grown(boxes: Boxes, margins: ArrayLike) -> Boxes:
    """Move each side outwards, by one margin or by one for each box."""
    return (boxes + np.asarray(margins)[..., None] * np.array([-1, -1, 1, 1])).astype(np.float32)


def shifted(boxes: Boxes, shares: Floats) -> Boxes:
    """Move each side by a share of the box's width or height."""
    return (boxes + shares * np.tile(sizes(boxes), 2)).astype(np.float32)


def around(boxes: Boxes) -> Boxes:
    return np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))


def gaps(first: Boxes, second: Boxes) -> Floats:
    """Return the distance between each of the first boxes (rows) and each of the second; 0 if they touch."""
    apart = np.maximum(first[:, None, :2] - second[:, 2:], second[:, :2] - first[:, None, 2:]).clip(0)
    return np.asarray(np.hypot(apart[..., 0], apart[..., 1]))


def overlaps(first: Boxes, second: Boxes) -> tuple[Floats, Floats]:
    """Return each pair's common area, as a share of their union and as a share of the first.

    >>> [each.item() for each in overlaps(np.array([[0, 0, 2, 2]]), np.array([[0, 0, 4, 2]]))]
    [0.5, 1.0]
    """
    (left, top, right, bottom), others = first.T[:, :, None], second.T
    across = (np.minimum(right, others[2]) - np.maximum(left, others[0])).clip(0)
    both = across * (np.minimum(bottom, others[3]) - np.maximum(top, others[1])).clip(0)
    own = (right - left) * (bottom - top)
    return both / (own + sizes(second).prod(axis=1) - both), both / own


def window(box: Boxes) -> tuple[slice, slice]:
    """Return the rows and columns of a picture that one box covers."""
    left, top, right, bottom = np.maximum(np.rint(box), 0).astype(int).tolist()
    return slice(top, bottom), slice(left, right)
