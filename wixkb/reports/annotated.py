"""A copy of a page with a box and a caption on each drawing."""

import os
from collections.abc import Iterable
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from typing import cast

import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageFont

from wixkb.diagrams.diagram import Diagram
from wixkb.diagrams.graph import Polyline
from wixkb.ink import Box, Picture
from wixkb.ink.page import Page
from wixkb.ink.sources.in_hand import page_of
from wixkb.support.errors import WixkbError
from wixkb.support.outputs import SIGNATURE, replacing

_COLOUR = (0, 90, 200)
_ARROW_COLOUR, _DASHED_COLOUR, _WRITING_COLOUR = (213, 94, 0), (204, 121, 167), (130, 130, 130)
_WIRE_COLOURS = ((0, 158, 115), (200, 20, 110), (120, 60, 180), (86, 180, 233), (240, 228, 66), (213, 94, 0))
_SIDES = (1000, 2400)
_LONGEST_CAPTION = 40


def annotated_diagram(page: Page, diagram: Diagram) -> Image.Image:
    """Return the page with its symbols boxed, and its arrows and wires drawn over. A doubtful symbol has a "?"."""
    image, zoom = _canvas(page)
    pen, thickness = ImageDraw.Draw(image), max(image.size) // 400

    def placed(path: Polyline) -> list[tuple[float, float]]:
        return [(x, y) for x, y in ((np.array(path) - page.origin) * zoom / page.scale).tolist()]

    for colour, paths in zip(cycle(_WIRE_COLOURS), diagram.wire_paths):
        for path in paths:
            pen.line(placed(path), colour, thickness, "curve")
    for link in (each for each in diagram.links if len(each.path) > 1):
        points, colour = placed(link.path), _DASHED_COLOUR if link.dashed else _ARROW_COLOUR
        tip = complex(*points[-1])
        back = next(
            (complex(*each) - tip for each in points[::-1] if abs(complex(*each) - tip) > 8 * thickness),
            complex(*points[0]) - tip,
        )
        head = [
            tip + reach * thickness * np.exp(1j * (np.angle(back) + turn))
            for reach, turn in ((0, 0), (5, 0.45), (5, -0.45))
        ]
        pen.line(points, colour, thickness, "curve")
        pen.polygon([(each.real, each.imag) for each in head], colour)
    written = [*(each.caption_box for each in diagram.symbols), *(each.caption_box for each in diagram.links)]
    for x, y, width, height in filter(None, written):
        pen.rectangle(placed([(x, y), (x + width, y + height)]), outline=_WRITING_COLOUR, width=max(thickness // 2, 1))
    names = ((each.box, (each.caption or f"{each.id} {each.label}") + "?" * each.unsure) for each in diagram.symbols)
    return _captioned(image, page, zoom, names)


def _canvas(page: Page) -> tuple[Image.Image, float]:
    """Return the page at a size that is easy to read, and how many times its own that is."""
    image = Image.fromarray(page.pixels).convert("RGB")
    zoom = min(max(*image.size, _SIDES[0]), _SIDES[1]) / max(image.size)
    return image.resize((max(1, round(image.width * zoom)), max(1, round(image.height * zoom)))), zoom


def _captioned(image: Image.Image, page: Page, zoom: float, captions: Iterable[tuple[Box, str]]) -> Image.Image:
    pen, side = ImageDraw.Draw(image), max(image.size)
    thickness = side // 500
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
    """Save the upright page with each of `split_page`'s boxes captioned."""
    image, zoom = _canvas(page := page_of(picture))
    save_picture(_captioned(image, page, zoom, captions), path, picture)


def save_picture(image: Image.Image, path: str | os.PathLike[str], original: Picture) -> None:
    """Save a copy of a page, in the format that the extension of `path` names. The page itself is never replaced."""
    is_file = isinstance(original, str | os.PathLike) and Path(original).exists()
    if is_file and Path(path).exists() and Path(path).samefile(cast(Path, original)):
        raise WixkbError(f"{path} is the page itself. Choose another name for the annotated copy.")
    kind = Image.registered_extensions().get(Path(path).suffix.lower())
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = SIGNATURE
    with replacing(Path(path)) as file:
        try:  # Each format takes the signature in the way that it knows.
            image.save(file, kind or "unknown", exif=exif, comment=SIGNATURE)
        except ValueError, KeyError:
            raise WixkbError(f"{path} does not name a picture format. End it with .png, .jpg or .pdf.") from None
        if kind == "PDF":  # Its own fields are UTF-16.
            file.write(f"\n% {SIGNATURE}\n".encode())


def _font(size: float) -> ImageFont.FreeTypeFont:
    """Matplotlib ships DejaVu Sans, which covers far more alphabets than Pillow's own font."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    return ImageFont.truetype(Path(matplotlib.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", size)
