"""Words for elements: what is plainly true of each, and a name that tells it from the others."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from wixkb.sketch.geometry.lines import Element, Line, corners_of, length

type Traits = dict[str, str]
"""A word or phrase for some of: size, form, direction, kind, opening and place."""

_PLACES = (
    ("at the upper left", "at the top", "at the upper right"),
    ("on the left", "in the middle", "on the right"),
    ("at the lower left", "at the bottom", "at the lower right"),
)
_NUMBERS = dict(enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine"], 2))
"""In words, as numerals are the marks in a picture."""
_OPENINGS = ("open to the right", "open downwards", "open to the left", "open upwards")


def traits_of_all(elements: Sequence[Element]) -> list[Traits]:
    """Describe each element of a drawing."""
    corners = corners_of(np.concatenate([element.extent for element in elements])) if elements else np.zeros((2, 2))
    return [_traits_of(element, corners) for element in elements]


def _traits_of(element: Element, corners: Line) -> Traits:
    """Describe an element in a drawing whose box has these two `corners`. What is in doubt is left unsaid."""
    size = max(float(np.ptp(corners, axis=0).max()), 1.0)
    traits = {"kind": element.kind}
    if element.kind == "stroke":
        traits |= _stroke_traits(element.extent, size)
    elif element.kind not in ("dot", "group of marks"):
        traits |= _area_traits(element.extent, size)
    return traits | _place(element.extent, corners)


def phrase(traits: Mapping[str, str]) -> str:
    """Put traits in the order in which they are spoken.

    >>> phrase({"place": "at the top", "kind": "closed loop", "size": "small"})
    'small closed loop at the top'
    """
    before = [traits[family] for family in ("size", "form", "direction") if family in traits]
    after = [traits["place"]] if "place" in traits else []
    opening = [f"({traits['opening']})"] if "opening" in traits else []
    return " ".join([*before, traits.get("kind", "part"), *after, *opening])


def with_article(words: str) -> str:
    return f"{'an' if words[0] in 'aeiou' else 'a'} {words}"


def listed(things: Sequence[str], most: int = 3) -> str:
    """Join things as a sentence does.

    >>> listed(["a", "b", "c"]), listed("abcdef", 2)
    ('a, b and c', 'a, b and 4 more')
    """
    told = list(things) if len(things) <= most else [*things[:most], f"{len(things) - most} more"]
    return f"{', '.join(told[:-1])} and {told[-1]}" if told[1:] else "".join(told)


def element_names(elements: Sequence[Element], traits: Sequence[Traits] = ()) -> list[str]:
    """Return a name for each element. Those that would have the same one are counted from the left or the top."""
    traits = traits or traits_of_all(elements)
    named = [f"the {phrase(each)}" for each in traits]
    namesakes = defaultdict(list)
    for number, name in enumerate(named):
        namesakes[name].append(number)
    for numbers in (each for each in namesakes.values() if len(each) > 1):
        middles = np.array([elements[number].extent.mean(axis=0) for number in numbers])
        axis = int(np.ptp(middles, axis=0).argmax())
        for rank, index in enumerate(np.argsort(middles[:, axis], kind="stable"), 1):
            words = phrase(traits[numbers[index]])
            if len(numbers) == 2:
                named[numbers[index]] = (
                    f"the {(('left-hand', 'right-hand'), ('upper', 'lower'))[axis][rank - 1]} {words}"
                )
            else:
                named[numbers[index]] = f"the {words} (number {rank} from the {('left', 'top')[axis]})"
    return named


def group_name(traits: Sequence[Traits], points: Line, corners: Line) -> str:
    """Speak of several parts at once, such as `two closed loops and a stroke at the top`."""
    kinds = Counter(each["kind"] for each in traits)
    plurals = {kind: kind.replace(" of ", "s of ") if " of " in kind else f"{kind}s" for kind in kinds}
    counts = [
        f"{_NUMBERS.get(count, 'many')} {plurals[kind]}" if count > 1 else with_article(kind)
        for kind, count in kinds.most_common()
    ]
    return " ".join([listed(counts, len(counts)), *_place(points, corners).values()])


def _stroke_traits(line: Line, size: float) -> Traits:
    chord, run = line[-1] - line[0], length(line)
    traits = {"size": "short"} if run < 0.25 * size else {"size": "long"} if run > 0.8 * size else {}
    span = max(float(np.hypot(*chord)), 1e-9)
    across = np.array([-chord[1], chord[0]]) / span
    offsets = (line - line[0]) @ across
    bulge, other_way = sorted((offsets.max(), -offsets.min()), reverse=True)
    if bulge < 0.2 * span and run < 1.25 * span:
        return traits | {"direction": _direction(chord)} | ({"form": "bowed"} if bulge > 0.12 * span else {})
    if run > 2.5 * span or other_way > 0.35 * bulge:
        return traits | {"kind": "winding line" if other_way > 0.35 * bulge else "curl"}
    legs = cv2.approxPolyDP(line.astype(np.float32), 0.17 * bulge, False)
    traits["kind"] = "bent line" if len(legs) == 3 else "curve"
    x, y = -across * np.sign(offsets.mean())
    if max(abs(x), abs(y)) > 0.82:
        traits["opening"] = _OPENINGS[round(np.arctan2(y, x) / (np.pi / 2)) % 4]
    return traits


def _area_traits(rim: Line, size: float) -> Traits:
    points = rim.astype(np.float32)
    _, (width, height), angle = cv2.minAreaRect(points)
    longer, shorter = max(width, height), min(width, height)
    traits = {"size": "small"} if longer < 0.25 * size else {"size": "large"} if longer > 0.7 * size else {}
    if longer > 2.4 * shorter:
        turn = np.radians(angle + 90 * (height > width))
        return {
            "form": "long" if traits.get("size") == "large" else "narrow",
            "direction": _direction(np.array([np.cos(turn), np.sin(turn)])),
        }
    area = cv2.contourArea(points)
    if longer < 0.2 * size:
        return traits
    if area > 0.78 * np.pi * cv2.minEnclosingCircle(points)[1] ** 2:
        traits["form"] = "round"
    elif area > 0.88 * width * height:
        traits["form"] = "rectangular"
    elif area > 0.84 * cv2.minEnclosingTriangle(points[:, None])[0]:
        traits["form"] = "triangular"
    return traits


def _direction(vector: Line) -> str:
    degrees = np.degrees(np.arctan2(abs(vector[1]), abs(vector[0])))
    return "horizontal" if degrees < 20 else "upright" if degrees > 70 else "slanting"


def _place(line: Line, corners: Line) -> Traits:
    """An element that fills the drawing is nowhere in particular, and a narrow drawing has no left or right."""
    (starts, ends), (lows, highs) = corners.tolist(), corners_of(line).tolist()
    sides = [max(end - start, 1.0) for start, end in zip(starts, ends, strict=True)]
    axes = [*zip(starts, ends, sides, lows, highs, strict=True)]
    if all(high - low > 0.7 * side - 0.05 * max(sides) for _, _, side, low, high in axes):
        return {}
    column, row = (
        1
        if high - low > 0.65 * side
        else bisect((-0.14, 0.14), (low + high - (start + end)) / 2 / max(side, 0.6 * max(sides)))
        for start, end, side, low, high in axes
    )
    return {"place": _PLACES[row][column]}
