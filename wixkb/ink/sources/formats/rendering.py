"""Running the renderer in other processes: a few lines of SVG or PDF can ask for hours of work, or crash it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from wixkb.ink import limits
from wixkb.ink.sources.formats import renderer
from wixkb.ink.sources.formats.file import damaged
from wixkb.support.errors import WixkbError
from wixkb.support.sidecar import Sidecar, SidecarDied, SidecarPool
from wixkb.support.threads import core_count

_renderers = SidecarPool(Path(renderer.__file__), most_idle=core_count())
_documents_held: WeakKeyDictionary[Sidecar, bytes] = WeakKeyDictionary()


def rendered(job: Callable[..., renderer.Result], document: bytes, *arguments: int) -> tuple[Any, bytes]:
    """Return what a function of `renderer` makes of a document, which is sent once for all its pages."""
    try:
        with _renderers.borrowed() as process:
            unsent = b"" if _documents_held.get(process) is document else document
            _documents_held[process] = document
            request = [job.__name__, arguments, limits.RENDERING_SECONDS, len(unsent)]
            reply, pixels = process.ask(json.dumps(request).encode() + b"\n" + unsent)
    except SidecarDied:
        raise WixkbError(
            f"it could not be drawn within the limit of {limits.RENDERING_SECONDS} seconds. Export it as PNG."
        ) from None
    if "error" not in reply:
        return reply["details"], pixels
    if "password" in reply["error"].lower():
        raise WixkbError("it needs a password. Save a copy without one.")
    raise WixkbError(damaged(ValueError(reply["error"])))
