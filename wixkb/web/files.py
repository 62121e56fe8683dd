"""The API for import and export. Files pass through a private folder: a caller never names a path."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from starlette.responses import Response

from wixkb.exchange.files.formats import FORMATS, uncompressed
from wixkb.exchange.files.importing import Import, read_import
from wixkb.exchange.sparql.spreadsheets import safe_csv
from wixkb.knowledge_base import KnowledgeBase
from wixkb.scenes.tables import read_table
from wixkb.support.errors import WixkbError
from wixkb.support.scratch import ScratchFolder
from wixkb.web.request import ApiRequest

_SCENE_TABLES = (".csv", ".tsv", ".jsonl")


def import_(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    with request.saved() as (_, paths):
        for path in paths:
            _require_format(uncompressed(path), (*FORMATS, ".wixkb", *_SCENE_TABLES))
        found = read_import(
            Import(sightings=read_table(path)) if path.suffix.lower() in _SCENE_TABLES else path for path in paths
        )
    return kb.import_(found)._asdict() | ({"rules": told} if (told := found.runnable_rules()) else {})


def export(kb: KnowledgeBase, request: ApiRequest) -> Response:
    name = f"export.{request.text('format', 'trig')}"
    return attachment(name, FORMATS, lambda path: kb.export(path, progress=request.progress))


def table(kb: KnowledgeBase, request: ApiRequest) -> Response:
    """Return rows that a page shows as CSV."""
    rows = request.structure("rows", list)
    if not all(isinstance(row, list) and all(isinstance(cell, str) for cell in row) for row in rows):
        raise WixkbError("Give 'rows' as lists of text.")
    return Response(safe_csv(rows), media_type="text/csv")


def attachment(name: str, suffixes: Collection[str], write: Callable[[Path], object]) -> Response:
    """Return as a download what `write` puts in a file with the extension of `name`."""
    suffix = _require_format(Path(name), suffixes)
    with ScratchFolder() as folder:
        write(path := Path(folder.path, f"export{suffix}"))
        disposition = {"Content-Disposition": f'attachment; filename="{path.name}"'}
        return Response(path.read_bytes(), headers=disposition, media_type="application/octet-stream")


def _require_format(path: Path, suffixes: Collection[str]) -> str:
    if path.suffix.lower() not in suffixes:
        raise WixkbError(f"{path} does not end in the extension of a format. Use one of {' '.join(suffixes)}.")
    return path.suffix.lower()
