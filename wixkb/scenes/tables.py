"""Reading sightings from a table: CSV, TSV or JSON Lines."""

import hashlib
import json
import logging
import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import cast

from wixkb.scenes.rows import ROLES, Row, read_rows
from wixkb.scenes.sighting import Mention, Sighting, make_sighting
from wixkb.scenes.words import fold_name, listed_words
from wixkb.support.errors import WixkbError

_log = logging.getLogger("wixkb")


EVERYDAY = Path(__file__).with_name("everyday.jsonl")
"""A small, model-written table of everyday scenes, to try things with."""


def read_table(path: str | os.PathLike[str], separator: str | None = None, **columns: str | None) -> list[Sighting]:
    """Return a table's sightings, with ids that depend on their content alone.

    `columns` gives a role (scene, word, sense, gloss, example or category) to a column of another name. Rows with the
    same scene and example are one sighting. Without an example, a list of words is one sighting, and so are all of a
    scene's single words, as on a page of a dictionary; a row that is repeated starts another.
    """
    if unknown := columns.keys() - set(ROLES):
        raise WixkbError(f"A scene table has no {min(unknown)!r} column. Choose from {', '.join(ROLES)}.")
    if separator == "":
        raise WixkbError("The separator is empty. Give the text that stands between words, such as '|'.")
    named = {role: name for role, name in columns.items() if name is not None}
    try:
        rows = read_rows(Path(path), named)
        for role in ("scene", "category", "sense"):
            _unify_spellings(rows, role, path)
        return _sightings(rows, separator, path)
    except OSError as error:
        raise WixkbError(f"{path} cannot be read: {error.strerror}.") from None
    except WixkbError as error:
        raise WixkbError(f"{path}: {error}") from None


def _unify_spellings(rows: list[Row], role: str, path: str | os.PathLike[str]) -> None:
    """Give names that are one name, written in different ways, their commonest spelling."""
    spellings = Counter(_text(row.get(role), line) for line, row in rows)
    commonest: dict[str, str] = {}
    meant = {}
    for spelling, _ in spellings.most_common():
        meant[spelling] = commonest.setdefault(fold_name(spelling), spelling)
    if slips := [spelling for spelling in meant if meant[spelling] != spelling]:
        message = "%s: took %d spelling(s) of a %s for a commoner one, such as %r for %r."
        _log.warning(message, path, len(slips), role, slips[0], meant[slips[0]])
        for line, row in rows:
            row[role] = meant[_text(row.get(role), line)]


@dataclass
class _Draft:
    scene: str
    example: str
    line: int
    category: str = ""
    words: list[str] = field(default_factory=list)
    senses: list[Mention] = field(default_factory=list)


def _sightings(rows: list[Row], separator: str | None, path: str | os.PathLike[str]) -> list[Sighting]:
    drafts: dict[tuple[object, ...], _Draft] = {}
    repeats: Counter[tuple[str, ...]] = Counter()
    wordless = []
    listed = [_words(row, separator, line) for line, row in rows]
    are_lists = separator is not None or 2 * sum(len(words) > 1 for words in listed) > sum(map(bool, listed))
    for (line, row), words in zip(rows, listed, strict=True):
        scene, sense, gloss, example, category = (
            _text(row.get(role), line) for role in ("scene", "sense", "gloss", "example", "category")
        )
        if not words:
            wordless += [line] if scene else []
            continue
        if not scene:
            raise WixkbError(f"Line {line} has the word {words[0]!r} but no scene. Name the scene on every row.")
        example = unicodedata.normalize("NFKC", example)
        key: tuple[object, ...] = (scene, example)
        if not example and (are_lists or any(isinstance(cell, list) for cell in _cells(row))):
            key = (line,)
        elif not example:
            repeats[scene, sense or gloss, *words] += 1
            key = (scene, repeats[scene, sense or gloss, *words])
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
    if wordless:
        _log.warning("%s: passed over %d row(s) with no word, the first on line %d.", path, len(wordless), wordless[0])
    return list(_finish(drafts.values()))


def _text(cell: object, line: int) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        raise WixkbError(f"Line {line} has {json.dumps(cell)[:40]} where text should be. Put it in quotation marks.")
    return cell.strip()


def _cells(row: dict[str, object]) -> list[object]:
    return cast(list[object], row["word"])


def _words(row: dict[str, object], separator: str | None, line: int) -> list[str]:
    """Return a row's words. Without a separator, an item of a JSON array is one word, as is a cell with a sense."""
    words = []
    for cell in _cells(row):
        is_whole = isinstance(cell, list) or _text(row.get("sense"), line) or _text(row.get("gloss"), line)
        for text in (_text(item, line) for item in (cell if isinstance(cell, list) else [cell])):
            words += text.split(separator) if separator else [text] if is_whole else listed_words(text)
    return [word for word in words if word.strip()]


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
