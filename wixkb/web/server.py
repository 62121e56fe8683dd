"""Running the workbench until it is interrupted."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import quote

import uvicorn
from starlette.types import ASGIApp

from wixkb.support.errors import WixkbError
from wixkb.support.threads import single_threaded_blas
from wixkb.web.access import as_origin, check_exposure
from wixkb.web.app import create_app

_SECONDS_TO_FINISH = 1
_LONGEST_REQUEST_HEAD = 1_000_000  # SPARQL clients put whole queries in the URL.


def serve(
    path: Path, host: str, port: int, token: str | None, announce: Callable[[str], None], origins: Iterable[str] = ()
) -> None:
    """Serve a knowledge base. `announce` is given the address to open, once answers will be quick."""
    check_exposure(host, token)
    origins = [*map(as_origin, origins)]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # BLAS is limited here, once, since threadpoolctl heeds only one thread and requests run on many.
    with suppress(KeyboardInterrupt), _listen(host, port) as listener, single_threaded_blas:
        closing = ExitStack()
        try:
            server = http_server(create_app(path, token, closing, origins))
            announce(_address(listener, token))
            server.run([listener])
        finally:
            _close_unless_busy(closing)


def http_server(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_config=None,
        proxy_headers=False,
        h11_max_incomplete_event_size=_LONGEST_REQUEST_HEAD,
        timeout_keep_alive=75,  # Longer than clients keep theirs, or one may send just as the server hangs up.
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise WixkbError(f"Cannot listen on {host} port {port}: {reason}. Try another --port or --host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket, token: str | None) -> str:
    host, port = listener.getsockname()[:2]
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/" + ("" if token is None else f"#token={quote(token, safe='')}")


def _close_unless_busy(closing: ExitStack) -> None:
    """Closing waits for a write that is under way. Give up on a long one: SQLite will roll it back."""
    closer = threading.Thread(target=closing.close, daemon=True)
    closer.start()
    closer.join(_SECONDS_TO_FINISH)
