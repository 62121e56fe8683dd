import json
from xml.dom import minidom

import pytest

from wixkb import Diagram, KnowledgeBase, compare


def diagram(labels, links=(), wires=(), **notes):
    symbols = [
        {"id": name, "label": label, "box": [40 * n, 30 * (n % 2), 20, 20]} | notes.get(name, {})
        for n, (name, label) in enumerate(labels.items())
    ]
    return Diagram.from_dict(
        {"symbols": symbols, "links": [{"source": a, "target": b} for a, b in links], "wires": wires}
    )


STEPS, ARROWS = {"a": "start", "b": "step", "c": "test", "d": "step", "e": "end"}, ["ab", "bc", "cd", "ce"]
PARTS = {"v": "battery", "r": "resistor", "s": "resistor"}


@pytest.mark.parametrize(
    ("labels", "links", "kinds"),
    [
        (STEPS, ARROWS, []),
        (STEPS | {"c": "step"}, ARROWS, ["wrong_label"]),
        (STEPS, ARROWS[:3], ["missing_link"]),
        (STEPS, [*ARROWS, "ab"], ["extra_link"]),
        (STEPS, ["ba", *ARROWS[1:]], ["reversed_link"]),
        (STEPS | {"a": "end"}, ["ba", *ARROWS[1:]], ["wrong_label", "reversed_link"]),
        (STEPS | {"f": "step"}, ARROWS, ["extra_symbol"]),
        ({name: STEPS[name] for name in "abcd"}, ARROWS[:3], ["missing_symbol", "missing_link"]),
        ({}, [], ["missing_symbol"] * 5 + ["missing_link"] * 4),
    ],
)
def test_each_mistake_is_named_whatever_the_layout(labels, links, kinds):
    attempt = diagram({name.upper(): labels[name] for name in reversed(labels)}, [link.upper() for link in links])
    found = compare(diagram(STEPS, ARROWS), attempt)
    assert [each.kind for each in found.differences] == kinds
    assert all(right == left.upper() for left, right in found.pairs)
    assert (found.similarity == pytest.approx(1)) == (not kinds)
    assert ("#b3261e" in minidom.parseString(found.svg).toxml()) == bool(kinds)


def test_series_is_not_parallel():
    series, parallel = diagram(PARTS, wires=["vr", "rs", "sv"]), diagram(PARTS, wires=["vrs", "vrs"])
    assert {each.kind for each in compare(series, parallel).differences} == {"miswired"}
    assert compare(series, diagram(PARTS, wires=["sr", "vs", "rv"])).differences == []


def test_captions_settle_pairs_and_doubt_is_passed_on():
    model = diagram(STEPS, ARROWS, b={"caption": "Boil"}, d={"caption": "<b>Pour"})
    swapped = compare(model, diagram(STEPS, ARROWS, b={"caption": "<b>pour"}, d={"caption": "boil"}))
    assert ("b", "d") in swapped.pairs
    assert swapped.differences
    assert "<b>" not in swapped._repr_html_()
    (doubtful,) = compare(model, diagram(STEPS | {"e": "step"}, ARROWS, e={"unsure": True})).differences
    assert doubtful.unsure
    assert "step e may have been misread" in doubtful.text


def test_the_command_takes_corrected_readings_and_goes_on_past_a_bad_one(command, tmp_path):
    KnowledgeBase(tmp_path / "a.wixkb").close()
    (tmp_path / "model.json").write_text(json.dumps(diagram(STEPS, ARROWS).as_dict(), indent=2))
    (tmp_path / "bad.json").write_text("{")
    (tmp_path / "class.json").write_text("\n".join(json.dumps(diagram(STEPS, ARROWS[:n]).as_dict()) for n in (4, 3)))
    outcome = command("compare", "a.wixkb", "model.json", "bad.json", "class.json", "--json", "--html", "all.html")
    bad, right, wrong = map(json.loads, outcome.out.splitlines())
    assert (outcome.status, right["differences"], wrong["differences"][0]["kind"]) == (1, [], "missing_link")
    assert "not JSON" in bad["error"]
    assert "The arrow from test c to end e is missing." in (tmp_path / "all.html").read_text()


def test_a_reading_that_was_retyped_is_the_same():
    def reading(one, label):
        symbols = [{"id": one, "label": label, "box": [0, 0, 9, 9]}, {"id": 2, "label": "b", "box": [20, 0, 9, 9]}]
        return Diagram.from_dict({"symbols": symbols, "links": [{"source": one, "target": 2}], "wires": [[one, 2]]})

    assert reading(1.0, " a ") == reading(1, "a")
