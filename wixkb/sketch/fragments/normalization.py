"""Redrawing ink on a standard page, so that its place, size, pen width and perhaps slant no longer show."""

from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from wixkb.ink import STROKE_LEVEL, Ink
from wixkb.sketch.geometry.thinning import thin
from wixkb.support.jit import jit

Pose = Literal["unslanted", "upright", "evened"]
"""What else is taken out: the slant; nothing; or the proportions, with the long axis laid level."""

POSES: tuple[Pose, ...] = get_args(Pose)

_MOST_SLANT = 1.0
_TALL, _WIDE = 0.7, 1.3
"""Width over height. A tall drawing's slant is the hand's, and all taken out; a wide one's is its shape, and kept."""
_SIMPLE, _INTRICATE = 17.5, 21.5
"""Perimeter over the ink's standard deviation. Likewise, only a simple drawing is written with a slant."""
_TILT_SHARE = 0.3
"""How much of a lean is put down to a tilted page, and turned back. The rest is the hand's slant, and sheared away."""
_NARROWEST = 0.12
_THIN_PEN, _THIN_PEN_LEVEL = 0.15, 80
_BROAD_PEN, _BROAD_PEN_LEVEL = 0.35, 170
_SOLID_DEPTH = 0.54
"""Depths are area over perimeter, in standard deviations of the ink."""
_BORDER = 3


class NormalizedInk(NamedTuple):
    """A square of zeros and ones, with the drawing's centroid in the middle and a blank border."""

    pixels: NDArray[np.uint8]
    frame: NDArray[np.float64]
    """The 2 by 3 affine map from drawing widths, about the centroid, to the ink's own pixels."""

    def to_ink(self, points: NDArray[np.floating]) -> NDArray[np.float64]:
        return points @ self.frame[:, :2].T + self.frame[:, 2]


def redraw(ink: Ink, pose: Pose, span: float, width: int, thinning: float) -> NormalizedInk:
    """Return the drawing with `span` standard deviations to `width` pixels, its strokes worn to their middle lines.

    Wear stops at `thinning` times the pen's half-width, so that what was filled in stays filled.
    """
    pixels, frame, half_width = _place(ink, pose == "unslanted", pose == "evened", span, width)
    return NormalizedInk(thin(pixels, layers=int(thinning * half_width + 0.5)), frame)


@jit
def _place(
    ink: Ink, unslant: bool, even: bool, span: float, width: int
) -> tuple[NDArray[np.uint8], NDArray[np.float64], float]:
    """Return the page, its frame, and the pen's half-width on it: 0 for a solid shape, which had no pen."""
    area, perimeter = _area_and_perimeter(ink, STROKE_LEVEL)
    frame = _frame(ink, perimeter, unslant, even, span)
    longest = max(np.hypot(frame[0, 0], frame[1, 0]), np.hypot(frame[0, 1], frame[1, 1]))
    depth = area / perimeter / (longest / span)
    # Counting the soft edge in keeps a thin pen's lines whole; leaving it out keeps a broad pen's loops open.
    broadness = min(1.0, max(0.0, (depth - _THIN_PEN) / (_BROAD_PEN - _THIN_PEN)))
    page = _warp(ink, frame, width, _THIN_PEN_LEVEL + broadness * (_BROAD_PEN_LEVEL - _THIN_PEN_LEVEL))
    area, perimeter = _area_and_perimeter(page, 0)
    return page, frame, 0.0 if depth > _SOLID_DEPTH else area / perimeter


@jit
def _area_and_perimeter(pixels: NDArray[np.uint8], level: int) -> tuple[int, float]:
    """Their ratio is a depth: half the width of a stroke, and half the inradius of a solid shape."""
    area = edges = 0
    for y in range(1, pixels.shape[0]):
        for x in range(1, pixels.shape[1]):
            here = pixels[y, x] > level
            area += here
            edges += (here != (pixels[y, x - 1] > level)) + (here != (pixels[y - 1, x] > level))
    return area, max(edges, 1) * np.pi / 4


@jit
def _frame(ink: Ink, perimeter: float, unslant: bool, even: bool, span: float) -> NDArray[np.float64]:
    mass = sum_x = sum_y = sum_xx = sum_xy = sum_yy = 0
    for y in range(ink.shape[0]):
        row = row_x = 0
        for x in range(ink.shape[1]):
            row += ink[y, x]
            row_x += ink[y, x] * x
            sum_xx += ink[y, x] * x * x
        mass, sum_x, sum_y = mass + row, sum_x + row_x, sum_y + row * y
        sum_xy, sum_yy = sum_xy + row_x * y, sum_yy + row * y * y
    x0, y0 = sum_x / mass, sum_y / mass
    # A pixel has an extent of its own, which keeps a dot or a hairline from having none.
    xx, xy, yy = sum_xx / mass - x0 * x0 + 1 / 12, sum_xy / mass - x0 * y0, sum_yy / mass - y0 * y0 + 1 / 12
    angle = np.arctan2(2 * xy, xx - yy) / 2 if even else 0.0
    proportion = np.sqrt(xx / yy - (xy / yy) ** 2)
    lean = min(1.0, max(0.0, (_WIDE - proportion) / (_WIDE - _TALL))) if unslant else 0.0
    lean *= min(1.0, max(0.0, (_INTRICATE - perimeter / np.sqrt(max(xx, yy))) / (_INTRICATE - _SIMPLE)))
    angle -= lean * _TILT_SHARE * np.arctan(xy / max(xx, yy))
    cos, sin = np.cos(angle), np.sin(angle)
    xx, xy, yy = (
        cos * cos * xx + 2 * cos * sin * xy + sin * sin * yy,
        (cos * cos - sin * sin) * xy + cos * sin * (yy - xx),
        sin * sin * xx - 2 * cos * sin * xy + cos * cos * yy,
    )
    slant = min(_MOST_SLANT, max(-_MOST_SLANT, xy / yy)) * lean
    across, down = np.sqrt(xx - 2 * slant * xy + slant * slant * yy), np.sqrt(yy)
    longer, evening = max(across, down), 1.0 if even else 0.5
    across = span * longer * max(across / longer, _NARROWEST) ** evening
    down = span * longer * max(down / longer, _NARROWEST) ** evening
    frame = np.empty((2, 3))
    frame[0, 0], frame[0, 1], frame[0, 2] = cos * across, (cos * slant - sin) * down, x0
    frame[1, 0], frame[1, 1], frame[1, 2] = sin * across, (sin * slant + cos) * down, y0
    return frame


@jit
def _warp(ink: Ink, frame: NDArray[np.float64], width: int, level: float) -> NDArray[np.uint8]:
    side = (width * 7 // 10 + _BORDER) * 2
    middle = (side - 1) / 2
    page = np.zeros((side, side), np.uint8)
    a, b, c, d = frame[0, 0] / width, frame[0, 1] / width, frame[1, 0] / width, frame[1, 1] / width
    for v in range(_BORDER, side - _BORDER):
        left, top = b * (v - middle) - a * middle + frame[0, 2], d * (v - middle) - c * middle + frame[1, 2]
        for u in range(_BORDER, side - _BORDER):
            x, y = a * u + left, c * u + top
            if 0 <= x < ink.shape[1] - 1 and 0 <= y < ink.shape[0] - 1:
                i, j = np.uint32(x), np.uint32(y)
                right, below = x - i, y - j
                upper = ink[j, i] * (1 - right) + ink[j, i + 1] * right
                lower = ink[j + 1, i] * (1 - right) + ink[j + 1, i + 1] * right
                page[v, u] = upper * (1 - below) + lower * below > level
    if max(abs(a) + abs(c), abs(b) + abs(d)) > 1:  # Sampling a larger picture can step over a hairline.
        area = a * d - b * c
        for row in range(ink.shape[0]):
            for column in range(ink.shape[1]):
                if ink[row, column] > STROKE_LEVEL:
                    x, y = column - frame[0, 2], row - frame[1, 2]
                    u, v = int((d * x - b * y) / area + middle + 0.5), int((a * y - c * x) / area + middle + 0.5)
                    if min(u, v) >= _BORDER and max(u, v) < side - _BORDER:
                        page[v, u] = 1
    page[side // 2, side // 2] |= page.max() == 0  # Ink too faint to survive is a dot.
    return page
