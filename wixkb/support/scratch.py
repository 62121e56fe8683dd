"""A private folder for files that come by name from elsewhere: from an upload, or out of an archive."""

import re
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import IO, Self

from wixkb.support.errors import WixkbError

PREFIX = "wixkb-scratch-"


class ScratchFolder:
    """It is removed at the end of a `with` block, or else when it is dropped."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=PREFIX))
        self._remove = weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._remove()

    def put(self, name: str, content: IO[bytes]) -> Path:
        """Write a file inside, whatever its name says of the folders above."""
        parts = (part for part in re.split(r"[/\\]", name) if part.strip(". ") and not part.endswith(":"))
        path = self.path.joinpath(*parts)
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
