"""Reading sightings from a table: CSV, TSV or JSON Lines."""

import csv
import hashlib
import io
import json
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from wixkb.errors import WixkbError
from wixkb.scenes.sighting import make_sighting
from wixkb.store.sightings import Mention, Sighting

_DELIMITERS = "\t,;|"
_ROWS_ABOVE_A_HEADER = 20
_ROLES = ("scene", "word", "sense", "gloss", "example", "category")
_USUAL_NAMES = {role: (role, "categories" if role == "category" else f"{role}s") for role in _ROLES}

_Row = tuple[int, dict[str, object]]
"""A line number, and the row's cells by role."""


def read_table(path: str | os.PathLike[str], separator: str | None = None, **columns: str | None) -> list[Sighting]:
    """Return a table's sightings, with ids that depend on their content alone.

    `columns` gives a role (scene, word, sense, gloss, example or category) to a column of another name. Rows with the
    same scene and example are one sighting. Without an example, a list of words is one sighting, and so are all of a
    scene's single words, as on a page of a dictionary; a row that is repeated starts another.
    """
    if unknown := columns.keys() - set(_ROLES):
        raise WixkbError(f"A scene table has no {min(unknown)!r} column. Choose from {', '.join(_ROLES)}.")
    if separator == "":
        raise WixkbError("The separator is empty. Give the text that stands between words, such as '|'.")
    named = {role: name for role, name in columns.items() if name is not None}
    try:
        text = Path(path).read_text(encoding="utf-8-sig")
        if "\0" in text:
            raise UnicodeError
        is_json = text.lstrip().startswith("{") or Path(path).suffix.lower() in (".jsonl", ".ndjson")
        return _sightings(_json_rows(text, named) if is_json else _delimited_rows(text, named), separator, path)
    except UnicodeError:
        raise WixkbError(f"{path} is not UTF-8 text. Save it as CSV UTF-8, TSV or JSON Lines.") from None
    except OSError as error:
        raise WixkbError(f"{path} cannot be read: {error.strerror}.") from None
    except WixkbError as error:
        raise WixkbError(f"{path}: {error}") from None


def _places(header: Sequence[str], named: dict[str, str]) -> dict[str, int]:
    """Return where in a header each role's column is, whatever its case. Named columns come before usual names."""
    names = [name.strip().casefold() for name in header]
    taken = {name.strip().casefold() for name in named.values()}
    places = {}
    for role in _ROLES:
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


def _delimited_rows(text: str, named: dict[str, str]) -> Iterator[_Row]:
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


def _json_rows(text: str, named: dict[str, str]) -> Iterator[_Row]:
    keys: dict[str, None] = {}
    roles: set[str] = set()
    rows = []
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_int=str, parse_float=str)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise WixkbError(f"Line {number} is not a JSON object. Write one whole object on each line.")
        values = list(record.values())
        row = {role: values[place] for role, place in _places(list(record), named).items()}
        keys.update(dict.fromkeys(record))
        roles.update(row)
        rows.append((number, row))
    if missing := _missing(roles, named):
        raise _no_columns(keys, missing, named)
    return iter(rows)


@dataclass
class _Draft:
    scene: str
    example: str
    line: int
    category: str = ""
    words: list[str] = field(default_factory=list)
    senses: list[Mention] = field(default_factory=list)


def _sightings(rows: Iterable[_Row], separator: str | None, path: str | os.PathLike[str]) -> list[Sighting]:
    drafts: dict[tuple[object, ...], _Draft] = {}
    repeats: Counter[tuple[str, ...]] = Counter()
    wordless = []
    for line, row in rows:
        cell = row.pop("word", None)
        scene, sense, gloss, example, category = (
            _text(row.get(role), line) for role in ("scene", "sense", "gloss", "example", "category")
        )
        items = [_text(item, line) for item in (cell if isinstance(cell, list) else [cell])]
        words = [word for item in items for word in (item.split(separator) if separator else [item]) if word.strip()]
        if not words:
            wordless += [line] if scene else []
            continue
        if not scene:
            raise WixkbError(f"Line {line} has the word {words[0]!r} but no scene. Name the scene on every row.")
        key: tuple[object, ...] = (scene, example)
        if not example and (separator or isinstance(cell, list)):
            key = (line,)
        elif not example:
            repeats[scene, words[0], sense or gloss] += 1
            key = (scene, repeats[scene, words[0], sense or gloss])
        draft = drafts.get(key) or drafts.setdefault(key, _Draft(scene, example, line))
        if category and draft.category not in ("", category):
            raise WixkbError(
                f"Line {line} puts {scene!r} in {category!r}, not {draft.category!r}. Choose one category."
            )
        draft.category = category or draft.category
        draft.words += words
        if sense or gloss:
            draft.senses += [Mention(word, sense or gloss, gloss) for word in words]
    if not drafts:
        raise WixkbError("No row has both a scene and a word. Add some below the header.")
    if separator is None:
        _refuse_unsplit_lists([word for draft in drafts.values() for word in draft.words])
    if wordless:
        message = "%s: passed over %d row(s) with no word, the first on line %d."
        logging.getLogger("wixkb").warning(message, path, len(wordless), wordless[0])
    return list(_finish(drafts.values()))


def _text(cell: object, line: int) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        raise WixkbError(f"Line {line} has {json.dumps(cell)[:40]} where text should be. Put it in quotation marks.")
    return cell.strip()


def _refuse_unsplit_lists(words: list[str]) -> None:
    for mark in "|;,":
        lists = [word for word in words if mark in word]
        if 2 * len(lists) > len(words):
            raise WixkbError(f"Cells such as {lists[0][:40]!r} look like lists of words. Give --separator '{mark}'.")


def _finish(drafts: Iterable[_Draft]) -> Iterator[Sighting]:
    equals: Counter[str] = Counter()
    for draft in drafts:
        try:
            sighting = make_sighting("", draft.scene, draft.category, draft.words, draft.senses)
        except WixkbError as error:
            raise WixkbError(f"Line {draft.line}: {error}") from None
        digest = hashlib.sha256(json.dumps([draft.example, sighting]).encode()).hexdigest()[:32]
        equals[digest] += 1
        yield sighting._replace(id=f"{digest}-{equals[digest]}")
