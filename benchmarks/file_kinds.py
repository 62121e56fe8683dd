"""The ways in which software saves a picture: each turns grey dark-on-white pixels into the bytes of a file."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
from PIL import Image, ImageOps


def saved(image: Image.Image, file_format: str = "PNG", **options: Any) -> bytes:
    stream = io.BytesIO()
    image.save(stream, file_format, **options)
    return stream.getvalue()


def _transparent(grey: Image.Image, colour: str) -> Image.Image:
    image = Image.new("RGBA", grey.size, colour)
    image.putalpha(ImageOps.invert(grey))
    return image


def _turned_by_exif(grey: Image.Image) -> bytes:
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(grey.transpose(Image.Transpose.ROTATE_90), "JPEG", exif=exif)


def _heic(grey: Image.Image) -> bytes:
    from pillow_heif import register_heif_opener

    register_heif_opener()
    return saved(grey.convert("RGB"), "HEIF", enc_params={"preset": "ultrafast"})


FILE_KINDS: dict[str, Callable[[Image.Image], bytes]] = {
    "PNG": saved,
    "white on black": lambda grey: saved(ImageOps.invert(grey)),
    "coloured": lambda grey: saved(ImageOps.colorize(grey, "orange", "navy")),
    "transparent, black ink": lambda grey: saved(_transparent(grey, "black")),
    "transparent, white ink": lambda grey: saved(_transparent(grey, "white")),
    "transparent palette": lambda grey: saved(_transparent(grey, "red").quantize(16)),
    "GIF": lambda grey: saved(grey.quantize(8), "GIF"),
    "16-bit PNG": lambda grey: saved(Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)),
    "1-bit TIFF": lambda grey: saved(grey.convert("1", dither=Image.Dither.NONE), "TIFF", compression="group4"),
    "BMP": lambda grey: saved(grey.convert("RGB"), "BMP"),
    "JPEG at quality 15": lambda grey: saved(grey.convert("RGB"), "JPEG", quality=15),
    "CMYK JPEG": lambda grey: saved(grey.convert("CMYK"), "JPEG"),
    "JPEG turned by EXIF": _turned_by_exif,
    "WebP": lambda grey: saved(grey, "WEBP", quality=50, method=0),
    "HEIC": _heic,
    "PDF": lambda grey: saved(grey, "PDF"),
}
