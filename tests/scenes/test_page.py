import pytest

from wixkb import WixkbError

ROUND = {"sun": 0.4, "plate": 0.35, "ball": 0.25}


def test_the_same_drawing_takes_the_label_that_suits_its_company(everyday):
    supper = everyday.rerank([{"fork": 0.9, "rake": 0.1}, {"Knives": 1.0}, {"napkin": 1.0}, ROUND])
    games = everyday.rerank([{"kite": 0.9, "umbrella": 0.1}, {"swing": 1.0}, ROUND])
    assert (supper.objects[-1].label, supper.objects[-1].label_alone) == ("plate", "sun")
    assert (games.scenes[0].scene, games.objects[-1].label) == ("playground", "ball")
    assert sum(games.objects[-1].probabilities.values()) == pytest.approx(1)
    assert games.scenes[0].contributions["swing"] > 0


def test_a_page_and_its_drawings_may_be_unsure(everyday):
    supper = everyday.rerank([{"stove": 1.0}, {"kettle": 1.0}, {"fork": 0.5, "rake": 0.5}, {"knife": 0.1}])
    assert not supper.unsure and [seen.unsure for seen in supper.objects] == [False, False, False, True]
    assert everyday.rerank([{"priest": 1.0}, {"altar": 1.0}, {"bell": 1.0}]).unsure
    assert everyday.rerank([{"stove": 0.1}, {"kettle": 0.1}]).to_json()["unsure"]


def test_a_clear_drawing_keeps_its_label_in_the_wrong_scene(everyday):
    page = everyday.rerank([{"stove": 1.0}, {"kettle": 1.0}, {"anchor": 0.98, "fork": 0.02}])
    assert (page.scenes[0].scene, page.objects[-1].label) == ("kitchen", "anchor")


@pytest.mark.parametrize("stranger", ["dragon", 7, "coffee"])
def test_an_unknown_label_is_not_penalised(everyday, stranger):
    page = everyday.rerank([{"stove": 1.0}, {"kettle": 1.0}, {stranger: 0.4, "fork": 0.3, "anchor": 0.3}])
    assert page.objects[-1][:4] == (stranger, 0.4, stranger, 0.4)
    assert page.unknown_words == [str(stranger)]


def test_with_no_known_label_there_is_no_scene(everyday):
    page = everyday.rerank([{"dragon": 0.9, "fork": 0.1}])
    assert (page.scenes, page.objects[0].probabilities) == ([], {"dragon": 0.9, "fork": 0.1})
    assert everyday.rerank([]) == ([], [], [])


@pytest.mark.parametrize("drawing", [{}, {"fork": -1.0}, {"fork": 90}, {"fork": float("nan")}])
def test_scores_that_are_not_probabilities_are_refused(everyday, drawing):
    with pytest.raises(WixkbError, match="probabilities"):
        everyday.rerank([drawing])


def test_a_doubtful_twin_gives_way_but_a_crowd_does_not(memory):
    memory.learn("orchard", ["tree", "ladder"])
    sure, doubtful = {"tree": 1.0}, {"tree": 0.55, "ladder": 0.45}
    assert memory.rerank([sure, doubtful]).objects[-1].label == "ladder"
    assert memory.rerank([sure] * 200 + [doubtful]).objects[-1].label == "tree"
