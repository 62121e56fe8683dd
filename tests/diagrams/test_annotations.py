import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.diagrams.helpers import saved_as_coco
from wixkb import KnowledgeBase, WixkbError
from wixkb.diagrams.annotations import boxed_pages
from wixkb.diagrams.samples import circuit

SAMPLE = circuit(0)
HEIGHT, WIDTH = SAMPLE.pixels.shape
CORNERS = [(each.label, x, y, x + w, y + h) for each in SAMPLE.truth.symbols for x, y, w, h in [each.box]]
NAMES = ["cell", "lamp", "resistor"]
VOC = (
    "<annotation><filename>C:\\scans\\old name.png</filename>"
    + f"<size><width>{2 * WIDTH}</width><height>{2 * HEIGHT}</height></size>"
    + "".join(
        f"<object><name>{label}</name><bndbox><xmin>{2 * a}</xmin><ymin>{2 * b}</ymin><xmax>{2 * c}</xmax>"
        f"<ymax>{2 * d}</ymax></bndbox></object>"
        for label, a, b, c, d in CORNERS
    )
    + "</annotation>"
)
CSV = "filename,class,xmin,ymin,xmax,ymax\n" + "".join("page.png,{},{},{},{},{}\n".format(*row) for row in CORNERS)
YOLO = "".join(
    f"{NAMES.index(label)} {(a + c) / 2 / WIDTH} {(b + d) / 2 / HEIGHT} {(c - a) / WIDTH} {(d - b) / HEIGHT}\n"
    for label, a, b, c, d in CORNERS
)


def folder_of(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(SAMPLE.pixels).save(root / name) if text is None else (root / name).write_text(text)
    return root


@pytest.mark.parametrize(
    "files",
    [
        {"page.png": None, "page.xml": VOC},
        {"JPEGImages/page.png": None, "Annotations/page.xml": VOC},
        {"page.png": None, "_annotations.csv": CSV},
        {
            "page.png": None,
            "boxes.csv": "\ufeffMy boxes\r\n" + CSV.replace(",", ";").replace("\n", "\r\n").replace("xmin", "X Min"),
        },
        {"page.png": None, "page.txt": YOLO, "classes.txt": "\n".join(NAMES), "README.txt": "1 page"},
        {"train/images/page.png": None, "train/labels/page.txt": YOLO, "data.yaml": f"nc: 3\nnames: {NAMES}"},
        {"images/a/page.png": None, "labels/a/page.txt": YOLO, "d.yml": "names:\n 0: cell\n 1: lamp\n 2: resistor"},
    ],
    ids=lambda files: list(files)[1],
)
def test_every_format_gives_the_same_boxes(tmp_path, files):
    (page,) = boxed_pages(folder_of(tmp_path, files))
    assert page.labels == [label for label, *_ in CORNERS]
    assert page.opened()[1] == pytest.approx(np.array([box for _, *box in CORNERS]), abs=0.01)


def test_a_folder_and_the_file_that_lists_its_boxes_are_the_same(tmp_path, caplog):
    Image.fromarray(SAMPLE.pixels).save(saved_as_coco(tmp_path, [SAMPLE]) / "unboxed.png")
    (whole,), (listed,) = boxed_pages(tmp_path), boxed_pages(tmp_path / "boxes.json")
    assert whole.source == listed.source and whole.boxes == listed.boxes == [[*s.box] for s in SAMPLE.truth.symbols]
    assert "1 picture(s) with no boxes" in caplog.text and "unboxed.png" in caplog.text


def test_other_files_beside_pictures_are_no_boxes(tmp_path):
    files = {
        "a.png": None,
        "a.txt": "3 notes",
        "a.json": '{"info": 1}',
        "a.xml": "<x/>",
        "a.csv": "file,label\na.png,b",
    }
    assert boxed_pages(folder_of(tmp_path, files)) == []


def test_inkml_groups_are_boxes(tmp_path):
    (tmp_path / "page.inkml").write_text("""<ink xmlns="http://www.w3.org/2003/InkML">
        <trace xml:id="a">0 0, 100 0, 100 100, 0 100, 0 0</trace><trace>100 50, 300 50</trace>
        <traceGroup><annotation type="truth">all</annotation>
          <traceGroup><annotation type="truth">square</annotation><traceView traceDataRef="#a"/></traceGroup>
          <traceGroup><annotation type="truth">vee</annotation><trace>300 0, 350 100, 400 0</trace></traceGroup>
        </traceGroup></ink>""")
    with KnowledgeBase() as kb:
        assert [example.label for example in kb.learn(tmp_path).added] == ["square", "vee"]
        square, vee = kb.read(tmp_path / "page.inkml").symbols
    assert (square.label, vee.label) == ("square", "vee") and vee.box == pytest.approx((300, 0, 100, 100), abs=10)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.csv": CSV}, r"a.csv: its picture 'page.png' is missing"),
        (
            {"page.png": None, "a.csv": CSV + "page.png,cell,5000,0,5100,90"},
            "page.png: the box of 'cell' at 5000, 0.*off",
        ),
        ({"page.png": None, "a.csv": CSV + "page.png,cell,5,5,30,30"}, "page.png: the box .* holds no ink"),
        ({"page.png": None, "a.csv": CSV + "page.png,cell,5,nan,30,30"}, "page.png: the box .* is empty"),
        ({"page.png": None, "a.csv": CSV + "page.png,cell,5"}, "a.csv: line 7 lacks 'ymin'"),
        ({"page.png": None, "a.csv": CSV + "page.png,,5,5,9,9"}, "a.csv: .* has no label"),
        ({"page.png": "text", "a.csv": CSV}, "page.png"),
        ({"page.png": None, "page.txt": YOLO, "classes.txt": "cell"}, "page.txt: line 2 has the unknown class number"),
        ({"page.png": None, "page.txt": YOLO}, "page.txt: its classes have numbers, but no names"),
        ({"page.txt": YOLO, "classes.txt": "a"}, "page.txt: its picture.* is missing"),
        (
            {"page.png": None, "page.xml": VOC.replace(f"{2 * HEIGHT}</height", "9999</height")},
            "page.png: its boxes are for",
        ),
        ({"a.json": '{"images": [], "annotations": [{"bbox"'}, "a.json: its COCO cannot be read"),
    ],
)
def test_bad_boxes_are_reported_by_file_and_nothing_is_learned(tmp_path, files, message):
    with KnowledgeBase() as kb:
        with pytest.raises(WixkbError, match=message):
            kb.learn([circuit(1).boxed(), folder_of(tmp_path, files)])
        assert kb.examples() == kb.pages() == []


def test_an_unknown_coco_class_is_named(tmp_path):
    path = Path(saved_as_coco(tmp_path, [SAMPLE]), "boxes.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"categories": []}))
    with pytest.raises(WixkbError, match=r"boxes.json: .*unknown class number 0"):
        boxed_pages(tmp_path)


def test_skip_bad_learns_the_drawings_beside_a_page_that_cannot_be_read(tmp_path, command):
    for name in ("pages", "dash"):
        (tmp_path / name).mkdir()
    pages = Path(saved_as_coco(tmp_path / "pages", [SAMPLE]))
    next(pages.glob("*.png")).write_bytes(b"no picture")
    Image.fromarray(np.pad(np.full((3, 40), 255, np.uint8), 20)).save(tmp_path / "dash" / "1.png")
    assert command("learn", tmp_path / "none.wixkb", pages, "--skip-bad")[0] == 1
    assert not (tmp_path / "none.wixkb").exists()
    command("learn", tmp_path / "kb.wixkb", pages, tmp_path / "dash", "--skip-bad")
    with KnowledgeBase(tmp_path / "kb.wixkb", create=False) as kb:
        assert [example.label for example in kb.examples()] == ["dash"]
