"""A drawing made ready to be spoken of: its named parts, and the entities of a case that lie on each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.macfac import CaseLibrary
from wixkb.analogy.prolog.rules import Rules
from wixkb.analogy.sme.packed import shared_attribute_worth
from wixkb.cases import Case
from wixkb.cases.level import View
from wixkb.ink import STROKE_LEVEL, Ink
from wixkb.learning.example import Example
from wixkb.learning.recipes import Recipe
from wixkb.learning.settings import Settings
from wixkb.sketch.fragments.variations import AS_DRAWN, Variation
from wixkb.sketch.geometry.lines import Element, Line, corners_of, length, nearest_of
from wixkb.sketch.level import SketchView
from wixkb.sketch.naming import Traits, element_names, group_name, listed, traits_of_all

_LARGEST_SHARE = 0.4
"""A part with more of the ink than this is cut into sections, since to name it would hardly point anywhere."""
_SLIGHTEST_SIDE = 0.1
_TOUCH = 0.06
_MEMBERS_TRIED = 6
_SIDES = ("right side", "bottom", "left side", "top")

Numbers = NDArray[np.int64]
Matrix = NDArray[np.float64]


class NamedElement(NamedTuple):
    name: str
    traits: Traits


class Section(NamedTuple):
    """A stretch of a large part, or the whole of any other."""

    stretch: str
    """Such as `the left side`; empty for a whole part."""
    part: int
    lines: list[Line]


@dataclass(frozen=True, eq=False)
class Figure:
    """Lines are in the ink's pixels, times `turn`."""

    ink: Ink
    turn: Matrix
    parts: list[NamedElement]
    sections: list[Section]
    owners: Numbers
    """For each entity of the case, the section that it lies on, or -1."""
    probabilities: NDArray[np.float64] | None = None
    """For a generalisation, the mean probability of the facts about each section."""

    def of(self, parts: Sequence[int]) -> list[int]:
        """Return the sections of these parts."""
        return [number for part in parts for number, section in enumerate(self.sections) if section.part == part]

    def name(self, sections: Sequence[int]) -> str:
        """Name some of one part's sections, or the part if that is all of them."""
        part = self.sections[sections[0]].part
        if list(sections) == self.of([part]):
            return self.parts[part].name
        return f"{listed([self.sections[each].stretch for each in sections])} of {self.parts[part].name}"

    def name_together(self, parts: Sequence[int]) -> str:
        if len(parts) == 1:
            return self.parts[parts[0]].name
        points, sections = self._points
        traits = [self.parts[part].traits for part in parts]
        return group_name(traits, points[np.isin(sections, self.of(parts))], corners_of(points))

    @cached_property
    def touching(self) -> list[list[int]]:
        """For each part, the parts that it touches or nearly touches."""
        points, sections = self._points
        parts = np.array([section.part for section in self.sections])[sections]
        cells = [points[parts == part] // (_TOUCH * max(self.ink.shape)) @ (1, 1j) for part in range(len(self.parts))]
        around = np.array([complex(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
        held, reached = [set(each) for each in cells], [set((each[:, None] + around).flat) for each in cells]
        return [[other for other, theirs in enumerate(held) if ours & theirs] for ours in reached]

    @cached_property
    def pixel_owners(self) -> Numbers:
        """The section that each pixel of ink belongs to."""
        owners = np.zeros(self.ink.shape, np.int64)
        owners[self.ink > 0] = self.sections_at(np.argwhere(self.ink)[:, ::-1].astype(float))
        return owners

    def sections_at(self, places: Line) -> Numbers:
        """Return the section that is nearest to each (x, y) of the ink."""
        return nearest_of([np.concatenate(section.lines) for section in self.sections], places @ self.turn.T)

    @cached_property
    def silhouette(self) -> list[Line]:
        return [line @ self.turn.T for line in silhouette(self.ink)]

    @property
    def pose(self) -> str:
        """How it was turned to be compared, such as `mirrored`; empty if it is as it was drawn."""
        mirrored = bool(np.linalg.det(self.turn) < 0)
        degrees = 5 * round(np.degrees(np.arctan2(-self.turn[0, 1], self.turn[1, 1])) / 5)
        if degrees % 90 == 0:
            variation = Variation(mirrored, degrees // 90 % 4)
            return "" if variation == AS_DRAWN else str(variation)
        return f"{'mirrored and ' if mirrored else ''}turned {abs(degrees)}° {'anti' if degrees < 0 else ''}clockwise"

    @cached_property
    def _points(self) -> tuple[Line, Numbers]:
        points = [np.concatenate(section.lines) for section in self.sections]
        return np.concatenate(points), np.repeat(np.arange(len(points)), [*map(len, points)])


def figure_of(ink: Ink, recipe: Recipe, matched: View, turn: Matrix | None = None) -> Figure:
    """Name the parts of a drawing as it looks after `turn`, and find which the entities of its matched view lie on."""
    assert recipe.drawn is not None and isinstance(matched, SketchView)
    turn = np.eye(2) if turn is None else turn
    drawn = matched if recipe.drawn == recipe.matched else recipe.drawn.view(ink)
    elements = [
        Element(kind, [line @ turn.T for line in lines], extent @ turn.T) for kind, lines, extent in drawn.elements
    ]
    traits = traits_of_all(elements)
    parts = [*map(NamedElement, element_names(elements, traits), traits, strict=True)]
    if drawn is matched:  # An entity that is itself matched cannot be cut.
        whole = [Section("", number, element.lines) for number, element in enumerate(elements)]
        return Figure(ink, turn, parts, whole, np.arange(len(parts)))
    lengths = [sum(map(length, element.lines)) for element in elements]
    sections = [
        Section(stretch, number, lines)
        for number, (element, run) in enumerate(zip(elements, lengths, strict=True))
        for stretch, lines in (_divided(element) if run > _LARGEST_SHARE * sum(lengths) else [("", element.lines)])
    ]
    figure = Figure(ink, turn, parts, sections, np.empty(0, np.int64))
    return replace(figure, owners=figure.sections_at(matched.places))


def figure_of_item(
    item: Generalization,
    settings: Settings,
    find_example: Callable[[str], Example],
    variation: Variation = AS_DRAWN,
    facing: View | None = None,
) -> Figure:
    """Show an outlier as itself and a generalisation by a typical member, turned as it was to match `facing`."""
    inks = member_inks(item, find_example, _MEMBERS_TRIED)
    views = [settings.recipe.matched.view(ink) for ink in inks]
    library = CaseLibrary((view.case for view in views), rules=settings.rules)
    alignments = library.alignments(item.case, range(len(views)))
    typical = max(range(len(inks)), key=lambda member: alignments[member].normalized_score)
    view, turn = views[typical], np.array([variation.of_point(1, 0), variation.of_point(0, 1)], float).T
    if isinstance(facing, SketchView) and isinstance(view, SketchView):
        turn = facing.rotation @ turn @ view.rotation.T
    figure = figure_of(inks[typical], settings.recipe, view, turn)
    return (
        figure if item.is_outlier else _generalized(figure, item, view.case, alignments[typical].pairs, settings.rules)
    )


def silhouette(ink: Ink) -> list[Line]:
    """Return the lines between ink and paper."""
    scale = max(1, 200 // max(ink.shape))
    large = cv2.resize(ink, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
    inked = (large > min(STROKE_LEVEL, large.max() // 2)).view(np.uint8)
    contours = cv2.findContours(inked, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    return [(cv2.approxPolyDP(contour, 0.5, True)[:, 0] + 0.5) / scale - 0.5 for contour in contours]


def member_inks(item: Generalization, find_example: Callable[[str], Example], most: int) -> list[Ink]:
    """Return the ink of up to `most` members, spread over the order in which they came."""
    contents = [find_example(member).content for member in item.members[:: -(-len(item.members) // most)]]
    return [content for content in contents if not isinstance(content, Case)]


def _generalized(figure: Figure, item: Generalization, member: Case, pairs: NDArray[np.int32], rules: Rules) -> Figure:
    """Carry a member's figure over to the generalisation's entities, and say how probable each section is."""
    pairs = pairs[pairs[:, 0] < len(member.entities)]
    # The last pairs of a one-to-one mapping are leftovers, so shared attributes place a skolem before its partner does.
    worths = shared_attribute_worth(item.case, member, rules)
    worths[pairs[:, 1], pairs[:, 0]] += np.finfo(np.float32).tiny
    owners = np.where(worths.any(axis=1), figure.owners[worths.argmax(axis=1)], -1)
    support, sections = item.support(member, pairs), len(figure.sections)
    totals, counts = (np.bincount(figure.owners, each, sections) for each in (support, None))
    probabilities = np.where(counts, totals / np.maximum(counts, 1), 1 / len(item.members))
    return replace(figure, owners=owners, probabilities=probabilities)


def _divided(element: Element) -> Iterator[tuple[str, list[Line]]]:
    """Cut a stroke into thirds, and a loop or filled shape into four sides. A mere stub of a side joins the next."""
    if element.kind in ("dot", "group of marks") or len(element.extent) < 7:
        yield "", element.lines
    elif element.kind == "stroke":
        line, third = element.extent, round((len(element.extent) - 1) / 3)
        axis = int(np.abs(line[-1] - line[0]).argmax())
        line = line if line[0, axis] < line[-1, axis] else line[::-1]
        first, last = (("left", "right"), ("upper", "lower"))[axis]
        yield f"the {first} end", [line[: third + 1]]
        yield "the middle", [line[third:-third]]
        yield f"the {last} end", [line[-third - 1 :]]
    else:
        low, sides = element.extent.min(axis=0), np.maximum(np.ptp(element.extent, axis=0), 1)
        runs: dict[int, list[Line]] = {}
        for line in element.lines:
            x, y = ((line - low) / sides - 0.5).T
            side = np.round(np.arctan2(y, x) / (np.pi / 2)).astype(int) % 4
            starts = np.flatnonzero(np.diff(side, prepend=-1))
            for start, stop in zip(starts, [*starts[1:], len(line)], strict=True):
                runs.setdefault(side[start], []).append(line[start : stop + 1])
        least = _SLIGHTEST_SIDE * sum(map(length, element.lines))
        for slight in [side for side, lines in runs.items() if sum(map(length, lines)) < least]:
            lines = runs.pop(slight)
            runs[min(runs, key=lambda side: (side - slight) % 2 == 0)] += lines
        yield from ((f"the {_SIDES[side]}", lines) for side, lines in sorted(runs.items()))
