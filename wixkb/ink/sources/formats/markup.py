"""Parsing the XML of SVG and InkML files, without reading any other file."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from wixkb.ink import limits
from wixkb.ink.sources.formats.file import damaged
from wixkb.support.errors import WixkbError

# Adobe Illustrator abbreviates namespaces and styles with entities. Short ones that name no others cannot blow up.
_ENTITY = re.compile(rb'<!ENTITY\s+(\w+)\s+"([^"&%<]{0,200})"\s*>')


def parse(content: bytes) -> Element:
    if entities := dict(_ENTITY.findall(content)):
        limits.require_bytes(200 * content.count(b"&"), 2 * limits.TEXT_BYTES)
        content = re.sub(rb"&(\w+);", lambda use: entities.get(use[1], use[0]), _ENTITY.sub(b"", content))
    try:
        root: Element = ElementTree.fromstring(content.lstrip())
    except DefusedXmlException:
        raise WixkbError("it uses nested or external XML entities. Save it again as plain SVG or InkML.") from None
    except (ParseError, LookupError) as error:
        raise WixkbError(damaged(error)) from None
    level = [root]
    for _ in range(limits.XML_DEPTH):
        level = [*element for element in level]
    if level:
        raise WixkbError(f"its elements are nested more than {limits.XML_DEPTH} deep. Ungroup them.")
    return root


def local_name(name: str) -> str:
    """Return a tag or an attribute's name without its namespace."""
    return name.rpartition("}")[2]
