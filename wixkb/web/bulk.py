"""The API for teaching many files at once: first what they hold, and then, with corrected labels, the lesson."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from PIL import Image, ImageDraw

from wixkb.diagrams.annotations import boxed_apart
from wixkb.diagrams.pages import BoxedPage
from wixkb.ink import Drawing, Unreadable
from wixkb.ink.imaging import reduced
from wixkb.inputs import Subject, read_subjects, readable, teaching_problem
from wixkb.knowledge_base import KnowledgeBase
from wixkb.support.errors import WixkbError
from wixkb.support.html import ink_uri, jpeg_uri
from wixkb.support.scratch import PREFIX, without_scratch
from wixkb.support.svg import COLOURS
from wixkb.support.threads import on_all_cores
from wixkb.web.drawings import as_taught, lesson_json
from wixkb.web.request import ApiRequest

_PICTURES_OF_A_GROUP, _THUMBNAIL_SIDE, _PAGE_SIDE = 200, 96, 420
_CLASS_LISTS = (".txt", ".names")


def preview(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    """List the drawings, each in a `group` that probably shares a label, and the boxed pages."""
    items, sizes = [], Counter[str]()
    with _uploaded(request) as (found, pages):
        for each in found:
            item: dict[str, Any] = {"source": without_scratch(each.source)}
            if problem := teaching_problem(each):
                item["problem"] = without_scratch(problem)
            else:
                item |= _grouped(readable(each))
                sizes[item["group"]] += 1
                if isinstance(each, Drawing) and sizes[item["group"]] <= _PICTURES_OF_A_GROUP:
                    item |= {"picture": ink_uri(reduced(each.ink, _THUMBNAIL_SIDE)), "is_sheet": each.looks_like_sheet}
            items.append(item)
        boxed = on_all_cores(_page_item, pages)
    return {"items": items, "pages": boxed}


def _page_item(given: BoxedPage) -> dict[str, Any]:
    item = {"source": without_scratch(given.source), "labels": Counter(given.labels)}
    try:
        page, boxes = given.opened()
    except WixkbError as error:
        return item | {"problem": without_scratch(str(error))}
    image = Image.fromarray(reduced(page.pixels, _PAGE_SIDE)).convert("RGB")
    for box in boxes * image.width / page.pixels.shape[1]:
        ImageDraw.Draw(image).rectangle(box.tolist(), outline=COLOURS[0], width=2)
    return item | {"picture": jpeg_uri(image)}


def learn(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    """`labels` has one for each item of the preview, or null to leave it out. `left_out` has the sources of pages."""
    with _uploaded(request) as (found, pages):
        left_out = request.structure("left_out", list) if "left_out" in request.parameters else []
        pages = [page for page in pages if without_scratch(page.source) not in left_out]
        if "labels" in request.parameters:
            labels = request.structure("labels", list)
        else:
            labels = [_grouped(readable(each))["label"] for each in found]
        if len(labels) != len(found) or not all(isinstance(label, str | None) for label in labels):
            raise WixkbError(f"The files hold {len(found)} drawings. Give a label, or null, for each.")
        subjects = [readable(each) for each, label in zip(found, labels, strict=True) if label is not None]
        if not subjects and not pages:
            raise WixkbError("There is nothing to learn. Choose pictures, or folders of them.")
        taught = [as_taught(kb, label) for label in labels if label is not None]
        if pages:
            subjects = [replace(each, label=str(label)) for each, label in zip(subjects, taught, strict=True)]
        return lesson_json(kb.learn([*subjects, *pages], None if pages else taught, progress=request.progress))


@contextmanager
def _uploaded(request: ApiRequest) -> Iterator[tuple[list[Subject | Unreadable], list[BoxedPage]]]:
    with request.saved() as (folder, paths):
        pages, others = boxed_apart(sorted(folder.iterdir()))
        pages = list({page.source: page for page in pages}.values())
        boxed = {Path(page.source) for page in pages}
        # Beside boxed pages lie their pictures, and lists of their classes.
        loose = [path for path in others if path not in boxed and not (pages and path.suffix in _CLASS_LISTS)]
        found: dict[str, Subject | Unreadable] = {}
        lists_first = sorted(loose, key=lambda path: path.suffix.lower() not in (".csv", ".tsv"))
        for each in read_subjects(lists_first, split=request.flag("split", False)):
            found.setdefault(each.source, each)  # A picture that a list names has its label from there.
            request.progress("Reading", len(found), len(paths) if len(found) < len(paths) else None)
        yield [*found.values()], pages


def _grouped(subject: Subject) -> dict[str, str]:
    """A folder names its drawings. Otherwise a sheet's go by rows, and a file's name is a guess at its label."""
    if subject.label is not None and not subject.label.startswith(PREFIX):
        return {"group": subject.label, "label": subject.label}
    file = PurePath(re.sub(r"#\d+$", "", subject.source))
    if isinstance(subject, Drawing) and subject.row is not None:
        return {"group": f"{file.name}, row {subject.row + 1}", "label": ""}
    stem = re.sub(r"[\s_(-]*\d+\)?$", "", file.stem) or file.stem
    return {"group": stem, "label": stem}
