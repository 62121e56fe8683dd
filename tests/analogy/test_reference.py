"""Agreement with the answers recorded from Northwestern's SME v4."""

import json
from functools import cache

import pytest

from wixkb import check_mapping, match, read_case, read_vocabulary
from wixkb.analogy.sme.scores import self_score

vocabulary_at = cache(read_vocabulary)


@cache
def case_at(path, vocabulary):
    return read_case(path, vocabulary_at(vocabulary))


def cases_of(shared, pair):
    return [case_at(shared / "sme" / pair[side], shared / "sme" / pair["vocabulary"]) for side in ("base", "target")]


@pytest.mark.parametrize("name", ["reference", "random", "hard"])
def test_recorded_mappings_rescore_and_the_search_does_as_well(shared, name):
    for pair in json.loads((shared / f"sme/{name}.json").read_text())["pairs"]:
        base, target = cases_of(shared, pair)
        assert self_score(base) == pytest.approx(pair["base_self_score"], abs=1e-9), pair["name"]
        goal = max(pair["best_score"], pair.get("planted", {}).get("score", 0))
        assert match(base, target)[0].score >= goal - 1e-9, pair["name"]
        for recorded in pair["mappings"]:
            mapping = check_mapping(base, target, recorded["entities"] + recorded["expressions"])
            assert mapping.score == pytest.approx(recorded["score"], abs=1e-9), pair["name"]
            if not recorded["flaws"]:
                assert mapping.inferences == recorded["inferences"], pair["name"]
                assert mapping.reverse_inferences == recorded["reverse_inferences"], pair["name"]


def test_constrained_runs_agree(shared):
    answers = json.loads((shared / "sme/reference.json").read_text())
    pairs = {pair["name"]: pair for pair in answers["pairs"]}
    for run in answers["constrained"]:
        best, recorded = match(*cases_of(shared, pairs[run["pair"]]), **run["constraints"])[0], run["mappings"][0]
        assert best.score == pytest.approx(recorded["score"], abs=1e-9)
        assert (sorted(map(list, best.entities)), best.inferences) == (recorded["entities"], recorded["inferences"])
