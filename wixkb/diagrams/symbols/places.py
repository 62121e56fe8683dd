"""Where on a page a symbol may be, whatever its size: around a hole, a blob, a piece of ink or a knot of corners."""

from collections.abc import Iterator

import cv2
import numpy as np
from scipy.spatial import KDTree

from wixkb.diagrams.boxes import Boxes, Floats, Integers, from_corner_and_size, grown, sizes
from wixkb.diagrams.paper import PEN, PageInk
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import morphed
from wixkb.support.jit import jit
from wixkb.support.threads import side_by_side

_SHORTEST, _NARROWEST, _MOST_ELONGATED = 5 * PEN, 2.5 * PEN, 9.0
_FILLED = (12, 40)
"""In the pixels of one level of the pyramid: the largest holes that are taken for part of a blob."""
_WRITING = 14
"""Likewise, the size below which a piece of ink may be writing, which would stop up the hole that it is in."""
_CORNER_STEPS, _CORNER_COSINE = 4, 0.87
_NEIGHBOURS, _GROWTH = 12, 1.15


def places_on(ink: PageInk) -> Boxes:
    knots, closed = side_by_side(lambda: [_knots(ink)], lambda: [*_holes_and_blobs(ink)])
    found = np.concatenate([ink.components[1][1:], *closed, *knots]).astype(np.float32)
    size = sizes(found)
    long, short = size.max(axis=1), size.min(axis=1)
    found = found[(long >= _SHORTEST) & (short >= _NARROWEST) & (long <= _MOST_ELONGATED * short)]
    # Places that differ by under a tenth of their size are one.
    steps = np.rint(np.log(sizes(found)) / 0.12)
    cells = np.hstack([steps, np.rint((found[:, :2] + found[:, 2:]) / 2 / np.exp(0.12 * steps) * 10)]).astype(np.int64)
    return found[np.sort(np.unique(cells @ (1 << 16 * np.arange(4)), return_index=True)[1])]


def _holes_and_blobs(ink: PageInk) -> Iterator[Boxes]:
    """Each level of a pyramid closes wider gaps. A blob is what is then thicker than a line."""
    numbers, boxes = ink.components
    x, y, _ = ink.edges.points.T
    extents, step = sizes(boxes).max(axis=1)[numbers[y, x]], 1
    while step * _FILLED[0] < max(ink.mask.shape):
        for kept in (extents > 0, extents > _WRITING * step):
            lines = np.zeros((ink.mask.shape[0] // step + 9, ink.mask.shape[1] // step + 9), np.uint8)
            lines[y[kept] // step + 4, x[kept] // step + 4] = 1
            yield from (step * (each - 4) for each in _closed_up(morphed(lines, cv2.MORPH_DILATE, 3), step > 1))
        step *= 2


def _closed_up(lines: Pixels, has_blobs: bool) -> Iterator[Boxes]:
    outlines, family = cv2.findContours(lines, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [outlines[place] for place in np.flatnonzero(family[0, :, 3] >= 0).tolist()] if outlines else []
    boxes = from_corner_and_size([cv2.boundingRect(hole) for hole in holes])
    yield grown(boxes, 1)
    for largest in (0, *_FILLED) if has_blobs else ():
        for place in np.flatnonzero(sizes(boxes).max(axis=1) <= largest):
            cv2.fillPoly(lines, [holes[place]], 1)
        blobs = cv2.findContours(morphed(lines, cv2.MORPH_OPEN, 5), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
        yield grown(from_corner_and_size([cv2.boundingRect(blob) for blob in blobs]), -0.5)


def _knots(ink: PageInk) -> Boxes:
    """Cluster ends, junctions and corners, nearest first. A connecting line is long and has none."""
    points, is_bent = ink.edges.points, ink.edges.straightness(_CORNER_STEPS) < _CORNER_COSINE
    x, y = points[(points[:, 2] != 2) | is_bent, :2].astype(np.int64).T
    distinct = np.unique(x // 3 << 32 | y // 3, return_index=True)[1]
    knots, pieces = np.column_stack([x, y])[distinct].astype(float), ink.components[0][y[distinct], x[distinct]]
    if len(knots) <= _NEIGHBOURS:
        return np.empty((0, 4), np.float32)
    distances, neighbours = (each[:, 1:].ravel() for each in KDTree(knots).query(knots, _NEIGHBOURS + 1))
    order = distances.argsort(kind="stable")
    is_joined = pieces[order // _NEIGHBOURS] == pieces[neighbours[order]]  # So that nearby writing is left out too.
    clusters = [
        _merged(knots, links // _NEIGHBOURS, neighbours[links], distances[links]) for links in (order, order[is_joined])
    ]
    boxes = grown(np.concatenate(clusters).astype(np.float32), PEN / 2)
    lacking = np.maximum(np.maximum(_NARROWEST, sizes(boxes)[:, ::-1] / 5) - sizes(boxes), 0) / 2 + 0.01
    return np.asarray(boxes + np.hstack([-lacking, lacking]), np.float32)


@jit
def _merged(knots: Floats, firsts: Integers, seconds: Integers, distances: Floats) -> Floats:
    """Single linkage. Return the box of each cluster that stood apart for a while before it was merged."""
    parents, formed = np.arange(len(knots)), np.zeros(len(knots))
    boxes, found, count = np.hstack((knots, knots)), np.empty((3 * len(knots), 4)), 0
    for link in range(len(firsts)):
        one, other = firsts[link], seconds[link]
        while parents[one] != one:
            parents[one] = one = parents[parents[one]]
        while parents[other] != other:
            parents[other] = other = parents[parents[other]]
        if one == other:
            continue
        for cluster in (one, other):
            if formed[cluster] and distances[link] > _GROWTH * formed[cluster]:
                found[count] = boxes[cluster]
                count += 1
        parents[other], formed[one] = one, distances[link]
        for side in range(2):
            boxes[one, side] = min(boxes[one, side], boxes[other, side])
            boxes[one, side + 2] = max(boxes[one, side + 2], boxes[other, side + 2])
    for cluster in range(len(knots)):
        if parents[cluster] == cluster:
            found[count] = boxes[cluster]
            count += 1
    return found[:count]
