import pytest

from wixkb import WixkbError, match, parse_case

BASE = parse_case(
    """(cause (greater (level pot) (level cup)) (pours pot cup)) (hot pot) (owns cook (level pot))
       (likes cook cook) (not (hot cup)) (or (hot pot) (big cup))"""
)
TARGET = parse_case(
    """(greater (heat stove) (heat pan)) (pours stove pan) (hot pan) (likes chef guest) (not (big pan))
       (or (hot pan) (pours stove pan))"""
)


def rules_of(explanation):
    return [explanation.rule, *(rule for premise in explanation.premises for rule in rules_of(premise))]


@pytest.fixture(scope="module")
def best():
    return match(BASE, TARGET)[0]


def test_why_follows_the_arguments_up_to_an_identical_predicate(best):
    proof = best.why("(level cup)", "(heat pan)")
    assert rules_of(proof) == ["corresponds", "both_functions", "arguments_of", "identicality"]
    assert proof.tree.splitlines()[:2] == ["corresponds((level cup), (heat pan))", "  both_functions(level, heat)"]
    assert proof.text.startswith("(level cup) corresponds to (heat pan).\nlevel and heat are both functions")
    assert "predicates_of" in rules_of(best.why("level", "heat"))


@pytest.mark.parametrize(
    ("base", "target", "reasons"),
    [
        ("pot", "pan", ["in_the_way", "corresponds"]),
        ("(level pot)", "(heat pan)", ["in_the_way"]),
        ("(hot pot)", "(heat pan)", ["predicates_differ"]),
        ("(not (hot cup))", "(not (big pan))", ["would_need", "predicates_differ"]),
        ("(likes cook cook)", "(likes chef guest)", ["two_partners"]),
        ("cook", "(hot pan)", ["entity_with_expression"]),
        ("(or (hot pot) (big cup))", "(or (hot pan) (pours stove pan))", ["no_partner"]),
        ("owns", "likes", ["not_proposed"]),
    ],
)
def test_why_not_names_the_rule_or_the_rival(best, base, target, reasons):
    assert rules_of(best.why_not(base, target))[: 1 + len(reasons)] == ["does_not_correspond", *reasons]


def test_why_not_traces_a_fact_to_both_rivals_of_its_arguments():
    best = match(parse_case("(pours pot cup) (hot pot)"), parse_case("(pours stove pan) (hot pan)"))[0]
    (need,) = best.why_not("(hot pot)", "(hot pan)").premises
    assert (need.rule, need.items[2:]) == ("would_need", ("pot", "pan"))
    assert {rival.items[2:] for rival in need.premises} == {("pot", "stove"), ("cup", "pan")}


def test_constraints_are_given_as_reasons():
    assert "excluded" in rules_of(match(BASE, TARGET, excluded=[("pot", "pan")])[0].why("(hot pot)", "(hot pan)"))
    assert "required" in rules_of(match(BASE, TARGET, required=[("cook", "chef")])[0].why("cook", "chef"))
    assert "identical_functions" in rules_of(match(BASE, TARGET, identical_functions=True)[0].why("level", "heat"))


def test_the_parts_of_the_score_add_up(best):
    parts = [float(premise.items[2]) for premise in best.explain_score().premises]
    assert sum(parts) == pytest.approx(best.score)
    assert parts == sorted(parts, reverse=True)


def test_an_inference_rests_on_mapped_parts_and_conjectures_the_rest():
    best = match(BASE, TARGET, excluded=[("cook", "chef"), ("cook", "guest")])[0]
    proof = best.explain_inference("(owns (:skolem cook) (heat stove))")
    assert [(each.rule, each.items) for each in proof.premises] == [
        ("anchor", ("(level pot)", "(heat stove)")),
        ("skolem", ("cook",)),
    ]
    with pytest.raises(WixkbError, match="not an inference"):
        best.explain_inference("(hot chef)")


def test_names_stay_text_in_prolog():
    odd = "it's \"é😀\\ {0}). halt. \n"
    best = match(parse_case([("r", "a"), (odd, "a")]), parse_case("(r b)"))[0]
    assert best.inferences == [f"({odd} b)"]
    assert odd in best.why(odd, "r").text
