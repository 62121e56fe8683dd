"""Small line drawings, each a little different for each seed."""

import cv2
import numpy as np

import wixkb

ARC = np.linspace(0, 2 * np.pi, 40)
FIXED = {"pose": "upright", "detail": "coarse", "mirror": False, "turn": False, "threshold": 0.99}


def ring(x, y, radius):
    return np.column_stack([x + radius * np.cos(ARC), y + radius * np.sin(ARC)])


STROKES = {
    "lollipop": [ring(60, 35, 25), [(60, 60), (60, 112)]],
    "ring": [ring(60, 60, 48)],
    "ell": [[(25, 10), (25, 110), (95, 110)]],
    "eff": [[(95, 10), (25, 10), (25, 110)], [(25, 58), (80, 58)]],
    "ee": [[(95, 10), (25, 10), (25, 110), (95, 110)], [(25, 58), (80, 58)]],
    "plus": [[(10, 60), (110, 60)], [(60, 10), (60, 110)]],
}


def draw(strokes, seed=0):
    random = np.random.default_rng(seed)
    warp, page = np.eye(2) + random.normal(0, 0.025, (2, 2)), np.zeros((150, 150), np.uint8)
    lines = [np.int32((np.array(stroke) - 60) @ warp + 75) for stroke in STROKES.get(str(strokes), strokes)]
    return cv2.polylines(page, lines, False, 255, 3, cv2.LINE_AA)


def taught(labels, each=3, **options):
    kb = wixkb.KnowledgeBase()
    pictures = [draw(label, seed) for label in labels for seed in range(1, each + 1)]
    kb.learn(pictures, [label for label in labels for _ in range(each)], **(FIXED | options))
    return kb
