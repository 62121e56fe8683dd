"""SVG drawings, rendered with no access to other files. What the renderer would get wrong is rewritten first."""

import base64
import io
import logging
import math
import re
from typing import NamedTuple
from xml.etree.ElementTree import Element, tostring

from PIL import Image

from wixkb.ink import limits
from wixkb.ink.page import Page, image_page
from wixkb.ink.sources.formats import css, markup, renderer
from wixkb.ink.sources.formats.file import File, damaged, data_url_content
from wixkb.ink.sources.formats.markup import local_name
from wixkb.ink.sources.formats.raster import as_png
from wixkb.ink.sources.formats.rendering import rendered
from wixkb.support.errors import WixkbError

_SIDE = 1024
_SVG = "{http://www.w3.org/2000/svg}"
_MOST_EMBEDDED = 4
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_PIXELS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}


class _Inherited(NamedTuple):
    variables: css.Variables
    scale: float = 1.0
    """How many of the screen's pixels one unit is."""
    stroke_width: str = "1"


def svg_page(root: Element) -> Page:
    has_text = any(local_name(element.tag) in ("text", "image") for element in root.iter())
    try:
        document = _plain(root, 0)
    except ValueError as error:
        raise WixkbError(damaged(error)) from None
    return image_page(Image.open(io.BytesIO(rendered(renderer.svg_png, document, _SIDE, has_text)[1])))


def _plain(root: Element, depth: int) -> bytes:
    sheets = {each: list(css.rules_in(each.text or "")) for each in root.iter() if local_name(each.tag) == "style"}
    declared = [pair for rules in sheets.values() for _, declarations in rules for pair in declarations.items()]
    variables: dict[str, css.Tokens | None] = {}
    for name, value in (pair for pair in declared if pair[0].startswith("--")):
        variables[name] = value if css.text_of(variables.get(name, value)) == css.text_of(value) else None
    variables |= css.declarations_in(root.get("style", ""))
    if any(name == "vector-effect" and css.text_of(value) != "none" for name, value in declared):
        raise WixkbError("it sets vector-effect in a style sheet, which is not supported. Export it as PNG.")
    for sheet, rules in sheets.items():
        sheet.text = "".join(
            f"{selector}{{{css.plain_style(declarations, variables)}}}" for selector, declarations in rules
        )
    _rewrite(root, _Inherited(variables), depth)
    return tostring(root, encoding="unicode").encode()


def _rewrite(element: Element, inherited: _Inherited, depth: int) -> None:
    if not element.tag.startswith("{"):  # Pasted from HTML, where no namespace is needed.
        element.tag = _SVG + element.tag
    element.attrib.pop("filter", None)
    style = css.declarations_in(element.attrib.pop("style")) if "style" in element.attrib else {}
    variables = (
        {**inherited.variables, **style} if any(name.startswith("--") for name in style) else inherited.variables
    )
    for name, value in element.items():
        if local_name(name) == "href":
            _confine(element, name, depth)
        elif "var(" in value or (name in css.PAINTS and "(" in value):
            element.set(name, css.plain_value(name, value, variables))

    def own(name: str, default: str) -> str:
        return css.plain_value(name, style[name], variables) if name in style else element.get(name, default)

    inherited = _Inherited(
        variables, inherited.scale * _enlargement(element), own("stroke-width", inherited.stroke_width)
    )
    unscaled = ""
    if own("vector-effect", "") == "non-scaling-stroke" and inherited.scale:
        unscaled = f";stroke-width:{(_length(inherited.stroke_width) or 0) / inherited.scale:g}"
    if style or unscaled:
        element.set("style", (css.plain_style(style, variables) + unscaled).lstrip(";"))
    for child in element:
        _rewrite(child, inherited, depth)


def _enlargement(element: Element) -> float:
    """Return the root of the factor by which an element enlarges the areas within it."""
    area = 1.0
    for arguments in re.findall(r"(?:scale|matrix)\s*\(([^)]*)\)", element.get("transform", "")):
        numbers = [float(each) for each in _NUMBER.findall(arguments)] or [1]
        area *= numbers[0] * numbers[3] - numbers[1] * numbers[2] if len(numbers) == 6 else numbers[0] * numbers[-1]
    view = [float(each) for each in _NUMBER.findall(element.get("viewBox", ""))][2:]
    fits = [
        side / shown
        for name, shown in zip(("width", "height"), view, strict=False)
        if shown and (side := _length(element.get(name, "")))
    ]
    return math.sqrt(abs(area)) * min(fits or [_SIDE / max(view) if any(view) else 1])


def _length(text: str) -> float | None:
    number = _NUMBER.match(text := text.strip())
    return float(number[0]) * _PIXELS[text[number.end() :]] if number and text[number.end() :] in _PIXELS else None


def _confine(element: Element, name: str, depth: int) -> None:
    """Remove a reference to something outside the file, and embed a picture in a form that the renderer draws."""
    value = element.attrib.pop(name).strip()
    if local_name(element.tag) != "image":
        if value.startswith("#") and local_name(element.tag) != "feImage":  # It takes even "#name" for a path.
            element.set(name, value)
    elif not value.startswith("data:"):
        logging.getLogger("wixkb").warning(
            "An SVG file shows the picture %r, which is not in it and is left out.", value[:80]
        )
    elif (
        (file := File.in_memory("image", data_url_content(value.encode())).unpacked())
        .head()
        .lstrip(b"\xef\xbb\xbf \t\r\n")
        .startswith(b"<")
    ):
        if depth >= _MOST_EMBEDDED:
            raise WixkbError(f"it has SVG embedded in SVG over {_MOST_EMBEDDED} deep. Export it as PNG.")
        embedded = _plain(markup.parse(file.read(limits.TEXT_BYTES)), depth + 1)
        element.set(name, f"data:image/svg+xml;base64,{base64.b64encode(embedded).decode()}")
    else:
        element.set(name, f"data:image/png;base64,{base64.b64encode(as_png(file.read(limits.FILE_BYTES))).decode()}")
