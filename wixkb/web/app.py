"""The web application: which handler answers which request, and on which connection to the file."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from wixkb.knowledge_base import KnowledgeBase
from wixkb.support.errors import WixkbError
from wixkb.support.scratch import without_scratch
from wixkb.web import browsing, bulk, diagrams, drawings, files, knowledge, scenes, sparql
from wixkb.web.access import Guard, error_response
from wixkb.web.jobs import Jobs, as_header
from wixkb.web.request import ApiRequest, read_request

Handler = Callable[[KnowledgeBase, ApiRequest], Response | dict[str, Any]]

_STATIC = Path(__file__).with_name("static")


class _Lane:
    """A connection to the file with threads of its own, so that slow work in one lane holds up no other."""

    def __init__(self, kb: KnowledgeBase, threads: int, jobs: Jobs) -> None:
        self.kb, self._threads, self._jobs = kb, CapacityLimiter(threads), jobs

    def route(self, methods: str, path: str, handler: Handler) -> Route:
        def respond(request: ApiRequest) -> Response:
            with self._jobs.running(request.headers.get("wixkb-job", "")) as (progress, warnings):
                result = handler(self.kb, replace(request, progress=progress))
            response = result if isinstance(result, Response) else JSONResponse(result)
            response.headers.update(as_header(warnings))
            return response

        async def endpoint(request: Request) -> Response:
            try:
                checked = await read_request(request)
                return await to_thread.run_sync(respond, checked, limiter=self._threads, abandon_on_cancel=True)
            except WixkbError as error:
                return error_response(400, without_scratch(str(error)))
            except asyncio.CancelledError, ClientDisconnect:
                return error_response(503, "The workbench was stopped. Start it again with `wixkb serve`.")

        return Route(path, endpoint, methods=methods.split())


def create_app(path: Path, token: str | None, closing: ExitStack, origins: Sequence[str] = ()) -> Starlette:
    """Open or create a knowledge base, which `closing` will close, and return its workbench."""
    jobs, log = Jobs(), logging.getLogger("wixkb")
    log.addHandler(jobs)
    closing.callback(log.removeHandler, jobs)
    # Writing, explaining and building the query index each keep a connection to themselves while they last.
    read, write, explain, query = (_Lane(closing.enter_context(KnowledgeBase(path)), n, jobs) for n in (8, 1, 1, 8))
    drawings.warm_up(read.kb)
    routes = [
        read.route("POST", "/api/classify", drawings.classify),
        explain.route("POST", "/api/explain", drawings.explain),
        write.route("POST", "/api/learn", drawings.learn),
        write.route("POST", "/api/learn-samples", drawings.learn_samples),
        write.route("POST", "/api/relabel", drawings.relabel),
        read.route("GET POST", "/api/count", drawings.count),
        write.route("POST", "/api/forget", drawings.forget),
        write.route("POST", "/api/rename", drawings.rename),
        read.route("POST", "/api/preview", bulk.preview),
        write.route("POST", "/api/learn-files", bulk.learn),
        read.route("POST", "/api/page", diagrams.page),
        read.route("POST", "/api/read", diagrams.read),
        write.route("POST", "/api/learn-page", diagrams.learn),
        read.route("GET", "/api/diagrams", diagrams.listing),
        write.route("POST", "/api/diagrams/keep", diagrams.keep),
        read.route("POST", "/api/diagrams/save", diagrams.save),
        read.route("POST", "/api/diagrams/check", diagrams.check),
        read.route("POST", "/api/compare", diagrams.compare),
        query.route("GET", "/api/review", browsing.review),
        explain.route("GET POST", "/api/contrast", browsing.contrast),
        read.route("GET", "/api/info", browsing.info),
        read.route("GET", "/api/labels", browsing.labels),
        read.route("GET POST", "/api/pool", browsing.pool),
        explain.route("GET", "/api/generalization", browsing.generalization),
        read.route("GET", "/api/examples", browsing.examples),
        query.route("POST", "/api/ask", knowledge.ask),
        query.route("GET", "/api/facts", knowledge.facts),
        write.route("POST", "/api/facts/add", knowledge.add),
        write.route("POST", "/api/facts/retract", knowledge.retract),
        read.route("POST", "/api/csv", files.table),
        write.route("POST", "/api/import", files.import_),
        query.route("GET", "/api/export", files.export),
        read.route("POST", "/api/scenes/preview", scenes.preview_table),
        write.route("POST", "/api/scenes/learn-table", scenes.learn_table),
        read.route("GET", "/api/scenes", scenes.summaries),
        read.route("GET POST", "/api/scenes/words", scenes.words),
        read.route("GET POST", "/api/scenes/identify", scenes.identify),
        read.route("POST", "/api/scenes/see", scenes.see),
        write.route("POST", "/api/scenes/learn", scenes.learn),
        write.route("POST", "/api/scenes/learn-everyday", scenes.learn_everyday),
        write.route("POST", "/api/scenes/forget", scenes.forget),
        read.route("GET", "/api/cookbook", sparql.cookbook),
        query.route("GET POST", "/sparql", sparql.answer),
        Route("/api/progress", lambda request: JSONResponse(jobs.progress(request.query_params.get("job", "-")))),
        Route("/", lambda _: FileResponse(_STATIC / "index.html")),
        Mount("/static", StaticFiles(directory=_STATIC)),
    ]
    return Starlette(
        routes=routes,
        middleware=[
            Middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"], allow_headers=["*"]),
            Middleware(Guard, token=token, origins=origins),
        ],
        exception_handlers={HTTPException: _http_error, Exception: _fault},
    )


def _http_error(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return error_response(error.status_code, error.detail, dict(error.headers or {}))


def _fault(_: Request, error: Exception) -> Response:
    return error_response(500, f"wixkb failed with {type(error).__name__}. The server's terminal has the details.")
