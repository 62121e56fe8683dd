"""Who may use the workbench: its own page and local programs, or whoever has the token."""

import base64
import ipaddress
import re
import secrets
from collections.abc import Collection
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wixkb.support.errors import WixkbError

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    """Say whether a name or address can only mean this machine. No name is looked up.

    >>> [is_loopback(host) for host in ("localhost", "[::1]", "127.0.0.1.example.org")]
    [True, True, False]
    """
    with suppress(ValueError):
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    return host.lower() == "localhost"


def as_origin(address: str) -> str:
    """Return a site's address as browsers send it.

    >>> as_origin("https://Yasgui.example:443/")
    'https://yasgui.example'
    """
    found = re.fullmatch(r"(https?)://([\w.-]+|\[[\da-f:]+\])(:\d+)?(/.*)?", address.lower(), re.ASCII)
    if found is None:
        raise WixkbError(f"{address!r} is not the address of one site. Give one such as https://yasgui.triply.cc.")
    is_usual_port = (found[1], found[3]) in (("http", ":80"), ("https", ":443"))
    return f"{found[1]}://{found[2]}{'' if is_usual_port else found[3] or ''}"


def check_exposure(host: str, token: str | None) -> None:
    """Refuse to listen beyond this machine without a token, or with one that a header cannot carry."""
    advice = f"such as --token {secrets.token_hex(16)}"
    if token is None and not is_loopback(host):
        raise WixkbError(f"On {host!r} other machines could read and change the knowledge base. Leave out --no-token.")
    if token is not None and not re.fullmatch("[!-~]+", token):
        raise WixkbError(f"A token must be ASCII, with no spaces, and not empty. Give one {advice}.")


class Guard:
    """Middleware that turns away other sites and, if there is a token, anyone without it. `origins` may query."""

    def __init__(self, app: ASGIApp, token: str | None, origins: Collection[str]) -> None:
        self._app, self._token, self._origins = app, token, origins

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        handler = self._refusal(scope["path"], Headers(scope=scope)) or self._app
        await handler(scope, receive, send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        host = headers.get("host", "")
        # A site can point its own name at this machine, but then it sends that name, and it has no token.
        if self._token is None and not is_loopback(re.sub(r":\d+\Z", "", host)):
            return error_response(403, f"The workbench does not answer to {host!r}. Use localhost, or give it a token.")
        if path == "/" or path.startswith("/static/"):
            return None
        is_own_origin = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
        is_other_site = not is_own_origin or headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_other_site and not (path == "/sparql" and headers.get("origin") in self._origins):
            return error_response(403, "Other sites may not use the workbench. Open its own page.")
        if self._token is not None and not secrets.compare_digest(_credential(headers), self._token.encode()):
            problem = (
                "The token is missing or wrong. Send the one in the printed address as `Authorization: Bearer TOKEN`."
            )
            return error_response(401, problem, {"WWW-Authenticate": "Bearer"})
        return None


def error_response(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"error": message.encode(errors="backslashreplace").decode()}, status, headers)


def _credential(headers: Headers) -> bytes:
    """Return a bearer token, or the password of Basic authentication, which is what SPARQL clients offer."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(value).partition(b":")[2]
    return value.encode()
