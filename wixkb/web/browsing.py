"""The API for looking inside: labels, their generalisations and outliers, and examples."""

from functools import lru_cache
from typing import Any

from wixkb.analogy.generalization import Generalization
from wixkb.cases import Case, format_term
from wixkb.explaining import generalization_svg, in_words
from wixkb.explaining.rivals import contrasts
from wixkb.knowledge_base import KnowledgeBase
from wixkb.learning.example import KINDS
from wixkb.learning.labels import known_label
from wixkb.learning.memory import Memory
from wixkb.learning.review import LabelReview
from wixkb.support.html import ink_uri
from wixkb.web.request import ApiRequest

_EXAMPLES_ON_A_CARD = 4


def info(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    name = kb.path.name.encode(errors="replace").decode() if kb.path else ""
    return {"name": name, **kb.info()}


def labels(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return {
        "labels": [
            {
                "label": label,
                "examples": sum(len(item.members) for item in items),
                "generalizations": sum(not item.is_outlier for item in items),
                "outliers": sum(item.is_outlier for item in items),
                "first": [*item.members for item in items][:_EXAMPLES_ON_A_CARD],
            }
            for label, items in _items_by_label(kb).items()
        ]
    }


def review(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    memories = tuple(map(kb.memory, KINDS))
    return {
        "labels": {
            label: each._asdict() | {"suspects": [suspect._asdict() for suspect in each.suspects]}
            for label, each in _review(kb, memories).items()
        }
    }


@lru_cache(maxsize=1)
def _review(kb: KnowledgeBase, _version: tuple[Memory, ...]) -> dict[str, LabelReview]:
    return kb.review()


def contrast(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    """Say what the examples of two labels both have, and what tells them apart."""
    labels = request.text("label"), request.text("other")
    ours, theirs = map(kb.examples, labels)
    theirs, their_habits = [each for each in theirs if each.kind == ours[0].kind], kb.habits(labels[1])
    return {
        "shared": [habit.what for habit in kb.habits(labels[0]) if habit.what in dict(their_habits)],
        "differences": [each._asdict() for each in contrasts(kb.memory(ours[0].kind), ours, theirs)] if theirs else [],
    }


def pool(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    items = _items(kb, request)
    return {
        "generalizations": [item.members for item in items if not item.is_outlier],
        "outliers": [item.members[0] for item in items if item.is_outlier],
        "text": in_words(kb.habits(request.text("label"))),
    }


def generalization(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    example = kb.example(request.text("example"))
    memory = kb.memory(example.kind)
    item = memory.item_holding(example)
    picture = generalization_svg(memory, item, kb.example) if example.kind == "drawing" else None
    return {"svg": picture, "text": in_words(kb.habits(item)), "statements": item.to_json()}


def examples(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    found = [kb.example(example_id) for example_id in request.parameters.getlist("id")]
    return {
        "examples": [
            {"id": each.id, "label": each.label, "source": each.source}
            | (
                {"facts": [format_term(fact) for fact in each.content.facts()]}
                if isinstance(each.content, Case)
                else {"picture": ink_uri(each.content)}
            )
            for each in found
        ]
    }


def _items(kb: KnowledgeBase, request: ApiRequest) -> list[Generalization]:
    by_label = _items_by_label(kb)
    return by_label[known_label(request.text("label"), by_label)]


def _items_by_label(kb: KnowledgeBase) -> dict[str, list[Generalization]]:
    items: dict[str, list[Generalization]] = {}
    for kind in KINDS:
        for label, label_pool in kb.memory(kind).pools.items():
            items.setdefault(label, []).extend(label_pool.items)
    return items
