"""Data sets that are one big array: MNIST's IDX files, and NumPy's .npy."""

import math
import re
import struct
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import PurePath
from tokenize import TokenError
from typing import IO

import numpy as np

from wixkb.ink import limits
from wixkb.ink.array_shapes import ROWS_LOOKED_AT, as_strokes, is_stack
from wixkb.ink.sources.formats.file import READING_ERRORS, File, unreadable
from wixkb.ink.sources.pending import PendingPicture, as_label
from wixkb.support.errors import WixkbError

_FEW = 5
"""Pictures that are more than the channels of one."""
_IDX_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def is_idx_images(head: bytes) -> bool:
    return len(head) >= 16 and head[:2] == b"\0\0" and head[2] in _IDX_TYPES and head[3] == 3


def idx_pictures(file: File) -> Iterator[PendingPicture]:
    """Yield the pictures of an IDX file, with their labels if the labels file is beside it."""
    with file.open() as stream:
        dtype, shape = _idx_header(stream)
        if len(shape) == 1:
            raise WixkbError("it holds labels, not pictures. Give the images file; the labels are found beside it.")
        labels = _idx_labels(file, shape[0])
        is_transposed = PurePath(file.name).name.startswith("emnist")  # EMNIST is published column by column.
        for index, picture in enumerate(_rows(stream, dtype, shape)):
            label = None if labels is None else str(labels[index])
            yield PendingPicture(f"{file.name}#{index + 1}", label, picture.T if is_transposed else picture)


def npy_pictures(file: File) -> Iterator[PendingPicture]:
    """Yield one picture, or each of a stack. A stack takes its label from the file's name, as in Quick, Draw!"""
    with file.open() as stream:
        npy = np.lib.format
        read_header = npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        try:
            shape, is_column_major, dtype = read_header(stream)
        except (TokenError, SyntaxError, TypeError) as error:
            raise ValueError("its header cannot be read") from error
        if dtype.kind not in "buif" or not shape:
            raise WixkbError(f"it holds {dtype} of shape {shape}, not pictures. Save an array of pixels.")
        if is_column_major or len(shape) < 2:
            whole = next(_rows(stream, dtype, (1, math.prod(shape))))
            rows = iter(whole.reshape(shape, order="F" if is_column_major else "C"))
        else:
            rows = _rows(stream, dtype, shape)
        row_bytes = math.prod(shape[1:]) * dtype.itemsize
        first = list(islice(rows, ROWS_LOOKED_AT if len(shape) < 3 else _FEW))
        pictures = chain(first, rows)
        if not is_stack(np.array(first)):
            limits.require_bytes(shape[0] * row_bytes, limits.FILE_BYTES)
            picture = np.array(list(pictures))
            yield PendingPicture(file.name, file.label, as_strokes(picture) or picture)
            return
        label = as_label(PurePath(file.name.removesuffix(".gz")).stem.removeprefix("full_numpy_bitmap_"))
        for index, picture in enumerate(pictures):
            yield PendingPicture(f"{file.name}#{index + 1}", label, picture)


def _idx_header(stream: IO[bytes]) -> tuple[np.dtype, tuple[int, ...]]:
    zero, code, dimensions = struct.unpack(">HBB", _exactly(stream, 4))
    if zero or code not in _IDX_TYPES:
        raise ValueError("it has no IDX header")
    return np.dtype(_IDX_TYPES[code]), struct.unpack(f">{dimensions}I", _exactly(stream, 4 * dimensions))


def _idx_labels(images: File, count: int) -> np.ndarray | None:
    own_name = PurePath(images.name).name.removesuffix(".gz")
    name = re.sub("idx[234]", "idx1", own_name.replace("images", "labels"))
    file = None if name == own_name else images.beside(name) or images.beside(f"{name}.gz")
    if file is None:
        return None
    try:
        with file.unpacked().open() as stream:
            dtype, shape = _idx_header(stream)
            if shape != (count,):
                raise WixkbError(f"it has {math.prod(shape)} labels for {count} pictures. Use the files of one set.")
            return next(_rows(stream, dtype, (1, count)))
    except READING_ERRORS as error:
        raise WixkbError(unreadable(file.name, error).message) from None


def _rows(stream: IO[bytes], dtype: np.dtype, shape: tuple[int, ...]) -> Iterator[np.ndarray]:
    size = math.prod(shape[1:]) * dtype.itemsize
    if size <= 0:
        raise WixkbError(f"an array of shape {shape} holds no pictures. Check that it is the right file.")
    limits.require_bytes(size, limits.FILE_BYTES)
    for _ in range(shape[0]):
        yield np.frombuffer(_exactly(stream, size), dtype).reshape(shape[1:])


def _exactly(stream: IO[bytes], size: int) -> bytes:
    content = stream.read(size)
    if len(content) < size:
        raise EOFError("it ends before its header says")
    return content
