"""A knowledge base of each released format opens whole, and answers as it did. Never remake these files."""

import json
import shutil
from pathlib import Path

import pytest

from tests.drawings import TWINS, examples
from wixkb import KnowledgeBase, parse_case

HERE = Path(__file__).parent


def observed(kb):
    answers = kb.classify([*examples(TWINS, 1, seed=7, wobble=0.04)[0], parse_case("(chases fox hen)")])
    summary = kb.info()
    return {
        "labels": [answer.label for answer in answers],
        "similarities": [answer.similarity for answer in answers],
        "counts": {name: summary[name] for name in ("examples", "generalizations", "outliers", "labels", "scenes")},
        "examples": [[example.id, example.label, example.source] for example in kb.examples()],
        "statements": str(kb.pool("hunt").generalizations[0]),
        "facts": [list(fact) for fact in kb.facts()],
        "scene": kb.scenes.identify(["sink", "towel"])[0].scene,
    }


@pytest.mark.parametrize("version", [1])
def test_a_released_format_opens_with_the_same_answers_and_can_be_taught(version, tmp_path):
    expected = json.loads((HERE / f"format-{version}.json").read_text())
    expected["similarities"] = pytest.approx(expected["similarities"], abs=0.01)
    path = shutil.copy(HERE / f"format-{version}.wixkb", tmp_path)
    with KnowledgeBase(path) as kb:
        assert observed(kb) == expected
        # Forgetting replays the label from its stored examples, which must still encode as they did.
        (added,) = kb.learn(examples(TWINS, 1, seed=8)[0][0], "b").added
        kb.forget(example=added.id)
    with KnowledgeBase(path) as kb:
        assert observed(kb) == expected
