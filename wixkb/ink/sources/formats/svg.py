"""SVG drawings, rendered with no access to other files."""

import base64
import io
import re
from xml.etree.ElementTree import Element, tostring

from PIL import Image

from wixkb.ink.page import Page, image_page
from wixkb.ink.sources.formats import renderer
from wixkb.ink.sources.formats.file import damaged
from wixkb.ink.sources.formats.markup import local_name
from wixkb.ink.sources.formats.raster import require_pixels_of
from wixkb.ink.sources.formats.rendering import rendered
from wixkb.support.errors import WixkbError

_SIDE = 1024
_SVG = "{http://www.w3.org/2000/svg}"
# Not embedded SVG, which could name a file in its turn.
_EMBEDDED_PIXELS = re.compile(r"data:image/(png|jpe?g|gif|webp);base64,")
_FILTER_STYLE = re.compile(r"(?<![\w.#-])filter\s*:[^;{}]*;?")


def svg_page(root: Element) -> Page:
    has_text = any(local_name(element.tag) == "text" for element in root.iter())
    try:
        _confine(root)
    except ValueError as error:
        raise WixkbError(damaged(error)) from None
    _drop_filters(root)
    _, png = rendered(renderer.svg_png, tostring(root, encoding="unicode").encode(), _SIDE, has_text)
    return image_page(Image.open(io.BytesIO(png)))


def _drop_filters(root: Element) -> None:
    """Blurs, glows and drop shadows take seconds to draw, and are no part of the shape."""
    for element in root.iter():
        element.attrib.pop("filter", None)
        if style := element.get("style"):
            element.set("style", _FILTER_STYLE.sub("", style))
        if local_name(element.tag) == "style" and element.text:
            element.text = _FILTER_STYLE.sub("", element.text)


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
