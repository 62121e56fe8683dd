"""An HTTP request as a handler sees it: checked parameters, and perhaps an uploaded file."""

import json
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl

from starlette.datastructures import Headers, ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request

from wixkb.ink import Strokes
from wixkb.ink.limits import MEGABYTE
from wixkb.support.errors import WixkbError

FILE_BYTES = 256 * MEGABYTE
TEXT_BYTES = 16 * MEGABYTE

JSON, FORM, SPARQL = "application/json", "application/x-www-form-urlencoded", "application/sparql-query"


@dataclass(frozen=True)
class ApiRequest:
    """Parameters come from the URL and from a JSON body. Any other body is the `upload`."""

    parameters: ImmutableMultiDict[str, Any]
    upload: bytes
    headers: Headers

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
        if self.upload:
            return self.upload
        if isinstance(strokes := self.parameters.get("strokes"), list):
            return Strokes(strokes)
        raise WixkbError('There is no picture. Send a file as the body, or JSON like {"strokes": [[[0, 0], [9, 9]]]}.')


async def read_request(request: Request) -> ApiRequest:
    kind = media_type(request.headers)
    body = await _body(request, TEXT_BYTES if kind in (JSON, SPARQL) else FILE_BYTES)
    parameters = form_fields(request.scope["query_string"])
    if kind == JSON and body:
        parameters, body = [*parameters, *_json_object(body).items()], b""
    return ApiRequest(ImmutableMultiDict(parameters), body, request.headers)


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
