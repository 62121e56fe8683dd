"""Finding the picture that an annotation file means, though it may name it as it was on another machine."""

import os
from functools import partial
from pathlib import Path, PurePosixPath

from wixkb.diagrams.pages import BoxedPage
from wixkb.ink.sources.formats.listing import existing_file
from wixkb.ink.sources.in_hand import page_of
from wixkb.ink.sources.pending import as_label
from wixkb.support.errors import WixkbError

_USUAL_FOLDERS = (".", "images", "JPEGImages", "data", "../images", "../JPEGImages", "../images/default", "..")

Labelled = list[tuple[str, list[float]]]
"""Each label with its box's x, y, width and height."""


def picture_named(name: str, listing: Path) -> Path:
    """Look beside the annotation file and in the usual folders, by the whole name and then by its last part."""
    split = listing.stem.rpartition("_")[2]  # COCO's annotations/instances_train.json is about train/.
    folders = [listing.parent / folder for folder in (*_USUAL_FOLDERS, f"../{split}", f"../images/{split}")]
    for spelling in (name, PurePosixPath(name.replace("\\", "/")).name):
        if found := next(filter(None, (existing_file(folder, spelling) for folder in folders)), None):
            return Path(os.path.normpath(found))
    raise WixkbError(f"its picture {name!r} is missing. Put it in {listing.parent}, or remove its boxes.")


def boxed(picture: Path, found: Labelled, size: tuple[float, float] | None) -> BoxedPage:
    labels = [as_label(" ".join(label.split())) or "" for label, _ in found]
    if not all(labels):
        raise WixkbError(f"a box on {picture.name} has no label. Give it one or remove it.")
    known_size = size if size and min(size) > 0 else None
    return BoxedPage(str(picture), partial(page_of, picture), labels, [box for _, box in found], known_size)


def from_corners(left: float, top: float, right: float, bottom: float) -> list[float]:
    return [min(left, right), min(top, bottom), abs(right - left), abs(bottom - top)]
