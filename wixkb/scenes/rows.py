"""The rows of a scene table, whatever its format and wherever its columns are."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from wixkb.support.errors import WixkbError

ROLES = ("scene", "word", "sense", "gloss", "example", "category")
_USUAL_NAMES = {role: (role, "categories" if role == "category" else f"{role}s") for role in ROLES}
_DELIMITERS = "\t,;|"
_ROWS_ABOVE_A_HEADER = 20

Row = tuple[int, dict[str, object]]
"""A line number, and the row's cells by role."""


def read_rows(path: Path, named: dict[str, str]) -> list[Row]:
    """Read CSV, TSV or JSON Lines. `named` gives the column of any role that does not go by its own name."""
    text = path.read_text(encoding="utf-8-sig")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise WixkbError(f"Line {line} has a NUL character. Save the table as UTF-8 text.")
    if text.lstrip().startswith("{") or path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        return _json_rows(text, named)
    return list(_delimited_rows(text, named))


def _places(header: Sequence[str], named: dict[str, str]) -> dict[str, int]:
    """Return where in a header each role's column is, whatever its case. Named columns come before usual names."""
    names = [name.strip().casefold() for name in header]
    taken = {name.strip().casefold() for name in named.values()}
    places = {}
    for role in ROLES:
        wanted = (
            [named[role].strip().casefold()] if role in named else [n for n in _USUAL_NAMES[role] if n not in taken]
        )
        found = [place for place, name in enumerate(names) if name in wanted]
        if len(found) > 1:
            raise WixkbError(f"There are {len(found)} {role} columns. Rename all but one.")
        if found:
            places[role] = found[0]
    return places


def _missing(roles: Iterable[str], named: dict[str, str]) -> list[str]:
    present = set(roles)
    return [role for role in dict.fromkeys(("scene", "word", *named)) if role not in present]


def _no_columns(header: Iterable[str], missing: list[str], named: dict[str, str]) -> WixkbError:
    found = ", ".join(repr(name.strip()[:40]) for name in islice(filter(str.strip, header), 30)) or "none"
    wanted = " or ".join(repr(named.get(role, role)) for role in missing)
    options = " and ".join(f"--{role}-column" for role in missing)
    return WixkbError(f"There is no column {wanted}. The columns found are {found}. Choose with {options}.")


def _delimited_rows(text: str, named: dict[str, str]) -> Iterator[Row]:
    delimiter, skipped, header = _find_header(text, named)
    places = _places(header, named)
    body = text.split("\n", skipped)[skipped:]
    for number, cells in _records("".join(body), delimiter, skipped):
        if any(map(str.strip, cells[len(header) :])):
            raise WixkbError(f"Line {number} has more cells than the header. Quote any cell with {delimiter!r} in it.")
        if cells != header:
            yield number, {role: cells[place] for role, place in places.items() if place < len(cells)}


def _find_header(text: str, named: dict[str, str]) -> tuple[str, int, list[str]]:
    """Return the delimiter, line number and cells of the first line that names the columns needed."""
    lines = text.split("\n", _ROWS_ABOVE_A_HEADER)[:_ROWS_ABOVE_A_HEADER]
    readings = [
        (delimiter, number, next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True)))
        for number, line in enumerate(lines, 1)
        for delimiter in _DELIMITERS
    ]
    for reading in readings:
        if not _missing(_places(reading[2], named), named):
            return reading
    first = min((number for _, number, cells in readings if sum(map(bool, cells)) > 1), default=1)
    header = max((cells for _, number, cells in readings if number == first), key=len)
    raise _no_columns(header, _missing(_places(header, named), named), named)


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
    except (ValueError, RecursionError):
        return None


def _json_rows(text: str, named: dict[str, str]) -> list[Row]:
    """Read an object from each line or, counting its items as lines, from one array."""
    keys: dict[str, None] = {}
    roles: set[str] = set()
    rows = []
    whole = _parse(text) if text.lstrip().startswith("[") else None
    lines = ((number, _parse(line)) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    for number, record in enumerate(whole, 1) if isinstance(whole, list) else lines:
        if not isinstance(record, dict):
            raise WixkbError(f"Line {number} is not a JSON object. Write one whole object on each line.")
        values = list(record.values())
        row = {role: values[place] for role, place in _places(list(record), named).items()}
        keys.update(dict.fromkeys(record))
        roles.update(row)
        rows.append((number, row))
    if missing := _missing(roles, named):
        raise _no_columns(keys, missing, named)
    return rows
