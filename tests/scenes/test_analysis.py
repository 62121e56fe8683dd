import math

import pytest

from benchmarks.scenes import random_dictionary, taught
from wixkb import WixkbError
from wixkb.reports.scene_analysis import analysis_page
from wixkb.scenes import theoretical_recall


def test_the_theory_is_the_papers_formula():
    assert theoretical_recall(5, 30, 8, 3) == pytest.approx((1 - math.comb(27, 5) / math.comb(30, 8)) ** 4)


def test_a_random_dictionary_of_the_papers_size_follows_the_theory():
    analysis = taught(random_dictionary()).analyze()
    assert analysis.self_information == pytest.approx(8.58, abs=0.01)
    for step in analysis.recall:
        error = math.sqrt(step.theory * (1 - step.theory) / analysis.trials)
        assert step.exact == pytest.approx(step.theory, abs=3 * error + 0.001)
    assert analysis.overlap["words"][3] == pytest.approx(analysis.overlap["theory"][3], abs=0.01)
    assert sum(step.mutual_information for step in analysis.recall) == pytest.approx(analysis.self_information)


def test_a_dictionary_small_enough_to_check_by_eye(memory):
    memory.learn("a", ["shared", "top of tree"])
    memory.learn("b", ["shared", "cup of tea"])
    analysis = memory.analyze()
    one, two = analysis.recall
    assert (one.exact, one.conditional_entropy) == pytest.approx((0.5, 0.5), abs=0.05)
    assert (two.default, two.wave, two.exact, two.conditional_entropy) == (1, 1, 1, 0)
    assert (analysis.words, analysis.simple_words, analysis.trivial_words) == (3, 6, 1)
    assert analysis.words_per_scene == {2: 2} and analysis.scenes_per_word == {1: 2, 2: 1}
    assert analysis.weights == {0.5: 2, 1.0: 2} and set(analysis.words_to_single_out) == {1, 2}
    assert [analysis.overlap[way] for way in ("words", "simple_words", "without_trivial_words")] == [
        {1: 1},
        {2: 1},
        {1: 1},
    ]
    assert memory.analyze() == analysis != memory.analyze(seed=1)


@pytest.mark.filterwarnings("error", "ignore::ResourceWarning")  # Those are of bases that other tests dropped.
@pytest.mark.parametrize("scenes", ["a", "ab"])
def test_the_smallest_dictionaries_still_make_a_page(memory, scenes):
    for scene in scenes:
        memory.learn(scene, ["the"])
    page = analysis_page(memory.analyze(trials=5), "<script>")
    assert page.count('src="data:image/svg+xml') == 7
    assert "<script" not in page and "&lt;script&gt;" in page


def test_an_empty_dictionary_cannot_be_analysed(memory):
    with pytest.raises(WixkbError, match="no scenes"):
        memory.analyze()


def test_wordnet_topics_are_recalled_from_five_words(shared, memory):
    memory.learn_table(shared / "data/scenes/wordnet_topics.tsv", scene="topic", sense="word_synset")
    five = memory.analyze(trials=200).recall[4]
    assert min(five.default, five.wave) >= 0.9
