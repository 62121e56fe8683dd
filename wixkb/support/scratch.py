"""A private folder for files that come by name from elsewhere: from an upload, or out of an archive."""

import re
import shutil
import tempfile
from pathlib import Path
from typing import IO

from wixkb.support.errors import WixkbError

PREFIX = "wixkb-scratch-"


def scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix=PREFIX)


def put(folder: Path, name: str, content: IO[bytes]) -> Path:
    """Write a file under `folder`, whatever its name says of the folders above."""
    path = folder.joinpath(*(part for part in re.split(r"[/\\]", name) if part.strip(". ") and not part.endswith(":")))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            shutil.copyfileobj(content, file)
    except FileExistsError:
        raise WixkbError(f"Two files are called {name[:200]!r}. Rename one.") from None
    except (OSError, ValueError) as error:
        raise WixkbError(f"{name[:200]!r} cannot be stored ({getattr(error, 'strerror', error)}).") from None
    return path


def without_scratch(text: str) -> str:
    """Leave out of a message the folder that its reader never saw."""
    return re.sub(
        rf"{re.escape(tempfile.gettempdir())}.{PREFIX}\w+([/\\]?)", lambda found: "" if found[1] else "the upload", text
    )
