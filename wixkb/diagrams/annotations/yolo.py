"""YOLO's boxes: a text file for each picture, with a class number and shares of the picture on each line."""

import re
from collections.abc import Iterator
from pathlib import Path

lazy import yaml

from wixkb.diagrams.annotations.pictures import Labelled, boxed, from_corners
from wixkb.diagrams.pages import BoxedPage
from wixkb.ink import limits
from wixkb.ink.sources.formats.file import File
from wixkb.ink.sources.formats.raster import SUFFIXES
from wixkb.support.confinement import is_reachable_file
from wixkb.support.errors import WixkbError

_FIRST_LINE = re.compile(rb"(?:\xef\xbb\xbf)?\s*\d+(?:\.0)?(?:[ \t]+-?[01](?:\.\d+)?(?:[eE]-?\d+)?){4}")
_CLASS_FILES = ("classes.txt", "obj.names", "*.names", "_darknet.labels", "labels.txt", "*.yaml", "*.yml")
_FOLDERS_ABOVE = 3


def yolo_pages(path: Path) -> Iterator[BoxedPage]:
    file = File.on_disk(path)
    if not _FIRST_LINE.match(file.head()):
        return
    picture, names = _picture_of(path), _class_names(path)
    found: Labelled = []
    for number, line in enumerate(file.read(limits.TEXT_BYTES).decode("utf-8-sig").splitlines(), 1):
        if not line.strip():
            continue
        try:
            kind, *values = map(float, line.split())
            box = _box(values)
        except ValueError:
            raise WixkbError(f"line {number} is not a class number and a box. Correct it or remove it.") from None
        if kind not in names:
            raise WixkbError(f"line {number} has the unknown class number {kind:g}. Add it to the list of classes.")
        found.append((names[int(kind)], box))
    yield boxed(picture, found, (1, 1))


def _box(values: list[float]) -> list[float]:
    """A middle and a size, perhaps with a confidence; or the corners of a polygon."""
    if len(values) < 6:
        x, y, width, height = values[:4]
        return [x - width / 2, y - height / 2, width, height]
    xs, ys = values[: len(values) // 2 * 2 : 2], values[1::2]
    return from_corners(min(xs), min(ys), max(xs), max(ys))


def _picture_of(path: Path) -> Path:
    """It is beside the text, or in the same place under `images` as that is under `labels`."""
    parts = path.parent.parts
    folders = [
        path.parent,
        *(Path(*parts[:k], "images", *parts[k + 1 :]) for k, each in enumerate(parts) if each == "labels"),
    ]
    for folder in folders:
        for suffix in (*SUFFIXES, *map(str.upper, SUFFIXES)):
            if is_reachable_file(picture := folder / f"{path.stem}{suffix}"):
                return picture
    raise WixkbError(f"its picture, such as {path.stem}.jpg, is missing. Put it in {folders[-1]}, or remove the boxes.")


def _class_names(path: Path) -> dict[int, str]:
    for folder in path.absolute().parents[: _FOLDERS_ABOVE + 1]:
        for listing in (
            each for pattern in _CLASS_FILES for each in sorted(folder.glob(pattern)) if is_reachable_file(each)
        ):
            text = File.on_disk(listing).read(limits.TEXT_BYTES).decode("utf-8-sig")
            if listing.suffix not in (".yaml", ".yml"):
                return dict(enumerate(text.strip().splitlines()))
            try:  # The base loader leaves a class called "no" or "1.10" as it is spelled.
                names = (
                    settings.get("names") if isinstance(settings := yaml.load(text, yaml.BaseLoader), dict) else None
                )
            except yaml.YAMLError:
                raise WixkbError(f"{listing} is not YAML. Correct it.") from None
            if isinstance(names, list | dict):
                numbered = names.items() if isinstance(names, dict) else enumerate(names)
                return {int(number): str(name) for number, name in numbered}
    raise WixkbError(
        "its classes have numbers, but no names. List them in classes.txt or data.yaml, in a folder above."
    )
