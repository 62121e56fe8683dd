"""What taking texture out of the ink adds. Usage: python -m benchmarks.texture

A knowledge base learns ten plain drawings of each object in the Quick, Draw! tuning set. It is then shown others, plain
and with their insides textured, once as the product does it and once with `strip_texture` doing nothing.
"""

import json
import time
from collections.abc import Callable
from contextlib import nullcontext
from unittest.mock import patch

import cv2
import numpy as np
from numpy.typing import NDArray

import wixkb
from benchmarks.data import SHARED
from wixkb.ink import to_drawing
from wixkb.sketch.geometry.texture import strip_texture

Picture = NDArray[np.uint8]
SIDE = 280
LEARNED, TESTED = 10, 12


def objects(count: int) -> list[list[Picture]]:
    """Return the first drawings of each kind of object, ink bright."""

    def draw(line: str) -> Picture:
        strokes = [np.array(stroke, np.int32).T[:, :2] + 10 for stroke in json.loads(line)["drawing"]]
        return np.asarray(cv2.polylines(_blank(), strokes, False, 255, 4, cv2.LINE_AA))

    files = sorted((SHARED / "data/quickdraw/tuning").iterdir())
    return [[draw(line) for line in file.read_text().splitlines()[:count]] for file in files]


def _blank() -> Picture:
    return np.zeros((SIDE, SIDE), np.uint8)


def _lines(random: np.random.Generator, angle: float, spacing: float) -> Picture:
    """Draw roughly parallel, roughly evenly spaced lines all over a page."""
    along, across = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
    lines = [
        [SIDE / 2 + along * step + across * (offset + random.normal(0, spacing / 10)) for step in range(-210, 211, 70)]
        for offset in np.arange(-200, 200, spacing)
    ]
    return np.asarray(cv2.polylines(_blank(), list(np.array(lines, np.int32)), False, 255, 2, cv2.LINE_AA))


def hatched(random: np.random.Generator) -> Picture:
    return _lines(random, random.uniform(0, np.pi), random.uniform(9, 22))


def cross_hatched(random: np.random.Generator) -> Picture:
    angle, spacing = random.uniform(0, np.pi), random.uniform(12, 20)
    return np.maximum(_lines(random, angle, spacing), _lines(random, angle + np.pi / 2, spacing))


def scribbled(random: np.random.Generator) -> Picture:
    angle = random.uniform(0, np.pi)
    return np.maximum(_lines(random, angle, 11), _lines(random, angle + random.uniform(0.15, 0.4), 11))


def tinted(random: np.random.Generator) -> Picture:
    return _blank() + np.uint8(random.integers(60, 150))


def dotted(random: np.random.Generator) -> Picture:
    page, spacing = _blank(), int(random.integers(14, 24))
    for x, y in np.mgrid[0:SIDE:spacing, 0:SIDE:spacing].reshape(2, -1).T:
        dx, dy = random.normal(0, spacing / 6, 2)
        cv2.circle(page, (int(x + dx), int(y + dy)), 2, 255, -1, cv2.LINE_AA)
    return page


TEXTURES: list[Callable[[np.random.Generator], Picture]] = [hatched, cross_hatched, scribbled, tinted, dotted]


def inside(picture: Picture, random: np.random.Generator) -> NDArray[np.bool_]:
    """Return the paper that the strokes enclose: all of it or, half of the time, its largest patch."""
    paper = (cv2.dilate(picture, np.ones((5, 5), np.uint8)) < 128).view(np.uint8)
    patches = cv2.connectedComponents(np.pad(paper, 1, constant_values=1), connectivity=4)[1][1:-1, 1:-1]
    areas = np.bincount(patches.ravel(), minlength=3)[2:]
    chosen = patches > 1 if random.random() < 0.5 else patches == 2 + areas.argmax()
    return cv2.dilate(chosen.view(np.uint8), np.ones((7, 7), np.uint8)) > 0


def on_paper(picture: Picture) -> Picture:
    return 255 - np.pad(picture, SIDE // 4)


def versions(pictures: list[Picture]) -> dict[str, list[Picture]]:
    random = np.random.default_rng(0)
    regions = [inside(picture, random) for picture in pictures]
    return {"plain": [on_paper(picture) for picture in pictures]} | {
        texture.__name__.replace("_", "-"): [
            on_paper(np.maximum(picture, texture(random) * region))
            for picture, region in zip(pictures, regions, strict=True)
        ]
        for texture in TEXTURES
    }


def main() -> None:
    kinds = objects(LEARNED + TESTED)
    tests = versions([picture for kind in kinds for picture in kind[LEARNED:]])
    truth = np.repeat(np.arange(len(kinds)), TESTED).astype(str)
    accuracy: dict[str, list[float]] = {name: [] for name in tests}
    for setting in (patch("wixkb.sketch.fragments.level.strip_texture", lambda ink: (ink, [])), nullcontext()):
        with setting, wixkb.KnowledgeBase() as kb:
            labels = [str(label) for label in range(len(kinds)) for _ in range(LEARNED)]
            kb.learn([on_paper(picture) for kind in kinds for picture in kind[:LEARNED]], labels)
            for name, pictures in tests.items():
                accuracy[name].append(100 * np.mean(truth == [answer.label for answer in kb.classify(pictures)]))
    print("| drawings | texture left in | texture taken out | found in | microseconds each |\n|---|---|---|---|---|")
    for name, pictures in tests.items():
        inks = [to_drawing(picture).ink for picture in pictures]
        start = time.process_time()
        found = np.mean([bool(strip_texture(ink)[1]) for ink in inks])
        each = 1e6 * (time.process_time() - start) / len(inks)
        print(f"| {name} | {accuracy[name][0]:.1f} | {accuracy[name][1]:.1f} | {found:.0%} | {each:.0f} |")


if __name__ == "__main__":
    main()
