"""A copy of a page with a box and a caption on each drawing."""

import os
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from PIL import ExifTags, Image, ImageDraw, ImageFont

from wixkb.ink import Box, Picture
from wixkb.ink.sources.in_hand import page_of
from wixkb.support.errors import WixkbError
from wixkb.support.outputs import SIGNATURE, replacing

_COLOUR = (0, 90, 200)
_SIDES = (1000, 2400)
_LONGEST_CAPTION = 40


def annotated(picture: Picture, captions: Iterable[tuple[Box, str]]) -> Image.Image:
    """Return the upright page, at a size that is easy to read, with each of `split_page`'s boxes captioned."""
    page = page_of(picture)
    image = Image.fromarray(page.pixels).convert("RGB")
    side = min(max(*image.size, _SIDES[0]), _SIDES[1])
    zoom = side / max(image.size)
    image = image.resize((max(1, round(image.width * zoom)), max(1, round(image.height * zoom))))
    pen, thickness = ImageDraw.Draw(image), side // 500
    for (x, y, width, height), caption in captions:
        left, top = ((value - origin) * zoom / page.scale for value, origin in zip((x, y), page.origin, strict=True))
        right, bottom = left + width * zoom / page.scale, top + height * zoom / page.scale
        pad = 2 * thickness
        pen.rectangle((left - pad, top - pad, right + pad, bottom + pad), outline=_COLOUR, width=thickness)
        text = " ".join(caption.split()).encode(errors="replace").decode()
        text = text if len(text) <= _LONGEST_CAPTION else f"{text[: _LONGEST_CAPTION - 1]}…"
        # Small enough to stay clear of the next drawing's caption.
        size = min(side / 60, max(side / 100, 1.8 * max(right - left, bottom - top) / max(len(text), 1)))
        font = _font(size)
        length = pen.textlength(text, font) + pad
        start, base = max(0, min(left - pad, image.width - length)), max(top - pad, 1.3 * size)
        pen.rectangle((start, base - 1.3 * size, start + length, base), fill=_COLOUR)
        pen.text((start + thickness, base - 0.3 * size), text, fill="white", font=font, anchor="ls")
    return image


def write_annotated(picture: Picture, captions: Iterable[tuple[Box, str]], path: str | os.PathLike[str]) -> None:
    """Save the annotated page, in the format that the extension of `path` names. The page itself is never replaced."""
    if isinstance(picture, str | os.PathLike) and Path(path).exists() and Path(path).samefile(picture):
        raise WixkbError(f"{path} is the page itself. Choose another name for the annotated copy.")
    image, kind = annotated(picture, captions), Image.registered_extensions().get(Path(path).suffix.lower())
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = SIGNATURE
    with replacing(Path(path)) as file:
        try:  # Each format takes the signature in the way that it knows.
            image.save(file, kind or "unknown", exif=exif, comment=SIGNATURE)
        except (ValueError, KeyError):
            raise WixkbError(f"{path} does not name a picture format. End it with .png, .jpg or .pdf.") from None
        if kind == "PDF":  # Its own fields are UTF-16.
            file.write(f"\n% {SIGNATURE}\n".encode())


def _font(size: float) -> ImageFont.FreeTypeFont:
    """Matplotlib ships DejaVu Sans, which covers far more alphabets than Pillow's own font."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    return ImageFont.truetype(Path(matplotlib.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)
