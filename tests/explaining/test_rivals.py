import json

import wixkb
from tests.drawings import PLAIN, examples

STEM, TOP, MIDDLE, BOTTOM = [(0.2, 0), (0.2, 1)], [(0.2, 0), (0.8, 0)], [(0.2, 0.5), (0.7, 0.5)], [(0.2, 1), (0.8, 1)]
LETTERS = {"E": [STEM, TOP, MIDDLE, BOTTOM], "F": [STEM, TOP, MIDDLE], "O": PLAIN["ring"], "Y": PLAIN["Y"]}


def test_an_e_is_told_from_its_nearest_rival_by_its_bottom_bar(command):
    with wixkb.KnowledgeBase("letters.wixkb") as kb:
        kb.learn(*examples(LETTERS, 3, wobble=0.005))
    nearest, *others = json.loads(command("rivals", "letters.wixkb", "E", "--json").out)["rivals"]
    assert nearest["label"] == "F"
    assert nearest["differences"][0] == {"what": "a horizontal stroke at the bottom", "share": 1, "rival_share": 0}
    assert {other["label"] for other in others} == {"O", "Y"}
    assert (
        "0% of its examples have a horizontal stroke at the bottom, against 100%"
        in command("rivals", "letters.wixkb", "F").out
    )


def test_a_label_and_its_generalisations_are_told_in_plain_words(command):
    (ees, _), (effs, _) = examples({"E": LETTERS["E"]}, 9, wobble=0.005), examples({"F": LETTERS["F"]}, 1, wobble=0.005)
    with wixkb.KnowledgeBase("letters.wixkb") as kb:
        kb.learn(ees + effs, "E", threshold=0.5)
        habits = dict(kb.habits("E"))
        assert dict(kb.habits(kb.pool("E").generalizations[0])) == habits
    assert (habits["a horizontal stroke at the top"], habits["a horizontal stroke at the bottom"]) == (1, 0.9)
    printed = command("generalizations", "letters.wixkb", "E").out
    assert "Nine in ten have a horizontal stroke at the bottom." in printed and "nextFragment" not in printed
    assert "nextFragment" in command("generalizations", "letters.wixkb", "E", "--statements").out


def test_descriptions_differ_by_predicates_and_a_label_with_nothing_in_common_is_no_rival():
    kb = wixkb.KnowledgeBase()
    stories = ["(chases cat mouse) (eats cat mouse)", "(chases dog ball) (returns dog ball)", "(orbits moon planet)"]
    kb.learn(map(wixkb.parse_case, stories), ["hunt", "play", "sky"])
    (rival,) = kb.rivals("hunt")
    assert (rival.label, rival.differences) == ("play", [("`returns`", 0, 1), ("`eats`", 1, 0)])
