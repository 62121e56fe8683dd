"""A CSV file that lists pictures and their labels."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wixkb.errors import WixkbError
from wixkb.ink import limits
from wixkb.ink.drawing import Unreadable
from wixkb.ink.formats.file import File
from wixkb.ink.items import as_label

_FILE_HEADING = re.compile(r"(file|image|img|picture|drawing)s?(file)?(name|path)?|path")
_LABEL_HEADING = re.compile(r"(label|class|category|word|symbol)s?(name)?")
_MOST_TITLE_ROWS = 20


def listed_files(listing: File) -> Iterator[File | Unreadable]:
    """Yield each listed file with its label. Paths are relative to the list's own folder."""
    try:
        text = listing.read(limits.TEXT_BYTES).decode("utf-8-sig")
    except UnicodeError:
        raise WixkbError('it is not UTF-8 text. Save it again as "CSV UTF-8".') from None
    folder = Path(listing.name).parent
    delimiter, first_line, width, file_column, label_column = _layout(text, folder)
    for line, cells in _rows(text, delimiter):
        if line < first_line:
            continue
        cells += [""] * (width - len(cells))
        path = _existing(folder, cells[file_column])
        label = None if label_column is None else as_label(cells[label_column])
        if any(cells[width:]):
            problem = f"it has {len(cells)} cells, not {width}. Put quotes around a name with {delimiter!r} in it."
        elif path is None:
            problem = f"there is no file {cells[file_column]!r} in {folder}. Correct the row or remove it."
        elif label is None and label_column is not None:
            problem = f"{cells[file_column]!r} has no label. Give it one or remove the row."
        else:
            file = File.on_disk(path)
            yield replace(file, label=label or file.label)
            continue
        yield Unreadable(f"{listing.name}#{line}", f"{listing.name}, line {line}: {problem}")


def _layout(text: str, folder: Path) -> tuple[str, int, int, int, int | None]:
    """Return the delimiter, the first line of data, the number of columns, and which hold the file and the label."""
    header: list[str] = []
    for rows in zip(*(_first_rows(text, delimiter) for delimiter in ",;\t|"), strict=False):
        for delimiter, (line, cells) in zip(",;\t|", rows, strict=True):
            headings = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
            files = [column for column, heading in enumerate(headings) if _FILE_HEADING.fullmatch(heading)]
            labels = [column for column, heading in enumerate(headings) if _LABEL_HEADING.fullmatch(heading)]
            if len(labels) > 1 and files:
                raise WixkbError(f"both {cells[labels[0]]!r} and {cells[labels[1]]!r} may be the label. Rename one.")
            if files and labels:
                return delimiter, line + 1, len(cells), files[0], labels[0]
            existing = [column for column, cell in enumerate(cells) if _existing(folder, cell)]
            if existing and len(cells) <= 2 and not header:
                return delimiter, line, len(cells), existing[0], 1 - existing[0] if len(cells) == 2 else None
    raise WixkbError("no columns of files and labels were found. Start it with the header: file,label")


def _first_rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    return list(_rows("".join(text[:100_000].splitlines(keepends=True)[:_MOST_TITLE_ROWS]), delimiter))


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise WixkbError(f"line {reader.line_num} is not CSV ({error}). Check its quotes.") from None


def _existing(folder: Path, name: str) -> Path | None:
    """Find a file whose name may have been typed on Windows, or with its accents in either normal form."""
    spellings = [name, *(unicodedata.normalize(form, name.replace("\\", "/")) for form in ("NFC", "NFD"))]
    return next((folder / name for name in spellings if os.path.isfile(folder / name)), None)  # noqa: PTH113
