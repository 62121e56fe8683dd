"""What the scene adds to recognising a page of drawings. Usage: python -m benchmarks.scene_pages [--tuning]

Each page shows three to five objects of an unseen ADE20K image. Ten drawings of each object are learned, and pages use
the last forty. With --tuning, pages follow a held-out tenth of the training images, and use drawings 11 to 20.
"""

import json
import random
import sys
from collections.abc import Iterator

import cv2
import numpy as np

from benchmarks.data import SHARED, experiment
from benchmarks.scenes import Example
from wixkb import KnowledgeBase

CELL = 400


def drawings() -> dict[str, list[np.ndarray]]:
    def draw(line: str) -> np.ndarray:
        strokes = [np.int32(stroke).T[:, :2] + 70 for stroke in json.loads(line)["drawing"]]
        return cv2.polylines(np.full((CELL, CELL), 255, np.uint8), strokes, False, 0, 5, cv2.LINE_AA)

    files = sorted((SHARED / "data/quickdraw/scene_objects").iterdir())
    return {file.stem: [draw(line) for line in file.read_text().splitlines()] for file in files}


def plans(images: list[Example], objects: set[str], numbers: range) -> Iterator[tuple[str, list[tuple[str, int]]]]:
    """Yield a scene with the objects on its page, and which drawing shows each."""
    chance = random.Random(0)
    for scene, words in images:
        drawable = [word for word in words if word in objects][:5]
        if len(drawable) >= 3:
            yield scene, [(word, chance.choice(numbers)) for word in drawable]


def main() -> None:
    train, test = experiment("scenes").split()
    numbers = range(20, 60)
    if "--tuning" in sys.argv:
        train, test, numbers = [one for place, one in enumerate(train) if place % 10], train[::10], range(10, 20)
    pictures = drawings()
    labels, scenes, split = [], [], []
    with KnowledgeBase() as kb:
        kb.learn([picture for drawn in pictures.values() for picture in drawn[:10]], np.repeat(list(pictures), 10))
        for scene, words in train:
            kb.scenes.learn(scene, words)
        for scene, shown in plans(test, set(pictures), numbers):
            page = kb.see(np.hstack([pictures[word][number] for word, number in shown]))
            split.append(len(page.objects) == len(shown))
            for cell, (word, _) in enumerate(shown):
                inside = [seen for seen in page.objects if (seen.box[0] + seen.box[2] // 2) // CELL == cell]
                seen = max(inside, key=lambda seen: seen.box[2] * seen.box[3], default=None)
                labels.append((seen.label_alone == word, seen.label == word) if seen else (False, False))
            hard, true = ([seen.label_alone for seen in page.objects], [word for word, _ in shown])
            answers = (page.scenes, kb.scenes.identify(hard), kb.scenes.identify(true))
            scenes.append([found[0].scene == scene for found in answers])
    print(f"{len(scenes)} pages, {len(labels)} drawings; {np.mean(split):.1%} of pages split into the right number")
    print("labels right: {:.1%} alone, {:.1%} with the scene".format(*np.mean(labels, axis=0)))
    print("scene right: {:.1%}; from the best labels {:.1%}, from the true words {:.1%}".format(*np.mean(scenes, 0)))


if __name__ == "__main__":
    main()
