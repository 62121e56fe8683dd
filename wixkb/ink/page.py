"""Arrays, Pillow images and pen strokes become a page of 8-bit pixels."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ExifTags, Image, ImageOps

from wixkb.ink import limits
from wixkb.ink.array_shapes import as_one_picture
from wixkb.ink.drawing import LONGEST_SIDE, MARGIN, Box, Pixels, Strokes
from wixkb.ink.imaging import above, channel_max, channel_mean, morphed, pen_width
from wixkb.support.errors import WixkbError

_MOST_PIXELS_KEPT = 16_000_000
_SQUARE_PIXELS, _MOST_OBLONG = 1.1, 5
_INNER_EDGE, _NEARLY_WHITE, _THIN = 16, 200, 0.08
_PEN_WIDTH = 4
_SUBPIXEL_BITS = 4


@dataclass(frozen=True, slots=True)
class Page:
    """An upright picture. One of its pixels is `scale` of the user's own, counted from `origin`."""

    pixels: Pixels
    scale: float = 1.0
    origin: tuple[float, float] = (0.0, 0.0)

    def original_box(self, box: Box) -> Box:
        """Return a box of these pixels in the user's own."""
        if self.scale == 1 and self.origin == (0, 0):
            return box
        x, y, width, height = (value * self.scale for value in box)
        return round(x + self.origin[0]), round(y + self.origin[1]), max(1, round(width)), max(1, round(height))


def array_page(values: ArrayLike) -> Page:
    """Read one picture's grey, RGB or RGBA values, of any type and range.

    >>> array_page([0.0, 0.5, 1.0, 1.0]).pixels.tolist()
    [[0, 128], [255, 255]]
    """
    array = as_one_picture(np.asarray(values))
    limits.require_pixels(array.shape[1], array.shape[0])
    if array.ndim == 2:
        return Page(_eight_bit(array))
    colour = _eight_bit(array[..., 0] if array.shape[2] == 2 else array[..., :3])
    if colour.ndim == 3 and _is_grey(colour[::16, ::16]) and _is_grey(colour):
        colour = colour[..., 0].copy()
    return Page(colour if array.shape[2] == 3 else _without_transparency(colour, _eight_bit(array[..., -1])))


def image_page(image: Image.Image) -> Page:
    """Read a Pillow image of any mode, turned upright as its EXIF data says."""
    limits.require_pixels(*image.size)
    across, down = (float(each or 0) for each in image.info.get("dpi", (1, 1)))
    if min(across, down) > 0 and _SQUARE_PIXELS < max(across / down, down / across) < _MOST_OBLONG:  # As a fax has.
        image = image.convert("L" if image.mode == "1" else image.mode).resize(
            (round(image.width * max(down / across, 1)), round(image.height * max(across / down, 1)))
        )
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image)
    scale = math.ceil(math.sqrt(image.width * image.height / _MOST_PIXELS_KEPT)) or 1
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips these at 255.
        image = Image.fromarray(_eight_bit(np.asarray(image)))
    mode = ("L" if image.mode in ("1", "L", "LA", "La") else "RGB") + "A" * image.has_transparency_data
    image = image if image.mode == mode else image.convert(mode)
    return replace(array_page(np.asarray(image if scale == 1 else image.reduce(scale))), scale=scale)


def strokes_page(strokes: Strokes, side: int = LONGEST_SIDE) -> Page:
    """Draw strokes so that they fill `side` pixels, whatever their unit."""
    lines = [line for line in map(_points, strokes.lines) if len(line)]
    if not lines:
        raise WixkbError("it has no strokes. Draw something first.")
    points = np.concatenate(lines)
    if len(points) > limits.STROKE_POINTS:
        raise WixkbError(f"it has {len(points):,} points, over the limit of {limits.STROKE_POINTS:,}. Simplify it.")
    if not (np.abs(points) < 1e15).all():
        raise WixkbError("a stroke has a point that is not a finite number. Remove it.")
    corner, extent = points.min(axis=0), np.ptp(points, axis=0)
    border = MARGIN + _PEN_WIDTH
    scale = float(extent.max()) / (side - 2 * border) if extent.max() > 1e-12 else 1.0
    width, height = np.round(extent / scale).astype(int) + 2 * border
    # A stroke of one point is drawn only if it is doubled.
    placed = ((np.vstack([line, line[-1]]) - corner) / scale + border for line in lines)
    drawn = [(line * 2**_SUBPIXEL_BITS).astype(np.int32) for line in placed]
    pixels = np.zeros((height, width), np.uint8)
    cv2.polylines(pixels, drawn, False, 255, _PEN_WIDTH - 1, cv2.LINE_AA, _SUBPIXEL_BITS)
    return Page(pixels, scale, (corner[0] - border * scale, corner[1] - border * scale))


def _points(line: ArrayLike) -> NDArray[np.float64]:
    try:
        points = np.asarray(line, np.float64)
    except TypeError, ValueError, OverflowError:
        raise WixkbError("a stroke holds something other than (x, y) points. Give pairs of numbers.") from None
    if points.size and (points.ndim != 2 or points.shape[1] < 2):
        raise WixkbError(f"a stroke has shape {points.shape}. Give each stroke as a list of (x, y) points.")
    return points[:, :2] if points.size else np.empty((0, 2))


def _is_grey(colour: Pixels) -> bool:
    return np.array_equal(colour[..., 0], colour[..., 1]) and np.array_equal(colour[..., 1], colour[..., 2])


def _eight_bit(array: NDArray) -> Pixels:
    if array.dtype == np.uint8:
        return np.ascontiguousarray(array)
    low, high = float(array.min()), float(array.max())
    if not math.isfinite(high - low):
        raise WixkbError("the array holds NaN or infinity. Replace those values with the paper's.")
    if low < 0 or high > 65535:
        return ((array.astype(np.float64) - low) * (255 / (high - low or 1)) + 0.5).astype(np.uint8, order="C")
    white = high if high <= 16 or high > 255 else 255
    return (array * np.float32(255 / max(white, 1e-30)) + np.float32(0.5)).astype(np.uint8, order="C")


def _without_transparency(colour: Pixels, alpha: Pixels) -> Pixels:
    """Lay the picture on white. If it has no edges but its outline, or is white strokes, its opacity is the drawing."""
    if alpha.min() == alpha.max():
        return colour if alpha.flat[0] else np.zeros_like(alpha)
    visible = above(alpha, alpha.max() / 2)
    inner_edges = channel_max(morphed(colour, cv2.MORPH_GRADIENT, 3)) & morphed(visible, cv2.MORPH_ERODE, 3)
    is_white = np.count_nonzero(above(channel_mean(colour), _NEARLY_WHITE) & visible) > _THIN * cv2.countNonZero(
        visible
    )
    if inner_edges.max() < _INNER_EDGE or (
        is_white and pen_width(visible) < _THIN * max(cv2.boundingRect(visible)[2:])
    ):
        return 255 - alpha
    page = Image.new("L" if colour.ndim == 2 else "RGB", alpha.shape[::-1], "white")
    page.paste(Image.fromarray(colour), mask=Image.fromarray(alpha))
    return np.asarray(page)
