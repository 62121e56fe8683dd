"""PNG, JPEG, TIFF, HEIC and the other formats of pixels."""

import io
import re
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError

from wixkb.ink import limits
from wixkb.ink.page import Page, image_page
from wixkb.ink.sources.formats.file import File, damaged
from wixkb.ink.sources.pending import PendingPicture
from wixkb.support.errors import WixkbError

SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".jpe", ".jfif", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".avif", ".heic", ".heif"),
    *(".pbm", ".pgm", ".ppm", ".pnm", ".jp2", ".ico", ".tga", ".pcx", ".psd", ".qoi"),
)
# Named, because Pillow would otherwise hand PostScript to another program.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "PPM", "TIFF", "WEBP", "AVIF", "JPEG2000", "ICO", "PCX", "PSD", "QOI", "TGA")
_ANIMATED_FORMATS = ("GIF", "PNG", "WEBP", "AVIF")
_HEIC = re.compile(rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1(?!.{0,24}avif))", re.DOTALL)
_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL)
_LEAST_JPEG_SIDE = 1400
_THUMBNAIL_OR_MASK = 0b101
_WARNING_FILTERS = threading.Lock()


def has_signature(head: bytes) -> bool:
    return bool(_SIGNATURE.match(head) or _HEIC.match(head))


def raster_pictures(file: File) -> Iterator[PendingPicture]:
    """Yield the picture, or each page of a TIFF file."""
    content = file.read(limits.FILE_BYTES)
    frames = [0]
    if content.startswith((b"II", b"MM")):
        with _plain_errors(), _open(content) as image:
            kinds = [frame.getexif().get(ExifTags.Base.NewSubfileType, 0) for frame in ImageSequence.Iterator(image)]
            frames = [number for number, kind in enumerate(kinds) if not kind & _THUMBNAIL_OR_MASK] or frames
    for page, frame in enumerate(frames, 1):
        yield PendingPicture(
            f"{file.name}#{page}" if frames[1:] else file.name, file.label, partial(_decode, content, frame)
        )


def loaded_page(image: Image.Image) -> Page:
    """Read a caller's image, which Pillow may not have decoded yet."""
    with _plain_errors():
        return image_page(image)


def as_png(content: bytes) -> bytes:
    with _plain_errors(), _open(content) as image, io.BytesIO() as png:
        limits.require_pixels(*image.size)
        if image.format == "PNG":
            return content
        ImageOps.exif_transpose(image).convert("RGBA").save(png, "PNG", compress_level=1)
        return png.getvalue()


def _decode(content: bytes, page: int) -> Page:
    with _plain_errors(), _open(content) as image:
        if page:
            image.seek(page)
        limits.require_pixels(*image.size)
        if image.format in _ANIMATED_FORMATS and getattr(image, "is_animated", False):
            return image_page(_fullest_frame(image))
        side = max(image.size)
        # JPEG can be decoded at a half, a quarter or an eighth of its size, for much less work.
        image.draft(None, (image.width * _LEAST_JPEG_SIDE // side or 1, image.height * _LEAST_JPEG_SIDE // side or 1))
        image.load()
        decoded = image_page(image)
        return replace(decoded, scale=decoded.scale * side / max(image.size))


def _fullest_frame(animation: Image.Image) -> Image.Image:
    """An animation of a drawing may start from nothing, and may end by wiping it out."""

    def outline_length(frame: Image.Image) -> float:
        return float(np.abs(np.diff(np.asarray(frame.convert("LA"), np.int16), axis=0)).sum())

    def frames() -> Iterator[Image.Image]:
        pixels = 0
        for frame in ImageSequence.Iterator(animation):
            pixels += max(frame.width * frame.height, 100 * 100)
            if pixels > limits.ANIMATION_PIXELS:
                raise WixkbError("the animation is too long to search for its drawing. Save one frame as PNG.")
            yield frame.convert("RGBA")

    return max(frames(), key=outline_length)


def _open(content: bytes) -> Image.Image:
    formats: tuple[str, ...] = _FORMATS
    if _HEIC.match(content):
        try:
            from pillow_heif import register_heif_opener
        except ImportError:
            raise WixkbError("HEIC needs an extra: pip install 'wixkb[heic]'. Or save the photo as JPEG.") from None
        register_heif_opener()
        formats = ("HEIF",)
    try:
        with _WARNING_FILTERS, warnings.catch_warnings(action="ignore"):  # Of size and metadata; size has a limit here.
            return Image.open(io.BytesIO(content), formats=formats)
    except UnidentifiedImageError, KeyError:  # The latter: this build of Pillow lacks one of the formats.
        if has_signature(content):
            raise ValueError("its header cannot be read") from None
        raise WixkbError("it is not a picture. Give PNG, JPEG, SVG, PDF or another picture format.") from None
    except Image.DecompressionBombError:
        raise WixkbError(f"it is over the limit of {limits.PIXELS // 10**6} megapixels. Scale it down.") from None


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except WixkbError:
        raise
    except MemoryError:
        raise WixkbError("there is not enough memory to decode it. Scale it down.") from None
    except Exception as error:  # Pillow's decoders report damage with a dozen types of exception.
        raise WixkbError(damaged(error)) from None
