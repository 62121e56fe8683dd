import json
from xml.dom import minidom

import networkx
import pytest
import rdflib

import wixkb
from tests.drawings import OUTLINES, examples
from wixkb import KnowledgeBase, WixkbError

PEOPLE = """(in-microtheory AnnMt) (speaks Ann French) (speaks Ann Welsh) (speaks Ann Dutch) (plays Ann Chess)
(in-microtheory BobMt) (speaks Bob Welsh) (speaks Bob Dutch)
(in-microtheory VerbsMt) (genlPreds kicks hits) (genlPreds bats hits)
(in-microtheory FootballMt) (cause (kicks ann ball) (moves ball))
(in-microtheory CricketMt) (cause (bats bob stone) (moves stone))"""


@pytest.fixture
def kb(tmp_path):
    (tmp_path / "people.krf").write_text(PEOPLE)
    with KnowledgeBase(tmp_path / "people.wixkb") as kb:
        kb.import_(tmp_path / "people.krf")
        yield kb


@pytest.mark.parametrize("names", [("AnnMt", "BobMt"), ("Ann", "Bob")])
def test_a_name_prefers_itself_and_carries_over(kb, names):
    best = wixkb.match(*map(kb.case, names))[0]
    assert sorted(best.entities) == [("Ann", "Bob"), ("Dutch", "Dutch"), ("Welsh", "Welsh")]
    assert best.inferences == ["(plays Bob Chess)", "(speaks Bob French)"]
    assert "Chess has no partner, and is a name" in best.explain_inference("(plays Bob Chess)").text
    assert best.score == pytest.approx(wixkb.check_mapping(best.base, best.target, best.expressions).score)


def test_ascension_follows_links_in_another_microtheory(kb):
    best = wixkb.match(kb.case("FootballMt"), kb.case("CricketMt"), minimal_ascension=True)[0]
    assert best.functions == [("kicks", "bats")]


@pytest.mark.parametrize(("probe", "found"), [("Bob", "Ann"), ("BobMt", "AnnMt")])
def test_retrieval_among_terms_and_microtheories(kb, command, probe, found):
    first = json.loads(command("retrieve", kb.path, probe, "--json").out)["remindings"][0]
    assert (first["name"], first["inferences"]) == (found, ["(plays Bob Chess)", "(speaks Bob French)"])


def test_graphs_are_cases_and_keep_their_iris(kb):
    graph = rdflib.Graph().parse(data='@prefix e: <http://e.example/> . e:a a e:Cat ; e:likes e:b ; e:name "chat"@fr .')
    assert set(graph) <= set(wixkb.parse_case(graph).to_rdf())
    assert [*kb.case("CONSTRUCT WHERE { ?who :plays ?game }").facts()] == [("plays", "Ann", "Chess")]
    path, turned = wixkb.parse_case(networkx.path_graph(4)), wixkb.parse_case(networkx.Graph(["ba", "bc", "dc"]))
    assert wixkb.match(path, turned)[0].normalized_score == 1
    with pytest.raises(WixkbError, match="PENMAN"):
        wixkb.parse_case("(w / want-01 :ARG0 (b / boy))")


def test_pictures_are_matched_by_their_parts(command, tmp_path):
    pictures = examples({"ellipse": OUTLINES["ellipse"]}, 2)[0]
    with KnowledgeBase() as kb:
        best = wixkb.match(*map(kb.encode, pictures))[0]
    assert 2 <= len(best.entities) < 10
    assert len(minidom.parseString(best.svg).getElementsByTagName("path")) >= 4
    for name, shape in (
        ("ring", '<circle cx="50" cy="50" r="30"/>'),
        ("box", '<rect x="20" y="20" width="60" height="60"/>'),
    ):
        start = (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" fill="none" stroke="#000" stroke-width="4">'
        )
        (tmp_path / f"{name}.svg").write_text(f"{start}{shape}</svg>")
    assert "(Hole " in command("match", "ring.svg", "box.svg", "--html", "both.html").out
    assert "<svg" in (tmp_path / "both.html").read_text()


def test_descriptions_are_told_apart_by_structure_that_counts_cannot_see():
    def chain(size, name):
        return wixkb.parse_case([("on", f"x{k}", f"x{k + 1}") for k in range(size)], name=name)

    def star(size, name):
        return wixkb.parse_case([("on", "hub", f"x{k}") for k in range(size)], name=name)

    with KnowledgeBase() as kb:
        kb.learn([chain(3, "c"), star(5, "s"), star(6, "t"), star(7, "u")], ["chain", "star", "star", "star"])
        assert [each.label for each in kb.classify([chain(6, "a"), star(3, "b")])] == ["chain", "star"]
