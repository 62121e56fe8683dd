import math

import numpy as np
import pytest

from benchmarks.data import experiment
from benchmarks.scenes import taught
from wixkb import WixkbError


def scores(found):
    return {candidate.scene: candidate.score for candidate in found}


def test_wave_sums_the_chance_of_the_scene_given_each_word(home):
    found = home.identify(["sink", "towel"], method="wave")
    assert scores(found) == pytest.approx({"bathroom": 1 / 3 + 1, "kitchen": 2 / 3})
    assert found[0].contributions == pytest.approx({"sink": 1 / 3, "towel": 1})
    assert found[0].categories == ("home",)


def test_exact_counts_each_word_once_and_breaks_ties_by_name(home):
    found = home.identify(["sink", "Sinks", "sofa"], method="exact")
    assert list(scores(found).items()) == [("bathroom", 1), ("kitchen", 1), ("lounge", 1)]


def test_default_gives_probabilities_that_the_contributions_explain(home):
    found = home.identify("sink towel")
    bathroom, kitchen = found
    assert bathroom.scene == "bathroom" and bathroom.score + kitchen.score + found.none_of_these == pytest.approx(1)
    assert bathroom.contributions["towel"] > 0 > kitchen.contributions["towel"]
    bathroom, kitchen = sorted(home.identify("sink"))
    bits = kitchen.contributions["sink"] - bathroom.contributions["sink"]
    assert math.log2(kitchen.score / bathroom.score) == pytest.approx(bits + 1)  # Kitchens were seen twice as often.


def test_no_known_word_gives_no_answer(home):
    found = home.identify("the zeppelin")
    assert found == [] and found.unknown_words == ["zeppelin"]


def test_a_compound_is_kept_whole_and_also_split(home):
    assert list(scores(home.identify("coffee table"))) == ["lounge"]
    assert list(scores(home.identify("coffee", method="wave"))) == ["lounge"]
    assert list(scores(home.identify("table"))) == ["kitchen", "lounge"]


def test_absence_counts_when_the_words_are_complete(memory):
    for _ in range(9):
        memory.learn("studio", ["bed", "lamp", "stove"])
    for _ in range(3):
        memory.learn("bedroom", ["bed", "lamp"])
    assert memory.identify("bed lamp")[0].scene == "studio"
    assert memory.identify("bed lamp", complete=True)[0].scene == "bedroom"


@pytest.mark.parametrize("words", ["coffee", "coffee table, coffee, table"])
def test_a_dictionary_of_one_sighting_may_still_lack_the_scene(memory, words):
    memory.learn("lounge", ["coffee table"])
    assert scores(memory.identify(words, complete=True)) == pytest.approx(scores(memory.identify(words)))
    assert 0.5 < memory.identify(words)[0].score < 1


def test_adding_one_word_to_a_scene_does_not_drown_its_others(everyday):
    everyday.learn("kitchen", ["wok"])
    assert everyday.identify("sink bottle clock window cupboard")[0].score > 0.9


def test_the_best_question_separates_the_rivals(home):
    word, bits, if_present, if_absent = home.best_question("sink")
    assert (word, if_present, if_absent) in {("stove", "kitchen", "bathroom"), ("towel", "bathroom", "kitchen")}
    chances = np.array([candidate.score for candidate in home.identify("sink")])
    chances /= chances.sum()
    assert bits == pytest.approx(-chances @ np.log2(chances))
    assert home.best_question("sofa") is None
    assert home.best_question("a sink, but no stove or towel") is None


@pytest.mark.parametrize(
    ("options", "message"),
    [({"method": "best"}, "'best'"), ({"method": "wave", "complete": True}, "absent"), ({"limit": 0}, "at least 1")],
)
def test_bad_options_are_refused(home, options, message):
    with pytest.raises(WixkbError, match=message):
        home.identify("sink", **options)


def test_the_scene_selects_the_sense(everyday):
    assert everyday.senses("An otter on the bank")["bank"][0][::4] == ("river bank", "river")
    assert everyday.senses("a loan from the bank")["bank"][0].sense == "financial bank"
    assert everyday.senses("otter") == {}


@pytest.mark.parametrize(
    ("text", "word", "meaning"),
    [
        ("baseball bat", "bat", None),
        ("the grassy bank of the stream", "bank", None),
        ("the bank of the river", "bank", "river bank"),
        ("An otter on the bank", "bank", "river bank"),
    ],
)
def test_only_the_context_settles_a_sense(everyday, text, word, meaning):
    assert [sense.sense for sense in everyday.senses(text)[word] if sense.settled] == ([meaning] if meaning else [])


def test_without_context_a_sense_is_as_likely_as_it_is_common(memory):
    for scene, sense in [("cave", "animal"), ("attic", "animal"), ("pitch", ("club", "hits a ball"))]:
        memory.learn(scene, ["bat"], senses={"bat": sense})
    animal, club = memory.senses("bats")["bat"]
    assert (animal.probability, animal.prior, club.gloss) == (pytest.approx(2 / 3), 2 / 3, "hits a ball")


def test_unseen_photographs(shared):
    train, test = experiment("scenes").split()
    memory = taught(train)

    def right(count, **options):
        return 100 * np.mean([memory.identify(words[:count], **options)[0].scene == scene for scene, words in test])

    assert (right(5, method="wave"), right(5, method="exact")) == pytest.approx((35.0, 4.7), abs=0.05)
    assert right(1) >= 27.5 and right(3) >= 41 and right(5) >= 48.5 and right(None) >= 57
    assert right(None, complete=True) >= 61
