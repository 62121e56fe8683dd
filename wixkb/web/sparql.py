"""The query operation of the SPARQL 1.1 Protocol."""

import re
from dataclasses import replace
from typing import Any

from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.responses import Response

from wixkb.cases.rdf.nodes import PREFIXES
from wixkb.exchange.sparql.cookbook import recipes
from wixkb.exchange.sparql.queries import DEFAULT_SECONDS, GraphFormat, RowsFormat
from wixkb.exchange.sparql.spreadsheets import for_spreadsheets
from wixkb.knowledge_base import KnowledgeBase
from wixkb.support.errors import WixkbError
from wixkb.web.request import FORM, SPARQL, ApiRequest, form_fields, media_type

LONGEST_SECONDS = 600

_ROWS: dict[str, RowsFormat] = {
    "application/sparql-results+json": "json",
    "application/sparql-results+xml": "xml",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/json": "json",
    "application/xml": "xml",
}
_GRAPHS: dict[str, GraphFormat] = {
    "text/turtle": "ttl",
    "application/n-triples": "nt",
    "application/rdf+xml": "rdf",
    "application/ld+json": "jsonld",
    "application/json": "jsonld",
    "application/xml": "rdf",
}


def cookbook(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return {"recipes": [{"name": name, **recipe._asdict()} for name, recipe in recipes().items()], "prefixes": PREFIXES}


def answer(kb: KnowledgeBase, request: ApiRequest) -> Response:
    request = replace(request, parameters=ImmutableMultiDict([*request.parameters.multi_items(), *_posted(request)]))
    if "update" in request.parameters:
        raise WixkbError("This endpoint only answers queries. Change the knowledge base through /api/import.")
    if len(request.parameters.getlist("query")) != 1:
        raise WixkbError("Give exactly one SPARQL query, as the parameter 'query'.")
    accept = request.headers.get("accept", "")
    rows_format = preferred(accept, _ROWS)
    response = kb.query_response(
        request.text("query"),
        rows_format=rows_format,
        graph_format=preferred(accept, _GRAPHS),
        default_graphs=[*filter(None, request.parameters.getlist("default-graph-uri"))],
        named_graphs=[*filter(None, request.parameters.getlist("named-graph-uri"))],
        infer=request.flag("infer", True),
        fragments=request.flag("fragments", False),
        timeout=min(request.number("timeout", int(DEFAULT_SECONDS)), LONGEST_SECONDS),
    )
    body = for_spreadsheets(response) if response.kind == "rows" and rows_format == "csv" else response.body
    return Response(body, headers={"Vary": "Accept"}, media_type=response.media_type)


def preferred[Format](accept: str, formats: dict[str, Format]) -> Format:
    """Return the format that an Accept header ranks highest, or the first if it names none.

    >>> preferred("text/csv;q=0.5, text/html, application/sparql-results+xml;q=0.9", _ROWS)
    'xml'
    """
    weights = {}
    for entry in accept.lower().split(","):
        weight = re.search(r";\s*q=([01](?:\.\d*)?)", entry)
        weights[entry.partition(";")[0].strip()] = float(weight[1]) if weight else 1.0
    return formats[max(formats, key=lambda name: weights.get(name, 0))]


def _posted(request: ApiRequest) -> list[tuple[str, Any]]:
    kind = media_type(request.headers)
    if kind == FORM or not request.upload:
        return form_fields(request.upload)
    if kind != SPARQL:
        raise HTTPException(415, f"This endpoint only answers queries, sent as {SPARQL} or as a form.")
    try:
        return [("query", request.upload.decode("utf-8-sig"))]
    except UnicodeDecodeError:
        raise WixkbError("The query is not UTF-8 text. Save it as UTF-8.") from None
