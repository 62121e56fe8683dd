import cv2
import numpy as np
import pytest

from benchmarks.data import experiment
from tests.diagrams.helpers import differences
from wixkb import KnowledgeBase, Strokes, WixkbError
from wixkb.diagrams.boxes import from_corner_and_size, overlaps
from wixkb.diagrams.connections.linking import connections
from wixkb.diagrams.paper import ink_of
from wixkb.diagrams.samples import circuit, flowchart
from wixkb.web.samples import drawings


@pytest.mark.parametrize(
    "sample", [circuit(10), circuit(11), flowchart(10), flowchart(11)], ids=lambda s: s.truth.input
)
def test_a_new_page_is_read_whole(kb, sample):
    assert differences(sample.truth, kb.read(sample.pixels)) == set()


def squared(page):
    lit = page * np.linspace(0.9, 0.55, page.shape[1])
    lit[::24] *= 0.7
    lit[:, ::24] *= 0.7
    return lit.astype(np.uint8)


@pytest.mark.parametrize(
    ("change", "scale", "margin"),
    [
        (lambda page: cv2.resize(page, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 0.5, 0),
        (lambda page: cv2.resize(page, None, fx=3, fy=3), 3, 0),
        (lambda page: np.pad(page, 700, constant_values=255), 1, 700),
        (lambda page: 255 - page, 1, 0),
        (lambda page: np.dstack([page, page, np.full_like(page, 255)]), 1, 0),
        (squared, 1, 0),
    ],
    ids=["half", "thrice", "margin", "chalk", "blue pen", "squared and shaded"],
)
def test_size_and_paper_do_not_matter(kb, change, scale, margin):
    sample = circuit(12)
    assert differences(sample.truth, kb.read(change(sample.pixels)), scale, margin) == set()


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (600, 800)])
@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_page_has_an_empty_diagram(kb, shape, level):
    diagram = kb.read(np.full(shape, level, np.uint8))
    assert (diagram.symbols, diagram.links, diagram.wires, diagram.size) == ([], [], [], shape[::-1])
    assert list(diagram.to_case().facts()) == [] and len(diagram.to_networkx()) == 0


def test_handwriting_is_the_caption_of_what_it_is_in_or_beside(kb):
    def share_inside(symbol):
        return overlaps(*(from_corner_and_size(box) for box in (symbol.caption_box, symbol.box)))[1].item()

    steps, parts = kb.read(flowchart(10).pixels), kb.read(circuit(4).pixels)
    assert [share_inside(symbol) for symbol in steps.symbols] == [1] * 6
    assert [share_inside(symbol) for symbol in parts.symbols] == [0] * 5
    assert [steps.symbol(link.source).label for link in steps.links if link.caption_box] == ["choice"]


def test_isolated_examples_are_enough(tmp_path):
    with KnowledgeBase() as kb:
        with pytest.raises(WixkbError, match="no symbols yet"):
            kb.read(circuit(0).pixels)
        kb.learn(*drawings(["house", "star", "cup"], 3))
        new = [np.array(line) for each in drawings(["house", "star"], 6)[0][5::6] for line in each.lines]
        lines = [line * 1.5 + (330 * (number > 1), 0) for number, line in enumerate(new)]
        arrow = [[(140, 90), (345, 90)], [(325, 78), (345, 90), (325, 102)]]
        diagram = kb.read(Strokes([*lines, *arrow]))
        assert [(diagram.symbol(k.source).label, diagram.symbol(k.target).label) for k in diagram.links] == [
            ("house", "star")
        ]


def test_any_symbol_can_be_explained(kb):
    symbol = next(each for each in kb.read(circuit(10).pixels).symbols if each.label == "lamp")
    assert str(kb.explain(symbol)).startswith("This is 'lamp'")


def test_a_scene_is_seen_in_a_joined_up_page(kb):
    kb.scenes.learn("electrics", ["lamp", "resistor", "cell"])
    kb.scenes.learn("planning", ["step", "choice"])
    page = kb.see(circuit(10).pixels)
    assert page.scenes[0].scene == "electrics" and len(page.objects) == 5


def joined(*lines, dots=()):
    """Return the arrows and wires among four squares: to the west, north, east and south of (300, 300)."""
    page = np.full((600, 600), 255, np.uint8)
    cv2.polylines(page, [np.array(line) for line in lines], False, 0, 2, cv2.LINE_AA)
    for dot in dots:
        cv2.circle(page, dot, 7, 0, -1)
    cv2.rectangle(page, (5, 5), (594, 594), 0, 2)
    ink, corners = ink_of(page), np.array([(0, 1), (2, 1), (2, 3), (0, 3)])
    middles = [(60, 300), (300, 60), (540, 300), (300, 540)]
    boxes = ink.from_picture([(x - 40, y - 40, x + 40, y + 40) for x, y in middles])
    arrows, nets = connections(ink, [np.int32(box[corners]) for box in boxes])
    return [arrow[:2] for arrow in arrows], [net.symbols for net in nets]


ACROSS, DOWN = [(100, 300), (500, 300)], [(300, 100), (300, 500)]
EAST, NORTH = [(478, 288), (500, 300), (478, 312)], [(288, 122), (300, 100), (312, 122)]


def test_arrows_cross_and_frames_link_nothing():
    frame = [(10, 200), (590, 200), (590, 400), (10, 400), (10, 200)]
    assert joined(ACROSS, EAST, DOWN, NORTH, frame) == ([(0, 2), (3, 1)], [])


def test_an_arrow_that_runs_into_another_has_its_target():
    assert joined(ACROSS, EAST, [(300, 500), (300, 300)]) == ([(0, 2), (3, 2)], [])


def test_a_wire_is_followed_through_a_gap_a_corner_and_a_junction():
    lines = [(100, 300), (190, 300)], [(199, 300), (300, 300), (300, 100)], [(300, 200), (540, 200), (540, 260)]
    assert joined(*lines) == ([], [(0, 1, 2)])


def test_wires_that_cross_without_a_dot_are_apart_where_junctions_have_one():
    spur = [(200, 300), (200, 400)]
    assert joined(ACROSS, DOWN, spur, dots=[(200, 300)])[1] == [(0, 2), (1, 3)]
    assert joined(ACROSS, DOWN, spur, dots=[(200, 300), (300, 300)])[1] == [(0, 1, 2, 3)]


@pytest.mark.parametrize(("name", "symbols", "links"), [("circuits", 90, 84), ("flowcharts", 97, 90)])
def test_real_pages(shared, name, symbols, links):
    protocol = experiment("diagram_protocol")
    truths = protocol.truths(shared / "data/diagrams" / name / "tune")[:30]
    with KnowledgeBase() as kb:
        kb.learn(shared / "data/diagrams" / name / "teach")
        readings = [diagram.as_dict() for diagram, _ in kb.readings(truth["path"] for truth in truths)]
    figures = protocol.score(zip(truths, readings, strict=True))
    assert figures["symbols"] >= symbols and figures["connections"] >= links
