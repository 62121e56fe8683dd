"""The API for import and export. Files pass through a private folder: a caller never names a path."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import Any

from starlette.responses import Response

from wixkb.exchange.files.formats import FORMATS
from wixkb.knowledge_base import KnowledgeBase
from wixkb.support.errors import WixkbError
from wixkb.web.request import ApiRequest

_SCENE_TABLES = (".csv", ".tsv", ".jsonl")


def import_(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    name = request.text("name")
    if not request.upload:
        raise WixkbError(f"{name} is empty. Send the file itself as the body, as application/octet-stream.")
    with _scratch_file(name, (*FORMATS, ".wixkb", *_SCENE_TABLES)) as path:
        path.write_bytes(request.upload)
        if path.suffix in _SCENE_TABLES:
            return {"examples": 0, "sightings": kb.scenes.learn_table(path), "facts": 0}
        return kb.import_(path)._asdict()


def export(kb: KnowledgeBase, request: ApiRequest) -> Response:
    with _scratch_file(f"export.{request.text('format', 'trig')}", tuple(FORMATS)) as path:
        kb.export(path)
        disposition = {"Content-Disposition": f'attachment; filename="export{path.suffix}"'}
        return Response(path.read_bytes(), headers=disposition, media_type="application/octet-stream")


@contextmanager
def _scratch_file(name: str, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """Give a path that shares only its extension with `name`, and call it `name` in errors."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in suffixes:
        raise WixkbError(f"{name} does not end in the extension of a format. Use one of {' '.join(suffixes)}.")
    with TemporaryDirectory(prefix="wixkb-web-") as folder:
        path = Path(folder, f"upload{suffix}")
        try:
            yield path
        except WixkbError as error:
            raise WixkbError(str(error).replace(str(path), name)) from None
