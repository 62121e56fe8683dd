"""One small file of each format, as bytes."""

import gzip
import io
import json
import struct
import zipfile

import cv2
import numpy as np
from PIL import Image

from benchmarks.file_kinds import saved
from tests.ink.pens import HOUSE, HOUSE_STROKES

THUMBNAIL = cv2.resize(HOUSE, (28, 28), interpolation=cv2.INTER_AREA)
PNG = saved(Image.fromarray(255 - HOUSE))
_POLYLINES = "".join(f'<polyline points="{" ".join(f"{x},{y}" for x, y in line)}"/>' for line in HOUSE_STROKES)
_TRACES = "".join(f"<trace>{', '.join(f'{x} {y}' for x, y in line)}</trace>" for line in HOUSE_STROKES)
INKML = f'<ink xmlns="http://www.w3.org/2003/InkML"><traceGroup>{_TRACES}</traceGroup></ink>'.encode()


def svg(extra="", colour="black", size='viewBox="0 0 200 200"'):
    group = f'<g fill="none" stroke="{colour}" stroke-width="5">{_POLYLINES}</g>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{group}{extra}</svg>'.encode()


def ndjson_line(word="house"):
    drawing = [list(zip(*line, strict=True)) for line in HOUSE_STROKES]
    return json.dumps({"word": word, "drawing": drawing}).encode() + b"\n"


def idx(array):
    return struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape) + np.uint8(array).tobytes()


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def pages(file_format, count):
    page = Image.fromarray(255 - HOUSE)
    return saved(page, file_format, save_all=True, append_images=[page.copy() for _ in range(count - 1)])


SAMPLES = {
    "house.png": PNG,
    "house.svg": svg(),
    "house.inkml": INKML,
    "house.ndjson": ndjson_line() * 2,
    "house.ndjson.gz": gzip.compress(ndjson_line(), mtime=0),
    "house.npy": npy(np.stack([THUMBNAIL.ravel()] * 2)),
    "images-idx3-ubyte": idx(np.stack([THUMBNAIL] * 2)),
    "house.zip": zipped({"house/1.png": PNG, "house/2.inkml": INKML}),
    "house.tif": saved(Image.fromarray(THUMBNAIL), "TIFF"),
    "house.pdf": pages("PDF", 1),
    "list.csv": b'file,label\nhouse.png,house\n"house.png","a, b"\n',
}
