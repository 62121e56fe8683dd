"""A page becomes one drawing, or many."""

import logging

import cv2
import numpy as np

from wixkb.ink import limits
from wixkb.ink.cleaning.doubts import doubts
from wixkb.ink.cleaning.fast_path import plain_ink
from wixkb.ink.cleaning.marks import Sheet
from wixkb.ink.cleaning.perspective import View, seen_through
from wixkb.ink.cleaning.photographs import is_photograph
from wixkb.ink.cleaning.pieces import Choice, Pieces
from wixkb.ink.cleaning.shrinking import cropped_ink
from wixkb.ink.cleaning.strays import without_dust, without_scraps, without_speckle
from wixkb.ink.drawing import LONGEST_SIDE, MARGIN, STROKE_LEVEL, THUMBNAIL_SIDE, Box, Drawing, Ink
from wixkb.ink.imaging import above, channel_mean, reduced
from wixkb.ink.measures import carried, measure, with_measures
from wixkb.ink.page import Page
from wixkb.ink.splitting.grouping import is_sheet, rows_of_groups
from wixkb.ink.splitting.tables import table_rows
from wixkb.support.errors import WixkbError

_BLANK = "the picture is blank. Check that the drawing shows in it."
_SMALLEST_SHEET, _RULED_PAGE, _EDGE_BLUR, _EDGE_LEVELS = 180, 8, 2, (40, 80)
_PAGE_PIECES, _PAGE_WEIGHT = 12, 1 / 250
"""So many pieces, drawn with so fine a pen, are a whole page."""

_log = logging.getLogger("wixkb")


def whole_drawing(page: Page, source: str, label: str | None) -> Drawing:
    """Return everything drawn on the page as one drawing."""
    if found := plain_ink(page.pixels):
        (ink, box), is_page = found, False
        ink, box = _at_scale(ink, page.scale), page.original_box(box)
    elif is_photograph(sheet := Sheet.of(page.pixels)):
        return _photograph(page, source, label)
    else:
        view, pieces, chosen = _marked(sheet, source, is_one=True)
        ink, box = _cut_out(page, view, pieces, chosen if _is_pixel_art(sheet) else without_dust(pieces, chosen))
        is_page = len(chosen) >= _PAGE_PIECES and measure(ink, "weight") < _PAGE_WEIGHT
    is_many = bool(is_page) or (max(ink.shape) >= _SMALLEST_SHEET and is_sheet(ink))
    return Drawing(ink, source, label, box, looks_like_sheet=is_many)


def separate_drawings(page: Page, source: str, label: str | None) -> list[Drawing]:
    """Return each drawing on the page, in reading order."""
    if is_photograph(sheet := Sheet.of(page.pixels)):
        return [_photograph(page, source, label)]
    if cells := table_rows(sheet):
        _log.warning("%s: read the %d filled cells of its table, and nothing outside it.", source, sum(map(len, cells)))
        rows = [[_cut_out(page, view, own, without_dust(own, own.all)) for own, view in row] for row in cells]
    else:
        view, pieces, chosen = _marked(sheet, source, is_one=False)
        rows = [[_cut_out(page, view, pieces, group) for group in row] for row in rows_of_groups(pieces, chosen)]
    found = [(ink, box, row) for row, members in enumerate(rows) for ink, box in members]
    if len(found) == 1:
        advice = "Leave more room between drawings; or, if they are joined by lines, read it as a diagram."
        _log.warning("%s did not come apart, and is taken as one drawing. %s", source, advice)
    return [Drawing(ink, f"{source}#{n}", label, box, row=row) for n, (ink, box, row) in enumerate(found, 1)]


def _is_pixel_art(sheet: Sheet) -> bool:
    return sheet.is_even and max(sheet.dark.shape) <= THUMBNAIL_SIDE


def _marked(sheet: Sheet, source: str, *, is_one: bool) -> tuple[View, Pieces, Choice]:
    """Return the view of the page's marks, their pieces and which of those were drawn."""
    marks, view = sheet.marks()
    if not (pieces := Pieces.of(marks)).areas.size:
        raise WixkbError(_BLANK)
    if _is_pixel_art(sheet):
        return view, pieces, pieces.all
    if len(chosen := without_speckle(pieces)) > limits.PARTS:
        raise WixkbError(f"it has {len(chosen):,} separate marks, over the limit of {limits.PARTS:,}. Give a part.")
    for doubt in doubts(sheet, marks):
        _log.warning("%s: %s", source, doubt)
    is_photo, is_ruled = is_one and not sheet.is_even, sum(map(len, sheet.ruling)) >= _RULED_PAGE
    if not (chosen := without_scraps(pieces, chosen, is_one_photo=is_photo, is_ruled=is_ruled)).size:
        raise WixkbError(_BLANK)
    return view, pieces, chosen


def _cut_out(page: Page, view: View, pieces: Pieces, chosen: Choice) -> tuple[Ink, Box]:
    pixels, *corner = pieces.only(chosen)
    ink, box = cropped_ink(pixels)
    outline = np.array([box[:2], np.add(box[:2], box[2:])])
    if view[0, 1] or view[1, 0]:
        outline = cv2.convexHull(cv2.findNonZero(above(pixels, STROKE_LEVEL))).reshape(-1, 2) + 0.5
    outline = seen_through(view, outline + corner)
    left, top = np.floor(outline.min(axis=0)).astype(int).clip(0).tolist()
    right, bottom = np.ceil(outline.max(axis=0)).astype(int).tolist()
    scale = page.scale * np.sqrt(abs(np.linalg.det(view[:2, :2])))
    return _at_scale(ink, scale), page.original_box((left, top, right - left, bottom - top))


def _at_scale(ink: Ink, scale: float) -> Ink:
    return ink if scale == 1 else with_measures(ink, {**carried(ink), "size": scale * measure(ink, "size")})


def _photograph(page: Page, source: str, label: str | None) -> Drawing:
    """A photograph's ink is its edges, within a frame so that there always is some."""
    grey = channel_mean(reduced(page.pixels, LONGEST_SIDE - 2 * MARGIN))
    edges = np.asarray(cv2.Canny(cv2.GaussianBlur(grey, (0, 0), _EDGE_BLUR), *_EDGE_LEVELS), np.uint8)
    edges[[0, -1]] = edges[:, [0, -1]] = 255
    box = page.original_box((0, 0, page.pixels.shape[1], page.pixels.shape[0]))
    return Drawing(np.pad(edges, MARGIN), source, label, box, is_photograph=True)
