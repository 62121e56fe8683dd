"""How much is lost when drawings come as people have them: other files, paper, photos, vectors and sheets.

Usage: python -m benchmarks.robustness [awkward|files|paper|everyday|vectors|sheets|bars|photo ...] [--count N]
"""

import argparse
import io
import json
import logging
import time
from collections.abc import Callable, Iterable, Mapping
from functools import cache, partial
from itertools import islice

import numpy as np
from PIL import Image, ImageDraw

import wixkb
from benchmarks import sheets
from benchmarks.data import SHARED, experiment
from benchmarks.everyday import SCENES, Scene
from benchmarks.file_kinds import FILE_KINDS, saved
from benchmarks.paper import KINDS, Kind, photographed, placed, sized
from wixkb.ink import Drawing, Picture, read_inputs, split_page, to_drawing

Maker = Callable[[np.ndarray, np.random.Generator], bytes]
DATA = SHARED / "data"
PAGE = (360, 480)


@cache
def task(name: str) -> tuple[wixkb.KnowledgeBase, list[np.ndarray], np.ndarray]:
    """Return a knowledge base taught from clean pictures, and other pictures with their labels, shuffled."""
    taught, labels, tested, truth = next(experiment("protocol").TASKS[name]())
    kb = wixkb.KnowledgeBase()
    kb.learn(taught, labels.astype(str).tolist())
    order = np.random.default_rng(0).permutation(len(tested))
    return kb, [tested[index] for index in order], truth[order].astype(str)


def labels_of(kb: wixkb.KnowledgeBase, pictures: Iterable[Picture]) -> np.ndarray:
    """A picture that is refused, or taken for a photograph, gets no label."""
    drawings: list[Drawing | None] = []
    for picture in pictures:
        try:
            drawings.append(None if (drawing := to_drawing(picture)).is_photograph else drawing)
        except wixkb.WixkbError:
            drawings.append(None)
    answers = iter(kb.classify([drawing for drawing in drawings if drawing]))
    return np.array([next(answers).label if drawing else "" for drawing in drawings])


def print_losses(makers: Mapping[str, Maker], count: int) -> None:
    tasks = [task("mnist-100"), task("quickdraw")]
    clean = [100 * np.mean(labels_of(kb, tested[:count]) == truth[:count]) for kb, tested, truth in tasks]
    print(f"| kind | digits | objects |\n|---|---|---|\n| clean arrays | {clean[0]:.1f} | {clean[1]:.1f} |")
    for name, make in makers.items():
        changes = []
        for (kb, tested, truth), accuracy in zip(tasks, clean, strict=True):
            rng = np.random.default_rng(list(name.encode()))
            found = labels_of(kb, (make(picture, rng) for picture in tested[:count]))
            changes.append(f"{100 * np.mean(found == truth[:count]) - accuracy:+.1f}")
        print(f"| {name} | {' | '.join(changes)} |", flush=True)


def as_file(save: Callable[[Image.Image], bytes], ink: np.ndarray, rng: np.random.Generator) -> bytes:
    cover = np.pad(sized(ink, int(rng.integers(120, 300))), 20)
    return save(Image.fromarray(np.uint8(255 - 255 * cover)))


def as_photo(kind: Kind, ink: np.ndarray, rng: np.random.Generator, shape: tuple[int, int] = PAGE) -> bytes:
    picture = Image.fromarray(photographed(placed(ink, kind, rng, shape), kind, rng)[0])
    return saved(picture, "JPEG", quality=85) if kind.blur else saved(picture, "BMP")


def files(count: int) -> None:
    print_losses({name: partial(as_file, save) for name, save in FILE_KINDS.items()}, count)


def paper(count: int) -> None:
    # A drawing in a corner needs a larger page, to keep as many pixels as the others.
    shapes = {"anywhere": PAGE, "border": PAGE, "tight": PAGE, "corner": (750, 1000)}
    print_losses({name: partial(as_photo, kind, shape=shapes[kind.place]) for name, kind in KINDS.items()}, count)


def everyday(count: int) -> None:
    def as_jpeg(scene: Scene, ink: np.ndarray, rng: np.random.Generator) -> bytes:
        return saved(Image.fromarray(scene(ink, rng)[0]), "JPEG", quality=90)

    print_losses({name: partial(as_jpeg, scene) for name, scene in SCENES.items()}, count)


def awkward(count: int) -> None:
    icons = [icon for icon in read_inputs([DATA / "icons/png"]) if isinstance(icon, Drawing)]
    paths = sorted(DATA.glob("awkward/*/*"))
    with wixkb.KnowledgeBase() as kb:
        kb.learn(icons, [icon.label for icon in icons])
        labels = labels_of(kb, paths)
    wrong = [
        str(path) for path, label in zip(paths, labels, strict=True) if not label or not path.name.startswith(label)
    ]
    print(f"{len(paths) - len(wrong)} of {len(paths)} awkward files get their namesake's label.", *wrong)


def vectors(count: int) -> None:
    """Each form is drawn by another renderer, with another pen."""
    lines = [
        line for path in sorted(DATA.glob("quickdraw/benchmark/*")) for line in path.read_text().splitlines()[-20:]
    ]
    forms: list[tuple[Picture, ...]] = []
    for line in islice(lines, 0, None, max(1, len(lines) // count)):
        strokes = [list(zip(xs, ys, strict=True)) for xs, ys in json.loads(line)["drawing"]]
        paths = "".join(f'<polyline points="{" ".join(f"{x},{y}" for x, y in stroke)}"/>' for stroke in strokes)
        pen = 'fill="none" stroke="#000" stroke-width="3" stroke-linecap="round"'
        svg = f'<svg viewBox="-10 -10 276 276" {pen}>{paths}</svg>'
        png = Image.new("L", (560, 560), 255)
        for stroke in strokes:
            ImageDraw.Draw(png).line([(2 * x + 24, 2 * y + 24) for x, y in stroke], 0, 8, "curve")
        forms.append((strokes, svg.encode(), saved(png)))
    answers = list(zip(*(task("quickdraw")[0].classify(list(form)) for form in zip(*forms, strict=True)), strict=True))
    for name, test in (("any", any), ("all", all)):
        confident = [three for three in answers if test(answer.confidence > 0.5 for answer in three)]
        agreement = np.mean([len({answer.label for answer in three}) == 1 for three in confident])
        print(f"Strokes, SVG and PNG agree on {agreement:.1%} of {len(confident)} with {name} confidence above 0.5.")


def split_sheets(count: int) -> None:
    protocol = experiment("protocol")
    pools = [next(protocol.TASKS[name]())[0] for name in ("mnist-100", "quickdraw", "icons", "tuberlin")]
    pools.append([picture for taught, *_ in islice(protocol.omniglot(), 0, None, 5) for picture in taught])
    pools.append([picture for pool in pools for picture in pool[:: len(pool) // 100]])
    print("| paper | drawings | found | extra boxes | sheets in order |\n|---|---|---|---|---|")
    for name, kind in sheets.PAPERS.items():
        rng = np.random.default_rng(list(name.encode()))
        drawn = found = boxes = in_order = 0
        for number in range(pages := max(1, count // 25)):
            pool = pools[number % len(pools)]
            inks = [pool[index] for index in rng.integers(len(pool), size=rng.integers(5, 61))]
            picture, truth = sheets.sheet(inks, kind, rng)
            drawings = split_page(saved(Image.fromarray(picture), "JPEG" if kind.blur else "BMP"))
            numbers = sheets.matches(truth, [drawing.box for drawing in drawings])
            drawn, found, boxes = drawn + len(inks), found + len(set(numbers)), boxes + len(drawings)
            in_order += numbers == sorted(numbers)
        print(f"| {name} | {drawn} | {found / drawn:.1%} | {(boxes - found) / drawn:.1%} | {in_order} of {pages} |")


def bar_sheets(count: int) -> None:
    print("| symbol | drawings | found | extra boxes |\n|---|---|---|---|")
    for name, strokes in sheets.BAR_SYMBOLS.items():
        rng = np.random.default_rng(list(name.encode()))
        drawn = found = boxes = 0
        for _ in range(max(1, count // 25)):
            inks = [sheets.freehand(strokes, rng) for _ in range(rng.integers(5, 61))]
            picture, truth = sheets.sheet(inks, sheets.PAPERS["clean"], rng)
            drawings = split_page(picture[..., 0])
            numbers = sheets.matches(truth, [drawing.box for drawing in drawings])
            drawn, found, boxes = drawn + len(inks), found + len(set(numbers)), boxes + len(drawings)
        print(f"| {name} | {drawn} | {found / drawn:.1%} | {(boxes - found) / drawn:.1%} |")


def photo(count: int) -> None:
    def seconds(work: Callable[[], object]) -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    ink = next(experiment("protocol").quickdraw())[0][0]
    print("| 12-megapixel JPEG | Pillow's decoding | to clean ink | ratio |\n|---|---|---|---|")
    for name in ("soft shadow", "dim and noisy", "ruled", "on a desk", "squared, on a desk"):
        jpeg = as_photo(KINDS[name], ink, np.random.default_rng(0), (3000, 4000))
        works = (lambda jpeg=jpeg: Image.open(io.BytesIO(jpeg)).load(), partial(to_drawing, jpeg))
        pillow, ours = np.median([[seconds(work) for work in works] for _ in range(7)], axis=0)
        print(f"| {name} | {1000 * pillow:.0f} ms | {1000 * ours:.0f} ms | {ours / pillow:.1f} |")


PARTS = {
    "awkward": awkward,
    "files": files,
    "paper": paper,
    "everyday": everyday,
    "bars": bar_sheets,
    "vectors": vectors,
    "sheets": split_sheets,
    "photo": photo,
}

if __name__ == "__main__":
    logging.getLogger("wixkb").setLevel(logging.ERROR)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), metavar="|".join(PARTS))
    parser.add_argument("--count", type=int, default=1000, help="pictures of each kind")
    arguments = parser.parse_args()
    for part in arguments.parts:
        PARTS[part](arguments.count)
        print()
