"""SVG drawings, rendered with no access to other files."""

import base64
import io
import re
from xml.etree.ElementTree import Element, tostring

import resvg_py
from PIL import Image

from wixkb.errors import WixkbError
from wixkb.ink.formats.file import damaged
from wixkb.ink.formats.markup import local_name
from wixkb.ink.formats.raster import require_pixels_of
from wixkb.ink.page import Page, image_page

_SIDE = 1024
_SVG = "{http://www.w3.org/2000/svg}"
# Not embedded SVG, which could name a file in its turn.
_EMBEDDED_PIXELS = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,")


def svg_page(root: Element) -> Page:
    has_text = any(local_name(element.tag) == "text" for element in root.iter())
    try:
        _confine(root)
        markup = tostring(root, encoding="unicode")
        png = resvg_py.svg_to_bytes(markup, width=_SIDE, height=_SIDE, dpi=96, skip_system_fonts=not has_text)
    except ValueError as error:
        raise WixkbError(damaged(error)) from None
    return image_page(Image.open(io.BytesIO(bytes(png))))


def _confine(root: Element) -> None:
    """Remove every reference to something outside the file."""
    for element in root.iter():
        if not element.tag.startswith("{"):  # Pasted from HTML, where no namespace is needed.
            element.tag = _SVG + element.tag
        is_picture = local_name(element.tag) in ("image", "feImage")
        for name, value in element.items():
            # The renderer takes even "#name" for a path, if a picture refers to it.
            is_inside = _EMBEDDED_PIXELS.match(value) if is_picture else value.startswith("#")
            if local_name(name) == "href" and not is_inside:
                del element.attrib[name]
            elif local_name(name) == "href" and is_picture:
                require_pixels_of(base64.b64decode(value.partition(",")[2]))
