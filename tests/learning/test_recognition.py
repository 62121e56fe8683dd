"""What is told apart, and which settings a knowledge base chooses, on drawings whose answers are plain to the eye."""

import numpy as np
import pytest

from tests.drawings import OUTLINES, PLAIN, TWINS, arc, draw, examples, mirrored, outlines_at_any_angle
from wixkb import KnowledgeBase

FISH = [arc(0.4, 0.5, 0.35), [(0.75, 0.5), (1, 0.25), (1, 0.75), (0.75, 0.5)], arc(0.22, 0.42, 0.04)]
MUG = [[(0.1, 0.1), (0.7, 0.1), (0.7, 0.9), (0.1, 0.9), (0.1, 0.1)], arc(0.7, 0.5, 0.25, -90, 90)]
FLAG = [[(0.1, 1), (0.1, 0), (0.9, 0.25), (0.1, 0.5)]]
BOOT = [[(0.1, 0), (0.45, 0), (0.45, 0.6), (1, 0.75), (1, 1), (0.1, 1), (0.1, 0)]]
FACING_LEFT = {"fish": FISH, "mug": MUG, "flag": FLAG, "boot": BOOT}
FACING_RIGHT = {label: mirrored(strokes, x=True) for label, strokes in FACING_LEFT.items()}


def learned(pictures, labels, **options):
    kb = KnowledgeBase()
    kb.learn(pictures, labels, **options)
    return kb


def accuracy(kb, pictures, labels):
    return np.mean([answer.label == label for answer, label in zip(kb.classify(pictures), labels, strict=True)])


def chosen(kb):
    return kb.info()["settings"]["drawing"]


def objects_facing_both_ways():
    (left, left_labels), (right, right_labels) = examples(FACING_LEFT, 2), examples(FACING_RIGHT, 1, seed=1)
    return left + right, left_labels + right_labels


def test_plain_shapes_are_told_apart_from_one_example_at_other_sizes_and_pen_widths():
    def shapes(**style):
        filled = {f"filled {label}": draw(strokes, filled=True, **style) for label, strokes in OUTLINES.items()}
        return filled | {label: draw(strokes, **style) for label, strokes in PLAIN.items()}

    kb = learned(list(shapes().values()), list(shapes()))
    for size, pen in ((30, 1), (30, 3), (100, 12), (400, 1), (400, 30)):
        redrawn = shapes(size=size, pen=pen)
        assert [answer.label for answer in kb.classify(list(redrawn.values()))] == list(redrawn)


@pytest.mark.parametrize("count", [1, 10])
def test_mirror_twins_and_turned_twins_are_told_apart(count):
    assert accuracy(learned(*examples(TWINS, count)), *examples(TWINS, 5, seed=1)) == 1


@pytest.mark.parametrize("count", [1, 3])
def test_slashes_are_told_from_a_bar_although_slant_is_usually_taken_out(count):
    lines = {"/": [[(0.2, 1), (0.8, 0)]], "\\": [[(0.2, 0), (0.8, 1)]], "|": PLAIN["bar"], "o": PLAIN["ring"]}
    assert accuracy(learned(*examples(lines, count)), *examples(lines, 5, seed=1)) == 1


@pytest.mark.parametrize("count", [1, 4])
def test_texture_is_kept_only_where_labels_differ_in_nothing_else(count):
    heights = np.linspace(-0.42, 0.42, 11)
    hatching = [[(0.5 - (0.25 - y * y) ** 0.5, 0.5 + y), (0.5 + (0.25 - y * y) ** 0.5, 0.5 + y)] for y in heights]
    plain, hatched = {"plain": PLAIN["ring"]}, {"hatched": PLAIN["ring"] + hatching}
    kb = learned(*examples(plain | hatched, count, pen=2, wobble=0.005))
    assert accuracy(kb, *examples(plain | hatched, 4, seed=1, pen=2, wobble=0.005)) == 1
    assert not chosen(learned(*examples(hatched | FACING_LEFT, count, pen=2, wobble=0.005)))["keep_texture"]


def test_mirroring_is_chosen_where_examples_face_both_ways_and_forbidden_where_it_would_change_the_label():
    (pictures, labels), letters = objects_facing_both_ways(), {label: TWINS[label] for label in "bd"}
    kb = learned(pictures + examples(letters, 3)[0], labels + examples(letters, 3)[1])
    assert chosen(kb)["mirror"]
    assert chosen(kb)["never_mirrored"] == ("b", "d")
    assert accuracy(kb, *examples(letters | FACING_RIGHT, 4, seed=2)) == 1


def test_twins_taught_later_are_not_mirrored_into_each_other():
    kb = learned(*examples(FACING_LEFT, 11), mirror=True)
    for label in "pq":
        kb.learn(*examples({label: TWINS[label]}, 1))
    assert chosen(kb)["chosen_from"] == 44
    assert chosen(kb)["never_mirrored"] == ("p", "q")
    assert accuracy(kb, *examples({label: TWINS[label] for label in "pq"} | FACING_RIGHT, 4, seed=2)) == 1


def test_outlines_of_any_proportion_at_any_angle():
    kb = learned(*outlines_at_any_angle(10))
    assert accuracy(kb, *outlines_at_any_angle(30, seed=1)) >= 0.92


def test_options_overrule_the_choices_and_are_remembered():
    kb = learned(*objects_facing_both_ways(), mirror=False, threshold=0.5)
    kb.learn(*examples(FACING_RIGHT, 4, seed=3))
    assert (chosen(kb)["mirror"], chosen(kb)["threshold"], chosen(kb)["chosen_from"]) == (False, 0.5, 28)
    kb.learn([], [], mirror=True)
    assert chosen(kb)["mirror"]


def test_a_label_with_one_example_is_found_among_labels_with_ten():
    pictures, labels = examples({label: TWINS[label] for label in "bdpq9"}, 10, wobble=0.04)
    kb = learned([*pictures, draw(TWINS["6"])], [*labels, "6"])
    assert accuracy(kb, *examples({"6": TWINS["6"]}, 20, seed=1, wobble=0.04)) >= 0.8


def test_unsure_of_a_stranger_and_of_a_tie_but_not_of_a_plain_case():
    kb = learned(*examples({label: TWINS[label] for label in ("b", "x", "right")}, 10))
    plain, stranger = kb.classify([draw(TWINS["b"]), draw(MUG)])
    assert (plain.unsure, stranger.unsure) == (False, True)
    assert plain.confidence > 0.9 > 0.7 > stranger.confidence
    assert sum(stranger.probabilities.values()) == pytest.approx(1)
    (tie,) = learned([draw(MUG)] * 2, ["mug", "cup"]).classify([draw(MUG)])
    assert tie.unsure
    assert tie.confidence == pytest.approx(0.5, abs=0.02)


def test_leaving_a_case_out_of_a_whole_weighing_is_weighing_the_others():
    ridge = learned(*examples(TWINS, 1)).memory().recognizer.library.ridge
    everyone, wanted = np.arange(10)[None], np.random.default_rng(0).random((1, 10, 1))
    whole = ridge.without(ridge.solve(everyone, wanted)[0, :, 0], np.array([9]))
    assert whole == pytest.approx([*ridge.solve(everyone[:, :9], wanted[:, :9])[0, :, 0], 0], abs=1e-4)
