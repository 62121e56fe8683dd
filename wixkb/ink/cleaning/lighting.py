"""Taking uneven light, shadows and glare out of a photographed page."""

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import (
    above,
    as_scalar,
    border,
    channel_mean,
    histogram,
    morphed,
    numbered,
    quantile,
    reduced,
    resized,
)
from wixkb.support.jit import jit

_PAPER_SIDE = 256
_SHADE_SIDE = 512
_WIDEST_STROKE = 1 / 6
"""As a share of the page, of a stroke that runs off its edge. Those that do not may be of any width."""


def darkness(pixels: Pixels, surface: Pixels | None) -> Pixels:
    """Return the share of the paper's light that is missing at each pixel, from 0 to 255. Chalk counts as dark."""
    detail = reduced(pixels, _SHADE_SIDE)
    if (is_light := _light_channels(detail, surface)).any():
        flips = as_scalar(255 * is_light)
        pixels, detail = cv2.absdiff(pixels, flips), cv2.absdiff(detail, flips)
    paper = _bare_paper(reduced(detail, _PAPER_SIDE), surface)
    missing = channel_mean(cv2.subtract(resized(paper, pixels.shape), pixels))
    light = resized(np.maximum(channel_mean(paper), 24), pixels.shape)
    dark: Pixels = cv2.divide(missing, light, scale=255)
    return dark if surface is None else dark & above(resized(surface, dark.shape), 128)


def without_shade(dark: Pixels) -> Pixels:
    """Remove narrow shadows, stains and creases, which differ from ink in having soft edges."""
    small: Pixels = cv2.GaussianBlur(reduced(dark, _SHADE_SIDE), (3, 3), 0)
    edges = morphed(_sharp_edges(small), cv2.MORPH_DILATE, 3)
    is_bare = morphed(_with_insides(edges, small), cv2.MORPH_DILATE, 3) == 0
    broad = morphed(small, cv2.MORPH_OPEN, 7)
    shade = resized(np.minimum(_spread(broad, is_bare), broad), dark.shape)
    return cv2.divide(cv2.subtract(dark, shade), 255 - np.minimum(shade, 160), scale=255)


def _sharp_edges(dark: Pixels) -> Pixels:
    """Return the edges that are about as abrupt as the strongest ones, which are taken to be the ink's."""
    slopes = cv2.magnitude(cv2.Sobel(dark, cv2.CV_32F, 1, 0), cv2.Sobel(dark, cv2.CV_32F, 0, 1))
    steepness: Pixels = cv2.convertScaleAbs(slopes, alpha=1 / 4)
    steepest = _nth_highest(steepness, 150)
    abruptness: Pixels = cv2.divide(steepness, morphed(dark, cv2.MORPH_GRADIENT, 11), scale=200)
    of_ink = quantile(histogram(abruptness, above(steepness, 0.8 * steepest)), 0.5)
    is_sharp = (above(abruptness, 0.58 * of_ink) & above(steepness, 0.13 * steepest)) | above(
        steepness, 0.55 * steepest
    )
    return is_sharp & above(steepness, max(3 * quantile(histogram(steepness), 0.4), 5))  # Steeper than noise.


def _with_insides(edges: Pixels, dark: Pixels) -> Pixels:
    """Add to the sharp edges of ink the areas between them that are about as dark: the insides of broad strokes."""
    count, areas = numbered(255 - edges, connectivity=4)
    is_rim = morphed(edges, cv2.MORPH_DILATE, 3) > edges
    rims = areas[is_rim]
    least_share = np.full(count, 0.62)
    least_share[border(areas)] = 0.8  # A shadow comes in from outside.
    is_as_dark = dark[is_rim] > least_share[rims] * morphed(dark, cv2.MORPH_DILATE, 11)[is_rim]
    is_ink = np.bincount(rims, is_as_dark, count) > 0.6 * np.bincount(rims, minlength=count)
    outermost = np.bincount(border(areas)).argmax()
    is_ink[outermost] &= (areas == outermost).mean() < 0.5
    is_ink[0] = True
    return is_ink.view(np.uint8).take(areas)


def _spread(values: Pixels, is_known: NDArray[np.bool_]) -> Pixels:
    """Replace each unknown value with the mean of the nearest known ones."""
    if is_known.all() or min(values.shape) < 3:
        return values * is_known
    half = (values.shape[0] // 2, values.shape[1] // 2)
    weights = resized(is_known.astype(np.float32), half)
    means = resized(values * is_known.astype(np.float32), half) / np.maximum(weights, 0.1)
    return np.where(is_known, values, resized(_spread(means.astype(np.uint8), weights > 0.1), values.shape))


def _nth_highest(pixels: Pixels, rank: int) -> int:
    return quantile(histogram(pixels), 1 - min(rank / pixels.size, 0.02))


def _light_channels(pixels: Pixels, surface: Pixels | None) -> NDArray[np.bool_]:
    """Return in which channels the ink is lighter than the paper: all for chalk, one for red on green.

    At a stroke's edge, the ink is the side that differs from most of the neighbourhood.
    """
    inside = None if surface is None else above(resized(surface, pixels.shape), 128)
    edges = channel_mean(morphed(pixels, cv2.MORPH_GRADIENT, 3))
    small = reduced(pixels, 64)
    if inside is not None:
        edges &= inside
        small = cv2.inpaint(small, 255 - above(resized(inside, small.shape), 254), 2, cv2.INPAINT_TELEA)
    usual = resized(cv2.medianBlur(small, 31), pixels.shape)
    strongest, usual_edge = _nth_highest(edges, 60), quantile(histogram(edges), 0.5)
    is_edge = edges > usual_edge + (strongest - usual_edge) / 2.5
    differences = np.atleast_3d(pixels)[is_edge].astype(np.float32) - np.atleast_3d(usual)[is_edge]
    lighter, darker = (differences.clip(0) ** 2).sum(axis=0), (differences.clip(None, 0) ** 2).sum(axis=0)
    # The lighter the page, the more evidence it takes.
    if lighter.sum() > darker.sum() * np.interp(
        np.quantile(channel_mean(usual)[::8, ::8], 0.9), [60, 120, 200], [0.6, 2, 12]
    ):
        return darker <= 6 * lighter + 0.05 * lighter.sum()
    return lighter > 6 * darker + 0.05 * darker.sum()


def _bare_paper(small: Pixels, surface: Pixels | None) -> Pixels:
    """Estimate the page without its ink: close over the strokes, then fill whatever dark patch paper surrounds."""
    reach = max(1, round(_WIDEST_STROKE * max(small.shape) / 2))
    if surface is not None:
        small = small.copy()
        small[resized(surface, small.shape) <= 128] = 0
    # Padding keeps a shadow or a strip of desk along the edge from being closed over like a stroke.
    padded = cv2.copyMakeBorder(small, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    closed = morphed(padded, cv2.MORPH_CLOSE, 2 * reach)[reach:-reach, reach:-reach]
    if surface is None:
        closed = _over_strokes_along_edge(small, closed, morphed(small, cv2.MORPH_CLOSE, 2 * reach))
    paper = cv2.merge([_with_basins_filled(np.ascontiguousarray(plane)) for plane in cv2.split(closed)])
    return morphed(paper, cv2.MORPH_ERODE, 3)  # Beside a sharp shadow, err towards the shadow.


def _over_strokes_along_edge(small: Pixels, closed: Pixels, closed_to_edge: Pixels) -> Pixels:
    """Close over what lies along the edge too, if it has the colour of the ink further in."""
    inner, along_edge = (channel_mean(cv2.subtract(*pair)) for pair in ((closed, small), (closed_to_edge, closed)))
    contrast = _nth_highest(inner, 30)
    is_inner_ink, is_edge_ink = inner > 0.7 * contrast, along_edge > 0.7 * contrast
    if not is_inner_ink.any() or not is_edge_ink.any():
        return closed
    difference = np.abs(np.median(small[is_inner_ink], axis=0) - np.median(small[is_edge_ink], axis=0))
    return closed_to_edge if difference.max() < 0.2 * contrast else closed


@jit
def _with_basins_filled(ground: Pixels) -> Pixels:
    """Raise each pixel to the level at which water would drain from it off the picture."""
    height, width = ground.shape
    water = ground.copy()
    water[1:-1, 1:-1] = 255
    is_draining = True
    while is_draining:
        is_draining = False
        for step in (1, -1):
            for y in range(1, height - 1) if step > 0 else range(height - 2, 0, -1):
                for x in range(1, width - 1) if step > 0 else range(width - 2, 0, -1):
                    level = max(ground[y, x], min(water[y - step, x], water[y, x - step]))
                    if level < water[y, x]:
                        water[y, x], is_draining = level, True
    return water
