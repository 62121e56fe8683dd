"""The API for asking, teaching and correcting."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

from wixkb.ink import to_drawing
from wixkb.knowledge_base import KnowledgeBase
from wixkb.learning.example import Lesson
from wixkb.web import samples
from wixkb.web.request import ApiRequest

_LONGEST_NAME = 255


def warm_up(kb: KnowledgeBase) -> None:
    """Do now what would otherwise delay the first stroke: load the compiled code, and build `kb`'s recogniser."""
    _load_compiled_code()
    if kb.memory().pools:
        kb.classify(samples.drawings(["fish"], each=1)[0])


@cache
def _load_compiled_code() -> None:
    pictures, labels = samples.drawings(["house", "fish"], each=4)
    with KnowledgeBase() as scratch:
        scratch.learn(pictures[1:], labels[1:])
        scratch.explain(pictures[0]).to_json()


def classify(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return kb.classify([to_drawing(request.picture())])[0].to_json()


def explain(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    explanation = kb.explain(to_drawing(request.picture()), request.text("against", "") or None)
    rival_picture = explanation.rival.account.svg if explanation.rival else None
    pictures = {"svg": explanation.svg, "against_svg": rival_picture}
    return explanation.to_json() | pictures | ({"html": explanation.to_html()} if request.flag("html", False) else {})


def learn(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    label = request.text("label")
    name = request.text("name", f"drawing-{kb.memory().size + 1}")[:_LONGEST_NAME]
    return _lesson(kb.learn([replace(to_drawing(request.picture()), source=name)], _as_taught(kb, label)))


def learn_samples(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    pictures, labels = samples.drawings()
    named = [replace(to_drawing(picture), source=f"sample-{number}") for number, picture in enumerate(pictures, 1)]
    return _lesson(kb.learn(named, labels))


def forget(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return {
        "forgotten": kb.forget(
            **{name: request.text(name) for name in ("label", "example") if name in request.parameters}
        )
    }


def rename(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    kb.rename(request.text("label"), _as_taught(kb, request.text("to")))
    return {"label": request.text("to")}


def _as_taught(kb: KnowledgeBase, label: str) -> str | int:
    """A text field cannot say "integer", and a new 7 must not turn a knowledge base's integer labels into text."""
    is_integer = re.fullmatch("0|-?[1-9][0-9]{0,17}", label) is not None
    settings = kb.memory().settings
    return int(label) if is_integer and (settings.integer_labels or settings.integers) else label


def _lesson(lesson: Lesson) -> dict[str, Any]:
    return {
        "added": [example.id for example in lesson.added],
        "repeats": lesson.repeats,
        "conflicts": [{"example": earlier.id, "label": earlier.label} for _, earlier in lesson.conflicts],
    }
