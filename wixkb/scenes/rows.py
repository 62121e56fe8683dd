"""The rows of a scene table, whatever its format and wherever its columns are."""

import csv
import io
import json
import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, zip_longest
from pathlib import Path

from wixkb.support.errors import WixkbError

_log = logging.getLogger("wixkb")

ROLES = ("scene", "word", "sense", "gloss", "example", "category")
_USUAL_NAMES = {role: (role, "categories" if role == "category" else f"{role}s") for role in ROLES}
_DELIMITERS = "\t,;|"
_ROWS_ABOVE_A_HEADER = 20

Row = tuple[int, dict[str, object]]
"""A line number, and the row's cells by role. Its `word` is a list of cells, each of which may be a JSON array."""

_Record = tuple[int, tuple[str, ...], Sequence[object]]
"""A line number, the names of its cells, and the cells."""


def read_rows(path: Path, named: dict[str, str]) -> list[Row]:
    """Read CSV, TSV or JSON Lines. `named` gives the column of any role that does not go by its own name."""
    rows, unused = [], set()
    for number, header, cells in _table_records(path, named):
        row: dict[str, object] = {}
        words: list[object] = []
        for name, role, cell in zip_longest(header, _roles(header, tuple(named.items())), cells):
            if role == "word":
                words.append(cell)
            elif role:
                row[role] = cell
            elif cell is not None and str(cell).strip():
                unused.add(name)
        rows.append((number, row | {"word": words}))
    if unused:
        _log.warning("%s: passed over the column(s) %s.", path, _listed(sorted(unused)))
    return rows


def first_rows(path: Path, count: int) -> tuple[list[str], list[str], list[list[object]]]:
    """Return a table's columns, the role that each one's name suggests, and its first rows."""
    try:
        records = list(islice(_table_records(path, {}), count))
    except MissingColumns as error:
        if len(error.columns) < 2:
            raise WixkbError("A scene table needs a header, with a column of scenes and one of words.") from None
        records = list(islice(_table_records(path, dict(zip(ROLES, error.columns[:2], strict=False))), count))
    if not (records := [record for record in records if any(record[2])]):
        raise WixkbError("The table has no rows. Add some below its header.")
    columns = list(dict.fromkeys(name for _, header, _ in records for name in header if name.strip()))
    rows = (dict(zip(header, cells, strict=False)) for _, header, cells in records)
    return columns, _roles(tuple(columns), ()), [[row.get(name, "") for name in columns] for row in rows]


def _table_records(path: Path, named: dict[str, str]) -> Iterator[_Record]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeError:
        raise WixkbError("It is not UTF-8 text. Save it as CSV UTF-8, TSV or JSON Lines.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise WixkbError(f"Line {line} has a NUL character. Save the table as UTF-8 text.")
    is_json = text.lstrip().startswith("{") or path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    return (_json_records if is_json else _delimited_records)(text, named)


@lru_cache(64)
def _roles(header: tuple[str, ...], named: tuple[tuple[str, str], ...]) -> list[str]:
    """Return each column's role or "", whatever its case. Words may run on, in numbered columns or unnamed ones.

    >>> _roles(("Room", "Word 1", "word2", "", "notes", ""), (("scene", "room"),))
    ['scene', 'word', 'word', 'word', '', '']
    """
    wanted = {name: role for role in ROLES if role not in dict(named) for name in _USUAL_NAMES[role]}
    wanted |= {name.strip().casefold(): role for role, name in named}
    roles: list[str] = []
    for name in (each.strip().casefold() for each in header):
        stem = re.sub(r"[ _.#-]{0,2}\d{1,6}$", "", name)
        runs_on = wanted.get(stem) == "word" if name else roles[-1:] == ["word"]
        roles.append(wanted.get(name, "word" if runs_on else ""))
    for role in ROLES:
        if role != "word" and roles.count(role) > 1:
            raise WixkbError(f"There are {roles.count(role)} {role} columns. Rename all but one.")
    return roles


def _missing(header: Iterable[str], named: dict[str, str]) -> list[str]:
    present = _roles(tuple(header), tuple(named.items()))
    return [role for role in dict.fromkeys(("scene", "word", *named)) if role not in present]


def _listed(names: Iterable[str]) -> str:
    return ", ".join(repr(name.strip()[:40]) for name in islice(filter(str.strip, names), 30)) or "none"


class MissingColumns(WixkbError):
    def __init__(self, header: Iterable[str], missing: list[str], named: dict[str, str]) -> None:
        self.columns = [name for name in header if name.strip()]
        wanted = " or ".join(repr(named.get(role, role)) for role in missing)
        options = " and ".join(f"--{role}-column" for role in missing)
        super().__init__(
            f"There is no column {wanted}. The columns found are {_listed(header)}. Choose with {options}."
        )


def _delimited_records(text: str, named: dict[str, str]) -> Iterator[_Record]:
    delimiter, skipped, header = _find_header(text, named)
    body = text.split("\n", skipped)[skipped:]
    for number, cells in _records("".join(body), delimiter, skipped):
        names = (*header, *[""] * (len(cells) - len(header)))
        columns = zip(names, _roles(names, tuple(named.items())), cells, strict=False)
        # A first column with no name is the row number that data frames are saved with.
        if any(cell.strip() and not (name.strip() or role) for name, role, cell in islice(columns, 1, None)):
            raise WixkbError(
                f"Line {number} has a cell in a column with no name. "
                f"Name the column, or quote any cell with {delimiter!r} in it."
            )
        if cells != header:
            yield number, (names[0].strip() or "(unnamed)", *names[1:]), cells


def _find_header(text: str, named: dict[str, str]) -> tuple[str, int, list[str]]:
    """Return the delimiter, line number and cells of the first line that names the columns needed."""
    lines = text.split("\n", _ROWS_ABOVE_A_HEADER)[:_ROWS_ABOVE_A_HEADER]
    readings = [
        (delimiter, number, next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True)))
        for number, line in enumerate(lines, 1)
        for delimiter in _DELIMITERS
    ]
    for reading in readings:
        if not _missing(reading[2], named):
            return reading
    first = min((number for _, number, cells in readings if sum(map(bool, cells)) > 1), default=1)
    header = max((cells for _, number, cells in readings if number == first), key=len)
    raise MissingColumns(header, _missing(header, named), named)


def _records(text: str, delimiter: str, lines_above: int) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    records, line = [], lines_above + 1
    try:
        for cells in reader:
            records.append((line, cells))
            line = lines_above + reader.line_num + 1
    except csv.Error as error:
        if delimiter == "\t":  # Spreadsheets quote cells, but in plain TSV a quotation mark is only text.
            return list(enumerate((row.split("\t") for row in text.split("\n")), lines_above + 1))
        raise WixkbError(f"Line {line} cannot be read ({error}). Check its quotation marks.") from None
    return records


def _parse(text: str) -> object:
    try:
        return json.loads(text, parse_int=str, parse_float=str)
    except ValueError, RecursionError:
        return None


def _json_records(text: str, named: dict[str, str]) -> Iterator[_Record]:
    """Read an object from each line or, counting its items as lines, from one array."""
    keys: dict[str, None] = {}
    missing = _missing((), named)
    whole = _parse(text) if text.lstrip().startswith("[") else None
    lines = ((number, _parse(line)) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    for number, record in enumerate(whole, 1) if isinstance(whole, list) else lines:
        if not isinstance(record, dict):
            raise WixkbError(f"Line {number} is not a JSON object. Write one whole object on each line.")
        keys.update(dict.fromkeys(record))
        missing = [role for role in missing if role in _missing(record, named)]
        yield number, tuple(record), list(record.values())
    if missing:
        raise MissingColumns(keys, missing, named)
