import json
import re
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

import wixkb
from tests.digits import digits
from tests.explaining.drawings import FIXED, STROKES, draw, taught
from wixkb.ink import Drawing, to_drawing
from wixkb.support.resources import resource_folder

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
SETTINGS = {
    "examples": {},
    "generalisations": {"threshold": 0.6},
    "varied": {"pose": "evened", "detail": "fine", "mirror": True, "turn": True},
    "paper": {"preset": "paper", "threshold": 0.9},
}


@pytest.fixture(scope="module", params=SETTINGS)
def kb(request):
    with taught(STROKES, **SETTINGS[request.param]) as base:
        base.learn([draw("ring", seed) for seed in range(4, 7)], "ring")  # Unequal counts are corrected for.
        yield base


def told(explanation, kind):
    return [each.part for each in explanation if each.kind == kind]


@pytest.mark.parametrize("name", STROKES)
def test_parts_and_remindings_add_up_to_the_scores_that_decided(kb, name):
    explanation, memory = kb.explain(draw(name), against="plus"), kb.memory()
    decided = memory.recognizer.judge([memory.settings.case_of(to_drawing(draw(name)).ink)]).scores[0]
    scores = dict(zip(memory.labels, decided, strict=True))
    assert explanation.answer.to_json() == kb.classify([draw(name)])[0].to_json()
    assert sum(each.score for each in explanation.contributions) == pytest.approx(decided.max())
    assert sum(each.margin for each in explanation.contributions) == pytest.approx(
        decided.max() - scores[explanation.rival.label]
    )
    for standing in (explanation.winner, explanation.rival):
        assert sum(each.share for each in standing.remindings) == pytest.approx(scores[standing.label])


def test_prolog_gives_the_mapping_the_score_that_was_used(kb):
    explanation = kb.explain(draw("lollipop"))
    account = explanation.winner.account
    assert account.match.mapping.normalized_score == pytest.approx(account.reminding.fac_score)
    assert f"  {account.correspondences[0].text}" in explanation.proof()


@pytest.mark.parametrize(
    "picture",
    [
        np.pad(np.full((1, 1), 255, np.uint8), 20),
        np.pad(np.full((1, 180), 255, np.uint8), 20),
        np.pad(np.full((60, 60), 255, np.uint8), 20),
        np.pad(np.kron(np.ones((9, 9), np.uint8), np.pad(np.full((3, 3), 255, np.uint8), 7)), 9),
        draw([np.random.default_rng(0).uniform(0, 120, (60, 2))]),
    ],
    ids=["dot", "hairline", "block", "dots", "scribble"],
)
def test_awkward_drawings_are_explained(kb, picture):
    explanation = kb.explain(picture)
    assert sum(each.score for each in explanation.contributions) == pytest.approx(explanation.score)
    assert len({each.part for each in explanation.contributions}) == len(explanation.contributions)
    json.dumps(explanation.to_json(), allow_nan=False)
    assert "nan" not in explanation.svg


def test_says_what_is_shared():
    explanation = taught(["lollipop", "plus"]).explain(draw("lollipop"))
    loop, stick = explanation.correspondences
    assert {"closed loop", "round", "at the top"} <= set(loop.shared)
    assert {"stroke", "upright", "at the bottom"} <= set(stick.shared)
    assert "Both have a round closed loop at the top (1) and an upright stroke at the bottom (2)." in str(explanation)
    assert explanation.differences == []


def test_the_first_sentence_gives_the_likeness_that_was_weighed_and_the_sums_are_kept_apart(kb):
    explanation = kb.explain(draw("lollipop"))
    verdict, answer = explanation.paragraphs[0], explanation.answer
    assert verdict.startswith("This is 'lollipop'") and ". " not in verdict
    assert f"it is {answer.similarity:.0%} like" in verdict
    assert not re.search(r"\d\.\d", explanation.text)
    assert f"{explanation.score:.2f}" in explanation.sums[0] and f"{answer.confidence:.0%}" in explanation.sums[-1]


def test_the_words_use_only_marks_and_colours_that_the_picture_has(kb):
    for name in STROKES:
        explanation = kb.explain(draw(name))
        for words, standing in zip(explanation.paragraphs[1:], (explanation.winner, explanation.rival), strict=True):
            marks = re.findall(r"\((\d+|[A-Z])\)", words)
            assert all(f">{mark}</text>" in standing.account.svg for mark in marks)
        assert "(1" in explanation.paragraphs[1]
        assert ("yellow" in explanation.text) == (explanation.winner.account.highlighted is not None)


def test_a_stranger_is_told_what_is_nearest_and_why_that_is_not_enough():
    kb = taught(["ee", "plus"])
    explanation = kb.explain(draw("ring"))
    answer, verdict = explanation.answer, explanation.paragraphs[0]
    assert f"none of the labels: the nearest is '{answer.label}', but it is only {answer.similarity:.0%}" in verdict
    assert answer.similarity < answer.needed and verdict.endswith(f"would have to be {answer.needed:.0%}.")
    assert "Why not" not in explanation.text and "Why not" in kb.explain(draw("ring"), against="ee").text


def test_parts_that_were_cut_otherwise_are_not_said_to_lack_nothing():
    (pictures, labels), kb, uneven = digits(0, 3), wixkb.KnowledgeBase(), 0
    kb.learn(pictures, labels)
    for explanation in map(kb.explain, digits(3, 5)[0]):
        if any(len(each.parts) != len(each.counterparts) for each in explanation.correspondences):
            uneven += not explanation.differences
            assert "Nothing is missing" not in explanation.text
    assert uneven


def test_the_bar_that_tells_e_from_f_is_found_every_way():
    kb = taught(["ee", "eff"])
    ee, eff = kb.explain(draw("ee")), kb.explain(draw("eff"))
    bar = "the horizontal stroke at the bottom"
    assert ee.contributions[0].part == ee.decisive.part == bar
    assert ee.decisive.label_without == "eff"
    assert told(ee.rival.account.differences, "extra") == [bar]
    assert told(eff.rival.account.differences, "missing") == [bar]


def test_erasing_the_decisive_part_does_what_it_says():
    kb = taught(["ee", "eff", "ell"])
    explanation = kb.explain(draw("ee"))
    figure = explanation.winner.account.figures[0]
    (answer,) = kb.classify([Drawing(figure.ink * (figure.pixel_owners != explanation.decisive.section))])
    assert answer.label == explanation.decisive.label_without != "ee"


@pytest.mark.parametrize(
    ("change", "pose"),
    [(np.fliplr, "mirrored"), (np.rot90, "turned a quarter anticlockwise"), (np.transpose, "mirrored and turned a")],
)
def test_a_varied_reminding_is_said_and_shown_so(change, pose):
    explanation = taught(["eff", "ring"], mirror=True, turn=True).explain(change(draw("eff")))
    assert f"when {pose}" in explanation.paragraphs[0] and pose in explanation.svg
    assert len(explanation.correspondences) == 3
    assert all(each.text.startswith("Both have") for each in explanation.correspondences)


def test_a_reminding_is_turned_as_far_as_the_encoder_turned_it():
    tilted = cv2.warpAffine(draw("lollipop"), cv2.getRotationMatrix2D((75, 75), 30, 1), (150, 150))
    explanation = taught(["lollipop", "ell"], pose="evened", turn=True).explain(tilted)
    assert explanation.winner.account.figures[1].pose in [f"turned {each}° anticlockwise" for each in (25, 30, 35)]


def test_against_a_label_that_never_came_to_mind():
    kb = taught(["ring", "lollipop", "ee", "eff", "plus"], preset="paper", threshold=1)
    explanation = kb.explain(draw("lollipop"), against="plus")
    assert (explanation.rival.remindings, explanation.rival.score) == ([], 0)
    assert "None of its examples" in str(explanation)
    assert 0 < explanation.rival.account.reminding.similarity < explanation.score
    assert "Where this has the round hole at the top" in explanation.paragraphs[2]


def test_against_the_answer_or_an_unknown_label():
    kb = taught(["ee", "eff", "ring"])
    assert kb.explain(draw("ee"), against="ring").rival.label == "ring"
    assert kb.explain(draw("ee"), against="ee").rival.label == "eff"
    with pytest.raises(wixkb.WixkbError, match="rang"):
        kb.explain(draw("ee"), against="rang")


def test_no_label_one_label_and_integer_labels():
    kb = wixkb.KnowledgeBase()
    with pytest.raises(wixkb.WixkbError, match="no drawings yet"):
        kb.explain(draw("ring"))
    kb.learn([draw("ring", 1)], [0], **FIXED)
    assert "Why not" not in str(kb.explain(draw("ring")))
    kb.learn([draw("plus", 1)], [4])
    found = kb.explain(draw("ring"), against=4).to_json()
    assert (found["label"], found["against"]["label"]) == (0, 4)


def test_the_account_follows_the_prolog_rules(tmp_path, monkeypatch):
    rules = shutil.copytree(resource_folder("rules"), tmp_path / "rules") / "account.pl"
    rules.write_text(rules.read_text().replace("close_likeness(0.6)", "close_likeness(1.1)"))
    monkeypatch.setenv("WIXKB_RULES_DIR", str(rules.parent))
    explanation = taught(["lollipop", "plus"]).explain(draw("lollipop"))
    assert explanation.correspondences == []
    assert len(told(explanation.differences, "extra")) == len(told(explanation.differences, "missing")) == 2


def test_a_description_is_explained_in_facts():
    kb = wixkb.KnowledgeBase()
    kb.learn([EXAMPLES / "water.dgr", wixkb.parse_case("(chases cat mouse)")], ["flow", "hunt"])
    explanation = kb.explain(EXAMPLES / "heat.dgr")
    best = wixkb.match(wixkb.read_case(EXAMPLES / "water.dgr"), wixkb.read_case(EXAMPLES / "heat.dgr"))[0]
    assert explanation.label == "flow" and explanation.svg is None
    assert [(*each.counterparts, *each.parts) for each in explanation.correspondences] == best.entities
    assert told(explanation.differences, "missing") == best.inferences
    assert told(explanation.differences, "extra") == ["(liquid soup)", "(metal spoon)"]
    assert explanation.contributions[0].part == "(greater (temperature soup) (temperature hand))"
    assert sum(each.score for each in explanation.contributions) == pytest.approx(explanation.score)
    assert any("is suggested by" in line for line in explanation.proof())


def test_a_generalisation_says_how_probable_an_inference_is():
    kb = wixkb.KnowledgeBase()
    stories = ["(chases cat mouse) (Hungry cat)", "(chases fox hen)"]
    kb.learn([wixkb.parse_case(each) for each in stories], "hunt", threshold=0.5)
    (inference,) = kb.explain(wixkb.parse_case("(chases owl vole)")).differences
    assert inference.text == "Missing: (Hungry owl) (50% probable)."
    unrelated = kb.explain(wixkb.parse_case("(buys cook tea)"))
    assert "mere guess" in str(unrelated) and "mere guess" in unrelated.to_html()
