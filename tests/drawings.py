"""Drawings made from strokes in a unit square, with a seeded wobble, for tests and benchmarks."""

import cv2
import numpy as np


def arc(x, y, radius, start=0, end=360):
    angles = np.radians(np.linspace(start, end, 40))
    return np.c_[x + radius * np.cos(angles), y + radius * np.sin(angles)]


def mirrored(strokes, x=False, y=False):
    return [np.where([x, y], 1 - np.array(stroke, float), stroke) for stroke in strokes]


B = [[(0.3, 0), (0.3, 1)], arc(0.53, 0.76, 0.23)]
SIX = [arc(0.5, 0.72, 0.27), arc(0.95, 0.72, 0.72, 180, 252)]
RIGHT = [[(0, 0.5), (1, 0.5)], [(0.7, 0.25), (1, 0.5), (0.7, 0.75)]]
TWINS = {
    "b": B,
    "d": mirrored(B, x=True),
    "p": mirrored(B, y=True),
    "q": mirrored(B, x=True, y=True),
    "6": SIX,
    "9": mirrored(SIX, x=True, y=True),
    "+": [[(0, 0.5), (1, 0.5)], [(0.5, 0), (0.5, 1)]],
    "x": [[(0.1, 0.1), (0.9, 0.9)], [(0.9, 0.1), (0.1, 0.9)]],
    "right": RIGHT,
    "left": mirrored(RIGHT, x=True),
}
OUTLINES = {
    "ellipse": [arc(0.5, 0.5, 0.5)],
    "rectangle": [[(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]],
    "triangle": [[(0.5, 0), (1, 1), (0, 1), (0.5, 0)]],
}
PLAIN = {
    "ring": OUTLINES["ellipse"],
    "Y": [[(0.1, 0), (0.5, 0.5), (0.9, 0)], [(0.5, 0.5), (0.5, 1)]],
    "minus": [[(0, 0.5), (1, 0.5)]],
    "equals": [[(0, 0.3), (1, 0.3)], [(0, 0.7), (1, 0.7)]],
    "bar": [[(0.5, 0), (0.5, 1)]],
}


def draw(strokes, rng=None, *, size=120, pen=4, wobble=0.02, squash=1.0, angle=0.0, filled=False):
    """Return dark strokes on a white page. With `rng`, the hand is unsteady."""
    page = np.full((2 * size, 2 * size), 255, np.uint8)
    cos, sin = np.cos(angle), np.sin(angle)
    frame = np.array([[cos, -sin], [sin, cos]]) @ np.diag([1, squash])
    if rng is not None:
        frame = frame @ (np.eye(2) + rng.normal(0, 2.5 * wobble, (2, 2)))
        waves, phases = rng.normal(0, 5, (2, 2)), rng.uniform(0, 7, 2)
    for stroke in strokes:
        corners = np.array(stroke, float)
        steps = np.linspace(0, len(corners) - 1, 12 * len(corners) - 11)
        points = np.c_[tuple(np.interp(steps, np.arange(len(corners)), column) for column in corners.T)]
        points = (points - 0.5) @ frame.T
        if rng is not None:
            points += wobble * np.sin(points @ waves + phases)
        pixels = [np.int32((points + 1) * size)]
        if filled:
            cv2.fillPoly(page, pixels, 0, cv2.LINE_AA)
        else:
            cv2.polylines(page, pixels, False, 0, pen, cv2.LINE_AA)
    return page


def examples(kinds, count, seed=0, **style):
    """Return `count` wobbly drawings of each kind, and their labels."""
    rng = np.random.default_rng(seed)
    labels = [label for _ in range(count) for label in kinds]
    return [draw(kinds[label], rng, **style) for label in labels], labels


def outlines_at_any_angle(count, seed=0):
    """Return ellipses, rectangles and triangles of any proportion, at any angle, and their labels."""
    rng = np.random.default_rng(seed)
    labels = [label for _ in range(count) for label in OUTLINES]
    pictures = []
    for label in labels:
        apex = (rng.uniform(0, 1), 0)
        strokes = [[apex, (1, 1), (0, 1), apex]] if label == "triangle" else OUTLINES[label]
        pictures.append(draw(strokes, rng, wobble=0.025, squash=rng.uniform(0.3, 1), angle=rng.uniform(0, 2 * np.pi)))
    return pictures, labels
