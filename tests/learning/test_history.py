"""A knowledge base answers by the examples that it has, however it came by them."""

import numpy as np
import pytest

from tests.digits import digits
from tests.drawings import PLAIN, TWINS, draw, examples
from tests.learning.test_recognition import (
    FACING_LEFT,
    FACING_RIGHT,
    accuracy,
    chosen,
    learned,
    objects_facing_both_ways,
)
from tests.learning.test_strangers import TAUGHT
from wixkb import KnowledgeBase


def objects(count, seed=0):
    (left, labels), (right, _) = examples(FACING_LEFT, count, seed), examples(FACING_RIGHT, count, seed + 1)
    return left + right, labels + labels


def labels_of(kb, pictures):
    return np.array([answer.label for answer in kb.classify(pictures)])


@pytest.mark.parametrize(("seed", "count"), [(0, 2), (2, 12)])
def test_other_batches_and_forgotten_lessons_leave_no_mark(seed, count):
    rng = np.random.default_rng(seed)
    pictures, labels = digits(20 * seed, 20 * seed + count)
    at_once, piecemeal = learned(pictures, labels), KnowledgeBase()
    passing = [objects(3, seed), examples(TAUGHT, 2, seed), (digits(300, 330, [1])[0], ["tally"] * 30)]
    batches = np.split(rng.permutation(len(labels)), np.sort(rng.choice(np.arange(1, len(labels)), 4, replace=False)))
    for number, batch in enumerate(batches):
        piecemeal.learn([pictures[each] for each in batch], labels[batch])
        if number < len(passing):
            piecemeal.learn(passing[number][0], [f"passing {label}" for label in passing[number][1]])
    for label in rng.permutation([label for label in piecemeal.info()["labels"] if label.startswith("passing")]):
        piecemeal.forget(label=str(label))
    probes = digits(450, 480)[0]
    assert np.mean(labels_of(at_once, probes) == labels_of(piecemeal, probes)) >= 0.97


@pytest.mark.parametrize("seed", range(2))
def test_twins_are_found_as_their_examples_arrive(seed):
    kb, twins = learned(*objects_facing_both_ways()), {name: TWINS[name] for name in "bd"}
    assert chosen(kb)["mirror"]
    kb.learn(*examples(twins, 1, seed, wobble=0.06))
    for picture, label in zip(*examples(twins, 7, seed + 10), strict=True):
        kb.learn(picture, label)
    assert accuracy(kb, *examples(twins, 10, seed=99)) == 1


@pytest.mark.parametrize("seed", range(6))
def test_a_few_lessons_do_not_switch_turning_on(seed):
    kb = KnowledgeBase()
    for picture, label in zip(*examples(TAUGHT, 2, seed, wobble=0.04), strict=True):
        kb.learn(picture, label)
        assert not chosen(kb)["turn"] and not chosen(kb)["mirror"]
    assert [*labels_of(kb, [draw(TAUGHT["arrow"], angle=each) for each in np.radians([-15, 15])])] == ["arrow"] * 2


def test_digits_and_objects_that_face_both_ways_share_a_base():
    (pictures, labels), (probes, truth) = digits(0, 10), digits(400, 440)
    things, names = objects(5)
    shared = learned(pictures + things, [*map(str, labels), *names])
    assert accuracy(shared, probes, truth.astype(str)) >= accuracy(learned(pictures, labels), probes, truth) - 0.02
    assert accuracy(shared, *objects(3, seed=7)) == 1


def test_a_rare_label_is_found_beside_a_common_one():
    (fours, _), (nines, _) = digits(0, 400, [4]), digits(0, 3, [9])
    kb = learned(fours + nines, [4] * 400 + [9] * 3)
    assert accuracy(kb, *digits(400, 500, [9])) >= 0.7 and accuracy(kb, *digits(400, 500, [4])) >= 0.9


@pytest.mark.parametrize("text", ["ring", "77"])
@pytest.mark.parametrize("is_text_first", [False, True])
def test_integer_labels_come_back_when_a_text_label_is_forgotten(text, is_text_first, tmp_path):
    lessons = [digits(0, 1, [3, 4]), (draw(PLAIN["ring"]), text)]
    for lesson in reversed(lessons) if is_text_first else lessons:
        with KnowledgeBase(tmp_path / "a.wixkb") as kb:
            kb.learn(*lesson)
    with KnowledgeBase(tmp_path / "a.wixkb") as kb, KnowledgeBase() as imported:
        assert kb.classify(lessons[0][0])[0].label == "3"
        kb.export(tmp_path / "a.trig")
        imported.import_(tmp_path / "a.trig")
        for each in (kb, imported):
            each.forget(label=text)
            assert each.classify(lessons[0][0])[0].label == 3


def test_renaming_a_label_changes_no_confidence():
    kb, probes = learned(*digits(0, 12)), digits(400, 405)[0]
    before = [answer.confidence for answer in kb.classify(probes)]
    kb.rename(0, 90)
    assert [answer.confidence for answer in kb.classify(probes)] == pytest.approx(before, abs=1e-4)


def test_symbols_that_lie_both_ways_switch_turning_on():
    zigzag = [[(0, 0.5), (0.2, 0.5), (0.3, 0.3), (0.45, 0.7), (0.6, 0.3), (0.75, 0.7), (0.8, 0.5), (1, 0.5)]]
    plates = [[(0, 0.5), (0.4, 0.5)], [(0.4, 0.2), (0.4, 0.8)], [(0.6, 0.4), (0.6, 0.6)], [(0.6, 0.5), (1, 0.5)]]
    lying, standing = examples({"resistor": zigzag, "cell": plates}, 5), examples({"resistor": zigzag}, 5, 1)
    kb = learned([*lying[0], *map(np.rot90, standing[0])], [*lying[1], *standing[1]])
    assert chosen(kb)["turn"] and [*labels_of(kb, [np.rot90(draw(plates))])] == ["cell"]
