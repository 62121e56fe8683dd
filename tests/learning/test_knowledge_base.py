import pickle
import unicodedata

import numpy as np
import pytest
from PIL import Image

from tests.digits import digits
from tests.drawings import PLAIN, TWINS, draw, examples
from wixkb import KnowledgeBase, WixkbError, parse_case

PROBES = examples(TWINS, 2, seed=9, wobble=0.05)[0]


def distributions(kb):
    return np.array([answer.distribution for answer in kb.classify(PROBES)])


def members(kb):
    return {label: [item.members for item in pool.items] for label, pool in kb.memory().pools.items()}


def test_a_reopened_file_and_a_pickled_copy_answer_as_the_original(tmp_path):
    with KnowledgeBase(tmp_path / "a.wixkb") as kb, KnowledgeBase() as in_memory:
        for each in (kb, in_memory):
            each.learn(*examples(TWINS, 4), threshold=0.8)
        expected, copy = distributions(kb), pickle.loads(pickle.dumps(in_memory))
        assert kb.info()["generalizations"] > 0
    assert [path.name for path in tmp_path.iterdir()] == ["a.wixkb"]
    with KnowledgeBase(tmp_path / "a.wixkb") as kb:
        assert distributions(kb) == pytest.approx(expected, abs=1e-9)
    assert distributions(copy) == pytest.approx(expected, abs=1e-9)


def test_an_answer_does_not_depend_on_its_batch():
    kb = KnowledgeBase()
    kb.learn(*examples(TWINS, 3))
    assert np.array([kb.classify(probe)[0].distribution for probe in PROBES]) == pytest.approx(
        distributions(kb), abs=1e-9
    )


def test_pools_do_not_depend_on_how_examples_were_batched():
    (pictures, labels), fixed = examples(TWINS, 6), {"pose": "upright", "detail": "coarse", "threshold": 0.85}
    at_once, piecemeal = KnowledgeBase(), KnowledgeBase()
    at_once.learn(pictures, labels, **fixed)
    for start in range(0, 60, 7):
        piecemeal.learn(pictures[start : start + 7], labels[start : start + 7], **fixed)
    assert members(piecemeal) == members(at_once)


def test_one_more_example_leaves_the_other_labels_and_the_choices_alone():
    (pictures, labels), kb = digits(0, 31), KnowledgeBase()
    kb.learn(pictures[1:], labels[1:])
    before = kb.memory()
    kb.learn(pictures[0], 0)
    assert kb.memory().pools["1"].items[0] is before.pools["1"].items[0]
    assert kb.memory().settings.basis == before.settings.basis


def test_two_handles_on_one_file_see_each_others_writes(tmp_path):
    with KnowledgeBase(tmp_path / "a.wixkb") as first, KnowledgeBase(tmp_path / "a.wixkb") as second:
        first.learn(draw(PLAIN["Y"]), "Y")
        second.learn(draw(PLAIN["ring"]), "ring")
        assert first.classify(draw(PLAIN["ring"], pen=9))[0].label == "ring"
        first.forget(label="ring")
        assert second.classify(draw(PLAIN["ring"]))[0].label == "Y"


def test_a_repeat_adds_nothing_and_another_label_is_reported(caplog):
    kb, picture = KnowledgeBase(), draw(PLAIN["Y"])
    (first,) = kb.learn(picture, "Y").added
    assert kb.learn([Image.fromarray(picture), 255 - picture], "Y").repeats == 2
    ((new, old),) = kb.learn(picture, "fork").conflicts
    assert (new.label, old.id) == ("fork", first.id)
    assert "already known as 'Y'" in caplog.text
    assert kb.info()["labels"] == {"Y": 1, "fork": 1}


def test_forgetting_an_example_is_never_having_learned_it():
    (pictures, labels), fixed = examples(TWINS, 4), {"pose": "upright", "detail": "coarse", "threshold": 0.8}
    kb, without = KnowledgeBase(), KnowledgeBase()
    first = kb.learn(pictures, labels, **fixed).added[0]
    without.learn(pictures[1:], labels[1:], **fixed)
    assert kb.forget(example=first.id) == 1
    assert members(kb) == members(without)
    with pytest.raises(WixkbError, match=r"no label 'lefft'\. Did you mean 'left'"):
        kb.forget(label="lefft")


def test_renaming_to_a_taken_label_joins_the_two():
    kb = KnowledgeBase()
    kb.learn([draw(PLAIN[name]) for name in ("Y", "ring", "ring", "bar")], ["Y", "ring", "O", "O"])
    kb.rename("O", "ring")
    assert kb.info()["labels"] == {"Y": 1, "ring": 2}
    assert kb.classify(draw(PLAIN["bar"]))[0].label == "ring"


def test_labels_come_back_as_they_were_given():
    kb, decomposed = KnowledgeBase(), unicodedata.normalize("NFD", "café")
    kb.learn([draw(PLAIN["Y"]), draw(PLAIN["bar"])], np.array([7, 10]))
    assert kb.classify(draw(PLAIN["Y"]))[0].label == 7
    kb.learn([draw(PLAIN["ring"]), draw(PLAIN["ring"], pen=9), draw(PLAIN["minus"])], [decomposed, "café", "Café"])
    assert kb.info()["labels"] == {"7": 1, "10": 1, decomposed: 2, "Café": 1}


@pytest.mark.parametrize(
    ("pictures", "labels", "message"),
    [
        ([draw(PLAIN["bar"]), np.zeros((9, 9))], ["bar", "blank"], "blank"),
        ([draw(PLAIN["bar"]), draw(PLAIN["ring"])], ["bar", " "], "not all blank"),
        ([draw(PLAIN["bar"])], ["bar", "ring"], "1 examples and 2 labels"),
        ([draw(PLAIN["bar"])], [None], "text or an integer"),
        ([draw(PLAIN["bar"])], None, "has no label"),
    ],
)
def test_a_bad_lesson_changes_nothing(pictures, labels, message):
    kb = KnowledgeBase()
    kb.learn(draw(PLAIN["Y"]), "Y")
    with pytest.raises(WixkbError, match=message):
        kb.learn(pictures, labels)
    assert kb.info()["labels"] == {"Y": 1}


def test_an_interrupted_lesson_changes_nothing():
    def interrupt(stage, done, total):
        if stage == "Saving":
            raise KeyboardInterrupt

    kb = KnowledgeBase()
    kb.learn(draw(PLAIN["Y"]), "Y")
    with pytest.raises(KeyboardInterrupt):
        kb.learn(*examples(TWINS, 1), progress=interrupt)
    assert kb.classify(draw(TWINS["x"]))[0].probabilities == {"Y": 1}


def test_an_empty_knowledge_base_says_what_to_do():
    with pytest.raises(WixkbError, match="wixkb learn"):
        KnowledgeBase().classify(draw(PLAIN["Y"]))


def test_drawings_and_descriptions_share_a_knowledge_base():
    kb = KnowledgeBase()
    hunt, trade = parse_case("(cause (Hungry a) (chases a b))", name="hunt"), parse_case("(sells a b c)", name="trade")
    kb.learn([draw(PLAIN["Y"]), hunt, trade], ["Y", "hunting", "trading"])
    answers = kb.classify([parse_case("(chases fox hen)"), draw(PLAIN["Y"], pen=8), parse_case("(orbits a b)")])
    assert [answer.label for answer in answers[:2]] == ["hunting", "Y"]
    assert answers[2].unsure
    assert [(found.label, found.name) for found in kb.retrieve(parse_case("(sells x y z)"))] == [("trading", "trade")]


def test_changing_the_preset_replays_the_examples():
    kb = KnowledgeBase()
    kb.learn([draw(PLAIN["Y"]), draw(PLAIN["ring"])], ["Y", "ring"])
    kb.learn(draw(PLAIN["minus"]), "minus", preset="paper")
    assert kb.pool("ring").items[0].case.attributes is None
    assert kb.classify(draw(PLAIN["ring"], size=70))[0].label == "ring"
