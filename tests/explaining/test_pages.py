import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import wixkb
from tests.explaining.drawings import FIXED, STROKES, draw, taught
from wixkb.explaining import generalization_svg

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = ["<img onerror=x()>", "</svg><script>"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attrs}

    def handle_data(self, data):
        self.text += data


def test_labels_and_names_stay_text():
    kb = wixkb.KnowledgeBase()
    kb.learn([draw("ee"), draw("eff")], MARKUP, **FIXED)
    kb.learn([wixkb.parse_case('(says cat "<img src=x>")', name="<script>")], MARKUP[0])
    drawn, described = kb.explain(draw("ee", 1)), kb.explain(wixkb.parse_case('(says dog "<img src=y>")'))
    for html in (drawn.to_html(), drawn._repr_html_(), drawn.svg, described.to_html(proof=True)):
        page = Page(html)
        assert MARKUP[0] in page.text
        assert not page.tags & {"img", "script"} and not page.attributes & {"src", "href", "onerror"}
    assert "style" not in Page(drawn.svg).attributes | Page(drawn.svg).tags
    assert MARKUP[1] in "".join(ElementTree.fromstring(drawn.rival.account.svg).itertext())


def test_the_picture_needs_no_colour():
    account = taught(["ee", "eff"]).explain(draw("ee")).rival.account
    ours, theirs = ElementTree.fromstring(account.svg).findall(f"{SVG}g")
    numbers = {each.mark for each in account.correspondences}
    assert len(numbers) == 3
    for picture, kind in ((ours, "extra"), (theirs, "missing")):
        letters = {each.mark for each in account.differences if each.kind == kind}
        assert numbers | letters <= set(picture.itertext())
        assert len(picture.findall(f"{SVG}path[@stroke-dasharray]")) == len(letters)
    assert [each.part for each in account.differences if each.kind == "extra"] == [
        "the horizontal stroke at the bottom"
    ]


def test_a_generalisation_has_its_probable_parts_darker():
    kb, ends = wixkb.KnowledgeBase(), [(-20, -20), (20, -20), (20, 20), (-20, 20), (0, 25)]
    wandering = [[(85 - x, 45 - y), (85 + x, 45 + y)] for x, y in ends]
    kb.learn([draw([*STROKES["ell"], each]) for each in wandering], "ell", **(FIXED | {"threshold": 0.3}))
    (item,) = kb.pool("ell").items
    paths = ElementTree.fromstring(generalization_svg(kb.memory(), item, kb.example)).findall(f"{SVG}path[@stroke]")
    faintest = min(paths, key=lambda path: float(path.get("opacity")))
    x, y = np.array(re.findall(r"[\d.]+", faintest.get("d"))[:-2], float).reshape(-1, 2).mean(axis=0)
    assert x > 140 > y
    assert float(faintest.get("opacity")) < max(float(path.get("opacity")) for path in paths) - 0.15


@pytest.fixture
def explain(command, tmp_path):
    with wixkb.KnowledgeBase(tmp_path / "kb.wixkb") as kb:
        kb.learn([draw(each, 1) for each in ("ee", "eff", "ring")], ["ee", "eff", "ring"], **FIXED)
    Image.fromarray(255 - draw("ee")).save(tmp_path / "new.png")
    return lambda *options: command("explain", "kb.wixkb", "new.png", *options)


def test_the_command_prints_words_and_writes_a_page(explain, tmp_path):
    printed = explain("--against", "ring", "--html", tmp_path / "why.html").out
    assert printed.startswith("This is 'ee'") and "Why not 'ring'?" in printed
    assert printed.splitlines()[0] in Page((tmp_path / "why.html").read_text(encoding="utf-8")).text


def test_the_command_prints_json_with_the_proof(explain):
    found = json.loads(explain("--json", "--proof").out)
    assert found.keys() >= {"label", "score", "correspondences", "differences", "text"}
    assert any(re.search(r"Fragment-\d+ corresponds to Fragment-\d+", line) for line in found["proof"])
