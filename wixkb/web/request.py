"""An HTTP request as a handler sees it: checked parameters, and perhaps an uploaded file."""

import io
import json
import re
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from starlette.datastructures import Headers, ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from wixkb.ink import Strokes
from wixkb.ink.limits import MEGABYTE
from wixkb.support.confinement import confined_to
from wixkb.support.errors import WixkbError
from wixkb.support.progress import Progress, silent
from wixkb.support.scratch import ScratchFolder

FILE_BYTES = 256 * MEGABYTE
TEXT_BYTES = 16 * MEGABYTE

JSON, FORM, SPARQL = "application/json", "application/x-www-form-urlencoded", "application/sparql-query"
MULTIPART = "multipart/form-data"
_MOST_FILES = 20_000
LONGEST_NAME = 255


@dataclass(frozen=True)
class ApiRequest:
    """Parameters come from the URL, and from a JSON body or a form. Any other body is the `upload`."""

    parameters: ImmutableMultiDict[str, Any]
    upload: bytes
    headers: Headers
    files: Sequence[tuple[str, bytes]] = ()
    """The name and content of each file in a form. The first is the `upload`."""
    progress: Progress = silent

    def text(self, name: str, default: str | None = None) -> str:
        value = self.parameters.get(name, default)
        if isinstance(value, str) and re.search("[\ud800-\udfff]", value):
            raise WixkbError(f"{name!r} is not valid text: it has half of a surrogate pair. Remove that.")
        if not isinstance(value, str):
            raise WixkbError(f"Give {name!r} as text, in the URL or in a body of type {JSON}.")
        return value

    def number(self, name: str, default: int) -> int:
        value = str(self.parameters.get(name, default))
        if not (value.isdecimal() and len(value) < 10):
            raise WixkbError(f"Give {name!r} as a whole number, not {value[:40]!r}.")
        return int(value)

    def flag(self, name: str, default: bool) -> bool:
        value = str(self.parameters.get(name, default)).lower()
        if value not in ("true", "false"):
            raise WixkbError(f"Give {name!r} as true or false, not {value[:40]!r}.")
        return value == "true"

    def structure[Structure: (list[Any], dict[str, Any])](self, name: str, kind: type[Structure]) -> Structure:
        """Return a list or an object, which a URL or a form gives as JSON text."""
        value = self.parameters.get(name)
        with suppress(ValueError, RecursionError):
            value = json.loads(value) if isinstance(value, str) else value
        if not isinstance(value, kind):
            raise WixkbError(f"Give {name!r} as a JSON {'array' if kind is list else 'object'}.")
        return value

    def texts(self, name: str) -> list[str]:
        """Return a parameter that may be repeated, or be a JSON array."""
        values = [
            each for value in self.parameters.getlist(name) for each in (value if isinstance(value, list) else [value])
        ]
        if not all(isinstance(value, str) for value in values):
            raise WixkbError(f"Give {name!r} as text, or as a list of texts.")
        return values

    @property
    def file_name(self) -> str:
        return self.text("name", self.files[0][0] if self.files else "picture")[:LONGEST_NAME]

    @contextmanager
    def saved(self) -> Iterator[tuple[Path, list[Path]]]:
        """Give the uploaded files, in a private folder of their own that nothing in them can reach out of."""
        with ScratchFolder() as folder, confined_to(folder.path):
            if not self.files and not self.upload:
                raise WixkbError(f"{self.text('name', 'The upload')} is empty. Choose another file.")
            files = self.files or [(self.text("name"), self.upload)]
            if len(paths := self.texts("path")) == len(files):  # Browsers alter the names in a form.
                files = [(path, content) for path, (_, content) in zip(paths, files, strict=True)]
            yield folder.path, [folder.put(name, io.BytesIO(content)) for name, content in files]

    def picture(self) -> Strokes | bytes:
        """Return the strokes or the uploaded file; never text, which the knowledge base would take for a path."""
        if len(self.files) > 1:
            raise WixkbError(f"There are {len(self.files)} files. Send one picture at a time.")
        if self.upload:
            return self.upload
        if self.files:
            raise WixkbError(f"{self.file_name} is empty. Choose another file.")
        for value in self.parameters.values():
            if isinstance(value, str) and value.startswith("data:image/"):
                return value.encode()
        if isinstance(strokes := self.parameters.get("strokes"), list):
            return Strokes(strokes)
        raise WixkbError('There is no picture. Send a file as the body, or JSON like {"strokes": [[[0, 0], [9, 9]]]}.')


async def read_request(request: Request) -> ApiRequest:
    kind = media_type(request.headers)
    body = await _body(request, TEXT_BYTES if kind in (JSON, SPARQL) else FILE_BYTES)
    parameters = form_fields(request.scope["query_string"])
    if kind == JSON and body:
        parameters, body = [*parameters, *_json_object(body).items()], b""
    elif kind == MULTIPART:
        fields, files = await _parts(request.headers, body)
        return ApiRequest(
            ImmutableMultiDict([*parameters, *fields]), files[0][1] if files else b"", request.headers, files
        )
    return ApiRequest(ImmutableMultiDict(parameters), body, request.headers)


async def _parts(headers: Headers, body: bytes) -> tuple[list[tuple[str, Any]], list[tuple[str, bytes]]]:
    async def whole() -> AsyncGenerator[bytes]:
        yield body

    try:
        form = await MultiPartParser(
            headers, whole(), max_files=_MOST_FILES, max_fields=2 * _MOST_FILES, max_part_size=TEXT_BYTES
        ).parse()
    except (MultiPartException, ValueError) as error:
        raise WixkbError(f"The form cannot be read ({getattr(error, 'message', error)}). Send it again.") from None
    parts = form.multi_items()
    files = [(part.filename or name, await part.read()) for name, part in parts if not isinstance(part, str)]
    await form.close()
    return [(name, part) for name, part in parts if isinstance(part, str)], files


def media_type(headers: Headers) -> str:
    return headers.get("content-type", "").partition(";")[0].strip().lower()


def form_fields(encoded: bytes) -> list[tuple[str, Any]]:
    try:
        return parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict", max_num_fields=10_000)
    except ValueError as error:
        raise WixkbError(f"The parameters cannot be read ({error}). Send them as URL-encoded UTF-8.") from None


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        value = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise WixkbError(f"The body is not valid JSON ({error}). Correct it, or give its true Content-Type.") from None
    if not isinstance(value, dict):
        raise WixkbError('The body must be a JSON object, such as {"label": "star"}.')
    return value


async def _body(request: Request, limit: int) -> bytes:
    too_large = HTTPException(413, f"The upload is over the limit of {limit // MEGABYTE} MB. Send it in parts.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            raise too_large
    return bytes(body)
