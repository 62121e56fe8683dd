"""The ink of a whole page, at the scale where the pen has a standard width.

Paper is whatever is lightest nearby, and darkness is the share of its light that is missing. Ink is the darkness above
one level. Too low a level lets in ruling and grain, and too high a one breaks strokes up. Both make many outlines, so
the level is the lowest at which there are nearly the fewest.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.ndimage import maximum_filter, percentile_filter

from wixkb.diagrams.boxes import Boxes, Floats, Integers, from_corner_and_size, grown, sizes, window
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import above, morphed, pen_width, reduced, resized
from wixkb.sketch.geometry.edges import Edges, trace
from wixkb.sketch.geometry.thinning import thin
from wixkb.support.threads import on_all_cores

PEN = 3.0
"""The standard width, in pixels."""

_MOST_ENLARGED, _MOST_PIXELS = 1.6, 24e6
_GLANCE_SIDE, _ROOM = 2400, 0.04
_BROADEST_STROKE = 10
"""In pen widths. What is dark and broader than this is a shadow."""
_FAINTEST = 14
"""Out of 255."""
_LEVELS = np.array([0.2, 0.26, 0.33, 0.41, 0.5, 0.6])
"""Those that are tried, as shares of the darkness of firm ink."""
_NEARLY_FEWEST, _EDGE = 1.5, 0.52
_STRAIGHT, _TILE, _TILES_NEARBY, _FEWEST_TILES = 25, 80, 11, 6
"""For ruling: the pixels over which it is straight, and the tiles in which it is looked for."""
_UNRULED, _SPREAD = 6, 9
"""The percentage of tiles nearby that ruling may miss, and over how many tiles it is then spread."""
_VOTER, _BARE, _FIRM = 16, 0.3, 0.7
"""A tile's side; the share of tiles that are surely bare; and the share of inked ones that firm ink is darker than."""
_WIDTH = 2.35
"""A stroke's width is this times its area, over the steps in and out of it along rows and columns."""
_OFF_THE_PAGE = 0.3
"""What is lit less than this, beside the brightest paper, is a desk or a deep shadow."""
_BORDER = 3


@dataclass(frozen=True, eq=False)
class PageInk:
    darkness: Pixels
    """0 on paper and ruling, and about 255 in firm ink."""
    mask: Pixels
    """1 for ink, with a blank border."""
    scale: float
    """How many of these pixels one of the picture's is."""
    origin: tuple[int, int]
    """Where in the picture they start, as bare margins are left off."""

    def from_picture(self, places: ArrayLike) -> Boxes:
        """Convert points or boxes in the picture's pixels to these."""
        return ((places - np.resize(self.origin, np.shape(places)[-1])) * self.scale).astype(np.float32)

    def to_picture(self, places: Floats | Integers) -> Floats:
        return np.asarray(places / self.scale + np.resize(self.origin, places.shape[-1]))

    @cached_property
    def skeleton(self) -> Pixels:
        return thin(self.mask)

    @cached_property
    def edges(self) -> Edges:
        return trace(self.skeleton)

    @cached_property
    def components(self) -> tuple[Pixels, Boxes]:
        """The number of each pixel's connected piece of ink, from 1, and each number's box."""
        _, numbers, stats, _ = cv2.connectedComponentsWithStatsWithAlgorithm(self.mask, 8, cv2.CV_32S, cv2.CCL_GRANA)
        return numbers, np.hstack([stats[:, :2], stats[:, :2] + stats[:, 2:4]]).astype(np.float32)


def grey_of(pixels: Pixels) -> Pixels:
    """Return a picture as dark ink on light paper. A coloured pen is darkest in one channel, which is the one taken."""
    sample = pixels[:: 1 + len(pixels) // 500, :: 1 + pixels.shape[1] // 500]
    sample = (sample if sample.ndim == 2 else sample[..., 1]).astype(np.float32)
    stands_out = sample - cv2.blur(sample, (9, 9))
    pixels = pixels if (stands_out * stands_out * stands_out).mean() <= 0 else 255 - pixels  # Ink is the skew.
    if pixels.ndim == 2:
        return pixels
    red, green, blue = cv2.split(pixels)
    return cv2.min(cv2.min(red, green), blue)


def ink_of(grey: Pixels) -> PageInk:
    inked, pen = _glance(grey)
    rows, columns = window(grown(inked, _ROOM * sizes(inked).max() + _BROADEST_STROKE * PEN))
    whole, grey = grey, grey[rows, columns]
    if max(whole.shape) > max(_GLANCE_SIDE, 1.25 * max(grey.shape)):  # A closer look.
        _, pen = _glance(grey)
    scale = min(PEN / pen, _MOST_ENLARGED, (_MOST_PIXELS / grey.size) ** 0.5)
    page = resized(grey, tuple(max(round(side * scale), 2 * _BORDER + 1) for side in grey.shape))
    darkness = _without_ruling(_darkness(cv2.GaussianBlur(page, (3, 3), 0.6), _BROADEST_STROKE * PEN))
    darkness[:_BORDER] = darkness[-_BORDER:] = darkness[:, :_BORDER] = darkness[:, -_BORDER:] = 0
    firm = _firmness(darkness)
    # A stroke ends where it is half as dark as at its middle, so that blur does not fill small holes.
    edge = cv2.convertScaleAbs(morphed(darkness, cv2.MORPH_DILATE, 5), alpha=_EDGE)
    darkness = cv2.bitwise_and(darkness, cv2.compare(darkness, edge, cv2.CMP_GE))
    masks = [above(darkness, max(share * firm, _FAINTEST)) for share in _LEVELS]
    outlines = np.array(
        on_all_cores(lambda mask: len(cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]), masks)
    )
    mask = np.minimum(masks[int(np.argmax(outlines <= _NEARLY_FEWEST * outlines.min()))], 1)
    return PageInk(cv2.multiply(darkness, mask, scale=255 / firm), mask, scale, (columns.start, rows.start))


def _glance(grey: Pixels) -> tuple[Boxes, float]:
    """Return the box around all that may be ink, and the pen's width."""
    small = reduced(grey, _GLANCE_SIDE)
    darkness = _darkness(small, max(small.shape) / 40)
    firm, step = _firmness(darkness), max(grey.shape) / max(small.shape)
    faint, clear = (above(darkness, max(share * firm, _FAINTEST)) for share in (_LEVELS[1], 0.5))
    return from_corner_and_size(cv2.boundingRect(faint))[0] * step, _pen(clear) * step


def _darkness(grey: Pixels, broadest: float) -> Pixels:
    step = max(round(broadest / 7), 1)
    lightest = morphed(grey, cv2.MORPH_DILATE, step)[::step, ::step]
    paper = cv2.blur(morphed(np.ascontiguousarray(lightest), cv2.MORPH_CLOSE, 7), (3, 3))
    lit = cv2.blur(grey[::step, ::step], (15, 15))
    is_off = morphed((lit < _OFF_THE_PAGE * np.quantile(lit, 0.9)).view(np.uint8), cv2.MORPH_DILATE, 5)
    paper = resized(np.maximum(paper * (1 - is_off), 1), grey.shape)
    return cv2.divide(cv2.subtract(paper, grey), paper, scale=255)


def _without_ruling(darkness: Pixels) -> Pixels:
    """Take from each level or upright line the darkness that such lines have in most tiles nearby."""
    if min(darkness.shape) < _FEWEST_TILES * _TILE:
        return darkness
    thickened = morphed(darkness, cv2.MORPH_DILATE, 3)  # So that a line may be tilted a little.

    def ruling(along: tuple[int, int]) -> Pixels:
        lines = morphed(thickened, cv2.MORPH_OPEN, *along)
        usual = percentile_filter(_tiled(lines, _TILE, np.maximum), _UNRULED, _TILES_NEARBY)
        return cv2.min(lines, resized(maximum_filter(usual, _SPREAD), lines.shape))  # Out to the ruled part's edge.

    return cv2.subtract(darkness, cv2.max(*on_all_cores(ruling, [(1, _STRAIGHT), (_STRAIGHT, 1)])))


def _tiled(pixels: Pixels, side: int, combine: np.ufunc, dtype: type = np.uint8) -> Pixels:
    rows, columns = (each // side for each in pixels.shape)
    bands = combine.reduce(pixels[: rows * side, : columns * side].reshape(rows, side, columns * side), 1, dtype)
    return np.asarray(combine.reduce(bands.reshape(rows, columns, side), 2, dtype))


def _firmness(darkness: Pixels) -> float:
    """Return the darkness of firm ink. Each small tile has one vote, so that a few black things do not decide."""
    darkest = _tiled(darkness, _VOTER, np.maximum)
    grain = np.quantile(darkest, _BARE) if darkest.size else 0
    inked = darkest[darkest > max(2 * grain, 1.5 * _FAINTEST)]
    return float(np.quantile(inked, _FIRM) if len(inked) else max(darkness.max(), 2 * _FAINTEST))


def _pen(marks: Pixels) -> float:
    """Return the usual width of strokes, by a vote of tiles too."""
    inked = marks[1:, 1:] & 1
    steps = (inked ^ (marks[:-1, 1:] & 1)) + (inked ^ (marks[1:, :-1] & 1))
    areas, outlines = (_tiled(each, 2 * _VOTER, np.add, np.int32) for each in (inked, steps))
    is_inked = outlines > _VOTER
    return float(np.median(_WIDTH * areas[is_inked] / outlines[is_inked])) if is_inked.any() else pen_width(marks)
