import numpy as np
import pytest

from tests.drawings import TWINS, examples
from wixkb import GeneralizationPool, WixkbError, parse_case
from wixkb.cases import format_term
from wixkb.ink import to_drawing
from wixkb.sketch.fragments.level import FragmentLevel


def hunt(hunter, *more):
    return parse_case([f"(cause (Hungry {hunter}) (chases {hunter} mouse))", *more], name=hunter)


def probabilities(pool):
    (generalization,) = pool.generalizations
    return {format_term(term): probability for term, probability in generalization.statements()}


CORE = "(cause (Hungry skolem-1) (chases skolem-1 mouse))"


def test_the_first_merge_gives_ones_and_halves_and_later_ones_frequencies():
    pool = GeneralizationPool(0.8)
    assert not pool.add(hunt("cat", "(Furry cat)")).merged
    assert pool.add(hunt("owl", "(Winged owl)")).merged_with.members == ("cat",)
    assert probabilities(pool) == {CORE: 1.0, "(Furry skolem-1)": 0.5, "(Winged skolem-1)": 0.5}
    pool.add(hunt("fox", "(Furry fox)"))
    assert probabilities(pool) == {CORE: 1.0, "(Furry skolem-1)": 2 / 3, "(Winged skolem-1)": 1 / 3}
    assert pool.generalizations[0].members == ("cat", "owl", "fox")
    assert pool.generalizations[0].skolems == ("skolem-1",)


def test_a_statement_goes_with_its_entities_once_it_is_rarer_than_the_pruning_probability():
    pool = GeneralizationPool(0.8, pruning=0.25)
    for case in (hunt("cat", "(wears cat bell)"), hunt("owl"), hunt("fox"), hunt("stoat")):
        pool.add(case)
    assert probabilities(pool) == {CORE: 1.0, "(wears skolem-1 bell)": 0.25}
    pool.add(hunt("snake"))
    assert probabilities(pool) == {CORE: 1.0}
    assert "bell" not in pool.generalizations[0].case.entities


def test_an_example_below_the_threshold_is_an_outlier():
    pool = GeneralizationPool(0.9)
    pool.add(hunt("cat"))
    result = pool.add(parse_case("(chases dog ball)", name="play"))
    assert not result.merged
    assert 0 < result.similarity < 0.9
    assert [case.name for case in pool.outliers] == ["cat", "play"]


def test_a_part_is_listed_when_more_examples_had_it_than_the_whole():
    pool = GeneralizationPool(0.1)
    pool.add(hunt("cat"))
    pool.add(parse_case("(chases pup mouse)", name="pup"))
    assert probabilities(pool) == {CORE: 0.5, "(chases skolem-1 mouse)": 1.0}


def test_different_functions_that_align_become_a_skolem_function():
    declared = "(defpredicate pressure (x) function) (defpredicate heat (x) function)"
    pool = GeneralizationPool(0.5)
    pool.add(parse_case(f"{declared} (greater (pressure tank) (pressure pipe))"))
    pool.add(parse_case(f"{declared} (greater (heat tea) (heat air))"))
    assert probabilities(pool) == {"(greater (skolem-function-1 skolem-1) (skolem-function-1 skolem-2))": 1.0}


def test_an_unaligned_entity_is_not_confused_with_its_namesake():
    pool = GeneralizationPool(0.1)
    pool.add(parse_case("(cause (pushes a b) (Moves b)) (Red c)"))
    pool.add(parse_case("(cause (pushes a b) (Moves b)) (Loud c)"))
    assert probabilities(pool) == {"(cause (pushes a b) (Moves b))": 1.0, "(Red c)": 0.5, "(Loud skolem-1)": 0.5}


def test_sketches_generalise_to_skolem_fragments_with_frequencies():
    cases = [FragmentLevel().view(to_drawing(each).ink).case for each in examples({"b": TWINS["b"]}, 6)[0]]
    pool = GeneralizationPool(0.6)
    for case in cases:
        pool.add(case)
    (generalization,) = pool.items
    assert generalization.skolems == generalization.case.entities
    sixths = np.array([probability for _, probability in generalization.statements()]) * 6
    assert set(sixths.round(9)) == {2, 3, 4, 5, 6}
    with pytest.raises(WixkbError, match="pool of its own"):
        pool.add(hunt("cat"))


def test_a_threshold_outside_zero_to_one_is_refused():
    with pytest.raises(WixkbError, match="from 0 to 1, not 90"):
        GeneralizationPool(90)
