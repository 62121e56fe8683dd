"""From a page's pixels to its diagram."""

from typing import NamedTuple

import cv2
import numpy as np

from wixkb.diagrams.boxes import Boxes, Integers, centres, sides, sizes
from wixkb.diagrams.connections.captions import captions
from wixkb.diagrams.connections.linking import connections
from wixkb.diagrams.diagram import Diagram
from wixkb.diagrams.graph import Link, Polyline, Symbol, SymbolId
from wixkb.diagrams.paper import PEN, ink_of
from wixkb.diagrams.symbols.content import Contents
from wixkb.diagrams.symbols.places import places_on
from wixkb.diagrams.symbols.selection import Found, symbols_among
from wixkb.diagrams.symbols.spotter import Spotter
from wixkb.ink import Box, Drawing
from wixkb.ink.cleaning.paper import grey_of
from wixkb.ink.page import Page
from wixkb.learning.memory import Memory
from wixkb.support.errors import WixkbError
from wixkb.support.threads import side_by_side, single_threaded_blas

MOST_STROKES = 300_000


class DiagramReader(NamedTuple):
    spotter: Spotter
    memory: Memory

    @single_threaded_blas
    def read(self, page: Page, source: str) -> Diagram:
        ink = ink_of(grey_of(page.pixels))
        height, width = page.pixels.shape[:2]
        size = round(width * page.scale), round(height * page.scale)
        side_by_side(lambda: ink.edges, lambda: ink.components)
        if len(ink.edges.offsets) > MOST_STROKES:
            raise WixkbError(f"{source} has over {MOST_STROKES:,} strokes. Give a drawing, or a part of this one.")
        spots = self.spotter.spots(Contents(ink), places_on(ink))
        if not (found := _in_reading_order(symbols_among(spots, self.spotter, ink, self.memory))):
            return Diagram(input=source, size=size)
        bodies = [each.body for each in found]
        lines, nets = connections(ink, bodies)
        strokes = [*net.strokes for net in nets]
        written, beside = captions(
            ink, bodies, [each.is_closed for each in found], [line.points for line in lines], strokes
        )

        def own_box(box: Boxes) -> Box:
            left, top, right, bottom = np.rint(ink.to_picture(box)).clip(0, [width, height] * 2).astype(int).tolist()
            return page.original_box((left, top, max(right - left, 1), max(bottom - top, 1)))

        def optional_box(box: Boxes | None) -> Box | None:
            return None if box is None else own_box(box)

        def path(points: Integers) -> Polyline:
            corners = cv2.approxPolyDP(np.ascontiguousarray(points), PEN / 2, False)[:, 0]
            return [
                (round(x), round(y))
                for x, y in (ink.to_picture(np.asarray(corners, float)) * page.scale + page.origin).tolist()
            ]

        symbols = []
        for number, (each, caption) in enumerate(zip(found, written, strict=True), 1):
            box, label = own_box(each.box), each.label
            drawing = Drawing(each.ink, f"{source}#{number}", None, box)
            confidence = round(each.confidence, 3)
            symbols.append(Symbol(number, label, box, confidence, each.unsure, optional_box(caption), None, drawing))
        links = [
            Link(line.source + 1, line.target + 1, line.dashed, optional_box(caption), path(line.points))
            for line, caption in zip(lines, beside, strict=True)
        ]
        wires: list[list[SymbolId]] = [[symbol + 1 for symbol in net.symbols] for net in nets]
        return Diagram(symbols, links, wires, source, size, [[*map(path, net.strokes)] for net in nets])


def _in_reading_order(found: list[Found]) -> list[Found]:
    """Row by row from the top, where a row is the symbols about level with the highest that is left."""
    left, ordered = sorted(found, key=lambda each: centres(each.box)[1]), list[Found]()
    while left:
        lowest = centres(left[0].box)[1] + min(sizes(left[0].box)[1], sides(left[0].box)) / 2
        count = sum(centres(each.box)[1] <= lowest for each in left)
        ordered, left = ordered + sorted(left[:count], key=lambda each: each.box[0]), left[count:]
    return ordered
