"""Reading real diagrams. Usage: python -m benchmarks.diagrams [--tuning] [PART...] [SET...]"""

import sys
import time
from functools import cache

import cv2
import numpy as np

from benchmarks.accuracy import print_row
from benchmarks.data import experiment
from wixkb import KnowledgeBase
from wixkb.diagrams.annotations import boxed_pages

protocol = experiment("diagram_protocol")
SETS = [name for name in ("flowcharts", "circuits", "bpmn") if name in sys.argv] or ["flowcharts", "circuits", "bpmn"]
ASKED = "tune" if "--tuning" in sys.argv else "test"


def truths(name, part=ASKED):
    return protocol.truths(protocol.DIAGRAMS / name / part)


@cache
def taught(name, count=10):
    pages = [page for part in ("teach", "tune") for page in boxed_pages(protocol.DIAGRAMS / name / part)]
    kb = KnowledgeBase()
    kb.learn(pages[:count])
    return kb


def figures(kb, name):
    asked = truths(name)
    readings = [diagram.as_dict() for diagram, _ in kb.readings(truth["path"] for truth in asked)]
    return protocol.score(zip(asked, readings, strict=True))


def accuracy():
    for name in SETS:
        print_row(name, "10 pages", *figures(taught(name), name).values())


def pages():
    """The first few of the pages to teach, and for fifty, those to tune on as well."""
    for name in SETS:
        for count in (1, 3, 50)[: 2 if ASKED == "tune" else 3]:
            print_row(name, f"{count} pages", *figures(taught(name, count), name).values())


def crops():
    """Only the insides of the ten pages' boxes are taught, as picture files would be."""
    for name in SETS:
        examples = experiment("real_protocol").crops(protocol.DIAGRAMS / name / "teach")
        drawings = [(drawing, label) for picture, label in examples if (drawing := _readable(picture))]
        with KnowledgeBase() as kb:
            kb.learn(*zip(*drawings, strict=True))
            print_row(name, f"{len(drawings)} crops", *figures(kb, name).values())


def _readable(picture):
    from wixkb import WixkbError
    from wixkb.ink import to_drawing

    try:
        drawing = to_drawing(picture)
    except WixkbError:
        return None
    return None if drawing.is_photograph else drawing


def sizes():
    """Half and twice the size, and a margin of half the page on each side in the page's median colour."""
    for name in SETS:
        for condition, scale, margin in (("half", 0.5, 0), ("twice", 2, 0), ("margin", 1, 0.5)):
            pairs = []
            for truth in truths(name):
                picture = cv2.imread(str(truth["path"]))[..., ::-1]
                picture = cv2.resize(
                    picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
                )
                room, paper = int(margin * max(picture.shape)), np.median(picture[::9, ::9], axis=(0, 1)).tolist()
                reading = (
                    taught(name)
                    .read(cv2.copyMakeBorder(picture, *[room] * 4, cv2.BORDER_CONSTANT, value=paper))
                    .as_dict()
                )
                for symbol in reading["symbols"]:
                    symbol["box"] = (np.array(symbol["box"]) - [room, room, 0, 0]) / scale
                pairs.append((truth, reading))
            print_row(name, condition, *protocol.score(pairs).values())


def doubt():
    """How often sure and unsure symbols are right, and what a base of circuits sees on BPMN pages."""
    for name in SETS:
        said = []
        for truth in truths(name):
            for symbol in taught(name).read(truth["path"]).symbols:
                near = [each for each in truth["symbols"] if protocol.overlap(each["box"], symbol.box) >= 0.25]
                said.append((symbol.unsure, symbol.confidence, any(each["label"] == symbol.label for each in near)))
        unsure, confidence, right = np.array(said).T
        print(
            f"{name}: {unsure.mean():.1%} unsure; right {right[unsure == 0].mean():.1%} of the sure and "
            f"{right[unsure == 1].mean():.1%} of the unsure; "
            f"mean confidence {confidence.mean():.1%}, right {right.mean():.1%}"
        )
    readings = taught("circuits").readings(truth["path"] for truth in truths("bpmn"))
    sure = np.mean([sum(not symbol.unsure for symbol in diagram.symbols) for diagram, _ in readings])
    print(f"sure symbols of circuits on a BPMN page: {sure:.2f}")


def speed():
    """Beside the trial, one page at a time, decoding included."""
    trial = experiment("diagram_trial")

    def seconds(work):
        start = time.perf_counter()
        return work(), time.perf_counter() - start

    taught("circuits", 1).read(truths("circuits")[0]["path"])  # Loads the compiled code.
    for name in SETS:
        is_wired, asked = name == "circuits", truths(name)[::3]
        kb, ours = seconds(lambda name=name: taught.__wrapped__(name))
        reader, theirs = seconds(lambda n=name, w=is_wired: trial.Reader([*map(trial.Page, truths(n, "teach"))], w))
        _, our_reading = seconds(lambda kb=kb, asked=asked: [kb.read(truth["path"]) for truth in asked])
        _, their_reading = seconds(lambda r=reader, a=asked, w=is_wired: [r.read(trial.Page(t), 0.4, not w) for t in a])
        reading = f"{our_reading / len(asked):.2f} s a page", f"{their_reading / our_reading:.1f} times"
        print_row(name, f"{ours:.1f} s to learn", f"{theirs / ours:.1f} times", *reading)


PARTS = {part.__name__: part for part in (accuracy, pages, crops, sizes, doubt, speed)}

if __name__ == "__main__":
    for part in [name for name in sys.argv[1:] if name in PARTS] or PARTS:
        PARTS[part]()
