"""Telling a damaged row from a whole one, so that it is named and the rest can still be read."""

import logging
import zlib
from collections.abc import Iterable, Iterator
from typing import Any


def checksum(*fields: object) -> int:
    return zlib.crc32("\0".join(map(str, fields)).encode(errors="surrogatepass"))


def sealed(*fields: object) -> tuple[object, ...]:
    """Return a row's fields, followed by their checksum."""
    return *fields, checksum(*fields)


def whole_rows(rows: Iterable[tuple[Any, ...]], noun: str) -> Iterator[tuple[Any, ...]]:
    """Yield the sealed rows that are whole, without their checksums, and warn of the others."""
    for row in rows:
        if checksum(*row[:-1]) == row[-1]:
            yield row[:-1]
        else:
            report_damage(f"The {noun} {' '.join(map(str, row[:-1]))[:200]!r}")


def report_damage(what: str) -> None:
    logging.getLogger("wixkb").warning(
        "%s is damaged, and was left out. To be rid of it, export the rest and import that into a new file.", what
    )
