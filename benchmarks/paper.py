"""Simulated paper, pens and cameras: each kind turns a drawing into an RGB picture, and says where it lies."""

from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

Colour = tuple[int, int, int]
Effect = Callable[[np.ndarray, Generator], np.ndarray]

WHITE, BLACK, BLUE, PENCIL = (246, 245, 240), (22, 22, 26), (35, 55, 160), (178, 178, 180)


def _grid(page: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return x and y, centred and as shares of the longer side."""
    height, width = page.shape[:2]
    ys, xs = np.ogrid[:height, :width]
    return np.float32((xs - width / 2) / max(height, width)), np.float32((ys - height / 2) / max(height, width))


def _across(page: np.ndarray, rng: Generator) -> np.ndarray:
    """Return the signed distance from a random line near the middle."""
    x, y = _grid(page)
    angle = rng.uniform(0, 2 * np.pi)
    return x * float(np.cos(angle)) + y * float(np.sin(angle)) + rng.uniform(-0.15, 0.15)


def _clouds(page: np.ndarray, rng: Generator, rows: int, columns: int | None = None) -> np.ndarray:
    coarse = rng.standard_normal((rows, columns or rows), np.float32)
    return cv2.resize(coarse, page.shape[1::-1], interpolation=cv2.INTER_CUBIC)


def _lit(page: np.ndarray, light: np.ndarray) -> np.ndarray:
    return page * light[..., None]


def uneven_light(page: np.ndarray, rng: Generator) -> np.ndarray:
    x, y = _grid(page)
    light = (0.8 + rng.uniform(0.2, 0.5) * _across(page, rng)) * (1 - rng.uniform(0.3, 1.0) * (x * x + y * y))
    return _lit(page, light) * np.float32([1, rng.uniform(0.9, 1), rng.uniform(0.75, 1)])


def shadow(softness: tuple[float, float], width: float = 9.0) -> Effect:
    def cast(page: np.ndarray, rng: Generator) -> np.ndarray:
        distance = _across(page, rng) + 0.02 * _clouds(page, rng, 4)
        depth = (np.minimum(distance, width - distance) / rng.uniform(*softness) + 0.5).clip(0, 1)
        return _lit(page, 1 - rng.uniform(0.3, 0.6) * depth)

    return cast


def glare(page: np.ndarray, rng: Generator) -> np.ndarray:
    x, y = _grid(page)
    page = page * 0.75
    for _ in range(2):
        distance = (x - rng.uniform(-0.3, 0.3)) ** 2 + (y - rng.uniform(-0.3, 0.3)) ** 2
        page = page + _lit(270 - page, 0.55 * np.exp(-distance / rng.uniform(0.05, 0.16) ** 2))
    return page


def creases(page: np.ndarray, rng: Generator) -> np.ndarray:
    light = 0.9 + 0.025 * _clouds(page, rng, 14)
    for _ in range(4):
        distance = _across(page, rng)
        light = light * (1 - 0.13 * (distance > 0) * np.exp(-np.abs(distance) / 0.04))
    return _lit(page, light)


def stain(page: np.ndarray, rng: Generator) -> np.ndarray:
    x, y = _grid(page)
    radius = np.hypot(x - rng.uniform(-0.3, 0.3), y - rng.uniform(-0.3, 0.3))
    tint = 0.5 * (radius < 0.12) + np.exp(-(((radius - 0.12) / 0.008) ** 2))
    return page * (1 - tint[..., None] * np.float32([0.06, 0.12, 0.2]))


def show_through(page: np.ndarray, rng: Generator) -> np.ndarray:
    writing = np.zeros(page.shape[:2], np.uint8)
    for y in range(40, len(page), 45):
        cv2.putText(writing, "notes on the other side " * 3, (int(rng.integers(40)), y), 0, 1.2, 255, 2)
    return _lit(page, 1 - cv2.blur(writing[:, ::-1], (3, 3)) * np.float32(rng.uniform(0.08, 0.16) / 255))


def speckle(page: np.ndarray, rng: Generator) -> np.ndarray:
    page = page.copy()
    for x, y in rng.integers(0, page.shape[1::-1], (int(rng.integers(30, 600)), 2)).tolist():
        cv2.circle(page, (x, y), int(rng.choice([0, 0, 1, 1, 2])), BLACK if rng.random() < 0.8 else WHITE, -1)
    return page


def printed(pattern: str) -> Effect:
    def rule(page: np.ndarray, rng: Generator) -> np.ndarray:
        side = max(page.shape)
        x, y = _grid(page)
        slope, spacing = rng.uniform(-0.1, 0.1), rng.uniform(0.025, 0.07)
        x, y = x - slope * y, y * (1 + rng.uniform(-0.08, 0.08) * x) + slope * x + rng.uniform(-0.02, 0.02) * x * x
        width = rng.uniform(0.9, 1.6) * max(1, side / 900)
        rows, columns = ((width - np.abs((v / spacing + 0.3) % 1 - 0.5) * spacing * side).clip(0, 1) for v in (y, x))
        cover = {"ruled": rows, "squared": np.maximum(rows, columns), "dotted": rows * columns}[pattern]
        tint = np.float32([(1, 0.7, 0.25), (0.9, 0.9, 0.9), (1, 0.5, 0.8)][rng.integers(3)]) * rng.uniform(0.2, 0.55)
        page = page * (1 - cover[..., None] * tint)
        if pattern == "ruled":
            margin = (width - np.abs(x + 0.3 * page.shape[1] / side) * side).clip(0, 1)
            page = page * (1 - margin[..., None] * np.float32([0.05, 0.5, 0.5]))
        return page

    return rule


def scanner_edge(page: np.ndarray, rng: Generator) -> np.ndarray:
    x, y = _grid(page)
    slope = rng.uniform(-0.01, 0.01)
    outside = (x + slope * y < x.min() + rng.uniform(0.015, 0.04)) | (y - slope * x > y.max() - rng.uniform(0.01, 0.04))
    return np.where(outside[..., None], np.float32(15), page)


def wood(page: np.ndarray, rng: Generator) -> np.ndarray:
    colour = np.float32([(150, 100, 55), (70, 45, 30), (50, 52, 58), (200, 160, 110)][rng.integers(4)])
    return (1 + 0.16 * _clouds(page, rng, 150, 5))[..., None] * colour


def wall(page: np.ndarray, rng: Generator) -> np.ndarray:
    return (1 + 0.01 * _clouds(page, rng, 60))[..., None] * np.float32([232, 232, 228])


@dataclass(frozen=True)
class Kind:
    """A paper, a pen and what happens to the page. `around` makes what shows beside a sheet that is seen whole."""

    effects: tuple[Effect, ...] = ()
    papers: tuple[Colour, ...] = (WHITE,)
    pens: tuple[Colour, ...] = (BLACK, BLUE)
    sizes: tuple[float, float] = (0.35, 0.75)
    place: str = "anywhere"
    stroke: str = "as drawn"
    grain: float = 0.0
    around: Effect | None = None
    noise: float = 3.0
    blur: float = 0.7


_SOFT, _HARD = shadow((0.05, 0.25)), shadow((0.002, 0.01))
KINDS = {
    "blue ballpoint": Kind(papers=((245, 236, 200),), pens=(BLUE,), grain=0.15),
    "faint pencil": Kind((uneven_light,), pens=(PENCIL, (200, 200, 200)), grain=0.25, noise=2),
    "highlighter": Kind(pens=((250, 235, 60), (255, 150, 200), (130, 235, 120))),
    "coloured paper": Kind(
        (uneven_light,), ((220, 70, 70), (90, 180, 110), (190, 150, 100), (110, 160, 230)), (BLACK,)
    ),
    "red on green": Kind(papers=((70, 160, 80),), pens=((215, 45, 50),)),
    "chalkboard": Kind((uneven_light, creases), ((45, 70, 55), (40, 40, 42)), ((235, 235, 225),), grain=0.25),
    "uneven light": Kind((uneven_light, uneven_light)),
    "soft shadow": Kind((uneven_light, _SOFT)),
    "hard shadow": Kind((_HARD,)),
    "shadow of a finger": Kind((shadow((0.02, 0.05), width=0.09),)),
    "pencil in shadow": Kind((_SOFT,), pens=((150, 150, 152),), grain=0.25),
    "whiteboard glare": Kind((show_through, glare), pens=(BLACK, BLUE, (200, 40, 40), (30, 130, 70))),
    "dim and noisy": Kind((uneven_light,), ((105, 98, 85),), (BLACK,), noise=9),
    "out of focus": Kind((uneven_light,), blur=2.5, sizes=(0.6, 0.8)),
    "creased": Kind((creases,)),
    "coffee stain": Kind((stain,)),
    "show-through": Kind((show_through,)),
    "speckled scan": Kind((speckle,), noise=0, blur=0),
    "scanner's edge": Kind((scanner_edge,), noise=0, blur=0),
    "ruled": Kind((printed("ruled"), uneven_light)),
    "squared": Kind((printed("squared"), uneven_light)),
    "dotted": Kind((printed("dotted"),)),
    "pencil on ruled": Kind((printed("ruled"),), pens=((135, 135, 138),), grain=0.2),
    "on a desk": Kind((uneven_light, _SOFT), around=wood),
    "squared, on a desk": Kind((printed("squared"), _SOFT), around=wood),
    "sticky note": Kind(papers=((250, 230, 110), (250, 160, 190)), around=wall),
    "blackboard on a wall": Kind(papers=((40, 55, 48),), pens=((235, 235, 225),), grain=0.2, around=wall),
    "small in a corner": Kind((uneven_light,), sizes=(0.12, 0.18), place="corner"),
    "touching the border": Kind((uneven_light,), place="border"),
    "tight crop": Kind(place="tight"),
    "hairline": Kind(stroke="hairline", noise=1, blur=0),
    "marker": Kind((uneven_light,), stroke="marker"),
}


def sized(ink: np.ndarray, side: int, stroke: str = "as drawn") -> np.ndarray:
    """Return the drawing cropped, with its longer side `side` pixels, as cover from 0 to 1."""
    x, y, width, height = cv2.boundingRect(np.uint8(ink > 24))
    scale = side / max(width, height)
    shape = (max(1, round(width * scale)), max(1, round(height * scale)))
    crop = np.pad(ink[y : y + height, x : x + width], 1) if scale > 3 else ink[y : y + height, x : x + width]
    cover = cv2.resize(crop, shape, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA) / np.float32(255)
    if scale > 3:  # A pen's edge is sharp, however few pixels the data set has.
        cover = ((cover - 0.43) * scale / 2 + 0.5).clip(0, 1)
    x, y, width, height = cv2.boundingRect(np.uint8(cover > 0.4))
    cover = cover[y : y + height, x : x + width]
    if stroke == "hairline":
        from skimage.morphology import skeletonize

        return np.float32(skeletonize(cover > 0.43))
    if stroke == "marker":
        return cv2.dilate(cover, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side // 50 | 1,) * 2))
    return cover


def placed(ink: np.ndarray, kind: Kind, rng: Generator, shape: tuple[int, int] = (600, 800)) -> np.ndarray:
    """Return the cover of a page with one drawing on it."""
    cover = sized(ink, round(min(shape) * rng.uniform(*kind.sizes)), kind.stroke)
    if kind.place == "tight":
        return cover
    shares = {
        "anywhere": rng.uniform(0.3, 0.7, 2),
        "corner": rng.choice([0.03, 0.97], 2),
        "border": rng.permutation([rng.choice([0, 1]), rng.choice([0, 0.5, 1])]),
    }[kind.place]
    top, left = (shares * np.subtract(shape, cover.shape)).astype(int)
    page = np.zeros(shape, np.float32)
    page[top : top + cover.shape[0], left : left + cover.shape[1]] = cover
    return page


def photographed(cover: np.ndarray, kind: Kind, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Return the RGB picture of a page, and the homography that takes the page's pixels to the picture's."""
    paper, pen = (np.float32(colours[rng.integers(len(colours))]) for colours in (kind.papers, kind.pens))
    if kind.grain:
        cover = cover * (1 - kind.grain * (0.6 * _clouds(cover, rng, len(cover) // 2) + 0.5 * _clouds(cover, rng, 12)))
    page = paper + cover.clip(0, 1.2)[..., None] * (pen - paper)
    for effect in kind.effects:
        page = np.float32(effect(page, rng))
    view = np.eye(3)
    if kind.around:
        corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)])
        inset = (
            (corners - 0.5) * rng.uniform(0.7, 0.88)
            + 0.5
            + rng.uniform(-0.015, 0.015, (4, 2))
            + rng.uniform(-0.04, 0.04, 2)
        )
        view = cv2.getPerspectiveTransform(*(np.float32(c * cover.shape[::-1]) for c in (corners, inset)))
        page = cv2.warpPerspective(
            page, view, cover.shape[::-1], kind.around(page, rng), borderMode=cv2.BORDER_TRANSPARENT
        )
    if kind.blur:
        page = cv2.GaussianBlur(page, (0, 0), kind.blur)
    if kind.noise:
        page = page + kind.noise * rng.standard_normal((*cover.shape, 1), np.float32)
    return page.clip(0, 255).astype(np.uint8), view
