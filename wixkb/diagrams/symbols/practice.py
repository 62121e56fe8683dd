"""Pages to practise on, made from isolated examples: they show lines and writing, which are no symbols."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from wixkb.diagrams.boxes import Boxes, centres, shifted, sizes, window
from wixkb.diagrams.paper import PEN
from wixkb.ink import STROKE_LEVEL, Ink
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import above, morphed, pen_width

_ROWS, _COLUMNS = 3, 4
_SMALLEST, _LARGEST = 12 * PEN, 70 * PEN
_SPACING = 2.1
_JOINED, _WRITTEN_INSIDE, _WRITTEN_BESIDE, _IN_LANES = 0.7, 0.4, 0.6, 0.4
_CHARACTERS = list("aabcdeeefghiiklmnnooopprssttuvwxy" * 2 + "ABCDEGKMNOPRSVW0012345689=+-")
_FONTS = (cv2.FONT_HERSHEY_SIMPLEX, cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, cv2.FONT_HERSHEY_SIMPLEX | cv2.FONT_ITALIC)
_THICKNESS = int(PEN) - 1


def practice_pages(inks: Sequence[Ink], random: np.random.Generator) -> Iterator[tuple[Pixels, Boxes, slice]]:
    """Yield each page in grey, with the boxes of some of the inks, and which those are."""
    for start in range(0, len(inks), _ROWS * _COLUMNS):
        some = slice(start, start + _ROWS * _COLUMNS)
        drawn = [_at_page_scale(ink, random) for ink in inks[some]]
        typical = float(np.median([np.sqrt(each.size) for each in drawn]))
        cell = int(max(_SPACING * typical, 1.4 * max(max(each.shape) for each in drawn)))
        page, placed = np.zeros(((_ROWS + 1) * cell, (_COLUMNS + 1) * cell), np.uint8), []
        for number, each in enumerate(drawn):
            middle = (np.array(divmod(number, _COLUMNS)) + 1 + random.normal(0, 0.02, 2)) * cell
            top, left = (middle - np.array(each.shape) / 2).astype(int)
            placed.append((left, top, left + each.shape[1], top + each.shape[0]))
            page[window(np.array(placed[-1]))] = each
        boxes = np.array(placed, np.float32)
        _join(page, boxes, cell, random)
        _annotate(page, boxes, typical, random)
        yield 255 - page, boxes, some


def _at_page_scale(ink: Ink, random: np.random.Generator) -> Pixels:
    pen, side = pen_width(above(ink, STROKE_LEVEL)), max(ink.shape)
    scale = float(np.clip(PEN / pen * random.lognormal(0, 0.25), _SMALLEST / side, _LARGEST / side))
    size = [max(round(each * scale), 3) for each in ink.shape[::-1]]
    resized = cv2.resize(ink, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    return morphed(resized, cv2.MORPH_DILATE, 3) if pen * scale < PEN / 2 else resized


def _join(page: Pixels, boxes: Boxes, cell: int, random: np.random.Generator) -> None:
    """Draw arrows or wires to the next symbols, with elbows, junctions and lanes."""
    middles, symbols, has_heads = centres(boxes), page.copy(), random.random() < 0.6

    def contact(number: int, direction: tuple[int, int]) -> np.ndarray:
        """Return where a line from that side meets the symbol's ink."""
        reach = np.arange(sizes(boxes)[number] @ np.abs(direction) / 2, 0, -1)
        points = (middles[number] + reach[:, None] * direction).astype(int)
        return np.asarray(points[np.argmax(symbols[points[:, 1], points[:, 0]] > STROKE_LEVEL)])

    for one in range(len(boxes)):
        for step, leaving, arriving in ((1, (1, 0), (-1, 0)), (_COLUMNS, (0, 1), (0, -1))):
            if one + step < len(boxes) and (step > 1 or (one + 1) % _COLUMNS) and random.random() < _JOINED:
                ends = [contact(one, leaving), contact(one + step, arriving)][:: random.choice((1, -1))]
                _draw_line(page, np.array(ends), has_heads * cell * random.uniform(0.04, 0.1), random)
        row = one // _COLUMNS
        if row != 1 and one % 2 == 0 and one + 1 < len(boxes):  # A loop round the outside encloses a rectangle.
            outward = (0, -1 if row == 0 else 1)
            first, last = contact(one, outward), contact(one + 1, outward)
            level = middles[one, 1] + outward[1] * cell * random.uniform(0.55, 0.8)
            _draw_line(page, np.array([first, (first[0], level), (last[0], level), last]), 0, random)
            if not has_heads:
                cv2.circle(page, (int(last[0]), int(level)), int(1.7 * PEN), (255,), -1, cv2.LINE_AA)
    if random.random() < _IN_LANES:
        for level in np.array([0.1, 1.5, 2.5, 3.9]) * cell:
            _draw_line(page, np.array([(0.1 * cell, level), (page.shape[1] - 0.1 * cell, level)]), 0, random)
        for edge in (0.1 * cell, 0.35 * cell, page.shape[1] - 0.1 * cell):
            _draw_line(page, np.array([(edge, 0.1 * cell), (edge, 3.9 * cell)]), 0, random)


def _draw_line(page: Pixels, corners: np.ndarray, head: float, random: np.random.Generator) -> None:
    steps = np.linspace(0, len(corners) - 1, 5 * len(corners) - 4)
    points = np.column_stack([np.interp(steps, np.arange(len(corners)), axis) for axis in corners.T])
    points[1:-1] += random.normal(0, PEN / 4, points[1:-1].shape)
    back = complex(*(corners[-2] - corners[-1]))
    barbs = [complex(*corners[-1]) + head * np.exp(1j * (np.angle(back) + turn)) for turn in (0.5, -0.5)]
    tip = np.array([(barbs[0].real, barbs[0].imag), corners[-1], (barbs[1].real, barbs[1].imag)])
    cv2.polylines(page, [points.astype(np.int32)], False, (255,), _THICKNESS, cv2.LINE_AA)
    cv2.polylines(page, [tip.astype(np.int32)], bool(random.random() < 0.3), (255,), _THICKNESS, cv2.LINE_AA)


def _annotate(page: Pixels, boxes: Boxes, typical: float, random: np.random.Generator) -> None:
    letter = float(np.clip(typical * random.uniform(0.15, 0.4), 4 * PEN, 14 * PEN))
    for box, (width, height), middle in zip(boxes, sizes(boxes), centres(boxes), strict=True):
        inner = shifted(box, np.array([0.2, 0.28, -0.2, -0.28]))
        if min(width, height) > 20 * PEN and not page[window(inner)].any() and random.random() < _WRITTEN_INSIDE:
            _write(page, inner, min(letter, 0.3 * height), random)
        if random.random() < _WRITTEN_BESIDE:
            corner = random.choice([(box[2] + PEN, middle[1] + PEN), (middle[0] + 2 * PEN, box[3] + PEN)])
            _write(page, np.array([*corner, *(corner + letter * random.uniform((2, 1.3), (7, 4)))]), letter, random)
    for _ in range(4):
        corner = random.uniform(0.02, 0.9, 2) * page.shape[::-1] * (1, 0.08)
        _write(
            page, np.array([*corner, *(corner + letter * np.array([8, 3]))]), letter * random.uniform(1, 1.6), random
        )


def _write(page: Pixels, box: Boxes, letter: float, random: np.random.Generator) -> None:
    """Fill a box with lines of nonsense."""
    area, font = page[window(box)], int(random.choice(_FONTS))
    scale = cv2.getFontScaleFromHeight(font, int(letter), _THICKNESS)
    for base in np.arange(letter, len(area) + 1, 1.4 * letter):
        word = "".join(random.choice(_CHARACTERS, max(int(area.shape[1] / letter * random.uniform(0.7, 1.2)), 1)))
        cv2.putText(area, word, (0, int(base)), font, scale, (255,), _THICKNESS, cv2.LINE_AA)
