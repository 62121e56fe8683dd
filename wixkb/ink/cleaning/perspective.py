"""Seeing a rectangle square on."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import MARGIN, Pixels

View = NDArray[np.float64]
"""A homography from some pixels to those that they were made from."""

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
_MOST_ENLARGED, _SKEW, _FOCAL_LENGTH = 3, 0.05, 0.65
"""The focal length is a phone's, as a share of the picture's diagonal."""


def square_on(corners: NDArray, shape: tuple[int, ...]) -> tuple[View, tuple[int, int]]:
    """Return the view and the size of a rectangle that has these corners in a photo (after Zhang and He, 2007)."""
    offsets = corners - corners.mean(axis=0)
    corners = corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    sides = np.roll(corners, -1, axis=0) - corners
    ways = sides - np.roll(sides, 2, axis=0)
    corners = np.roll(corners, -(top := int((ways[:, 0] / np.linalg.norm(ways, axis=1)).argmax())), axis=0)
    view, focal = cv2.getPerspectiveTransform(SQUARE, corners), _FOCAL_LENGTH * np.hypot(shape[0], shape[1])
    camera = np.array([(focal, 0, shape[1] / 2), (0, focal, shape[0] / 2), (0, 0, 1)])
    lengths = np.linalg.norm(axes := np.linalg.solve(camera, view[:, :2]), axis=0)
    # If that camera would see no right angle, the lens is another or the photo is cropped: go by the sides as seen.
    trust = np.exp(-np.square(axes[:, 0] @ axes[:, 1] / lengths.prod() / _SKEW))
    lengths = lengths**trust * np.linalg.norm(np.roll(ways, -top, axis=0)[:2], axis=1) ** (1 - trust)
    width, height = np.rint(lengths * np.sqrt(cv2.contourArea(corners) / lengths.prod())).clip(1).astype(int).tolist()
    return view @ np.diag([1 / width, 1 / height, 1]), (width, height)


def covering(view: View, box: Sequence[int]) -> tuple[View, tuple[int, int]]:
    """Return the view shifted, and a size, so as to take in a box of the pixels that it looks at."""
    extent = seen_through(np.linalg.inv(view), SQUARE * box[2:] + box[:2])
    left, top = extent.min(axis=0) - MARGIN
    width, height = np.minimum(np.ptp(extent, axis=0), _MOST_ENLARGED * max(box[2:])) + 2 * MARGIN
    return view @ np.array([(1, 0, left), (0, 1, top), (0, 0, 1)]), (round(width), round(height))


def warped(pixels: Pixels, view: View, size: tuple[int, int], edge: int = cv2.BORDER_REPLICATE) -> Pixels:
    return cv2.warpPerspective(pixels, view, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=edge)


def seen_through(view: NDArray, points: NDArray) -> NDArray[np.float64]:
    """Map points, whose last axis is x and y."""
    mapped = points @ view[:, :2].T + view[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])
