"""Names for values, files and code, which change when those do."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path


def digest(*parts: object) -> str:
    """Return a name for `parts` that is the same in every process."""
    return hashlib.blake2b(repr(parts).encode(), digest_size=16).hexdigest()


def files_digest(files: Iterable[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:32]


@cache
def code_digest(*places: Path) -> str:
    """Return a name for the Python source in some modules or packages."""
    return files_digest(file for place in places for file in (place.rglob("*.py") if place.is_dir() else [place]))
