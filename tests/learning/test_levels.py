"""Recognition, RDF and explanations read the same levels, under the rules that the base was taught by."""

import shutil
from dataclasses import dataclass, replace

import numpy as np
import pytest

from tests.digits import digits
from tests.drawings import OUTLINES, PLAIN, TWINS, draw, examples
from tests.store.helpers import values
from wixkb import InconsistentMapping, KnowledgeBase, WixkbError, parse_case
from wixkb.cases import format_term
from wixkb.learning import recipes
from wixkb.sketch.geometry.lines import Element
from wixkb.sketch.level import SketchLevel, SketchView
from wixkb.support.resources import resource_folder

LETTERS = {name: TWINS[name] for name in "b6+"}


@pytest.fixture(scope="module")
def letters():
    with KnowledgeBase() as kb:
        kb.learn(*examples(LETTERS, 6), threshold=0.6)
        yield kb


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_sparql_finds_every_part_that_an_explanation_names(preset):
    pictures, labels = digits(0, 2)
    with KnowledgeBase() as kb:
        for picture, example in zip(pictures, kb.learn(pictures, labels, preset=preset).added, strict=True):
            query = f"SELECT ?name {{ GRAPH wixkb:example:{example.id} {{ ?part wix:calledInExplanations ?name }} }}"
            named = {part.name for part in kb.explain(picture).winner.account.figures[0].parts}
            assert set(values(kb, query)) == named != set()


def test_loops_and_strokes_are_collections_of_the_ontology(letters):
    query = "SELECT DISTINCT ?label {{ ?d wix:exampleId [] ; wix:label ?label . GRAPH ?d {{ {} }} }} ORDER BY ?label"
    assert values(letters, query.format("[] a wix:Loop")) == ["6", "b"]
    assert values(letters, query.format("[] a wix:Stroke, wix:Horizontal . [] a wix:Stroke, wix:Upright")) == ["+"]


def test_sparql_shows_the_generalisations_that_recognition_uses_at_every_level(letters):
    query = """SELECT ?text ?probability {{
        ?item wix:member wixkb:example:{} . GRAPH ?item {{ [] wix:text ?text ; wix:probability ?probability }} }}"""
    used = {entry.item for entry in letters.memory().recognizer.library.entries if not entry.item.is_outlier}
    assert values(letters, "SELECT (COUNT(*) AS ?n) { ?item a wix:Generalization }") == [len(used)] != [0]
    for item in used:
        levels = letters.levels(item)
        assert levels["fragments"] is item
        assert {level.members for level in levels.values()} == {item.members}
        stated = {(format_term(fact), share) for level in levels.values() for fact, share in level.statements()}
        assert set(values(letters, query.format(item.members[0]), fragments=True)) == stated


def test_the_parts_of_a_generalisation_follow_its_fragments():
    lollipop = [OUTLINES["ellipse"][0] * 0.5 + (0.25, 0), [(0.5, 0.5), (0.5, 1)]]
    with_foot = [*lollipop, [(0.3, 1), (0.7, 1)]]
    with KnowledgeBase() as kb:
        kb.learn([*examples({0: lollipop}, 3)[0], draw(with_foot)], "lollipop", threshold=0.3)
        (item,) = kb.pool("lollipop").items
        strokes, parts = (dict(kb.levels(item)[name].statements()) for name in ("strokes", "parts"))
    (loop,) = [fact[1] for fact in strokes if fact[0] == "ClosedLoop"]
    assert strokes["ClosedLoop", loop] == strokes["AtTheTop", loop] == 1
    assert [share for fact, share in strokes.items() if fact[0] == "Horizontal"] == [0.25]
    assert [share for fact, share in parts.items() if fact[0] in ("Hole", "Outline")] == [1, 1]


@pytest.mark.parametrize("options", [{}, {"preset": "paper"}, {"preset": "paper", "attributes": ["solidity"]}])
def test_rdf_states_all_eight_attributes_whatever_is_matched(options):
    with KnowledgeBase() as kb:
        kb.learn([draw(OUTLINES[name], squash=0.7) for name in OUTLINES], list(OUTLINES), **options)
        kinds = " ".join(values(kb, "SELECT DISTINCT ?kind { [] a wix:Outline, ?kind }"))
    for attribute in [
        "Eccentricity",
        "Compactness",
        "Circularity",
        "Ellipsity",
        "Convexity",
        "Solidity",
        "Orientation",
        "AreaSize",
    ]:
        assert attribute in kinds


@dataclass(frozen=True, eq=False)
class BoxView(SketchView):
    corners: object

    @property
    def elements(self):
        return [Element("box", [self.corners], self.corners)]


@dataclass(frozen=True)
class BoxLevel(SketchLevel):
    name, version, noun = "box", 1, "box"

    def view(self, content, name="example"):
        height, width = content.shape
        case = parse_case([("Tall" if height > width else "Wide", "Box")], name=name)
        return BoxView(case, np.array([(0.0, 0.0), (width, height)]))


def test_a_new_level_needs_only_its_place_in_a_recipe(monkeypatch):
    def with_boxes(options):
        usual = recipes._default(options)
        return replace(usual, stated=(*usual.stated, BoxLevel()))

    monkeypatch.setitem(recipes._PRESETS, "default", with_boxes)
    with KnowledgeBase() as kb:
        kb.learn(*examples({name: PLAIN[name] for name in ("bar", "minus")}, 3), threshold=0.5)
        assert ("Tall", "Box") in kb.encode(draw(PLAIN["bar"])).facts()
        assert [*kb.levels(kb.pool("minus").items[0])["box"].statements()] == [(("Wide", "box-1"), 1)]
        query = "SELECT ?label { ?item a wix:Generalization ; wix:label ?label . GRAPH ?item { [] a wix:Tall } }"
        assert values(kb, query) == ["bar"]


@pytest.fixture
def rules_folder(tmp_path):
    return shutil.copytree(resource_folder("rules"), tmp_path / "rules")


def test_prolog_checks_the_mappings_that_an_explanation_shows(rules_folder, monkeypatch):
    checker = rules_folder / "consistency.pl"
    always = "violation(_, _, rules_forbid(base(0), target(0))).\n"
    checker.write_text(
        checker.read_text().replace(
            "violation(Rules, Mapping, Reason) :-", always + "violation(Rules, Mapping, Reason) :-"
        )
    )
    monkeypatch.setenv("WIXKB_RULES_DIR", str(rules_folder))
    with KnowledgeBase() as kb:
        kb.learn(*examples(LETTERS, 1))
        with pytest.raises(InconsistentMapping):
            kb.explain(draw(TWINS["b"]))


STORIES = [f"(chases cat{n} mouse{n}) (Hungry{n} cat{n}) (Small{n} mouse{n})" for n in range(3)]


def stories():
    return [parse_case(story, name=f"story-{n}") for n, story in enumerate(STORIES)]


@pytest.mark.parametrize("how", ["by name", "as a file", "in the environment"])
def test_a_base_keeps_the_rules_that_it_was_taught_under(how, rules_folder, tmp_path, monkeypatch):
    """Under the rules of analogy the stories differ in nothing, and so merge."""
    analogy, usual = (rules_folder / "sets" / f"{name}.pl" for name in ("analogy", "literal-similarity"))
    with monkeypatch.context() as patch, KnowledgeBase(tmp_path / "a.wixkb") as kb:
        if how == "in the environment":
            usual.write_text(
                usual.read_text().replace("seed(Base, Target) :-", "seed(Base, Target) :- arity(Base, 2),")
            )
            patch.setenv("WIXKB_RULES_DIR", str(rules_folder))
        kb.learn(
            stories(), "hunt", rules={"by name": "analogy", "as a file": analogy.rename(tmp_path / "mine.pl")}.get(how)
        )
    shutil.rmtree(rules_folder)
    (tmp_path / "mine.pl").unlink()
    with KnowledgeBase(tmp_path / "a.wixkb") as kb, KnowledgeBase() as copy:
        kb.export(tmp_path / "a.trig")
        assert str(tmp_path) not in (tmp_path / "a.trig").read_text()
        copy.import_(tmp_path / "a.trig")
        for each in (kb, copy):
            each.learn(parse_case("(chases fox hen) (Red fox)"), "hunt")
            assert [len(item.members) for item in each.pool("hunt").items] == [4]
        kb.learn([], rules="literal-similarity")
        assert len(kb.pool("hunt").outliers) == 4


def test_the_environment_does_not_overrule_a_bases_own_rules(rules_folder, tmp_path, monkeypatch, caplog):
    with KnowledgeBase(tmp_path / "a.wixkb") as kb:
        kb.learn(stories(), "hunt")
    (rules_folder / "sets" / "literal-similarity.pl").write_text("seed(_, _) :- fail. trickle_down(1).")
    monkeypatch.setenv("WIXKB_RULES_DIR", str(rules_folder))
    with KnowledgeBase(tmp_path / "a.wixkb") as kb:
        assert kb.classify(stories()[0])[0].similarity == pytest.approx(1)
    assert "keeps the alignment rules" in caplog.text


def test_drawings_are_learned_and_explained_under_rules_that_the_quick_merge_cannot_honour(tmp_path):
    (tmp_path / "mine.pl").write_text(
        "local_score(B, _, 0.005) :- predicate(B, 'Bending4').\nlocal_score(_, _, 0.0005)."
    )
    with KnowledgeBase() as kb:
        kb.learn(*examples(LETTERS, 2), detail="coarse", rules=tmp_path / "mine.pl")
        explanation = kb.explain(draw(TWINS["6"]))
    assert explanation.label == "6"
    account = explanation.winner.account
    assert account.match.mapping.normalized_score == pytest.approx(account.reminding.fac_score)
    assert sum(each.score for each in explanation.contributions) == pytest.approx(explanation.score)


def test_imported_rules_are_vetted_like_a_file(tmp_path):
    (tmp_path / "mine.pl").write_text("seed(B, T) :- identical(B, T).")
    with KnowledgeBase() as kb, KnowledgeBase() as copy:
        kb.learn(stories(), "hunt", rules=tmp_path / "mine.pl")
        kb.export(tmp_path / "a.nq")
        (tmp_path / "a.nq").write_text((tmp_path / "a.nq").read_text().replace("identical(B, T)", "shell(B, T)"))
        with pytest.raises(WixkbError, match="may not call shell"):
            copy.import_(tmp_path / "a.nq")
        assert not copy.examples()
