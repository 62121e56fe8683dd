"""The pen's weight, size and inner marks count where the examples show that they matter, and nowhere else."""

import pickle

import cv2
import numpy as np
import pytest

from wixkb import KnowledgeBase, Strokes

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
