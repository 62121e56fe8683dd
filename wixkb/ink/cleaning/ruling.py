"""Taking the printed lines out of ruled and squared paper, and leaving a drawn ladder or grid alone."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import above, histogram, morphed, pen_width, quantile, reduced, resized

_SEARCH_SIDE = 700
_LEAST_COVER = 0.55
_MOST_LINES = 200
# A line is sampled in blocks along its length, and its bend is a polynomial.
_BLOCKS, _SAMPLES = 24, 13
_ALONG = np.linspace(0, 1, _BLOCKS * _SAMPLES)
_POWERS = np.vander(2 * _ALONG - 1, 5, increasing=True)
_WIDEST = 0.008
"""Of a printed line, as a share of the page."""


class _Line(NamedTuple):
    """A line across the page: its height in each column, and the darkness of the rows around that."""

    heights: NDArray[np.float32]
    profile: NDArray[np.uint8]
    reaches_edges: bool

    @property
    def peak(self) -> int:
        return int(self.profile.max())

    @property
    def width(self) -> float:
        return float(self.profile.sum()) / max(self.peak, 1)


class _Ruling(NamedTuple):
    """What is typical of a family of lines."""

    lines: int
    peak: float
    width: float
    is_endless: bool

    @staticmethod
    def of(lines: list[_Line]) -> "_Ruling":
        peak, width = np.median([(line.peak, line.width) for line in lines], axis=0)
        return _Ruling(len(lines), peak, width, sum(line.reaches_edges for line in lines) > 0.6 * len(lines))


def without_ruling(dark: Pixels, noise: int, surface: Pixels | None) -> Pixels:
    """Return the page without the lines that cross all of it, unless they seem to be the drawing."""
    rest = dark
    families: list[list[_Line]] = []
    for _ in ("across", "down"):
        families.append(_lines_across(rest, noise, surface))
        rest = cv2.transpose(_erased(rest, families[-1]))
        surface = None if surface is None else np.ascontiguousarray(surface.T)
    lines = max(families, key=len)
    if not lines or (ruling := _Ruling.of(lines)).width > max(2.5, _WIDEST * max(dark.shape)):
        return dark
    rest = _without_scraps(rest, ruling, surface)
    drawn = above(cv2.GaussianBlur(rest, (3, 3), 0), 0.55 * ruling.peak)
    if cv2.countNonZero(drawn) < 0.1 * ruling.width * max(rest.shape):  # There are only the lines.
        is_blank_paper = ruling.is_endless and ruling.lines >= 8 and ruling.peak < 130
        return np.zeros_like(dark) if is_blank_paper else dark
    return rest if _is_printed(ruling, rest, drawn) else dark


def _without_scraps(rest: Pixels, ruling: _Ruling, surface: Pixels | None) -> Pixels:
    """Remove the dots left where lines met, and the short lines that cut a corner of the page."""
    peak, width = ruling.peak, ruling.width
    inside = np.full(rest.shape, 255, np.uint8) if surface is None else above(resized(surface, rest.shape), 254)
    inside[[0, -1]] = inside[:, [0, -1]] = 0
    inside = morphed(inside, cv2.MORPH_ERODE, 7)
    outlines, nesting = cv2.findContours(above(rest, 0.3 * peak), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for outline in (outline for index, outline in enumerate(outlines) if nesting[0, index, 3] < 0):  # No holes.
        breadth, length = sorted(cv2.minAreaRect(outline)[1])
        is_at_edge = not inside[tuple(np.transpose(outline[:, 0, ::-1]))].all()
        if breadth < 2 * width + 2 + 0.01 * length and (is_at_edge or length < 2 * width + 1):
            cv2.drawContours(rest, [outline], 0, 0, cv2.FILLED)
    return rest


def _is_printed(ruling: _Ruling, rest: Pixels, drawn: Pixels) -> bool:
    """Printed lines are fainter or finer than what is drawn over them, or else many and from edge to edge."""
    is_fainter = ruling.peak < 0.65 * quantile(histogram(rest, drawn), 0.85)
    if ruling.lines < 4:
        return ruling.is_endless and is_fainter and min(rest.shape) > 200
    return is_fainter or (ruling.is_endless and (ruling.lines >= 8 or 1.7 * ruling.width < pen_width(drawn)))


def _lines_across(dark: Pixels, noise: int, surface: Pixels | None) -> list[_Line]:
    small = reduced(dark, _SEARCH_SIDE)
    scale = dark.shape[1] / small.shape[1]
    height, width = small.shape
    ridges = morphed(cv2.blur(small, (5, 1)), cv2.MORPH_TOPHAT, 7, 1)
    is_crest = (ridges > max(3, noise / 2)) & (ridges >= morphed(ridges, cv2.MORPH_DILATE, 3, 1))
    crests = morphed(is_crest.view(np.uint8), cv2.MORPH_DILATE, 3, 1)
    crests = morphed(crests, cv2.MORPH_OPEN, 1, 5)
    if min(height, width) < 40 or cv2.countNonZero(crests) < width:
        return []
    found = cv2.HoughLines(crests * is_crest, 2, np.pi / 480, width // 5, min_theta=np.pi / 4, max_theta=3 * np.pi / 4)
    if found is None:
        return []
    inside = np.full((1, 1), 255, np.uint8) if surface is None else surface
    columns, along = np.arange(width), (np.arange(dark.shape[1]) + 0.5) / scale - 0.5
    distances, angles = found.reshape(-1, 2)[: 4 * _MOST_LINES].T
    probes = np.linspace(0, width - 1, width // 4).astype(int)
    rows = ((distances[:, None] - probes * np.cos(angles)[:, None]) / np.sin(angles)[:, None]).round().astype(int)
    is_on_page = (rows >= 0) & (rows < height)
    is_on_page &= inside[rows.clip(0, height - 1) * len(inside) // height, probes * inside.shape[1] // width] > 0
    lines: list[_Line] = []
    misses = 0
    for distance, angle, ys, is_on in zip(distances, angles, rows, is_on_page, strict=True):
        if misses > 5 + 2 * len(lines):
            break
        xs = probes[is_on]
        # Crests are used up by the first line through them, so that its near copies are passed over.
        if len(xs) < len(probes) // 5 or np.count_nonzero(crests[ys[is_on], xs]) < 0.3 * len(xs):
            continue
        heights = ((distance - along * np.cos(angle)) / np.sin(angle) + 0.5) * scale - 0.5
        line = _followed(dark, heights.astype(np.float32), int(xs[0] * scale), int(xs[-1] * scale), noise)
        if line is None:
            misses += 1
        else:
            lines.append(line)
            course = np.column_stack([columns[::8], line.heights[(columns[::8] * scale).astype(int)] / scale])
            cv2.polylines(crests, [course.round().astype(np.int32)], False, 0, 5)
    return _alike(lines)


def _alike(lines: list[_Line]) -> list[_Line]:
    """Leave out long strokes of the drawing: those that stop short of the edges and are unlike the other lines."""
    if len(lines) < 4:
        return [line for line in lines if line.reaches_edges]
    endless = [line for line in lines if line.reaches_edges]
    weight = np.median([line.profile.sum() for line in (endless if len(endless) >= 4 else lines)])
    return [line for line in lines if line.reaches_edges or line.profile.sum() < 1.5 * weight]


def _followed(dark: Pixels, heights: NDArray[np.float32], start: int, stop: int, noise: int) -> _Line | None:
    """Bend a straight guess to the line on the page, since paper curls. Return None if no line runs all along."""
    half = max(3, round(max(dark.shape) / 250))
    xs = (start + (stop - start) * _ALONG).astype(np.float32)
    ys = heights[xs.astype(int)]
    course = np.zeros(_POWERS.shape[1])
    for reach, terms, least_cover in ((half + half // 2, 3, 0.8 * _LEAST_COVER), (half, 5, _LEAST_COVER)):
        profiles = _block_means(_strip(dark, xs, ys + _POWERS @ course, reach))
        is_open = profiles.min(axis=0) <= noise + 20  # Not under a broad stroke.
        offsets, peaks = _crests(profiles - profiles.min(axis=0), max(2, half // 2))
        usual = _median(peaks[is_open]) if is_open.any() else 0
        is_clear = is_open & (peaks > max(0.4 * usual, noise / 2, 2)) & (peaks < 1.6 * usual)
        fewest = least_cover * max(_BLOCKS / 2, int(is_open.sum()))
        powers = _POWERS[_SAMPLES // 2 :: _SAMPLES, :terms]
        for tolerance in (half / 2, max(0.8, half / 6)):
            if np.count_nonzero(is_clear) < fewest:
                return None
            bend = cv2.solve(powers[is_clear], offsets[is_clear, None], flags=cv2.DECOMP_NORMAL | cv2.DECOMP_LU)[1][
                :, 0
            ]
            is_clear &= np.abs(powers @ bend - offsets) < tolerance
        if np.count_nonzero(is_clear) < fewest:
            return None
        course[:terms] += bend
    strip = _strip(dark, xs, ys + _POWERS @ course, half)
    profile = _median(_block_means(strip)[:, is_clear])
    profile -= max(profile[0], profile[-1])
    if profile.max() < max(0.7 * usual, 3):
        return None  # It is the edge of something broad.
    crest = strip[half - 1 : half + 2].max(axis=0)
    reaches_edges = min(_median(crest[: _SAMPLES // 2]), _median(crest[-_SAMPLES // 2 :])) > 0.3 * profile.max()
    bent = heights + np.interp(np.arange(len(heights)), xs, _POWERS @ course).astype(np.float32)
    return _Line(bent, profile.clip(0).astype(np.uint8), bool(reaches_edges))


def _crests(profiles: NDArray[np.float32], spread: int) -> tuple[NDArray, NDArray]:
    """Return how far each block's darkest row is from the middle one, to a fraction of a pixel, and its darkness."""
    reach = len(profiles) // 2
    rows = np.arange(-reach, reach + 1)[:, None]
    darkest = (profiles * (1 - 0.3 * np.abs(rows) / reach)).argmax(axis=0) - reach
    weights = profiles * (np.abs(rows - darkest) <= spread)
    return (weights * rows).sum(axis=0) / np.maximum(weights.sum(axis=0), 1), profiles.max(axis=0)


def _median(values: NDArray) -> NDArray:
    """Return the median along the last axis. NumPy's own takes ten times as long on so few values."""
    return np.sort(values)[..., values.shape[-1] // 2]


def _block_means(strip: Pixels) -> NDArray[np.float32]:
    return strip.reshape(len(strip), _BLOCKS, _SAMPLES) @ np.full(_SAMPLES, 1 / _SAMPLES, np.float32)


def _strip(dark: Pixels, xs: NDArray[np.float32], ys: NDArray, half: int) -> Pixels:
    rows = (ys + np.arange(-half, half + 1)[:, None]).astype(np.float32)
    return cv2.remap(dark, np.repeat(xs[None], len(rows), axis=0), rows, cv2.INTER_LINEAR)


def _erased(dark: Pixels, lines: list[_Line]) -> Pixels:
    """Subtract the lines, except where a stroke crosses one or is clearly darker."""
    if not lines:
        return dark
    printed = np.zeros_like(dark)
    columns = np.arange(0, dark.shape[1] + 31, 32).clip(max=dark.shape[1] - 1)
    widths = [round(line.width) + 1 for line in lines]
    for line, width in sorted(zip(lines, widths, strict=True), key=lambda pair: pair[0].peak):
        course = (np.column_stack([columns, line.heights[columns]]) * 16).astype(np.int32)
        cv2.polylines(printed, [course], False, min(255, 1.3 * line.peak + 4), width, shift=4)
    clear = cv2.subtract(dark, printed)
    bridged = morphed(clear, cv2.MORPH_CLOSE, max(widths) + 3, 1)
    is_darker = cv2.compare(clear, np.floor_divide(printed, 3, out=printed), cv2.CMP_GT, clear)
    return cv2.copyTo(dark, is_darker, np.minimum(bridged, dark, out=bridged))
