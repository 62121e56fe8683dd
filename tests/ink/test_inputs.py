import base64
import gzip
import os
import random
import struct
import subprocess
import sys
import unicodedata
import zlib
from pathlib import Path

import numpy as np
import pytest

from tests.ink.pens import HOUSE, likeness
from tests.ink.samples import INKML, PNG, SAMPLES, THUMBNAIL, idx, ndjson_line, npy, pages, svg, zipped
from wixkb import WixkbError
from wixkb.ink import Drawing, OtherFile, Unreadable, limits, read_inputs, to_drawing


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)


def read(*paths, **options):
    found = read_inputs(paths, **options)
    return [(one.source, one.label) if isinstance(one, Drawing) else getattr(one, "message", one) for one in found]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_gives_the_drawing(name):
    write(SAMPLES)
    drawings = list(read_inputs([name]))
    assert drawings
    assert all(likeness(drawing.ink, HOUSE) > 0.8 for drawing in drawings)


def test_a_folder_is_read_in_natural_order_and_clutter_is_counted(caplog):
    clutter = ["set/.DS_Store", "set/a/Thumbs.db", "set/a/notes.txt", "set/__MACOSX/a/._2.png", "set/labels.csv"]
    write(dict.fromkeys(["set/a/10.png", "set/a/2.JPG", "set/a/no extension", "set/B/1.png"], PNG))
    write({**dict.fromkeys(clutter, b"x"), "set/B/story.dgr": b"()"})
    Path("set/a/loop").symlink_to("..")
    assert read("set", other_suffixes=[".dgr"]) == [
        ("set/a/2.JPG", "a"),
        ("set/a/10.png", "a"),
        ("set/a/no extension", "a"),
        ("set/B/1.png", "B"),
        OtherFile(Path("set/B/story.dgr"), "B"),
    ]
    assert "Passed over 5 files" in caplog.text


def test_labels_differ_by_case_but_not_by_normal_form():
    names = ["a/1.png", "A/1.png", "été/1.png", unicodedata.normalize("NFD", "été/2.png"), "__MACOSX/a/._1.png"]
    write({"set.zip": zipped(dict.fromkeys(names, PNG))})
    assert [label for _, label in read("set.zip")] == ["A", "a", "été", "été"]


def test_a_label_can_be_given_and_a_bare_name_has_none():
    write({"house.png": PNG, "hut/1.png": PNG})
    assert read("house.png", "hut/1.png") == [("house.png", None), ("hut/1.png", "hut")]
    assert read("house.png", "hut", label="x", per_class=1) == [("house.png", "x")]


def test_per_class_counts_only_what_could_be_read_and_decodes_no_more():
    write({"a/1.png": PNG[:200], "a/2.png": PNG, "a/3.png": PNG, "a/4.png": PNG[:200], "b/1.png": PNG})
    damaged, *drawings = read(".", per_class=2)
    assert "1.png: the file is truncated" in damaged
    assert [label for _, label in drawings] == ["a", "a", "b"]


def test_idx_labels_are_found_beside_the_images(caplog):
    images = idx(np.stack([THUMBNAIL] * 3))
    write({"m/t-images-idx3-ubyte.gz": gzip.compress(images), "m/t-labels-idx1-ubyte": idx(np.array([7, 2, 7]))})
    assert read("m", per_class=1) == [("m/t-images-idx3-ubyte.gz#1", "7"), ("m/t-images-idx3-ubyte.gz#2", "2")]
    assert "holds labels" in read("m/t-labels-idx1-ubyte")[0]
    write({"m/t-labels-idx1-ubyte": idx(np.array([7, 2]))})
    assert "2 labels for 3 pictures" in read("m")[0]
    write({"cut-idx3-ubyte": images[:-10]})
    assert read("cut-idx3-ubyte")[1:] == [
        ("cut-idx3-ubyte#2", None),
        "cut-idx3-ubyte: the file is truncated or damaged (it ends before its header says). Save or download it again.",
    ]


def test_a_bad_line_of_ndjson_is_named_and_the_rest_are_read():
    lines = [b"\xef\xbb\xbf" + ndjson_line(), b"\r\n", ndjson_line()[:40] + b"\n", b'{"drawing": [[[1], [2, 3]]]}\n']
    write({"q.ndjson": b"".join([*lines, ndjson_line("hut")])})
    first, cut, uneven, last = read("q.ndjson")
    assert (first, last) == (("q.ndjson#1", "house"), ("q.ndjson#5", "hut"))
    assert cut.startswith("q.ndjson#3: the line is cut short")
    assert uneven.startswith("q.ndjson#4: a stroke is not")


def test_an_npy_stack_is_labelled_by_its_name():
    write({"d/full_numpy_bitmap_cat.npy": npy(np.stack([THUMBNAIL.ravel()] * 2)), "d/one.npy": npy(HOUSE.T.copy().T)})
    assert [label for _, label in read("d")] == ["cat", "cat", "d"]
    assert likeness(to_drawing("d/one.npy").ink, HOUSE) == 1


@pytest.mark.parametrize("file_format", ["PDF", "TIFF"])
def test_each_page_is_a_picture(file_format):
    write({"scan": pages(file_format, 2)})
    assert read("scan") == [("scan#1", None), ("scan#2", None)]
    with pytest.raises(WixkbError, match="scan: it holds more than one picture"):
        to_drawing("scan")


@pytest.mark.parametrize(
    "text",
    [
        "file,label\np/1.png,hé\n",
        "\ufeffMy symbols\r\n\r\nNotes;Label;File name\r\nx; hé ;p\\1.png\r\n;;\r\n",
        "hé\tp/1.png",
        "p/1.png,he\u0301\n",
    ],
)
def test_a_list_is_read_as_spreadsheets_save_it(text):
    write({"set/p/1.png": PNG, "set/list.csv": text.encode()})
    assert read("set/list.csv") == [("set/p/1.png", "hé")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"file,label\n2.png,a", "line 2: there is no file '2.png'"),
        (b"file,label\n1.png,", "line 2: '1.png' has no label"),
        (b"file,label\n1.png,a,b", "line 2: it has 3 cells"),
        (b'file,label\n1.png,"a\n1.png,b\n', "not CSV"),
        (b"file,label,class\n1.png,a,b", "both 'label' and 'class'"),
        (b"file,label\n", "no drawings"),
        (b"a,b,c\n1,2,3", "header: file,label"),
        ("file,label\n1.png,é".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_bad_list_names_the_cause(content, cause):
    write({"1.png": PNG, "list.csv": content})
    (message,) = read("list.csv")
    assert cause in message


def test_svg_is_read_in_any_colour_and_unit():
    illustrator = b'<!DOCTYPE svg [<!ENTITY ink "navy">]>' + svg(colour="&ink;")
    in_millimetres = svg(size='width="20mm" height="20mm" viewBox="0 0 200 200"')
    for content in (svg(colour="white"), in_millimetres, illustrator, gzip.compress(svg())):
        assert likeness(to_drawing(content).ink, HOUSE) > 0.97


@pytest.mark.parametrize("use", ['filter="url(#f)"', 'style="filter: url(#f)"', 'class="blurred"'])
def test_svg_filters_are_left_out(use):
    definitions = '<filter id="f"><feFlood/></filter><style>.blurred { filter: url(#f) }</style>'
    dot = '<circle cx="130" cy="130" r="9" {}/>'
    assert np.array_equal(to_drawing(svg(definitions + dot.format(use))).ink, to_drawing(svg(dot.format(""))).ink)


def test_an_svg_that_takes_too_long_is_refused_and_the_next_is_read(monkeypatch):
    levels = "".join(f'<g id="g{level + 1}">' + f'<use href="#g{level}"/>' * 10 + "</g>" for level in range(5))
    endless = svg(f'<defs><circle id="g0" r="300" opacity=".5"/>{levels}</defs><use href="#g5"/>')
    with monkeypatch.context() as patch:
        patch.setattr("wixkb.ink.limits.RENDERING_SECONDS", 0.3)
        with pytest.raises(WixkbError, match=r"limit of 0\.3 seconds"):
            to_drawing(endless)
    assert likeness(to_drawing(svg()).ink, HOUSE) > 0.99


def test_svg_shows_embedded_pictures_but_no_other_file(tmp_path):
    write({"other.png": PNG})
    image = '<image href="{}" x="200" width="200" height="200"/>'.format
    nested = base64.b64encode(svg(image(tmp_path / "other.png"), "none", 'viewBox="0 0 400 200"')).decode()

    def width(href):
        return to_drawing(svg(image(href), size='viewBox="0 0 400 200"')).box[2]

    for href in (tmp_path / "other.png", "other.png", f"data:image/svg+xml;base64,{nested}"):
        assert width(href) < 512
    assert width(f"data:image/png;base64,{base64.b64encode(PNG).decode()}") > 512
    with pytest.raises(WixkbError, match="entities"):
        to_drawing(b'<!DOCTYPE svg [<!ENTITY x SYSTEM "other.png">]>' + svg("<text>&x;</text>"))


def test_inkml_channels_and_differences_are_followed():
    channels = '<traceFormat><channel name="T"/><channel name="Y"/><channel name="X"/></traceFormat>'
    traces = "<trace>0 10 10, 1'50'0, 2 0 30</trace><trace type='penUp'>0 0 0, 1 500 500</trace>"
    expected = to_drawing([[(10, 10), (10, 60), (40, 60)]])
    assert np.array_equal(to_drawing(f"<ink>{channels}{traces}</ink>".encode()).ink, expected.ink)


def png_header(width, height):
    chunk = b"IHDR" + struct.pack(">II", width, height) + PNG[24:29]
    return PNG[:12] + chunk + struct.pack(">I", zlib.crc32(chunk)) + PNG[33:]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", b"", "empty"),
        ("a.png", png_header(12_000, 12_000), "120 megapixels"),
        ("a.png", png_header(60_000, 60_000), "120 megapixels"),
        ("a.svg", svg("<g>" * 300 + "</g>" * 300), "nested more than 200"),
        ("a.svgz", gzip.compress(b"<svg>" + b" " * 21_000_000), "limit of 20 MB"),
        ("a.html", b"<html/>", "not a picture"),
        ("a.pdf", SAMPLES["house.pdf"][:300], "truncated"),
        ("a.zip", SAMPLES["house.zip"][:300], "truncated"),
        ("a.zip", zipped({"notes.txt": b"x"}), "no drawings"),
        ("a.npy", npy(np.array([{}])), "not pictures"),
        ("a.inkml", INKML[:90], "truncated"),
        ("a.json", b'{\n"a": 1}', "not a picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(name, content, cause):
    write({name: content})
    (message,) = read(name)
    assert message.startswith(f"{name}: ")
    assert cause in message


def test_what_is_missing_oversized_or_no_file_is_refused(monkeypatch):
    os.mkfifo("pipe.png")
    Path("empty").mkdir()
    write({"huge.png": PNG, "bomb.zip": zipped({"a.png": bytes(2_000_000)})})
    os.truncate("huge.png", limits.FILE_BYTES + 1)
    monkeypatch.setattr(limits, "ARCHIVE_BYTES", 1_000_000)
    causes = {
        "gone.png": "no such file",
        "pipe.png": "not an ordinary file",
        "empty": "no drawings",
        "huge.png": "limit of 500 MB",
        "bomb.zip": "100 times its size",
    }
    for (name, cause), message in zip(causes.items(), read(*causes), strict=True):
        assert message.startswith(name)
        assert cause in message


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_a_drawing_or_one_line_and_never_a_traceback(name):
    write(SAMPLES)
    rng = random.Random(name)
    for _ in range(int(os.environ.get("WIXKB_FUZZ_RUNS", 10))):
        content = bytearray(SAMPLES[name])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(min(len(content), rng.choice([32, 150, 10_000])) + 1)
            piece = rng.choice([rng.randbytes(1), b"\0", b"\xff\xff", b"9999", b"-", b"e99", b"[", b'"', b",", b""])
            content[at : at + rng.choice([0, len(piece), len(piece), len(piece), 7, 10_000])] = piece
        write({name: content})
        for found in read_inputs([name], split=rng.random() < 0.2):
            assert "\n" not in found.message if isinstance(found, Unreadable) else found.ink.max() > 110


def test_libraries_for_other_formats_load_only_when_needed():
    write({"a.png": PNG})
    heavy = "{'pypdfium2', 'resvg_py', 'pillow_heif', 'defusedxml', 'skimage'}"
    script = f"import sys, wixkb.ink; wixkb.ink.to_drawing('a.png'); print({heavy} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"
