"""What was never taught is said to be none of the labels, and what was taught is not."""

import numpy as np
import pytest

from tests.digits import digits
from tests.drawings import OUTLINES, PLAIN, TWINS, arc, draw, examples
from wixkb import KnowledgeBase, parse_case

SPIRAL = [arc(0.5, 0.5, np.linspace(0.03, 0.5, 40), 0, 900)]
TAUGHT = {"arrow": TWINS["right"], "tick": [[(0, 0.6), (0.3, 1), (1, 0)]], "spiral": SPIRAL}
STRANGERS = {
    "envelope": [*OUTLINES["rectangle"], [(0, 0), (0.5, 0.6), (1, 0)]],
    "smiley": [arc(0.5, 0.5, 0.5), arc(0.5, 0.5, 0.3, 30, 150), arc(0.33, 0.35, 0.03), arc(0.67, 0.35, 0.03)],
    "triangle": OUTLINES["triangle"],
    "equals": PLAIN["equals"],
    "b": TWINS["b"],
}


def learned(pictures, labels, **options):
    kb = KnowledgeBase()
    kb.learn(pictures, labels, **options)
    return kb


def share_unsure(answers):
    return np.mean([answer.unsure for answer in answers])


@pytest.mark.parametrize(("labels", "count"), [(1, 1), (1, 3), (3, 1), (3, 2)])
def test_strangers_are_known_from_the_first_example_and_with_one_label(labels, count):
    taught = dict(list(TAUGHT.items())[:labels])
    kb = learned(*examples(taught, count))
    strangers, fresh = kb.classify(examples(STRANGERS, 4)[0]), kb.classify(examples(taught, 10, seed=1)[0])
    assert share_unsure(strangers) >= (0.85 if count > 1 else 0.7) and share_unsure(fresh) <= 0.15
    assert max(answer.confidence for answer in strangers) < 0.9 < np.median([answer.confidence for answer in fresh])


def test_an_answer_is_consistent_and_still_names_a_label():
    (answer,) = learned(*examples(TAUGHT, 2)).classify(draw(STRANGERS["envelope"]))
    assert answer.doubt == "stranger" and answer.label in TAUGHT
    assert sum(answer.probabilities.values()) == pytest.approx(1)
    confidences = [answer.confidence, *(each.confidence for each in answer.alternatives)]
    assert confidences == sorted(confidences, reverse=True) == pytest.approx([*answer.confidences.values()])
    assert sum(confidences) == pytest.approx(answer.familiarity)


def test_a_photograph_is_none_of_the_labels():
    kb, rng = learned(*examples(TAUGHT, 2)), np.random.default_rng(0)
    photograph = np.kron(rng.integers(0, 256, (12, 12, 3)), np.ones((30, 30, 1))).astype(np.uint8)
    (answer,) = kb.classify([photograph])
    assert answer.doubt == "photograph" and set(answer.confidences.values()) == {0}
    assert kb.explain(photograph).text == "This is a photograph and no drawing, so it is none of the labels."


def test_each_label_has_a_bar_to_suit_its_own_examples():
    neat, loose = examples({"neat": TWINS["b"]}, 8, wobble=0.01), examples({"loose": SPIRAL}, 8, wobble=0.14)
    kb = learned(neat[0] + loose[0], neat[1] + loose[1])
    of_neat, of_loose = kb.classify([draw(TWINS["b"]), draw(SPIRAL)])
    assert (of_neat.label, of_loose.label) == ("neat", "loose")
    assert of_neat.needed > of_loose.needed + 0.03


def test_real_digits_that_were_never_taught():
    strangers, fresh = [], []
    for turn in range(10):
        taught, others = np.split(np.roll([0, 3, 6, 9, 2, 5, 8, 1, 4, 7], turn), [5])
        kb = learned(*digits(5 * turn, 5 * turn + 5, taught))
        fresh += kb.classify(digits(400, 415, taught)[0])
        strangers += kb.classify(digits(400, 415, others)[0])
    assert share_unsure(strangers) >= 0.85 and share_unsure(fresh) <= 0.18
    assert np.mean([answer.confidence > 0.9 for answer in strangers]) <= 0.02


def test_a_large_base_is_seldom_unsure_and_well_calibrated():
    pictures, truth = digits(400, 500)
    answers = learned(*digits(0, 100)).classify(pictures)
    confidences = np.array([answer.confidence for answer in answers])
    errors = confidences - (truth == [answer.label for answer in answers])
    assert share_unsure(answers) <= 0.04
    assert np.abs(np.bincount((10 * confidences).astype(int), errors)).sum() / len(truth) <= 0.07


def test_a_description_with_little_in_common_is_a_stranger():
    story = "(cause (chases {0} {1}) (flees {1} {0})) (Hungry {0}) (Small {1})"
    kb = learned([parse_case(story.format(*pair)) for pair in (("cat", "mouse"), ("fox", "hen"))], "hunt")
    other = "(Small moon) (cause (attracts planet moon) (orbits moon planet)) (greater (mass planet) (mass moon))"
    assert [each.unsure for each in kb.classify(map(parse_case, [story.format("owl", "vole"), other]))] == [False, True]
