"""The pen's weight, size and inner marks count where the examples show that they matter, and nowhere else."""

import pickle

import cv2
import numpy as np
import pytest

from benchmarks.data import experiment
from wixkb import KnowledgeBase, Strokes
from wixkb.ink import to_drawing
from wixkb.learning.tuning.presumptions import goes_with_shape
from wixkb.sketch.fragments.level import FragmentLevel

FRAMES = {
    "box": [(20, 60), (380, 60), (380, 240), (20, 240)],
    "diamond": [(200, 20), (390, 150), (200, 280), (10, 150)],
    "slanted": [(90, 60), (390, 60), (310, 240), (10, 240)],
}


def outline(rng, radius):
    turns = np.linspace(0, 2 * np.pi, 60)
    wobble = 1 + rng.uniform(0, 0.06) * np.sin(2 * turns + rng.uniform(0, 6))
    return np.column_stack([np.cos(turns), np.sin(turns)]) * wobble[:, None] * radius * rng.uniform(0.9, 1.1)


def ring(rng, pen):
    return cv2.polylines(
        np.zeros((300, 300), np.uint8), [np.int32(outline(rng, 110) + 150)], True, 255, pen, cv2.LINE_AA
    )


def framed(rng, corners, text=""):
    page = cv2.polylines(np.zeros((300, 400), np.uint8), [np.int32(corners + rng.normal(0, 4, (4, 2)))], True, 255, 3)
    return cv2.putText(page, text, (200 - 10 * len(text), 160), cv2.FONT_HERSHEY_SCRIPT_SIMPLEX, 1.2, 255, 2)


def taught(makers, count):
    rng, kb = np.random.default_rng(0), KnowledgeBase()
    kb.learn([make(rng) for make in makers.values() for _ in range(count)], np.repeat([*makers], count).tolist())
    return kb


def right(kb, makers):
    rng = np.random.default_rng(1)
    return np.mean(
        [each.label == label for label, make in makers.items() for each in kb.classify([make(rng) for _ in range(15)])]
    )


def measures(kb):
    return tuple(kb.info()["settings"]["drawing"]["measures"])


WEIGHTS = {"start": lambda rng: ring(rng, 4), "end": lambda rng: ring(rng, 13)}
SIZES = {"o": lambda rng: Strokes([outline(rng, 20)]), "O": lambda rng: Strokes([outline(rng, 50)])}


@pytest.mark.parametrize("count", [1, 3, 10])
@pytest.mark.parametrize(("makers", "name"), [(WEIGHTS, "weight"), (SIZES, "size")])
def test_labels_of_one_shape_are_told_apart_by_a_measure(makers, name, count):
    kb = taught(makers, count)
    assert measures(kb) == (name,)
    assert right(kb, makers) == 1


def test_a_measure_that_happens_to_differ_does_not_count():
    makers = {"ring": lambda rng: Strokes([outline(rng, 20)]), "box": lambda rng: framed(rng, FRAMES["box"])}
    kb = taught(makers, 10)
    assert measures(kb) == ()
    assert kb.classify([Strokes([outline(np.random.default_rng(0), 200)])])[0].label == "ring"


def test_the_explanation_names_the_measure():
    text = taught(WEIGHTS, 3).explain(ring(np.random.default_rng(5), 13)).text
    assert "times as heavy as is usual for 'start'" in text


def test_sizes_survive_a_file_an_export_and_pickling(tmp_path):
    kb = taught(SIZES, 3)
    kb.export(tmp_path / "all.trig")
    with KnowledgeBase(tmp_path / "copy.wixkb") as copy:
        copy.import_(tmp_path / "all.trig")
    with KnowledgeBase(tmp_path / "copy.wixkb") as copy:
        copy.learn([SIZES["o"](np.random.default_rng(7))], "o")
        assert right(copy, SIZES) == 1
    assert right(pickle.loads(pickle.dumps(kb)), SIZES) == 1


@pytest.mark.parametrize("written", ["", "read x"])
def test_a_frame_with_any_writing_in_it_is_still_that_frame(written):
    kb = taught(
        {name: lambda rng, corners=corners: framed(rng, corners, written) for name, corners in FRAMES.items()}, 2
    )
    assert focus(kb) == "rim"
    for text in ("", "n = n + 1", "Is it OK?"):
        assert (
            right(
                kb,
                {
                    name: lambda rng, corners=corners, text=text: framed(rng, corners, text)
                    for name, corners in FRAMES.items()
                },
            )
            == 1
        )


def focus(kb):
    return kb.info()["settings"]["drawing"]["focus"]


def test_writing_counts_if_it_is_all_that_differs():
    words = {
        word: lambda rng, word=word: framed(rng, FRAMES["box"], word) for word in ("read x", "n = n + 1", "Is it OK?")
    }
    assert focus(taught(words, 1)) != "rim"
    assert right(taught(words, 3), words) > 0.8


def marked(rng, strokes):
    frame = outline(rng, 100) * rng.uniform(0.8, 1.2, 2)
    return Strokes([frame, *(np.array(stroke) + rng.normal(0, 3, (2, 2)) for stroke in strokes)])


def test_a_mark_in_a_frame_counts_for_more_than_the_frames_wobble():
    marks = {
        "plus": [[(-20, 0), (20, 0)], [(0, -20), (0, 20)]],
        "cross": [[(-15, -15), (15, 15)], [(-15, 15), (15, -15)]],
        "minus": [[(-20, 0), (20, 0)]],
    }
    makers = {name: lambda rng, strokes=strokes: marked(rng, strokes) for name, strokes in marks.items()}
    kb = taught(makers, 1)
    assert focus(kb) == "middle"
    assert right(kb, makers) > 0.9


def test_the_lines_that_a_row_or_column_crosses_are_counted():
    def usual_count(teeth, family):
        comb = [[(0, 0), (0, 100)], *([(0, y), (60, y)] for y in np.linspace(0, 100, teeth))]
        case = FragmentLevel("upright").view(to_drawing(comb).ink).case
        held = [fact[0] for fact in case.facts(derived=True) if fact[0].startswith(family)]
        return 1 + 0.4 * np.median([int(name.removeprefix(family)) for name in held])

    assert [round(usual_count(teeth, "LinesInColumn")) for teeth in (2, 3, 4)] == [2, 3, 4]


def test_one_example_each_shows_a_shared_scale_and_more_show_flipping(shared):
    protocol = experiment("real_protocol")
    symbols = protocol.strokes(protocol.lines(shared / "data/symbols/music/teach.ndjson"))
    kb = KnowledgeBase()
    kb.learn(*zip(*protocol.some_of_each(symbols, 1), strict=True))
    assert measures(kb) == ("size",)
    kb.learn(*zip(*protocol.some_of_each(symbols, 10), strict=True))
    assert kb.info()["settings"]["drawing"]["flip"]  # Stems go up or down, and flags are on the right of both.


def test_size_goes_with_shape_neither_by_chance_nor_because_pictures_have_two_sources():
    shapes = np.linspace(0, 1, 16)
    likeness = 1 - np.abs(shapes[:, None] - shapes)
    assert goes_with_shape(2 * shapes, lambda: likeness)
    assert not goes_with_shape(np.random.default_rng(0).permutation(2 * shapes), lambda: likeness)
    assert not goes_with_shape(2 * (shapes > 0.5) + shapes / 10, lambda: likeness)


def flag(rng, flags, is_hanging=False):
    strokes = np.array([[(0, 0), (0, 100)], *([(0, 20 * n), (45, 20 * n + 25)] for n in range(flags))], float)
    return Strokes((strokes + rng.normal(0, 1.5, strokes.shape)) * (1, -1 if is_hanging else 1))


def test_labels_that_hang_both_ways_show_that_another_may():
    rng, kb = np.random.default_rng(0), KnowledgeBase()
    hanging = {1: (0, 1, 0, 1), 2: (0, 1, 0, 1), 3: (0, 0, 0, 0)}
    kb.learn([flag(rng, count, way) for count, ways in hanging.items() for way in ways], np.repeat([*hanging], 4))
    assert [each.label for each in kb.classify([flag(rng, 3, True) for _ in range(5)])] == [3] * 5


@pytest.mark.parametrize("flip", [False, True])
def test_flipping_may_be_asked_for(flip):
    rng, kb = np.random.default_rng(0), KnowledgeBase()
    kb.learn([flag(rng, 1), flag(rng, 4, True)], [1, 4], flip=flip)
    (answer,) = kb.classify([flag(rng, 1, True)])
    assert (answer.label == 1 and not answer.unsure) == flip


def test_a_label_whose_examples_happen_to_stand_one_way_turns_with_its_rivals(shared):
    protocol = experiment("real_protocol")
    teach, tune = (protocol.crops(shared / "data/diagrams/circuits" / part) for part in ("teach", "tune"))
    kb = KnowledgeBase()
    kb.learn(*zip(*protocol.some_of_each(teach, 10), strict=True))
    sources = [picture for picture, label in tune if label == "voltage source"]
    assert np.mean([each.label == "voltage source" for each in kb.classify(sources)]) > 0.85
