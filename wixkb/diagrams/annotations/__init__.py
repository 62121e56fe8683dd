"""The files in which labelling tools save boxes: COCO, Pascal VOC, YOLO, Roboflow's CSV, and InkML's groups."""

import logging
import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from wixkb.diagrams.annotations import formats
from wixkb.diagrams.annotations.yolo import yolo_pages
from wixkb.diagrams.pages import BoxedPage
from wixkb.ink.page import Page
from wixkb.ink.sources.formats.file import READING_ERRORS, unreadable
from wixkb.ink.sources.formats.raster import SUFFIXES
from wixkb.ink.sources.walking import is_system_name, members_of, natural_order, open_member
from wixkb.support.confinement import confined_to
from wixkb.support.errors import WixkbError
from wixkb.support.scratch import ScratchFolder, without_scratch

_READERS: dict[str, Callable[[Path], Iterable[BoxedPage]]] = {
    ".json": formats.coco_pages,
    ".xml": formats.voc_pages,
    ".csv": formats.csv_pages,
    ".inkml": formats.inkml_pages,
    ".txt": yolo_pages,
}
"""Each gives nothing for a file of some other kind."""


def boxed_pages(path: str | os.PathLike[str]) -> list[BoxedPage]:
    """Return the pages of an annotation file, or of all those in a folder. Other inputs have none."""
    path = Path(path)
    if path.suffix.lower() == ".zip" and os.path.isfile(path):  # noqa: PTH113
        return _pages_in_archive(path)
    if path.suffix.lower() in (".yaml", ".yml") and path.is_file():  # YOLO's list of classes stands for its folder.
        path = path.parent
    files = list(_files_in(path)) if os.path.isdir(path) else [path] if os.path.isfile(path) else []  # noqa: PTH112, PTH113
    pages: dict[str, BoxedPage] = {}
    for file in (each for each in files if each.suffix.lower() in _READERS):
        try:
            found = list(_READERS[file.suffix.lower()](file))
        except READING_ERRORS as error:
            raise WixkbError(unreadable(str(file), error).message) from None
        for page in (each for each in found if each.labels):
            earlier = pages.get(page.source, page)
            if (earlier.labels, earlier.boxes) != (page.labels, page.boxes):
                raise WixkbError(f"{file}: {page.source} has other boxes in another file. Give just one of the two.")
            pages[page.source] = page
    boxed = {os.path.normpath(source) for source in pages}
    pictures = (file for file in files if file.suffix.lower() in (*SUFFIXES, ".inkml"))
    if pages and (bare := [file for file in pictures if os.path.normpath(file) not in boxed]):
        logging.getLogger("wixkb").warning("Passed over %d picture(s) with no boxes, such as %s.", len(bare), bare[0])
    return list(pages.values())


def boxed_apart(given: Any, *, is_labelled: bool = False) -> tuple[list[BoxedPage], Any]:
    """Return the boxed pages among some things to teach, or in the one thing, and then the rest as they were given.

    What the caller labels is taken whole, whatever boxes it has.
    """
    is_one = isinstance(given, str | os.PathLike | BoxedPage)
    if is_labelled or not (is_one or isinstance(given, list | tuple | Iterator)):
        return [], given
    pages, others = [], []
    for thing in [given] if is_one else given:
        if isinstance(thing, BoxedPage):
            pages.append(thing)
        elif isinstance(thing, str | os.PathLike) and (found := boxed_pages(thing)):
            pages += found
        else:
            others.append(thing)
    return pages, given if is_one and not pages else others


def _pages_in_archive(path: Path) -> list[BoxedPage]:
    """Unpack it to a folder that lasts as long as its pages. The reader of pictures will name a broken one."""
    folder = ScratchFolder()
    try:
        with zipfile.ZipFile(path) as archive:
            members = members_of(archive, path.stat().st_size)
            for name, member in members.items() if any(each.suffix.lower() in _READERS for each in members) else ():
                with open_member(archive, member) as content:
                    folder.put(f"{path.name}/{name}", content)
    except READING_ERRORS:
        return []
    try:
        with confined_to(folder.path):
            pages = boxed_pages(folder.path)
    except WixkbError as error:
        raise WixkbError(without_scratch(str(error))) from None

    def load(page: BoxedPage, _kept_alive: ScratchFolder) -> Page:
        return page.load()

    return [page._replace(source=without_scratch(page.source), load=partial(load, page, folder)) for page in pages]


def _files_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted((name for name in folders if not is_system_name(name)), key=natural_order)
        yield from (Path(parent, name) for name in sorted(names, key=natural_order) if not is_system_name(name))
