"""Simulated pictures in which more than paper surrounds the drawing. Each comes with the drawing's cover in it."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.paper import BLACK, BLUE, KINDS, Kind, glare, photographed, placed, printed, uneven_light, wall, wood

Scene = Callable[[np.ndarray, Generator], tuple[np.ndarray, np.ndarray]]

_SHAPE = (450, 600)
_SMALL = Kind(sizes=(0.3, 0.5))
_CORNERS = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)])


def screenshot(ink: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A paint program: a title bar and a toolbar, and perhaps a side panel, a status bar and some desktop."""
    cover = placed(ink, _SMALL, rng, _SHAPE)
    chrome, text = [((236,) * 3, BLACK), ((50, 52, 56), (230,) * 3), ((205, 220, 240), BLACK)][rng.integers(3)]
    pads = [(70, 24 * rng.integers(2)), (48 * rng.integers(2), 0)]
    window = np.full((*np.pad(cover, pads).shape, 3), chrome, np.uint8)
    window[:26] = [chrome, (30, 90, 200)][rng.integers(2)]
    cv2.putText(window, "Untitled - Paint    File  Edit  View", (8, 18), 0, 0.5, text, 1, cv2.LINE_AA)
    for place in range(8, 400, 36):
        cv2.rectangle(window, (place, 36), (place + 24, 60), rng.integers(0, 220, 3).tolist(), int(rng.choice([-1, 2])))
        cv2.circle(window, (24, 90 + place), 11, text, 2, cv2.LINE_AA)
    cv2.putText(window, "600 x 450 px", (60, 537), 0, 0.4, text, 1, cv2.LINE_AA)
    window[70:520, pads[1][0] :] = np.uint8(255 - 255 * cover)[..., None]
    desktop = int(rng.choice([0, 1, 30]))
    window = cv2.copyMakeBorder(window, *[desktop] * 4, cv2.BORDER_CONSTANT, value=(70, 110, 130))
    return window, np.pad(np.pad(cover, pads), desktop)


def whiteboard(ink: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A board in a metal or black frame on a pale wall, with pens and an eraser on its tray."""

    def hung(page: np.ndarray, rng: Generator) -> np.ndarray:
        frame = [(165, 168, 172), (50, 50, 52)][rng.integers(2)]
        board = page.copy()
        page = wall(page, rng) * np.float32(rng.uniform(0.85, 1.03))
        page[30:400, 40:560] = board[30:400, 40:560]
        cv2.rectangle(page, (40, 30), (560, 400), frame, int(rng.integers(5, 12)))
        cv2.rectangle(page, (150, 400), (450, 418), frame, -1)
        for left, colour in ((170, (200, 40, 40)), (230, BLUE), (300, BLACK)):
            cv2.line(page, (left, 394), (left + 42, 394), colour, 7)
        return cv2.rectangle(page, (380, 380), (430, 398), BLACK, -1)

    cover = placed(ink, _SMALL, rng, _SHAPE)
    return _seen(cover, Kind((hung, glare if rng.random() < 0.5 else uneven_light)), 0.03, rng)


def slanted_page(ink: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A page on a desk, narrower at its far end, and perhaps with a corner out of the picture."""
    cover = placed(ink, _SMALL, rng, _SHAPE)
    page = photographed(cover, Kind((uneven_light,)), rng)[0]
    corners = np.float32([(0.24, 0.14), (0.76, 0.14), (0.95, 0.92), (0.05, 0.92)]) + rng.uniform(-0.09, 0.09, (4, 2))
    view = cv2.getPerspectiveTransform(*(np.float32(c * _SHAPE[::-1]) for c in (_CORNERS, corners)))
    desk = np.uint8(wood(page, rng).clip(0, 255))
    picture = cv2.warpPerspective(page, view, _SHAPE[::-1], desk, borderMode=cv2.BORDER_TRANSPARENT)
    return picture, cv2.warpPerspective(cover, view, _SHAPE[::-1])


def notebook(ink: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Ruled paper with a red margin, and a spiral down its side or along its top."""

    def bound(page: np.ndarray, rng: Generator) -> np.ndarray:
        order, start, step = rng.choice([1, -1]), int(rng.choice([0, 12])), int(rng.integers(22, 40))
        for place in range(10, 600, step):
            cv2.circle(page, (start + 28, place)[::order], 6, (60, 55, 50), -1)
            cv2.line(page, (start, place + 6)[::order], (start + 28, place)[::order], (40, 40, 45), 3)
        return page

    return _seen(placed(ink, _SMALL, rng, _SHAPE), Kind((printed("ruled"), bound, uneven_light)), 0.01, rng)


def dot_grid(ink: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """A bullet journal, whose dots are bolder than those of `printed`."""

    def dotted(page: np.ndarray, rng: Generator) -> np.ndarray:
        dots, step = np.zeros(_SHAPE, np.float32), rng.integers(16, 34)
        dots[7::step, 7::step] = rng.uniform(0.3, 0.7)
        return page * (1 - cv2.dilate(dots, np.ones((3, 3), np.uint8)))[..., None]

    return _seen(placed(ink, Kind(), rng, _SHAPE), Kind((dotted, uneven_light)), 0.02, rng)


def two_inks(ink: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Half in black and half in a paler colour, photographed or drawn on a screen."""
    cover = placed(ink, Kind(), rng, _SHAPE)
    colour = [(220, 40, 40), (250, 160, 30), (250, 230, 50), (120, 200, 250), (255, 150, 200)][rng.integers(5)]
    pens = np.where(np.arange(_SHAPE[1])[:, None] < np.median(np.nonzero(cover)[1]), BLACK, colour)
    kind = Kind((lambda page, _: page + cover[..., None] * (pens - page),))
    kind = (
        replace(kind, effects=(*kind.effects, uneven_light)) if rng.random() < 0.5 else replace(kind, noise=0, blur=0)
    )
    return photographed(0 * cover, kind, rng)[0], cover


def thin_paper(ink: np.ndarray, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Writing on the back shows through twice as strongly as in the kind `show-through`."""
    return _seen(placed(ink, Kind(), rng, _SHAPE), Kind(KINDS["show-through"].effects * 2), 0.01, rng)


def _seen(cover: np.ndarray, kind: Kind, tilt: float, rng: Generator) -> tuple[np.ndarray, np.ndarray]:
    """Photograph a page that fills the picture, not quite square on."""
    corners = _CORNERS + (2 * _CORNERS - 1) * rng.uniform(0, tilt, (4, 2))
    view = cv2.getPerspectiveTransform(*(np.float32(c * _SHAPE[::-1]) for c in (_CORNERS, corners)))
    picture, cover = (cv2.warpPerspective(a, view, _SHAPE[::-1]) for a in (photographed(cover, kind, rng)[0], cover))
    return picture, cover


SCENES: dict[str, Scene] = {
    "screenshot": screenshot,
    "whiteboard with frame and tray": whiteboard,
    "page at an angle": slanted_page,
    "spiral notebook": notebook,
    "dot grid": dot_grid,
    "two inks": two_inks,
    "thin paper": thin_paper,
}
