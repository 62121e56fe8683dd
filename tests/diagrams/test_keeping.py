import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import networkx
import pytest
import rdflib
from PIL import Image

import wixkb
from tests.diagrams.helpers import saved_as_coco
from wixkb import Diagram, KnowledgeBase, WixkbError
from wixkb.cases.ontology import WIX, ontology
from wixkb.diagrams.samples import circuit, flowchart
from wixkb.support.html import ink_uri

HOSTILE = 'R"1\\ <b>&\x01'


def test_boxes_teach_classify_too(kb):
    sample = circuit(10)
    crops = [
        sample.pixels[y - 5 : y + h + 5, x - 5 : x + w + 5] for x, y, w, h in (s.box for s in sample.truth.symbols)
    ]
    assert [answer.label for answer in kb.classify(crops)] == [symbol.label for symbol in sample.truth.symbols]


def test_a_corrected_page_replaces_its_former_boxes(kb):
    page, count = circuit(0).boxed(), len(kb.examples())
    assert kb.learn(page).added == []
    lesson = kb.learn(page._replace(labels=["battery", *page.labels[1:4]], boxes=page.boxes[:4]))
    assert [example.label for example in lesson.added] == ["battery"] and not lesson.conflicts
    assert (len(kb.examples()), len(kb.pages())) == (count - 1, 5)


def test_pages_follow_renaming_and_forgetting(kb):
    kb.keep(kb.read(circuit(10).pixels))
    kb.rename("lamp", "bulb")
    kb.forget(label="cell")
    assert {each.label for each in kb.read(circuit(10).pixels).symbols if not each.unsure} == {"bulb", "resistor"}
    assert {each.label for each in kb.diagrams()[0].symbols} == {"bulb", "cell", "resistor"}
    assert not kb.query('ASK { ?symbol rdfs:label ?name FILTER STRSTARTS(?name, "lamp") }')
    first, second = (page for page in kb.pages() if page.source.startswith("flowchart"))
    assert kb.forget(example=first.id) == 6
    for label in ("start", "step", "choice"):
        kb.forget(label=label)
    assert [page.source[:7] for page in kb.pages()] == ["circuit"] * 3
    assert not any(page.to_json()[2000:2200].encode() in kb.path.read_bytes() for page in (first, second))


@pytest.mark.parametrize("name", ["all.trig", "all.ttl", "all.krf", "copy.wixkb"])
def test_an_export_holds_pages_and_kept_diagrams(kb, tmp_path, name):
    diagram = kb.read(flowchart(10).pixels)
    kb.keep(diagram)
    (tmp_path / name).write_bytes(kb.path.read_bytes()) if name.endswith("wixkb") else kb.export(tmp_path / name)
    with KnowledgeBase() as other:
        other.import_(tmp_path / name)
        assert other.pages() == kb.pages() and other.diagrams() == [diagram] == [other.read(flowchart(10).pixels)]
        assert other.forget(diagram="picture") == 1 and other.facts() == []


def test_a_damaged_spotter_is_learned_again(kb):
    expected = kb.read(circuit(10).pixels)
    with closing(sqlite3.connect(kb.path)) as connection, connection:
        assert connection.execute("UPDATE spotter SET content = x'00'").rowcount == 1
    with KnowledgeBase(kb.path) as again:
        assert again.read(circuit(10).pixels) == expected


def test_kept_diagrams_answer_queries_until_they_are_forgotten():
    diagram = circuit(0).truth
    diagram.symbols[3].caption = HOSTILE
    neighbours = "SELECT ?name { ?a wix:isa :cell; wix:onWire ?w . ?b wix:onWire ?w; wix:caption ?name; wix:above ?a }"
    with KnowledgeBase() as kb:
        assert kb.keep(diagram, diagram, replace(diagram, wires=[])) == ["circuit-0.png"] * 2 + ["circuit-0-2.png"]
        assert [str(name) for (name,) in kb.query(neighbours)] == [HOSTILE]
        kb.forget(diagram="circuit-0.png")
        assert kb.query(neighbours) == [] and len(kb.diagrams()) == 1
        with pytest.raises(WixkbError, match="Did you mean 'circuit-0-2"):
            kb.forget(diagram="circuit-0.png")


def test_a_diagram_is_a_case_to_match_retrieve_and_generalise():
    first, second, other = (sample.truth.to_case() for sample in (circuit(0), circuit(1), flowchart(0)))
    assert {("cell", "symbol-1"), ("onWire", "symbol-1", "wire-2"), ("leftOf", "symbol-1", "symbol-2")} <= {
        *first.facts()
    }
    assert wixkb.CaseLibrary([other, first]).retrieve(second)[0].case is first
    with KnowledgeBase() as kb:
        kb.learn([first, other], ["circuit", "flowchart"])
        assert kb.classify(second)[0].label == "circuit"


def test_each_output_holds_the_same_graph(tmp_path):
    diagram = flowchart(0).truth
    diagram.symbols[0].caption, diagram.wires = HOSTILE, [[1, 5]]
    for name in ("a.ttl", "a.graphml", "a.dot") * 2:
        diagram.save(tmp_path / name)
    rdf, graph = rdflib.Graph().parse(tmp_path / "a.ttl"), networkx.read_graphml(tmp_path / "a.graphml")
    assert set(rdf) == set(diagram.to_rdf())
    assert {str(node).removeprefix(WIX) for triple in rdf for node in triple if str(node).startswith(WIX)} <= {
        *ontology()
    }
    assert [len([*rdf[: rdflib.URIRef(WIX + name)]]) for name in ("arrowTo", "dashedTo", "onWire")] == [5, 1, 2]
    assert networkx.is_isomorphic(networkx.MultiDiGraph(graph), diagram.to_networkx())
    assert graph.nodes["1"]["name"] == HOSTILE.replace("\x01", "\ufffd")
    dot = (tmp_path / "a.dot").read_text()
    assert dot.count(" -> ") == 8 and r'label="R\"1\\ <b>&amp;' in dot
    assert Diagram.from_dict(json.loads(json.dumps(diagram.as_dict()))) == diagram


@pytest.mark.parametrize(
    ("reading", "message"),
    [
        ({}, "lacks a field 'symbols'"),
        ([], "not a diagram"),
        ({"symbols": [{"id": 1, "label": "a", "box": [0, 0, 0, 4]}]}, "has no size"),
        ({"symbols": [{"id": 1, "label": "a", "box": [0, 0, 4, 4]}] * 2}, "same id"),
        ({"symbols": [], "wires": [[1, 1]]}, "joins 1, which is no symbol"),
    ],
)
def test_what_is_no_diagram_is_refused(reading, message):
    with pytest.raises(WixkbError, match=message):
        Diagram.from_dict(reading)


def test_from_boxed_pages_to_a_reading_that_is_taught_back(command, tmp_path):
    saved_as_coco(tmp_path / "boxed", [*map(circuit, range(3))])
    new = saved_as_coco(tmp_path / "new", [circuit(10), circuit(11)])
    assert "15 examples of 3 labels, with 3 boxed pages" in command("learn", "kb", "boxed")[2]
    (new / "bad.png").write_text("no picture")
    status, results, messages = command(
        "read", "kb", "new", "--json", "--annotate", "seen", "--output", "c.json", "--keep"
    )
    bad, *readings = map(json.loads, results.splitlines())
    assert status == 1 and "bad.png" in bad["error"] and "Kept 2 diagrams" in messages
    assert [len(each["wires"]) for each in readings] == [4, 4] and Image.open(
        tmp_path / "seen/circuit-10.png"
    ).mode == "RGB"
    assert "circuit-11.png" in command("diagrams", "kb")[1]
    assert command("forget", "kb", "--diagram", "circuit-11.png").status == 0
    assert command("read", "kb", "new/circuit-10.png", "--caption", "3=B1")[1].count("B1") == 3  # It, and two wires.
    assert command("explain", "kb", "new/circuit-10.png", "--symbol", "1")[1].startswith("This is")
    assert json.loads(command("evaluate", "kb", "new/boxes.json", "--json")[1])["f1"] == 1
    coco = json.loads((tmp_path / "c.json").read_text())
    coco["categories"][0]["name"] = "<battery>"
    (tmp_path / "c.json").write_text(json.dumps(coco))
    figures = json.loads(command("evaluate", "kb", "c.json", "--json", "--report", "r.html")[1])
    assert (
        figures["per_class"]["<battery>"]["recall"] == 0
        and "&lt;battery&gt;</span>, " in (tmp_path / "r.html").read_text()
    )
    assert '<img src="data:image/png' in (tmp_path / "r.html").read_text()
    assert "with 2 boxed pages" in command("learn", "kb", "c.json")[2]
    assert [each["kind"] for each in json.loads(command("examples", "kb", "--json")[1])["examples"]].count("page") == 5


def test_a_caption_never_hides_another_symbols_id_or_name():
    symbols = [
        {"id": number, "label": "step", "box": [50 * number, 0, 9, 9], "caption": caption}
        for number, caption in enumerate(["2", "symbol-3", None], 1)
    ]
    diagram = Diagram.from_dict({"symbols": symbols})
    assert [diagram.symbol(each).id for each in (2, "2", "symbol-3")] == [2, 2, 2]
    assert diagram.to_case().entities == ("2", "symbol-2", "symbol-3")


def test_a_data_url_is_no_name_for_a_page(kb):
    assert kb.read(ink_uri(255 - circuit(10).pixels)).input == "picture"
