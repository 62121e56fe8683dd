"""The API for looking inside: labels, their generalisations and outliers, and examples."""

from typing import Any

from wixkb.analogy.generalization import Generalization
from wixkb.cases import Case, format_term
from wixkb.explaining import generalization_svg, in_words
from wixkb.knowledge_base import KnowledgeBase
from wixkb.learning.example import KINDS
from wixkb.learning.labels import known_label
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
                "first": [member for item in items for member in item.members][:_EXAMPLES_ON_A_CARD],
            }
            for label, items in _items_by_label(kb).items()
        ]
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
