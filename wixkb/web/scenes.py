"""The API for the scene dictionary."""

from typing import Any

from wixkb.ink.sources.in_hand import page_of
from wixkb.knowledge_base import KnowledgeBase
from wixkb.scenes import EVERYDAY
from wixkb.scenes.rows import ROLES, first_rows
from wixkb.web.request import ApiRequest

_ROWS_PREVIEWED = 5


def summaries(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return {"scenes": [summary._asdict() for summary in kb.scenes.summaries()]}


def words(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return {"links": [link._asdict() for link in kb.scenes.words_of(request.text("scene"))]}


def identify(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    text, scenes = request.text("text"), kb.scenes
    found = scenes.identify(text)
    question = scenes.best_question(text) if found else None
    return found.to_json() | {
        "senses": {word: [sense._asdict() for sense in senses] for word, senses in scenes.senses(text).items()},
        "question": question and question._asdict(),
        **_graph(kb, text),
    }


def see(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    page = kb.see(request.picture())
    labels = [str(seen.label) for seen in page.objects]
    shown = page_of(request.picture())
    size = [round(side * shown.scale) for side in shown.pixels.shape[1::-1]]  # A browser sizes an SVG otherwise.
    return page.to_json() | _graph(kb, labels) | {"size": size}


def learn(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    kb.scenes.learn(request.text("scene"), request.text("words"))
    return {"sightings": 1}


def preview_table(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    with request.saved() as (_, paths):
        return dict(zip(("columns", "roles", "rows"), first_rows(paths[0], _ROWS_PREVIEWED), strict=True))


def learn_table(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    columns = {role: request.text(role, "") or None for role in ROLES}
    with request.saved() as (_, paths):
        return {
            "sightings": kb.scenes.learn_table(paths[0], separator=request.text("separator", "") or None, **columns)
        }


def learn_everyday(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return {"sightings": kb.scenes.learn_table(EVERYDAY)}


def forget(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return {"forgotten": kb.scenes.forget(request.text("scene"))}


def _graph(kb: KnowledgeBase, given: str | list[str]) -> dict[str, Any]:
    """Return the words as the dictionary read them, and the links around them."""
    known = kb.scenes.identify(given).words
    links = kb.scenes.neighbourhood(given, scenes=5, words_each=3) if known else []
    return {"words": known, "links": [link._asdict() for link in links]}
