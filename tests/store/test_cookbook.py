import pytest

from tests.store.helpers import values
from wixkb import KnowledgeBase
from wixkb.exchange.sparql.cookbook import recipes


@pytest.fixture(scope="module")
def answers(taught_file):
    """Each recipe's rows, from a copy in memory."""
    with KnowledgeBase() as kb:
        kb.import_(taught_file)
        yield {name: values(kb, recipe.query) for name, recipe in recipes().items()}, kb


def test_every_recipe_has_an_answer(answers):
    assert len(answers[0]) >= 10
    assert [name for name, rows in answers[0].items() if not rows] == []


def test_recipes_about_examples(answers):
    rows, kb = answers
    info = kb.info()
    assert {label: examples for label, examples, *_ in rows["labels"]} == info["labels"]
    assert sum(row[2] for row in rows["labels"]) == info["generalizations"]
    assert len(rows["never-generalised"]) == info["outliers"]
    assert ("zigzag", "zigzag-10.png", kb.examples("zigzag")[0].id) in rows["never-generalised"]
    assert (":digit", "eight", 4) in rows["kinds"]


def test_recipes_about_parts(answers):
    rows, _ = answers
    assert [row[:2] for row in rows["two-holes"]] == [("eight", f"eight-{number}.png") for number in range(4)]
    assert rows["holes-by-label"] == [("eight", 2, 4), ("ring", 1, 3)]
    assert ("eight", 4) in rows["stacked-parts"]
    assert {"eight", "cross"} <= {label for label, *_ in rows["joins"]}
    sides = {side.rpartition(":")[2] for label, side, _ in rows["joins"] if label == "cross"}
    assert "joinsAtLeft" in sides
    assert all(side.startswith("joinsAt") for side in sides)
    assert [label for label, kind, *_ in rows["typical-parts"] if kind.endswith(":Hole")] == ["eight", "ring"]
    of_eights = [statement for label, _, statement, _ in rows["nine-in-ten"] if label == "eight"]
    assert sum(statement.startswith("(Hole ") for statement in of_eights) == 2
    assert any(statement.startswith("(above ") for statement in of_eights)


def test_recipes_about_scenes_and_rules(answers):
    rows, _ = answers
    assert rows["scenes-of-word"] == [("bathroom", 1, 0.5), ("kitchen", 1, 0.5)]
    assert rows["rules"] == [(":mortal", 1)]
