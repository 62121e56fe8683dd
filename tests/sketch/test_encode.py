import cv2
import pytest
import rdflib
from PIL import Image

import wixkb
from tests.sketch.figures import FISH, arc, box, filled, lines

WIX = rdflib.Namespace("urn:wixkb:ontology:")


@pytest.fixture
def fish(tmp_path):
    cv2.imwrite(str(tmp_path / "fish.png"), 255 - lines(FISH, arc(125, 70, 8)))
    return tmp_path / "fish.png"


@pytest.fixture
def encode(command):
    return lambda *words: command("encode", *words).out


def test_the_default_holds_the_papers_parts_and_the_fragments(encode, fish):
    paper, default = encode(fish, "--preset", "paper"), encode(fish)
    assert "(isa EdgeCycle-2 Hole)\n" in paper
    assert "(segmentsConnectToViaEdge (ClosureEdgeFn EdgeCycle-Seg-" in paper
    assert "Fragment" not in paper
    assert default.startswith(paper)
    assert "(fragmentOf Fragment-1 EdgeCycle-" in default
    assert len(list(wixkb.parse_case(paper).facts())) == len(paper.splitlines())


def test_attributes_can_be_chosen(encode, fish):
    chosen = encode(fish, "--preset", "paper", "--attributes", "ellipsity, area_size")
    assert "Ellipsity" in chosen
    assert "Solidity" not in chosen
    assert "Circularity" in encode(fish, "--attributes", "all")


def test_turtle_parses(encode, fish):
    graph = rdflib.Graph().parse(data=encode(fish, "--format", "turtle"), format="turtle")
    assert len(set(graph.subjects(WIX.isa, WIX.Hole))) == 2


@pytest.mark.parametrize("picture", [lines(FISH), filled(arc(80, 80, 1)), lines([(10, 80), (150, 80)])])
def test_the_figure_is_drawn(encode, picture, tmp_path):
    cv2.imwrite(str(tmp_path / "drawing.png"), 255 - picture)
    encode(tmp_path / "drawing.png", "--figure", tmp_path / "stages.png")
    assert len(Image.open(tmp_path / "stages.png").getcolors(1 << 24)) > 100


def test_mistakes_are_named(command, fish):
    for words, message in [
        (["--figure", fish], "overwrite"),
        (["--figure", fish.with_suffix(".doc")], ".svg"),
        (["--preset", "papr"], "paper"),
        (["--attributes", "colour"], "colour"),
    ]:
        status, _, err = command("encode", fish, *words)
        assert status and message in err


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_query_finds_the_drawing_with_one_hole_above_another(preset):
    eight = lines(box(40, 10, 120, 150), [(40, 60), (120, 60)])
    with wixkb.KnowledgeBase() as kb:
        kb.learn([eight, eight.T, lines(FISH)], ["eight", "domino", "fish"], preset=preset)
        rows = kb.query(
            """SELECT DISTINCT ?label {
                GRAPH ?drawing { ?upper a wix:Hole ; wix:above ?lower . ?lower a wix:Hole }
                ?drawing wix:label ?label }"""
        )
    assert [str(row.label) for row in rows] == ["eight"]
