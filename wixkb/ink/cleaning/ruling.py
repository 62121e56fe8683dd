"""Ruling is long lines that are paler than the pen and cross the whole page, or else are many."""

from collections.abc import Iterator

import cv2
import numpy as np

from wixkb.ink.cleaning.levels import firm_ink
from wixkb.ink.cleaning.lines import Families, Line
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import morphed

_AT_THE_EDGE, _NEARLY_ACROSS = 0.04, 0.7
"""As shares of the page."""
_MANY, _LONG = 8, 0.5
_ALONE, _TOGETHER, FEWEST_TO_AGREE = 0.45, 0.7, 3
"""How dark ruling may be beside the pen: one line, and so many that agree."""
_PALE, _SLACK, _BRIDGE, _SMALLEST_PAGE = 130, 8, 4, 200
_VARIATION, _LEAST_VARIATION, _CROSSING, _SUBPIXEL_BITS = 1.4, 1.2, 0.5, 4
"""How many times darker a line may be in places, and the share of its darkness that it adds to one that it crosses."""


def ruling_among(lines: Families, dark: Pixels, grain: int) -> tuple[Families, int]:
    """Return the ruling, and the pen's darkness. A line that has been drawn over is given the others' darkness."""
    size = np.array(dark.shape[::-1])

    def is_endless(line: Line) -> bool:
        ends = line.points[[0, -1]]
        is_at_edge = np.minimum(ends, size - 1 - ends) < _AT_THE_EDGE * size + 1
        return bool(is_at_edge.any(axis=1).all() and (np.ptp(ends, axis=0) > _NEARLY_ACROSS * size).any())

    def suspects(family: list[Line], span: int) -> list[Line]:
        is_many = sum(line.length > _LONG * span for line in family) >= _MANY
        return [line for line in family if is_many or is_endless(line)]

    across, down = suspects(lines[0], size[0]), suspects(lines[1], size[1])
    if not across + down:
        return ([], []), 0
    pen, endless = firm_ink(dark & uncovered(dark, (across, down)), grain), [*filter(is_endless, across + down)]
    witnesses = endless if len(endless) >= FEWEST_TO_AGREE else across + down
    usual = float(np.median([line.darkness for line in witnesses]))
    is_all_over = size.min() > _SMALLEST_PAGE and any(sum(map(is_endless, each)) >= _MANY for each in (across, down))
    is_ruled = len(witnesses) >= FEWEST_TO_AGREE and usual < (max(2 * pen, _PALE) if is_all_over else _TOGETHER * pen)

    def printed(family: list[Line]) -> Iterator[Line]:
        for line in family:
            if is_endless(line) and ((is_all_over and is_ruled) or np.median(line.peaks) < _ALONE * pen):
                yield line
            elif is_ruled:
                yield line._replace(darkness=min(line.darkness, usual))

    return ([*printed(across)], [*printed(down)]), pen


def uncovered(weight: Pixels, lines: Families, pen: float = 255) -> Pixels:
    """Take out lines, except where a stroke crosses one or is clearly darker."""
    printed = [np.zeros_like(weight) for _ in lines]
    for family, tones in zip(lines, printed, strict=True):
        for line in sorted(family, key=lambda line: line.darkness):
            course = (line.points * 2**_SUBPIXEL_BITS).astype(np.int32)
            midway = max((line.darkness + pen) / 2, _LEAST_VARIATION * line.darkness)
            tone = min(_VARIATION * line.darkness + _SLACK, midway, 255)
            cv2.polylines(tones, [course], False, tone, round(line.width) + 1, shift=_SUBPIXEL_BITS)
    clear = weight & cv2.compare(weight, cv2.scaleAdd(cv2.min(*printed), _CROSSING, cv2.max(*printed)), cv2.CMP_GT)
    gap = round(np.median([line.width for family in lines for line in family])) + _BRIDGE
    for tones, crossing in zip(printed, ((gap, 1), (1, gap)), strict=True):
        clear = cv2.copyTo(morphed(clear, cv2.MORPH_CLOSE, *crossing), tones, clear)
    return cv2.compare(cv2.add(clear, clear), weight, cv2.CMP_GE)
