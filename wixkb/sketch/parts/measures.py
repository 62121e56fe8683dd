"""The numbers behind the paper's attributes (its Table 1), for a polygon of evenly spaced points."""

from typing import NamedTuple

import numpy as np

from wixkb.sketch.parts.segments import Polygon
from wixkb.support.jit import jit


class Measures(NamedTuple):
    x: float
    y: float
    """The centroid."""
    left: float
    top: float
    right: float
    bottom: float
    area: float
    eccentricity: float
    """One less the ratio of the principal axes: 0 for a circle, near 1 for a line."""
    compactness: float
    """The area over that of the circle with the same perimeter."""
    circularity: float
    """The spread of the points' distances from the centroid over their mean: 0 for a circle."""
    ellipsity: float
    """The same of their Mahalanobis distances: 0 for any ellipse."""
    convexity: float
    """The convex hull's perimeter over the polygon's."""
    solidity: float
    """The area over the convex hull's."""
    orientation: float
    """Degrees anticlockwise from level to the main axis, from 0 to 180."""


def measure(polygon: Polygon) -> Measures:
    """Measure a polygon.

    >>> square = measure(np.array([(0.0, 0), (2, 0), (2, 2), (0, 2)]))
    >>> round(square.area, 3), round(square.compactness, 3), round(square.solidity, 3)
    (4.0, 0.785, 1.0)
    """
    return Measures(*_measure(polygon))


@jit
def _measure(polygon: Polygon) -> tuple[float, ...]:
    n, tiny = len(polygon), 1e-9
    x = y = 0.0
    left, top, right, bottom = polygon[0, 0], polygon[0, 1], polygon[0, 0], polygon[0, 1]
    for k in range(n):
        x, y = x + polygon[k, 0] / n, y + polygon[k, 1] / n
        left, right = min(left, polygon[k, 0]), max(right, polygon[k, 0])
        top, bottom = min(top, polygon[k, 1]), max(bottom, polygon[k, 1])
    xx = yy = tiny
    xy = 0.0
    for k in range(n):
        dx, dy = polygon[k, 0] - x, polygon[k, 1] - y
        xx, xy, yy = xx + dx * dx / n, xy + dx * dy / n, yy + dy * dy / n
    radius = stretched = 0.0
    for k in range(n):
        dx, dy = polygon[k, 0] - x, polygon[k, 1] - y
        radius += np.sqrt(dx * dx + dy * dy) / n
        stretched += np.sqrt(abs(yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / max(xx * yy - xy * xy, tiny)) / n
    difference = np.sqrt((xx - yy) ** 2 + 4 * xy * xy)
    area, perimeter = _area_and_perimeter(polygon)
    hull_area, hull_perimeter = _area_and_perimeter(_convex_hull(polygon))
    return (
        x,
        y,
        left,
        top,
        right,
        bottom,
        area,
        1 - np.sqrt(abs(xx + yy - difference) / (xx + yy + difference)),
        4 * np.pi * area / perimeter**2,
        # The mean square of the distances is known: the total variance, and 2 for Mahalanobis distances in a plane.
        np.sqrt(abs((xx + yy) / (radius + tiny) ** 2 - 1)),
        np.sqrt(abs(2 / (stretched + tiny) ** 2 - 1)),
        hull_perimeter / perimeter,
        area / hull_area,
        np.degrees(np.arctan2(-2 * xy, xx - yy) / 2) % 180,
    )


@jit
def _area_and_perimeter(polygon: Polygon) -> tuple[float, float]:
    twice = perimeter = 1e-9
    for k in range(len(polygon)):
        twice += polygon[k - 1, 0] * polygon[k, 1] - polygon[k, 0] * polygon[k - 1, 1]
        perimeter += np.sqrt((polygon[k, 0] - polygon[k - 1, 0]) ** 2 + (polygon[k, 1] - polygon[k - 1, 1]) ** 2)
    return abs(twice) / 2 + 1e-9, perimeter


@jit
def _convex_hull(polygon: Polygon) -> Polygon:
    """Wrap the points like a gift, starting from the leftmost."""
    start = 0
    for k in range(len(polygon)):
        if (polygon[k, 0], polygon[k, 1]) < (polygon[start, 0], polygon[start, 1]):
            start = k
    hull, here = np.empty((len(polygon), 2)), start
    for corner in range(len(polygon)):
        hull[corner, 0], hull[corner, 1] = polygon[here, 0], polygon[here, 1]
        best, best_x, best_y = here, 0.0, 0.0
        for k in range(len(polygon)):
            dx, dy = polygon[k, 0] - hull[corner, 0], polygon[k, 1] - hull[corner, 1]
            turn = best_x * dy - best_y * dx
            if turn < -1e-9 or (turn < 1e-9 and dx * dx + dy * dy > best_x * best_x + best_y * best_y):
                best, best_x, best_y = k, dx, dy
        here = best
        if polygon[here, 0] == polygon[start, 0] and polygon[here, 1] == polygon[start, 1]:
            return hull[: corner + 1]
    return hull
