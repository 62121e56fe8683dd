"""Features of picture formats that a renderer or a reader could get wrong in silence."""

import base64
import struct
import zipfile
import zlib

import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks.file_kinds import saved
from tests.ink.pens import HOUSE, HOUSE_STROKES, SHAPES, likeness
from tests.ink.samples import PNG, npy, svg, zipped
from wixkb import KnowledgeBase, WixkbError
from wixkb.ink import read_inputs, to_drawing
from wixkb.inputs import as_subjects


def embedded(kind, content):
    url = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
    return svg(f'<image href="{url}" width="200" height="200"/>', "none")


def inkml(point, before="", attributes=""):
    traces = (", ".join(point(x, y) for x, y in line) for line in HOUSE_STROKES)
    return f"<ink>{before}{''.join(f'<trace {attributes}>{each}</trace>' for each in traces)}</ink>".encode()


def plain(x, y):
    return f"{x} {y}"


XY = '<traceFormat><channel name="X" units="mm"/><channel name="Y" units="{}"/></traceFormat>'
TIMED = '<traceFormat xml:id="timed"><channel name="T"/><channel name="X"/><channel name="Y"/></traceFormat>'
RESOLVED = (
    '<channelProperties><channelProperty channel="Y" name="resolution" value="4" units="1/mm"/></channelProperties>'
)
FLIPPED = '<canvasTransform><mapping type="affine"><affine>1 0 0, 0 -0.5 0,</affine></mapping></canvasTransform>'
CONTEXT = '<context xml:id="c" traceFormatRef="#timed"/>'
PICTURE = Image.fromarray(255 - HOUSE)
HOUSES = {
    "light-dark": svg(colour="light-dark(rgb(0, 0, 0), #fff)"),
    "modern rgb": svg(colour="hsl(200deg 80% 20% / 90%)"),
    "variable": svg("<style>:root{--ink:navy} @media (max-width:1px){:root{--ink:#0000}}</style>", "var(--ink)"),
    "fallback": svg("<style>g{stroke:var(--none, rgb(0 0 0))}</style>", "none"),
    "embedded BMP": embedded("bmp", saved(PICTURE, "BMP")),
    "embedded SVG": embedded("svg+xml", svg()),
    "non-scaling stroke": svg(size='width="4000" height="4000" viewBox="0 0 200 200"')
    .replace(b'"5"', b'"100"')
    .replace(b"<polyline", b'<polyline vector-effect="non-scaling-stroke"'),
    "unused trace": inkml(plain, '<definitions><trace xml:id="a">0 0, 200 200</trace></definitions>'),
    "hexadecimal": inkml(lambda x, y: f"#{x:X} #{y:x}"),
    "units": inkml(lambda x, y: f"{x} {y / 10}", XY.format("cm")),
    "resolution": inkml(
        lambda x, y: f"{x} {4 * y}", f"<context><inkSource>{XY.format('mm')}{RESOLVED}</inkSource></context>"
    ),
    "context": inkml(
        lambda x, y: f"7 {x} {y}",
        f"<definitions>{XY.format('mm')}{TIMED}{CONTEXT}</definitions>",
        'contextRef="#c"',
    ),
    "transform": inkml(lambda x, y: f"{x} {-2 * y}", f"<context>{FLIPPED}</context>"),
    "view": inkml(
        plain,
        '<definitions><trace id="a">0 0, 40 90, 40 180, 0 0</trace></definitions>'
        '<traceView traceDataRef="#a" from="2" to="3"/>',
    ),
    "fax": saved(PICTURE.resize((400, 200)), "TIFF", dpi=(200, 100)),
    "late PDF header": b"Content-Type: application/pdf\r\n\r\n" + saved(PICTURE, "PDF"),
    "data URL": f"data:image/png;base64,{base64.b64encode(PNG).decode()}",
    "data URL in a file": b"\xef\xbb\xbfdata:image/png;base64," + base64.encodebytes(PNG),
    "channels first": npy(np.stack([HOUSE, HOUSE // 2, HOUSE])),
    "784 columns": npy(cv2.resize(HOUSE, (784, 784))),
    "timed points": [[(x, y, 10 * n) for n, (x, y) in enumerate(line)] for line in HOUSE_STROKES],
}


@pytest.mark.parametrize("name", HOUSES)
def test_each_is_the_house(name):
    ink = to_drawing(HOUSES[name]).ink
    assert likeness(ink, HOUSE) > 0.98 and (ink > 110).mean() < 0.25


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (svg(colour="color-mix(in srgb, red, blue)"), "color-mix"),
        (svg("<style>.a{--c:red}.b{--c:blue}</style>", "var(--c)"), "--c differs"),
        (svg("<style>g{--c:var(--c)}</style>", "var(--c)"), "without end"),
        (inkml(plain, '<context><canvasTransform><mapping type="mathml"/></canvasTransform></context>'), "mathml"),
        (inkml(plain, "", 'contextRef="other.inkml#c"'), "not in the file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_rare_feature_is_refused_by_name(content, cause):
    with pytest.raises(WixkbError, match=cause):
        to_drawing(content)


def test_a_thumbnail_in_a_tiff_is_no_page():
    small = PICTURE.resize((32, 32))
    small.encoderinfo = {"tiffinfo": {254: 1}}
    assert likeness(to_drawing(saved(PICTURE, "TIFF", save_all=True, append_images=[small])).ink, HOUSE) == 1


@pytest.mark.parametrize(("pen", "fill"), [((150, 150, 150), (225, 225, 225)), ((108, 142, 191), (218, 232, 252))])
def test_pale_ink_on_a_pale_fill_on_nothing_keeps_its_lines(pen, fill):
    picture = np.zeros((200, 200, 4), np.uint8)
    picture[SHAPES["disc"] > 0] = (*fill, 255)
    cv2.circle(picture, (100, 100), 80, (*pen, 255), 4)
    cv2.line(picture, (60, 100), (140, 100), (*pen, 255), 4)
    assert cv2.connectedComponents(np.uint8(to_drawing(picture).ink > 110))[0] - 1 == 2


def test_names_in_a_zip_are_utf_8_or_refused(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"ab/1.png": PNG}).replace(b"ab/1", "山".encode("shift-jis") + b"/1"))
    assert "not UTF-8" in next(read_inputs([tmp_path / "a.zip"])).message
    member, name = zipfile.ZipInfo("_/1.png"), "山/1.png".encode()
    member.extra = struct.pack("<HHBL", 0x7075, 5 + len(name), 1, zlib.crc32(b"_/1.png")) + name
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr(member, PNG)
    assert next(read_inputs([tmp_path / "b.zip"])).label == "山"


@pytest.mark.parametrize("side", [16, 28, 32])
@pytest.mark.parametrize("count", [2, 12, 200])
def test_flat_rows_are_a_stack_in_a_file_and_in_memory_alike(tmp_path, side, count):
    shapes = [cv2.resize(each, (side, side), interpolation=cv2.INTER_AREA).ravel() for each in SHAPES.values()]
    rows = np.array([shapes[n % len(shapes)] for n in range(count)])
    np.save(tmp_path / "rows.npy", rows)
    assert len(as_subjects(rows)) == len(as_subjects(tmp_path / "rows.npy")) == count


def test_three_different_pictures_are_no_channels():
    assert len(as_subjects(np.stack([HOUSE, SHAPES["i"], SHAPES["box"]]))) == 3


def test_one_stroke_of_timed_points_is_a_drawing():
    stroke = [(x, y, 0.1 * n) for n, (x, y) in enumerate(HOUSE_STROKES[0])]
    for given in (stroke, np.array(stroke), [stroke]):
        (drawing,) = as_subjects(given)
        assert np.array_equal(drawing.ink, to_drawing(HOUSE_STROKES[:1]).ink)


def test_several_folders_are_learned_at_once(tmp_path):
    for name in ("house", "box"):
        (tmp_path / name).mkdir()
        for side in (100, 120):
            Image.fromarray(cv2.resize(SHAPES[name], (side, side))).save(tmp_path / name / f"{side}.png")
    lesson = KnowledgeBase().learn([tmp_path / "house", tmp_path / "box"])
    assert [each.label for each in lesson.added] == ["house", "house", "box", "box"]
