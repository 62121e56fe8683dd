"""COCO, Pascal VOC, CSV with corners, and InkML. Each is told by its content."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from wixkb.diagrams.annotations.pictures import Labelled, boxed, from_corners, picture_named
from wixkb.diagrams.pages import BoxedPage
from wixkb.ink import limits
from wixkb.ink.sources.formats import markup
from wixkb.ink.sources.formats.file import File
from wixkb.ink.sources.formats.inkml import drawn_traces
from wixkb.ink.sources.formats.listing import rows_under
from wixkb.support.errors import WixkbError

_CORNERS = ("xmin", "ymin", "xmax", "ymax")
_LEAST_EXTENT = 0.005
"""Of a box around a dot or a level line, as a share of the page."""


@contextmanager
def _checking(what: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise WixkbError(f"{what} lacks {error}. Export the boxes again.") from None
    except (AttributeError, RecursionError, TypeError, ValueError) as error:
        raise WixkbError(f"{what} cannot be read ({str(error)[:100]}). Export the boxes again.") from None


def coco_pages(path: Path) -> Iterator[BoxedPage]:
    file = File.on_disk(path)
    if not any(
        key in file.head() for key in (b'"images"', b'"annotations"', b'"categories"', b'"licenses"', b'"info"')
    ):
        return
    with _checking("its COCO"):
        content = file.read(limits.ANNOTATION_BYTES)
        if b'"bbox"' not in content:
            return
        coco = json.loads(content)
        names = {str(each["id"]): str(each["name"]) for each in coco["categories"]}
        images, found = {str(each["id"]): each for each in coco["images"]}, defaultdict[str, Labelled](list)
        for each in coco["annotations"]:
            image, category = str(each["image_id"]), str(each["category_id"])
            if image not in images or category not in names:
                unknown = f"image {image}" if image not in images else f"class number {category}"
                raise WixkbError(f"its box {each.get('id')} has the unknown {unknown}. Correct it or remove it.")
            x, y, width, height = map(float, each["bbox"])
            found[image].append((names[category], [x, y, width, height]))
        for image, boxes in found.items():
            size = float(images[image].get("width") or 0), float(images[image].get("height") or 0)
            yield boxed(picture_named(images[image]["file_name"], path), boxes, size)


def voc_pages(path: Path) -> Iterator[BoxedPage]:
    file = File.on_disk(path)
    if b"<annotation" not in file.head() or (root := markup.parse(file.read(limits.TEXT_BYTES))).tag != "annotation":
        return
    with _checking("its Pascal VOC"):
        boxes = [
            (
                each.findtext("name", ""),
                from_corners(*(float(each.findtext(f"bndbox/{name}", "")) for name in _CORNERS)),
            )
            for each in root.iterfind("object")
        ]
        size = float(root.findtext("size/width") or 0), float(root.findtext("size/height") or 0)
    if boxes:
        name = root.findtext("filename", "").strip()
        try:  # Files are often renamed in pairs, and the name inside is then stale.
            picture = picture_named(path.stem + Path(name).suffix, path)
        except WixkbError:
            picture = picture_named(name, path)
        yield boxed(picture, boxes, size)


def csv_pages(path: Path) -> Iterator[BoxedPage]:
    found: defaultdict[str, Labelled] = defaultdict(list)
    sizes = {}
    for line, row in rows_under(File.on_disk(path), _CORNERS):
        with _checking(f"line {line}"):
            found[row["file"]].append((row["label"], from_corners(*(float(row[name]) for name in _CORNERS))))
            sizes[row["file"]] = float(row.get("width") or 0), float(row.get("height") or 0)
    return (boxed(picture_named(name, path), boxes, sizes[name]) for name, boxes in found.items())


def inkml_pages(path: Path) -> Iterator[BoxedPage]:
    """A file with one labelled group is one drawing, and no page."""
    content = File.on_disk(path).read(limits.TEXT_BYTES)
    if b"traceGroup" not in content:
        return
    root = markup.parse(content)
    traces = drawn_traces(root)
    groups = []
    for group in _named(root.iter(), "traceGroup"):
        label = next(
            (each.text for each in _named(group, "annotation") if each.get("type") in ("truth", "label")), None
        )
        if label and (lines := [traces[each] for each in group if len(traces.get(each, ()))]):
            groups.append((label, np.concatenate(lines)))
    if len(groups) > 1:
        room = _LEAST_EXTENT * np.ptp(np.concatenate([points for _, points in groups]), axis=0).max()
        corners = [(label, [*(points.min(axis=0) - room), *(points.max(axis=0) + room)]) for label, points in groups]
        yield boxed(path, [(label, from_corners(*map(float, box))) for label, box in corners], None)


def _named(elements: Iterator[Element] | Element, name: str) -> Iterator[Element]:
    return (element for element in elements if markup.local_name(element.tag) == name)
