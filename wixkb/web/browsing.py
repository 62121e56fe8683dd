"""The API for looking inside: labels, their generalisations and outliers, and examples."""

from typing import Any

from wixkb.analogy.generalization import Generalization
from wixkb.cases import Case, format_term
from wixkb.explaining import generalization_svg
from wixkb.knowledge_base import KnowledgeBase
from wixkb.learning.example import KINDS
from wixkb.reports.pages import ink_uri
from wixkb.store.examples import find_label
from wixkb.web.calls import Call

_EXAMPLES_ON_A_CARD = 4


def info(kb: KnowledgeBase, call: Call) -> dict[str, Any]:
    name = kb.database.path.name.encode(errors="replace").decode() if kb.database.path else ""
    return {"name": name, **kb.info()}


def labels(kb: KnowledgeBase, call: Call) -> dict[str, Any]:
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


def pool(kb: KnowledgeBase, call: Call) -> dict[str, Any]:
    items = _items(kb, call)
    return {
        "generalizations": [item.members for item in items if not item.is_outlier],
        "outliers": [item.members[0] for item in items if item.is_outlier],
    }


def generalization(kb: KnowledgeBase, call: Call) -> dict[str, Any]:
    with kb.database.reading():
        example = kb.example(call.text("example"))
        memory = kb.memory(example.kind)
        item = next(item for item in memory.pools[example.label].items if example.id in item.members)
        picture = generalization_svg(memory, item, kb.example) if example.kind == "drawing" else None
    ranked = sorted(item.statements(), key=lambda statement: -statement[1])
    return {
        "svg": picture,
        "statements": [{"statement": format_term(term), "probability": chance} for term, chance in ranked],
    }


def examples(kb: KnowledgeBase, call: Call) -> dict[str, Any]:
    found = [kb.example(example_id) for example_id in call.parameters.getlist("id")]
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


def _items(kb: KnowledgeBase, call: Call) -> list[Generalization]:
    with kb.database.reading() as connection:
        return _items_by_label(kb)[find_label(connection, call.text("label"))]


def _items_by_label(kb: KnowledgeBase) -> dict[str, list[Generalization]]:
    items: dict[str, list[Generalization]] = {}
    for kind in KINDS:
        for label, label_pool in kb.memory(kind).pools.items():
            items.setdefault(label, []).extend(label_pool.items)
    return items
