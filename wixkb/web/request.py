"""An HTTP request as a handler sees it: checked parameters, and perhaps an uploaded file."""

import json
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from starlette.datastructures import Headers, ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import Request

from wixkb.ink import Strokes
from wixkb.ink.limits import MEGABYTE
from wixkb.support.errors import WixkbError

FILE_BYTES = 256 * MEGABYTE
TEXT_BYTES = 16 * MEGABYTE

JSON, FORM, SPARQL = "application/json", "application/x-www-form-urlencoded", "application/sparql-query"
MULTIPART = "multipart/form-data"
_MOST_FILES = 20_000


@dataclass(frozen=True)
class ApiRequest:
    """Parameters come from the URL, and from a JSON body or a form. Any other body is the `upload`."""

    parameters: ImmutableMultiDict[str, Any]
    upload: bytes
    headers: Headers
    files: Sequence[tuple[str, bytes]] = ()
    """The name and content of each file in a form. The first is the `upload`."""

    def text(self, name: str, default: str | None = None) -> str:
        value = self.parameters.get(name, default)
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

    def picture(self) -> Strokes | bytes:
        """Return the strokes or the uploaded file; never text, which the knowledge base would take for a path."""
        if len(self.files) > 1:
            raise WixkbError(f"There are {len(self.files)} files. Send one picture at a time.")
        if self.upload:
            return self.upload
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
        form = await MultiPartParser(headers, whole(), max_files=_MOST_FILES, max_part_size=TEXT_BYTES).parse()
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
    too_large = HTTPException(413, f"The upload is over the limit of {limit // MEGABYTE} MB. Use the command line.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for piece in request.stream():
        body += piece
        if len(body) > limit:
            raise too_large
    return bytes(body)
