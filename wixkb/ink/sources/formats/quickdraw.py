"""Quick, Draw! ndjson files, raw or simplified: a drawing on each line."""

import io
import json
from collections.abc import Iterator
from itertools import count

import numpy as np

from wixkb.ink import limits
from wixkb.ink.drawing import Strokes, Unreadable
from wixkb.ink.sources.formats.file import File
from wixkb.ink.sources.pending import PendingPicture, as_label
from wixkb.support.errors import WixkbError


def is_drawing_line(head: bytes) -> bool:
    first_line = head.partition(b"\n")[0]
    return first_line.lstrip(b"\xef\xbb\xbf").startswith(b"{") and b'"drawing":[[[' in first_line.replace(b" ", b"")


def ndjson_pictures(file: File) -> Iterator[PendingPicture | Unreadable]:
    """Yield each line's drawing, labelled with its `word`. Its source ends with the number of the line."""
    if b"\0" in file.head():
        raise WixkbError("it is not UTF-8 text. Save it again as UTF-8.")
    with file.open() as stream, io.TextIOWrapper(stream, "utf-8-sig", errors="surrogateescape") as text:
        is_first = True
        for number in count(1):
            if not (line := text.readline(limits.TEXT_BYTES + 1)):
                return
            limits.require_bytes(len(line), limits.TEXT_BYTES)
            if line.isspace():
                continue
            source = f"{file.name}#{number}"
            try:
                word, strokes = _record(line)
                yield PendingPicture(source, word or file.label, strokes)
            except WixkbError as error:
                if is_first and '"drawing"' not in line:
                    raise WixkbError(
                        f"it is not a picture, and line {number} is not one whole drawing, as in ndjson."
                    ) from None
                yield Unreadable(source, f"{source}: {error}")
            is_first = False


def _record(line: str) -> tuple[str | None, Strokes]:
    try:
        record = json.loads(line.encode())
    except UnicodeError:
        raise WixkbError("the line is not UTF-8 text. Save the file again as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise WixkbError(f"the line is cut short or not JSON ({getattr(error, 'msg', error)}). Mend it.") from None
    if not isinstance(record, dict) or not isinstance(record.get("drawing"), list):
        raise WixkbError('the line is not an object with a "drawing" list. Put one such object on each line.')
    word = record.get("word")
    if not isinstance(word, str | int | None):
        raise WixkbError('its "word" is not text. Give the label as a string.')
    try:
        lines = [_points(*stroke) for stroke in record["drawing"]]
    except TypeError, ValueError, OverflowError:
        raise WixkbError("a stroke is not [[x, ...], [y, ...]], with as many numbers in each. Mend the line.") from None
    return None if word is None else as_label(str(word).strip()), Strokes(lines)


def _points(xs: list[float], ys: list[float], times: object = None) -> np.ndarray:
    return np.array([xs, ys], np.float64).T
