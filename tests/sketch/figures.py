"""Small drawings whose parts can be seen by eye. Each is drawn on a page of 160 pixels and then cropped."""

import cv2
import numpy as np

from wixkb.ink import to_drawing


def page():
    return np.zeros((160, 160), np.uint8)


def lines(*strokes, on=None, pen=3):
    strokes = [np.array(stroke).round().astype(np.int32) for stroke in strokes]
    return cv2.polylines(page() if on is None else on, strokes, False, 255, pen, cv2.LINE_AA)


def arc(x, y, width, height=None, start=0, stop=360, angle=0):
    return cv2.ellipse2Poly((x, y), (width, height or width), angle, start, stop, 3)


def box(left, top, right, bottom):
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def filled(polygon, level=255):
    return cv2.fillPoly(page(), [np.array(polygon, np.int32)], level)


def ink(picture):
    return to_drawing(picture).ink


DUMBBELL = [(10, 50), (60, 50), (66, 72), (94, 72), (100, 50), (150, 50), (150, 110), (100, 110), (94, 88), (66, 88)]
DUMBBELL += [(60, 110), (10, 110), (10, 50)]
FISH = [*arc(95, 80, 58, 40, -160, 160), (10, 115), (10, 45), (40, 66)]
