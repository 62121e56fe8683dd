"""Which places hold which symbols: kernel ridge regression over remembered places, with and without a symbol."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple, Self

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve

from wixkb.diagrams.boxes import Boxes, Floats, Integers, from_corner_and_size, overlaps, shifted, sides, sizes
from wixkb.diagrams.paper import PageInk
from wixkb.diagrams.symbols.bodies import enclosure
from wixkb.diagrams.symbols.content import VARIATIONS, Contents, varied
from wixkb.diagrams.symbols.places import places_on
from wixkb.support.threads import on_all_cores

_SAME, _NEAR, _OTHER = 0.65, 0.4, 0.45
"""By overlap with a symbol: a place that is it, one that can be moved onto it, and below which a place is nothing."""
_JITTERS, _JITTER, _WIDE_JITTER = 6, 0.04, 0.13
"""Each symbol is also learned from so many places that are off by these shares of its size."""
_DIMENSIONS, _WHITENING = 128, 0.3
_REMEMBERED, _SYMBOLS_REMEMBERED = 1400, 0.6
"""How many places are remembered, and what share of them are symbols. The rest are their nearest rivals."""
_MOST_SYMBOLS, _MOST_NOTHINGS, _MOST_MISSES = 5000, 10000, 4000
_SHARPNESS, _RIDGE = 1.8, 0.05
_AS_DRAWN, _BALANCE = 0.4, 0.5
"""The share of rows that are never turned or mirrored, and the power of its count by which a label is drawn less."""
_FAINT, _MOVES, _FIRST = 0.12, 2, 0.4
"""The score at which a place is called; how often it is then moved; and the share of its first score in the last."""
_PLACES_AT_ONCE = 4096
_SIZE_TOLERANCES = 0.45, 0.9
"""In log size: for a label that was seen on real pages, and for one that was not."""
_SNAP = 0.4
"""A closed symbol's place is the box of its outline, if that has this overlap with it."""
_NOTHING = -1


class BoxedInk(NamedTuple):
    ink: PageInk
    boxes: Boxes
    labels: Integers
    is_real: bool
    """Or else it was made for practice, and says nothing of how large symbols are beside each other."""


class Spots(NamedTuple):
    boxes: Boxes
    scores: Floats
    """A column for each label: near 1 for that symbol, and near 0 for anything else."""


class _Rows(NamedTuple):
    contents: Floats
    labels: Integers
    overlaps: Floats
    shifts: Floats
    """How each side would have to move, as a share of the place, to fit the symbol."""


class Spotter(NamedTuple):
    projection: Floats
    remembered: Floats
    weights: Floats
    shifting: Floats
    looseness: Floats
    """For each label, how much longer and broader than the symbol its taught boxes are, as shares of its side."""
    closure: Floats
    """For each label, the share of its symbols that are closed figures."""
    log_sides: Floats
    size_tolerances: Floats
    """For each label, how large it is beside the others on a page, and by how much that may differ."""

    def loosened(self, boxes: Boxes, labels: Integers) -> Boxes:
        margins = self.looseness[labels].clip(0) * sides(boxes)[:, None] / 2
        margins = np.where(np.diff(sizes(boxes)) <= 0, margins, margins[:, ::-1])
        return (boxes + np.hstack([-margins, margins])).astype(np.float32)

    def spots(self, contents: Contents, places: Boxes) -> Spots:
        """Return the places that call a symbol to mind, each moved to fit it."""
        batches = np.array_split(places, 2 + len(places) // _PLACES_AT_ONCE)
        return Spots(*map(np.concatenate, zip(*on_all_cores(partial(self._spots, contents), batches), strict=True)))

    def _spots(self, contents: Contents, places: Boxes) -> Spots:
        kernel = self.kernel(contents.of(places))
        is_called = (kernel @ self.weights).max(axis=1, initial=0) > _FAINT
        boxes, kernel = places[is_called], kernel[is_called]
        scores = kernel @ self.weights
        for _ in range(_MOVES):
            boxes = shifted(boxes, (kernel @ self.shifting).clip(-0.3, 0.3))
            kernel = self.kernel(contents.of(boxes))
        return Spots(boxes, _FIRST * scores + (1 - _FIRST) * (kernel @ self.weights))

    def kernel(self, contents: Floats) -> Floats:
        return _rbf(contents @ self.projection, self.remembered)


class _Lesson:
    """One page's places, each of which is a symbol, is near one, or is nothing."""

    def __init__(self, page: BoxedInk) -> None:
        self.page, self.contents, self.places = page, Contents(page.ink), places_on(page.ink)
        self.fitted, random = _fitted(page.boxes, self.places), np.random.default_rng(0)
        self.is_closed = np.zeros(len(self.fitted), bool)
        for number, box in enumerate(self.fitted):
            if (enclosed := enclosure(page.ink, box)) is not None:
                self.is_closed[number], outline = True, from_corner_and_size(cv2.boundingRect(enclosed))
                self.fitted[number] = outline if overlaps(outline, box[None])[0] > _SNAP else box
        spreads = np.repeat([0, _JITTER, _WIDE_JITTER], [1, _JITTERS, _JITTERS])[:, None, None]
        shares = (spreads * random.normal(size=(len(spreads), *self.fitted.shape))).clip(-0.35, 0.35)
        self.rows = self.rows_at(np.concatenate([shifted(self.fitted, shares).reshape(-1, 4), self.places]))

    def rows_at(self, boxes: Boxes) -> _Rows:
        shares = overlaps(boxes, self.fitted)[0]
        nearest, share = shares.argmax(axis=1), shares.max(axis=1)
        labels = np.where(share < _OTHER, _NOTHING, self.page.labels[nearest])
        shifts = (self.fitted[nearest] - boxes) / np.tile(sizes(boxes), 2)
        return _Rows(self.contents.of(boxes), labels, share, shifts)

    def margins(self) -> Floats:
        margins = (sizes(self.page.boxes) - sizes(self.fitted)) / sides(self.fitted)[:, None]
        return np.take_along_axis(margins, (-sizes(self.fitted)).argsort(axis=1), axis=1)


def learn_spotter(pages: Sequence[BoxedInk], labels: int) -> Spotter:
    lessons, random = on_all_cores(_Lesson, pages), np.random.default_rng(0)
    rows = _joined(lesson.rows for lesson in lessons)
    symbols, nothings = np.flatnonzero(rows.overlaps >= _SAME), np.flatnonzero(rows.labels == _NOTHING)
    rarity = np.bincount(rows.labels[symbols])[rows.labels[symbols]] ** -_BALANCE
    chosen = random.choice(symbols, min(_MOST_SYMBOLS, 5 * len(symbols)), p=rarity / rarity.sum())
    others = np.resize(random.permutation(nothings), min(_MOST_NOTHINGS, 6 * len(nothings)))
    given, variations = _varied(rows, np.append(chosen, others), random)
    is_symbol = given.labels != _NOTHING

    projection = _projection(given.contents, np.where(is_symbol, given.labels * VARIATIONS + variations, _NOTHING))
    points = given.contents @ projection
    kept = points[is_symbol][: int(_REMEMBERED * _SYMBOLS_REMEMBERED)]
    closeness = _rbf(points[~is_symbol], kept).max(axis=1).astype(float) ** 2 + 1e-9
    count = min(_REMEMBERED - len(kept), len(closeness))
    remembered = np.vstack([kept, random.choice(points[~is_symbol], count, False, closeness / closeness.sum())])

    near = np.flatnonzero(rows.overlaps >= _NEAR)
    moved, _ = _varied(rows, np.resize(random.permutation(near), min(_MOST_SYMBOLS, 3 * len(near))), random)
    shifting = _Ridge(remembered, 10 * _RIDGE).add(moved.contents @ projection, moved.shifts).solved()
    scoring = _Ridge(remembered, _RIDGE).add(points, given.labels[:, None] == np.arange(labels))
    every, margins = np.concatenate([page.labels for page in pages]), np.vstack([each.margins() for each in lessons])
    looseness = np.array(
        [np.median(margins[every == label], axis=0) if label in every else (0, 0) for label in range(labels)]
    )
    is_closed = np.concatenate([lesson.is_closed for lesson in lessons])
    closure = np.bincount(every, is_closed, labels) / np.bincount(every, minlength=labels).clip(1)
    spotter = Spotter(
        projection, remembered, scoring.solved(), shifting, looseness, closure, *_relative_sizes(lessons, labels)
    )

    # Moving a place makes it more like a symbol, even if it is none. Those are the near misses to learn from.
    rows = _joined(on_all_cores(lambda each: each.rows_at(spotter.spots(each.contents, each.places).boxes), lessons))
    wrong = np.flatnonzero(rows.labels == _NOTHING)
    misses, _ = _varied(rows, np.resize(random.permutation(wrong), min(_MOST_MISSES, 4 * len(wrong))), random)
    scoring.add(misses.contents @ projection, np.zeros((len(misses.labels), labels)))
    return spotter._replace(weights=scoring.solved())


def _relative_sizes(lessons: Sequence[_Lesson], labels: int) -> tuple[Floats, Floats]:
    """A symbol's log size is its label's plus its page's, which are fitted in turn."""
    own = np.concatenate([lesson.page.labels for lesson in lessons])
    pages = np.repeat(np.arange(len(lessons)), [len(lesson.fitted) for lesson in lessons])
    logs, of_labels = np.log(sides(np.concatenate([lesson.fitted for lesson in lessons]))), np.zeros(labels)
    for _ in range(5):
        of_pages = np.bincount(pages, logs - of_labels[own]) / np.bincount(pages)
        of_labels = np.bincount(own, logs - of_pages[pages], labels) / np.bincount(own, minlength=labels).clip(1)
    is_real = np.array([lesson.page.is_real for lesson in lessons])[pages]
    return of_labels, np.where(np.isin(np.arange(labels), own[is_real]), *_SIZE_TOLERANCES)


def _joined(parts: Iterable[_Rows]) -> _Rows:
    return _Rows(*map(np.concatenate, zip(*parts, strict=True)))


def _varied(rows: _Rows, chosen: Integers, random: np.random.Generator) -> tuple[_Rows, Integers]:
    """Return some rows, many of them turned or mirrored, and how."""
    taken = _Rows._make(each[chosen] for each in rows)
    variations = random.integers(0, VARIATIONS, len(chosen)) * (random.random(len(chosen)) > _AS_DRAWN)
    for variation in range(1, VARIATIONS):
        some = variations == variation
        taken.contents[some] = varied(taken.contents[some], variation)
        taken.shifts[some] = _varied_shifts(taken.shifts[some], variation)
    return taken, variations


def _fitted(boxes: Boxes, places: Boxes) -> Boxes:
    """People leave room in their boxes. Take the largest place that lies within each, unless the box is tight."""
    shares, within = overlaps(places, boxes)
    fits = np.vstack([shares * (within > 0.85), np.full(len(boxes), 0.15)])
    best = fits.argmax(axis=0)
    is_loose = (best < len(places)) & (shares.max(axis=0, initial=0) < 0.8)
    fitted = boxes.copy()
    fitted[is_loose] = places[best[is_loose]]
    return fitted


def _projection(contents: Floats, groups: Integers) -> Floats:
    """Return the principal directions, shrunk where a label's own examples differ, as they do in their writing."""
    centred = contents[::2] - contents.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, -_DIMENSIONS:]
    points = contents[groups != _NOTHING] @ axes
    _, members, counts = np.unique(groups[groups != _NOTHING], return_inverse=True, return_counts=True)
    means = np.zeros((len(counts), points.shape[1]), np.float32)
    np.add.at(means, members, points / counts[members, None])
    spread, directions = np.linalg.eigh(np.cov((points - means[members]).T))
    projection = axes @ directions / np.sqrt(spread + spread.mean() / _WHITENING)
    return np.asarray(projection / np.sqrt((centred @ projection).var(axis=0).sum()), np.float32)


def _rbf(points: Floats, others: Floats) -> Floats:
    products = points @ (2 * _SHARPNESS * others.T)
    products -= _SHARPNESS * (points**2).sum(axis=1)[:, None]
    products -= _SHARPNESS * (others**2).sum(axis=1)
    return np.asarray(np.exp(products, out=products))


class _Ridge:
    """Regression in Nyström's form, where only the remembered places have coefficients."""

    def __init__(self, remembered: Floats, ridge: float) -> None:
        self._remembered, self._system = remembered, ridge * _rbf(remembered, remembered).astype(float)
        self._moments: Floats | float = 0.0

    def add(self, points: Floats, targets: NDArray) -> Self:
        kernel = _rbf(points, self._remembered)
        self._system += kernel.T @ kernel
        self._moments = self._moments + kernel.T @ targets.astype(np.float32)
        return self

    def solved(self) -> Floats:
        steadied = self._system + np.diag(1e-4 * self._system.diagonal() + 1e-6)
        return np.asarray(cho_solve(cho_factor(steadied), self._moments), np.float32)


def _varied_shifts(shifts: Floats, variation: int) -> Floats:
    if variation >= 4:
        shifts = shifts[:, [2, 1, 0, 3]] * [-1, 1, -1, 1]
    for _ in range(variation % 4):
        shifts = shifts[:, [1, 2, 3, 0]] * [1, -1, 1, -1]
    return shifts
