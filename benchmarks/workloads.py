"""Generated inputs of every kind, in two sizes, written as files in the current folder."""

import csv
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from benchmarks.planted import nested_pair
from tests.drawings import examples
from wixkb.cases import format_term

_ACROSS_A_PAGE = 4


class Workload(NamedTuple):
    labels: int
    taught_each: int
    unseen_each: int
    facts: int
    scenes: int
    words_each: int
    on_a_page: int

    def __str__(self) -> str:
        return (
            f"{self.labels * self.taught_each:,} drawings of {self.labels} labels taught and "
            f"{self.labels * self.unseen_each:,} classified; descriptions of {self.facts} facts; "
            f"{self.scenes} scenes of {self.words_each} words; a page of {self.on_a_page} drawings"
        )


SMALL = Workload(labels=5, taught_each=5, unseen_each=4, facts=10, scenes=20, words_each=10, on_a_page=4)
LARGE = Workload(labels=20, taught_each=50, unseen_each=25, facts=200, scenes=400, words_each=200, on_a_page=40)


def write_inputs(workload: Workload) -> list[str]:
    """Write taught/, unseen/, page.png, base.dgr, target.dgr and scenes.csv. Returns five words of one scene."""
    write_drawings(workload)
    for case in nested_pair(0, workload.facts, commutative=False)[:2]:
        Path(f"{case.name}.dgr").write_text("\n".join(map(format_term, case.facts())))
    chance, vocabulary = random.Random(0), range(workload.scenes * workload.words_each // 7)
    rows = [
        (f"scene{scene}", f"w{word}", f"sense{chance.randrange(3)}")
        for scene in range(workload.scenes)
        for word in chance.sample(vocabulary, workload.words_each)
    ]
    with Path("scenes.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("scene", "word", "sense"), *rows])
    return [word for _, word, _ in rows[:5]]


def write_drawings(workload: Workload) -> None:
    """Write invented symbols of three random strokes, whose labels are words of the scenes."""
    rng = np.random.default_rng(1)
    kinds = {f"w{number}": [rng.random((3, 2)) for _ in range(3)] for number in range(workload.labels)}
    for seed, (name, count) in enumerate({"taught": workload.taught_each, "unseen": workload.unseen_each}.items()):
        pictures, labels = examples(kinds, count, seed, size=48, pen=2)
        for number, (picture, label) in enumerate(zip(pictures, labels, strict=True)):
            Path(name, label).mkdir(parents=True, exist_ok=True)
            Image.fromarray(picture).save(Path(name, label, f"{number}.png"))
    rows = [pictures[start : start + _ACROSS_A_PAGE] for start in range(0, workload.on_a_page, _ACROSS_A_PAGE)]
    Image.fromarray(np.block(rows)).save("page.png")
