"""How much is read before an input is refused. Each limit is far above what a 50-megapixel phone makes."""

from wixkb.support.errors import WixkbError

MEGABYTE = 1_000_000

PIXELS = 120_000_000
ANIMATION_PIXELS = 300_000_000
"""In all the frames together."""
FILE_BYTES = 500 * MEGABYTE
"""Of one picture or PDF file. Data sets are streamed, and may be any size."""
TEXT_BYTES = 20 * MEGABYTE
"""Of an SVG, InkML or CSV file, or one line of an ndjson file."""
ANNOTATION_BYTES = 500 * MEGABYTE
"""Of a COCO file."""
ARCHIVE_EXPANSION = 100
"""How many times its own size an archive may unpack to, once it exceeds `ARCHIVE_BYTES`."""
ARCHIVE_BYTES = 1000 * MEGABYTE
RENDERING_SECONDS = 5
"""To draw one SVG file or PDF page."""
XML_DEPTH = 200
STROKE_POINTS = 1_000_000
PARTS = 5_000
"""Separate marks in one drawing or on one page, specks apart."""


def require_pixels(width: int, height: int) -> None:
    if width * height > PIXELS:
        raise WixkbError(f"{width} x {height} pixels is over the limit of {PIXELS // 10**6} megapixels. Scale it down.")


def require_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise WixkbError(f"it is larger than the limit of {limit // MEGABYTE} MB. Save a smaller copy.")
