"""From overlapping spots to a page's symbols, each judged by the recogniser too."""

from typing import NamedTuple

import cv2
import numpy as np

from wixkb.diagrams.boxes import Boxes, Floats, Integers, grown, overlaps, sides, sizes, window
from wixkb.diagrams.paper import PageInk
from wixkb.diagrams.symbols.bodies import body_of, enclosure
from wixkb.diagrams.symbols.spotter import Spots, Spotter
from wixkb.ink import Ink
from wixkb.ink.cleaning.shrinking import cropped_ink
from wixkb.learning.labels import Label
from wixkb.learning.memory import Memory

_LEAST_STRENGTH = 0.44
_SHARED, _INSIDE = 0.25, 0.6
"""No two symbols have so much in common: as a share of their union, and of either."""
_CLEAR, _ODD_SIZE = 0.6, 0.6
"""The strength of the symbols that set a page's scale, and what each unit of log size beyond the usual costs."""
_UNCLOSED, _USUALLY = 0.15, 0.8
"""What it costs a spot to enclose nothing, as writing does not, if its label's symbols usually do."""
_RECOGNISER, _FAMILIAR = 0.35, 0.65
"""Its share in the choice of a label; and the familiarity below which a symbol is unsure."""
_EVEN_ODDS, _STEEPNESS, _SURE = 0.42, 9.0, 0.7
_FOREIGN = 0.45
"""A page on which a smaller share of the symbols are sure is probably in another notation, and then none is."""
_ROOM, _SMALLEST_CROP, _PALEST = 0.03, 80, 170


class Found(NamedTuple):
    box: Boxes
    """As loose as the taught ones."""
    body: Integers
    is_closed: bool
    label: Label
    confidence: float
    unsure: bool
    ink: Ink


def symbols_among(spots: Spots, spotter: Spotter, ink: PageInk, memory: Memory) -> list[Found]:
    """The spotter's labels are the memory's."""
    strengths = (spots.scores.clip(0).sum(axis=1) + spots.scores.max(axis=1)) / 2
    strengths -= _ODD_SIZE * _oddness(spots, strengths, spotter)
    candidates = []
    for spot in _apart(spots.boxes, strengths, _LEAST_STRENGTH):
        fitted, label = spots.boxes[spot], spots.scores[spot].argmax(keepdims=True)
        box, enclosed = spotter.loosened(fitted[None], label)[0], enclosure(ink, fitted)
        strength = strengths[spot] - _UNCLOSED * (enclosed is None and spotter.closure[label[0]] > _USUALLY)
        if strength > _LEAST_STRENGTH and (crop := cut_out(ink, box)) is not None:
            candidates.append(
                (spots.scores[spot].clip(0), strength, box, body_of(enclosed, fitted), enclosed is not None, crop)
            )
    answers, found = memory.classify([crop for *_, crop in candidates]) if candidates else [], []
    for (scores, strength, box, body, is_closed, crop), answer in zip(candidates, answers, strict=True):
        shares = (1 - _RECOGNISER) * scores / scores.sum() + _RECOGNISER * answer.distribution
        label = int(shares.argmax())
        is_there = 1 / (1 + np.exp(-_STEEPNESS * (strength - _EVEN_ODDS)))
        confidence = float(is_there * shares[label] ** 2 / (shares**2).sum())
        unsure = confidence < _SURE or answer.familiarity < _FAMILIAR or label != answer.distribution.argmax()
        found.append(Found(box, body, is_closed, answer.labels[label], confidence, bool(unsure), crop))
    is_foreign = sum(not each.unsure for each in found) < _FOREIGN * (len(found) - 1)
    return [each._replace(confidence=each.confidence / 2, unsure=True) for each in found] if is_foreign else found


def cut_out(ink: PageInk, box: Boxes) -> Ink | None:
    """Return the ink in a box as a drawing, if there is any."""
    area = window(grown(box, _ROOM * sides(box)))
    marks = np.maximum(ink.darkness[area], _PALEST) * ink.mask[area]
    if not marks.any():
        return None
    if (scale := _SMALLEST_CROP / max(marks.shape)) > 1:
        marks = cv2.resize(marks, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    return cropped_ink(marks)[0]


def _oddness(spots: Spots, strengths: Floats, spotter: Spotter) -> Floats:
    """Return how far each spot's size is from what the page's clear symbols lead one to expect. An "o" is no ring."""
    labels, clear = spots.scores.argmax(axis=1), _apart(spots.boxes, strengths, _CLEAR)
    scales = np.log(sides(spots.boxes)) - spotter.log_sides[labels]
    if len(clear) < 3:
        return np.zeros(len(labels))
    return np.maximum(np.abs(scales - np.median(scales[clear])) - spotter.size_tolerances[labels], 0)


def _apart(boxes: Boxes, strengths: Floats, least: float) -> Integers:
    """Non-maximum suppression."""
    left, kept = np.flatnonzero(strengths > least), []
    left, areas = left[np.argsort(-strengths[left], kind="stable")], sizes(boxes).prod(axis=1)
    while len(left):
        kept.append(left[0])
        shares, own = (each[:, 0] for each in overlaps(boxes[left], boxes[left[:1]]))
        left = left[(shares < _SHARED) & (own * np.maximum(areas[left] / areas[left[0]], 1) < _INSIDE)]
    return np.array(kept, np.intp)
