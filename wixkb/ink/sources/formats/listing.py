"""A CSV file that lists pictures and their labels."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wixkb.ink import limits
from wixkb.ink.drawing import Unreadable
from wixkb.ink.sources.formats.file import File
from wixkb.ink.sources.formats.raster import SUFFIXES
from wixkb.ink.sources.pending import as_label
from wixkb.support.confinement import is_reachable_file
from wixkb.support.errors import WixkbError

_FILE_HEADING = re.compile(r"(file|image|img|picture|drawing)s?(file)?(name|path)?|path")
_LABEL_HEADING = re.compile(r"(label|class|category|word|symbol)s?(name)?")
_DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 20


def listed_files(listing: File) -> Iterator[File | Unreadable]:
    """Yield each listed file with its label. Paths are relative to the list's own folder."""
    text, folder = _text(listing), Path(listing.name).parent
    delimiter, first_line, width, file_column, label_column = _layout(text, folder)
    for line, cells in _rows(text, delimiter):
        if line < first_line:
            continue
        cells += [""] * (width - len(cells))
        path = existing_file(folder, cells[file_column])
        label = None if label_column is None else as_label(" ".join(cells[label_column].split()))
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


def rows_under(listing: File, needed: Collection[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line and cells by heading, if the table has the needed ones. Two become `file` and `label`."""
    head = listing.head().decode(errors="replace")
    for delimiter in _DELIMITERS:
        for first, cells in _first_rows(head, delimiter):
            if set(headings := [*map(_heading, cells)]).issuperset(needed):
                names = ["file" if _FILE_HEADING.fullmatch(each) else each for each in headings]
                names = ["label" if _LABEL_HEADING.fullmatch(each) else each for each in names]
                rows = _rows(_text(listing), delimiter)
                yield from (
                    (line, dict(zip(names, row, strict=False))) for line, row in rows if line > first and row != cells
                )
                return


def _text(listing: File) -> str:
    try:
        return listing.read(limits.TEXT_BYTES).decode("utf-8-sig")
    except UnicodeError:
        raise WixkbError('it is not UTF-8 text. Save it again as "CSV UTF-8".') from None


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


class _Layout(NamedTuple):
    delimiter: str
    first_line: int
    width: int
    file_column: int
    label_column: int | None


def _layout(text: str, folder: Path) -> _Layout:
    """Find the header, which may follow a title, or else the first row that names a picture."""
    for rows in zip(*(_first_rows(text, delimiter) for delimiter in _DELIMITERS), strict=False):
        headless = []
        for delimiter, (line, cells) in zip(_DELIMITERS, rows, strict=True):
            headings = [*map(_heading, cells)]
            files = [column for column, heading in enumerate(headings) if _FILE_HEADING.fullmatch(heading)]
            labels = [column for column, heading in enumerate(headings) if _LABEL_HEADING.fullmatch(heading)]
            if len(labels) > 1 and files:
                raise WixkbError(f"both {cells[labels[0]]!r} and {cells[labels[1]]!r} may be the label. Rename one.")
            if files and labels:
                return _Layout(delimiter, line + 1, len(cells), files[0], labels[0])
            for column, cell in enumerate(cells if len(cells) <= 2 else ()):
                if (exists := bool(existing_file(folder, cell))) or cell.lower().endswith(SUFFIXES):
                    layout = _Layout(delimiter, line, len(cells), column, 1 - column if len(cells) == 2 else None)
                    headless.append((exists, layout))
        if headless:
            return max(headless, key=lambda found: (found[0], found[1].width))[1]
    raise WixkbError("no columns of files and labels were found. Start it with the header: file,label")


def _first_rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    return list(_rows("".join(text[:100_000].splitlines(keepends=True)[:_MOST_TITLE_ROWS]), delimiter, is_whole=False))


def _rows(text: str, delimiter: str, is_whole: bool = True) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=is_whole)
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield reader.line_num, cells
    except csv.Error as error:
        raise WixkbError(f"line {reader.line_num} is not CSV ({error}). Check its quotes.") from None


def existing_file(folder: Path, name: str) -> Path | None:
    """Find a file whose name may have been typed on Windows, or with its accents in either normal form."""
    spellings = [name, *(unicodedata.normalize(form, name.replace("\\", "/")) for form in ("NFC", "NFD"))]
    return next((folder / name for name in spellings if is_reachable_file(folder / name)), None)
