import itertools
import pickle
import random
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.planted import flat_pair, nested_pair
from wixkb import InconsistentMapping, WixkbError, check_mapping, match, parse_case
from wixkb.analogy.sme.matching import align
from wixkb.analogy.sme.scores import self_score
from wixkb.cases import AttributeScheme, Case, PackedAttributes, Predicate, Vocabulary

ANIMALS = parse_case("(cause (greater (speed hare) (speed tortoise)) (outruns hare tortoise)) (owns farmer hare)")
VEHICLES = parse_case("(cause (greater (power car) (power van)) (outruns car van))")
POT = parse_case(
    "(greater (width pot) (width cup)) (cause (greater (level pot) (level cup)) (pours pot cup)) (hot pot)"
)
STOVE = parse_case("(greater (heat stove) (heat pan)) (pours stove pan) (hot pan)")


def test_the_worked_example():
    (mapping,) = match(ANIMALS, VEHICLES)
    assert mapping.score == pytest.approx(0.7331, abs=1e-12)
    assert (self_score(ANIMALS), self_score(VEHICLES)) == pytest.approx((0.747, 0.7385))
    assert mapping.normalized_score == pytest.approx(0.98700774)
    assert mapping.normalized("base") == pytest.approx(0.7331 / 0.747)
    assert mapping.entities == [("hare", "car"), ("tortoise", "van")]
    assert mapping.functions == [("speed", "power")]
    assert len(mapping.expressions) == 5
    assert (mapping.inferences, mapping.reverse_inferences) == (["(owns (:skolem farmer) car)"], [])


def test_of_two_equal_readings_the_one_inside_a_larger_system_comes_first():
    first, second = match(POT, STOVE)
    assert first.score == pytest.approx(second.score)
    assert (first.functions, second.functions) == ([("level", "heat")], [("width", "heat")])


def test_cases_with_nothing_in_common_have_no_mapping():
    empty = Case.from_facts([], Vocabulary())
    assert match(ANIMALS, parse_case("(sings lark)")) == match(empty, empty) == match(ANIMALS, empty) == []
    assert align(empty, ANIMALS).normalized_score == 0


def test_a_repeated_argument_counts_once():
    assert match(parse_case("(likes a a)"), parse_case("(likes b b)"))[0].score == pytest.approx(0.0045)


def test_a_ubiquitous_predicate_starts_no_match_and_no_inference():
    common = "(defpredicate = (a b) relation) (defubiquitous-predicate =)"
    assert match(parse_case(common + "(= a b)"), parse_case(common + "(= c d)")) == []
    (mapping,) = match(parse_case(common + "(not (= a b)) (= b a)"), parse_case(common + "(not (= c d))"))
    assert (len(mapping.expressions), mapping.inferences) == (2, [])


@pytest.mark.parametrize("conjunct", ["(p {0}{1})", "{0}{1}", "(next {0}{1} {0}{2})", "(or (p {0}{1}) (q {0}{2}))"])
def test_a_wide_commutative_fact_follows_its_context(conjunct):
    def case(prefix, order):
        conjuncts = " ".join(conjunct.format(prefix, i, (i + 1) % 12) for i in order)
        return parse_case(f"(cause (and {conjuncts}) (done)) " + " ".join(f"(mark{i} {prefix}{i})" for i in range(12)))

    best = match(case("b", range(12)), case("t", random.Random(1).sample(range(12), 12)))[0]
    assert best.normalized_score == pytest.approx(1)


def test_the_deepest_fact_allowed_matches_and_projects():
    deep = "(not " * 198 + "(hot {})" + ")" * 198
    best = match(parse_case(f"(cause {deep.format('a')} (ok a))"), parse_case(deep.format("b")))[0]
    assert best.inferences == [f"(cause {deep.format('b')} (ok b))"]
    assert best.why("a", "b").text.count("\n") > 198
    assert best.why("a", "b").as_dict()["rule"] == "corresponds"


@pytest.mark.parametrize("seed", range(30))
def test_every_mapping_passes_prologs_check_and_has_prologs_score(seed):
    pair = nested_pair(seed, 6 + seed, commutative=seed % 2 == 0) if seed % 3 else flat_pair(seed, 20 + 2 * seed, 2, 4)
    for target in (pair.target, nested_pair(seed + 100, 20, True).target):
        mappings = match(pair.base, target)
        assert len({mapping.pairs.tobytes() for mapping in mappings}) == len(mappings) <= 3
        assert all(a.score >= b.score - 1e-9 for a, b in itertools.pairwise(mappings))
        for found in [*mappings, align(pair.base, target)]:
            assert check_mapping(pair.base, target, found.pairs, complete=False).score == pytest.approx(found.score)
    assert match(pair.base, pair.target)[0].score >= check_mapping(*pair).score - 1e-9


def test_the_search_is_deterministic_and_finds_a_large_planted_mapping():
    first, again = (match(*flat_pair(7, 170, 2, 0)[:2])[0] for _ in range(2))
    assert first.entities == again.entities
    assert set(first.entities) == set(flat_pair(7, 170, 2, 0).renaming)


def test_constraints():
    assert match(POT, STOVE, excluded=[("level", "heat")])[0].functions == [("width", "heat")]
    assert match(POT, STOVE, required={"width": "heat"})[0].functions == [("width", "heat")]
    assert match(POT, STOVE, identical_functions=True)[0].top_expressions == [("(pours pot cup)", "(pours stove pan)")]
    assert match(POT, STOVE, required=[("pot", "pan")])[0].expressions == [("(hot pot)", "(hot pan)")]
    unproposed = match(POT, STOVE, required=[("cup", "stove")], excluded=[("pot", "pan")])[0]
    assert (unproposed.entities, unproposed.score) == ([("cup", "stove")], 0)


def test_a_required_expression_brings_its_arguments_in_the_best_order():
    base, target = parse_case("(and (p a) (p b)) (r a b)"), parse_case("(and (p x) (p y)) (r y x)")
    best = match(base, target, required=[("(and (p a) (p b))", "(and (p x) (p y))")])[0]
    assert best.normalized_score == pytest.approx(1)


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        ({"required": [("pots", "pan")]}, "has no 'pots'. Did you mean 'pot'"),
        ({"required": [("pot", "pan"), ("cup", "pan")]}, "pan would have two partners"),
        ({"required": [("level", "heat"), ("width", "heat")]}, "heat would have two partners"),
        ({"required": [("pot", "pan")], "excluded": [("pot", "pan")]}, "both required and excluded"),
        ({"required": [("level", "heat")], "identical_functions": True}, "cannot be identical"),
        ({"required": [("(hot pot)", "(heat pan)")]}, "different predicates"),
        ({"required": [("level", "pan")]}, "Only one of"),
        ({"required": ("pot", "pan")}, "is not a pair"),
    ],
)
def test_impossible_constraints_are_refused(constraints, message):
    with pytest.raises(WixkbError, match=message):
        match(POT, STOVE, **constraints)


def test_minimal_ascension_pairs_close_relatives_inside_a_larger_match():
    base = parse_case("(genlPreds kicks hits) (cause (kicks ann ball) (moves ball))")
    target = parse_case("(genlPreds bats hits) (cause (bats bob stone) (moves stone))")
    stranger = parse_case("(genlPreds sings says) (cause (sings bob stone) (moves stone))")
    assert match(base, target)[0].functions == match(base, stranger, minimal_ascension=True)[0].functions == []
    best = match(base, target, minimal_ascension=True)[0]
    assert best.functions == [("kicks", "bats")]
    assert "both fall under hits" in best.why("ann", "bob").text


def test_a_users_mapping_is_completed_and_scored():
    facts = [(next(ANIMALS.facts()), next(VEHICLES.facts()))]
    assert check_mapping(ANIMALS, VEHICLES, facts).score == pytest.approx(0.7331)
    assert check_mapping(ANIMALS, VEHICLES, {"hare": "car", "tortoise": "van"}).score == pytest.approx(0.7331)
    assert check_mapping(ANIMALS, VEHICLES, {"hare": "van", "tortoise": "car"}).score == 0


@pytest.mark.parametrize(
    ("pairs", "rule"),
    [
        ([("pot", "stove"), ("pot", "pan")], "two_partners"),
        ([("(level pot)", "(heat stove)"), ("(width cup)", "(heat pan)")], "two_partners"),
        ([("pot", "stove"), ("(hot pot)", "(hot pan)")], "argument_pair_missing"),
        ([("(hot pot)", "(heat pan)")], "predicates_differ"),
        ([("(hot pot)", "(pours stove pan)")], "argument_counts_differ"),
        ([("pot", "(hot pan)")], "entity_with_expression"),
    ],
)
def test_a_users_mapping_is_told_the_rule_that_it_breaks(pairs, rule):
    with pytest.raises(InconsistentMapping) as caught:
        check_mapping(POT, STOVE, pairs)
    assert caught.value.explanation.rule == rule
    assert str(pickle.loads(pickle.dumps(caught.value))) == caught.value.explanation.sentence


def test_a_mapping_survives_pickling():
    assert pickle.loads(pickle.dumps(match(ANIMALS, VEHICLES)[0])).inferences == ["(owns (:skolem farmer) car)"]


def sketch(seed, names):
    table = np.random.default_rng(seed).random((5, len(names))) < 0.3
    facts = [("next", f"e{i}", f"e{i + 1}") for i in range(4)]
    case = Case.from_facts(facts, Vocabulary.of([Predicate("next")]))
    return replace(case, attributes=PackedAttributes.pack(AttributeScheme(names, 3), table))


@pytest.mark.parametrize("rules", ["literal-similarity", "analogy"])
@pytest.mark.parametrize("other", ["alike", "another scheme", "written out"])
def test_packed_attributes_count_as_roots(rules, other):
    names = tuple(f"A{number}" for number in range(70))
    base, target = sketch(1, names), sketch(2, names[::-1] if other == "another scheme" else names)
    target = target.unpacked() if other == "written out" else target
    packed, plain = match(base, target, rules=rules)[0], match(base.unpacked(), target.unpacked(), rules=rules)[0]
    assert (packed.score, packed.normalized_score) == pytest.approx((plain.score, plain.normalized_score))
    assert (packed.expressions, packed.inferences) == (plain.expressions, plain.inferences)
    assert check_mapping(base, target, packed.pairs, rules=rules).score == pytest.approx(plain.score)
    quick = align(base, target, rules)
    assert check_mapping(base, target, quick.pairs, rules=rules).score == pytest.approx(quick.score)


@pytest.mark.parametrize("steps", [{"next": 1}, {"right": 1, "down": 8}], ids=["chain", "lattice"])
def test_a_regular_structure_maps_whole_onto_a_shuffled_copy(steps):
    links = [(name, place, place + step) for name, step in steps.items() for place in range(64 - step)]
    base, target = (parse_case(random.Random(seed).sample(links, len(links))) for seed in (1, 2))
    assert match(base, target)[0].normalized_score == pytest.approx(1)
