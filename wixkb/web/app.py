"""The web application: which handler answers which request, and on which connection to the file."""

import asyncio
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from wixkb.knowledge_base import KnowledgeBase
from wixkb.support.errors import WixkbError
from wixkb.web import browsing, drawings, files, scenes, sparql
from wixkb.web.access import Guard, error_response
from wixkb.web.request import ApiRequest, read_request

Handler = Callable[[KnowledgeBase, ApiRequest], Response | dict[str, Any]]

_STATIC = Path(__file__).with_name("static")


class _Lane:
    """A connection to the file with threads of its own, so that slow work in one lane holds up no other."""

    def __init__(self, kb: KnowledgeBase, threads: int) -> None:
        self.kb, self._threads = kb, CapacityLimiter(threads)

    def route(self, methods: str, path: str, handler: Handler) -> Route:
        def respond(request: ApiRequest) -> Response:
            result = handler(self.kb, request)
            return result if isinstance(result, Response) else JSONResponse(result)

        async def endpoint(request: Request) -> Response:
            try:
                checked = await read_request(request)
                return await to_thread.run_sync(respond, checked, limiter=self._threads, abandon_on_cancel=True)
            except WixkbError as error:
                return error_response(400, str(error))
            except (asyncio.CancelledError, ClientDisconnect):
                return error_response(503, "The workbench was stopped. Start it again with `wixkb serve`.")

        return Route(path, endpoint, methods=methods.split())


def create_app(path: Path, token: str | None, closing: ExitStack) -> Starlette:
    """Open or create a knowledge base, which `closing` will close, and return its workbench."""
    # Writing, explaining and building the query index each keep a connection to themselves while they last.
    read, write, explain, query = (_Lane(closing.enter_context(KnowledgeBase(path)), n) for n in (8, 1, 1, 8))
    drawings.warm_up(read.kb)
    routes = [
        read.route("POST", "/api/classify", drawings.classify),
        explain.route("POST", "/api/explain", drawings.explain),
        write.route("POST", "/api/learn", drawings.learn),
        write.route("POST", "/api/learn-samples", drawings.learn_samples),
        write.route("POST", "/api/forget", drawings.forget),
        write.route("POST", "/api/rename", drawings.rename),
        read.route("GET", "/api/info", browsing.info),
        read.route("GET", "/api/labels", browsing.labels),
        read.route("GET POST", "/api/pool", browsing.pool),
        explain.route("GET", "/api/generalization", browsing.generalization),
        read.route("GET", "/api/examples", browsing.examples),
        write.route("POST", "/api/import", files.import_),
        query.route("GET", "/api/export", files.export),
        read.route("GET", "/api/scenes", scenes.summaries),
        read.route("GET POST", "/api/scenes/words", scenes.words),
        read.route("GET POST", "/api/scenes/identify", scenes.identify),
        read.route("POST", "/api/scenes/see", scenes.see),
        write.route("POST", "/api/scenes/learn", scenes.learn),
        write.route("POST", "/api/scenes/learn-everyday", scenes.learn_everyday),
        write.route("POST", "/api/scenes/forget", scenes.forget),
        read.route("GET", "/api/cookbook", sparql.cookbook),
        query.route("GET POST", "/sparql", sparql.answer),
        Route("/", lambda _: FileResponse(_STATIC / "index.html")),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    return Starlette(
        routes=routes,
        middleware=[Middleware(Guard, token=token)],
        exception_handlers={HTTPException: _http_error, Exception: _fault},
    )


def _http_error(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return error_response(error.status_code, error.detail, dict(error.headers or {}))


def _fault(_: Request, error: Exception) -> Response:
    return error_response(500, f"wixkb failed with {type(error).__name__}. The server's terminal has the details.")
