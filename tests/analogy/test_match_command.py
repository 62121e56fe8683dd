import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "docs/examples"


@pytest.fixture
def run(command):
    return lambda *options, target=EXAMPLES / "heat.dgr": command("match", EXAMPLES / "water.dgr", target, *options)


def test_the_default_output_is_for_a_person(run):
    lines = [" ".join(line.split()) for line in run().out.splitlines()]
    assert lines[0].startswith("Mapping 1 of 2, water-flow to heat-flow: score 0.1051")
    assert "water <-> heat" in lines
    assert "(cause (flows heat soup hand spoon) (falls (temperature soup)))" in lines


def test_json_can_be_handed_back_as_a_users_mapping(run, tmp_path):
    (tmp_path / "mine.json").write_text(run("--json").out)
    found = json.loads((tmp_path / "mine.json").read_text())["mappings"][0]
    (checked,) = json.loads(run("--mapping", tmp_path / "mine.json", "--json").out)["mappings"]
    assert checked["score"] == pytest.approx(found["score"])
    assert (checked["expressions"], checked["inferences"]) == (found["expressions"], found["inferences"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('[["water", "heat"], ["water", "soup"]]', "One-to-one is broken"),
        ('{"entities": [["water"]]}', "is not a mapping"),
        ('{\n"entities": [,', "line 2: this is not JSON"),
    ],
)
def test_a_bad_mapping_file_is_explained(run, tmp_path, content, message):
    (tmp_path / "mine.json").write_text(content)
    status, _, err = run("--mapping", "mine.json")
    assert status == 1 and message in err


def test_constraints_and_questions(run):
    output = run("--require", "water=soup", "--why-not", "(pressure tank) (temperature soup)").out
    assert "The pair of water and soup is in the way" in output
    assert "required(water, soup)" in run("--require", "Water Soup", "--why", "water soup", "--proof").out
    assert run("--require", "water").status == 2


def test_why_not_is_answered_where_nothing_matches(run, tmp_path):
    (tmp_path / "song.dgr").write_text("(sings lark)")
    output = run("--why", "(liquid water) (sings lark)", target=tmp_path / "song.dgr").out
    assert output.startswith("No mapping")
    assert "different predicates" in output
