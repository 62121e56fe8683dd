"""The long, nearly straight lines on a page: ruling, and the rules of tables."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import morphed, reduced
from wixkb.support.jit import jit

_SEARCH_SIDE, _BROADEST, _FAINTEST, _FOOT, _UNTOUCHED = 1000, 11, 5, 0.3, 0.2
"""The foot of a line is at this share of its darkness; and that share of it is surely not drawn over."""
_STEP, _LEAST_STEP, _STEPS_ACROSS = 6, 3, 30
"""A line is followed in steps of so many pixels, over which dots and dashes blur into one."""
_SHORTEST, _FEWEST_STEPS = 0.15, 7
"""As a share of the page's shorter side, and at least."""
_GAP_COST, _EXCUSED_COST, _SLOPE_COST = 1.5, 0.1, 0.5
"""A step that shows gains one. A gap is excused where broad ink hides the line, or it lies just beside."""
_LEAST_SHOWN, _SEEN, _SMOOTHED, _CLOSEST, _ASIDE = 0.6, 0.7, 7, 5, 0.0077
_FOLLOWED_TILT, _CLEAR_TILT, _CLEAR_EDGE, _EDGE_BLUR, _SMALLEST_TURNED = 3, 2, 10, 1.5, 200


class Line(NamedTuple):
    points: NDArray[np.float32]
    shows: NDArray[np.bool_]
    """At which of its points it can be seen."""
    darkness: float = 0
    """Where nothing is drawn over it."""
    width: float = 0
    peaks: NDArray = np.empty(0)
    """The darkness at each point."""

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.points[-1] - self.points[0]))

    @property
    def way(self) -> NDArray[np.float32]:
        return (self.points[-1] - self.points[0]) / self.length

    def darkness_between(self, ends: NDArray) -> float:
        places = np.linspace(ends[0], ends[-1], len(self.points)) @ self.way
        return float(np.quantile(np.interp(places, self.points @ self.way, self.peaks), _UNTOUCHED))

    def cover(self, places: NDArray) -> NDArray[np.float64]:
        """Return the share of it that shows between each of some places and the next."""
        along, marks = self.points @ self.way, places @ self.way
        shown = np.interp(marks, along, np.cumsum(self.shows) * self.length / len(along))
        return np.asarray(np.diff(shown) / np.maximum(np.abs(np.diff(marks)), 1))


Families = tuple[list[Line], list[Line]]
"""The lines that run across, from the top, and those that run down, from the left."""


def long_lines(dark: Pixels, noise: float) -> Families:
    small, faintest = reduced(dark, _SEARCH_SIDE), max(_FAINTEST, noise / 2)
    scale = np.divide(dark.shape, small.shape)[::-1]
    tried = [_courses_at(small, tilt, faintest) for tilt in _tilts(small, faintest)]
    across, down = max(tried, key=lambda families: sum(line.length**2 for family in families for line in family))
    return [_measured(dark, line, scale) for line in across], [_measured(dark, line, scale) for line in down]


def _tilts(dark: Pixels, faintest: float) -> list[float]:
    """Return no tilt; and of those that are too steep to follow from there, the one that most edges clearly share."""
    smooth = cv2.GaussianBlur(dark, (0, 0), _EDGE_BLUR)
    dx, dy = (cv2.Scharr(smooth, cv2.CV_32F, *way)[::3, ::3] for way in ((1, 0), (0, 1)))
    degrees = np.degrees(np.arctan2(dy, dx)[np.hypot(dx, dy) > _CLEAR_EDGE * faintest]).round().astype(int)
    votes = np.convolve(np.tile(np.bincount(degrees % 90, minlength=90), 3), (1, 2, 3, 2, 1), "same")[90:180]
    least = _CLEAR_TILT * max(np.median(votes), min(dark.shape))  # A line across the page has about so many votes.
    is_peak = (votes >= np.roll(votes, 1)) & (votes > np.roll(votes, -1)) & (votes > least)
    is_peak[:_FOLLOWED_TILT] = is_peak[1 - _FOLLOWED_TILT :] = False
    tilt = np.radians((np.argmax(votes * is_peak) + 45) % 90 - 45)
    return [0, float(tilt)] if tilt and min(dark.shape) >= _SMALLEST_TURNED else [0]


def _courses_at(dark: Pixels, tilt: float, faintest: float) -> Families:
    step = int(np.clip(max(dark.shape) / _STEPS_ACROSS, _LEAST_STEP, _STEP))
    shortest = max(_SHORTEST * min(dark.shape) / step, _FEWEST_STEPS)
    turn, size = np.array([[np.cos(tilt), -np.sin(tilt)], [np.sin(tilt), np.cos(tilt)]]), np.array(dark.shape[::-1])
    room = np.rint(np.abs(turn) @ size).astype(int)
    back = np.column_stack([turn, size / 2 - turn @ room / 2])
    level = cv2.warpAffine(dark, back, room.tolist(), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP) if tilt else dark
    across, down = (_courses(each, faintest, step, shortest) for each in (level, cv2.transpose(level)))
    across = [line._replace(points=line.points @ turn.T + back[:, 2]) for line in across]
    return across, [line._replace(points=line.points[:, ::-1] @ turn.T + back[:, 2]) for line in down]


def _courses(dark: Pixels, faintest: float, step: int, shortest: float) -> list[Line]:
    """Return each line that runs across, not yet measured."""
    if (steps := dark.shape[1] // step) < shortest:
        return []
    blurred = cv2.resize(dark, (steps, len(dark)), interpolation=cv2.INTER_AREA)
    ridges = morphed(blurred, cv2.MORPH_TOPHAT, _BROADEST, 1)
    smooth = cv2.GaussianBlur(ridges, (1, 3), 0)
    is_crest = (ridges > faintest) & (smooth >= morphed(smooth, cv2.MORPH_DILATE, _CLOSEST, 1))
    is_hidden = blurred - ridges > 2 * faintest
    is_excused = is_hidden | (morphed(is_crest.view(np.uint8), cv2.MORPH_DILATE, 3, 1) > 0)
    gains = np.where(is_crest, 1, np.where(is_excused, -_EXCUSED_COST, -_GAP_COST))
    courses = []
    for rows in _paths(np.ascontiguousarray(gains.T, np.float32), shortest / 2):
        (columns,) = np.nonzero(rows >= 0)
        shows, is_seen = is_crest[rows[columns], columns], ~is_hidden[rows[columns], columns]
        in_view = max(float(np.sum(shows | is_seen)), _SEEN * len(columns))
        if len(columns) >= shortest and shows.sum() > _LEAST_SHOWN * in_view:
            heights = np.pad(np.interp(columns, columns[shows], rows[columns[shows]]), _SMOOTHED // 2, "edge")
            xs = np.linspace(columns[0], columns[-1] + 1, len(columns)) * dark.shape[1] / steps - 0.5
            ys = np.convolve(heights, np.full(_SMOOTHED, 1 / _SMOOTHED), "valid")
            courses.append(Line(np.column_stack([xs, ys]), shows))
    return sorted(courses, key=lambda line: line.points[:, 1].mean())


@jit
def _paths(gains: NDArray[np.float32], least: float) -> list[NDArray[np.int32]]:
    """Return the row in each column, or -1, of each path that gains `least` and shares nothing with a better one.

    This is local alignment (Smith and Waterman): a path starts afresh wherever what came before would only cost.
    """
    columns, rows = gains.shape
    totals, came = np.zeros((columns + 1, rows + 2), np.float32), np.zeros((columns, rows), np.int8)
    for x in range(columns):
        for y in range(rows):
            best = totals[x, y + 1]
            for step in (-1, 1):
                if totals[x, y + 1 + step] - _SLOPE_COST > best:
                    best, came[x, y] = totals[x, y + 1 + step] - _SLOPE_COST, step
            totals[x + 1, y + 1] = max(best + gains[x, y], 0)
    paths, is_used = [], np.zeros((columns, rows), np.bool_)
    ends = np.flatnonzero((totals[1:, 1:-1] >= least) & (gains > 0))
    for end in ends[np.argsort(-totals[1:, 1:-1].ravel()[ends])]:
        (x, y), path, gained = divmod(end, rows), np.full(columns, -1, np.int32), 0.0
        while x >= 0 and totals[x + 1, y + 1] > 0 and not is_used[x, y]:
            path[x], gained = y, gained + gains[x, y]
            is_used[x, max(y - 2, 0) : y + 3] = True
            x, y = x - 1, y + came[x, y]
        if gained >= least:
            paths.append(path)
    return paths


def _measured(dark: Pixels, line: Line, scale: NDArray) -> Line:
    course = (line.points + 0.5) * scale - 0.5
    along = course[-1] - course[0]
    reach = max(4, round(_ASIDE * max(dark.shape)))
    offsets = np.arange(-reach, reach + 1)[:, None, None] * along[::-1] * (-1, 1) / np.linalg.norm(along)
    strip = cv2.remap(dark, (course + offsets).astype(np.float32), None, cv2.INTER_LINEAR)
    peaks = strip[reach // 2 : -(reach // 2)].max(axis=0)
    profile = np.sort(strip, axis=1)[:, len(course) // 2].astype(float)
    width = int(np.count_nonzero(profile > _FOOT * profile.max()))
    return Line(course.astype(np.float32), line.shows, float(np.quantile(peaks, _UNTOUCHED)), width, peaks)
