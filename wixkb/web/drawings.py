"""The API for asking, teaching and correcting."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

from wixkb.ink import to_drawing
from wixkb.knowledge_base import KnowledgeBase
from wixkb.store.examples import Lesson
from wixkb.web import samples
from wixkb.web.calls import Call

_LONGEST_NAME = 255


def warm_up(kb: KnowledgeBase) -> None:
    """Do now what would otherwise delay the first stroke: load the kernels, and build `kb`'s recogniser."""
    _load_kernels()
    if kb.memory().pools:
        kb.classify(samples.drawings(["fish"], each=1)[0])


@cache
def _load_kernels() -> None:
    pictures, labels = samples.drawings(["house", "fish"], each=4)
    with KnowledgeBase() as scratch:
        scratch.learn(pictures[1:], labels[1:])
        scratch.explain(pictures[0]).to_json()


def classify(kb: KnowledgeBase, call: Call) -> dict[str, Any]:
    return kb.classify([to_drawing(call.picture())])[0].to_json()


def explain(kb: KnowledgeBase, call: Call) -> dict[str, Any]:
    explanation = kb.explain(to_drawing(call.picture()), call.text("against", "") or None)
    rival_picture = explanation.rival.account.svg if explanation.rival else None
    pictures = {"svg": explanation.svg, "against_svg": rival_picture}
    return explanation.to_json() | pictures | ({"html": explanation.to_html()} if call.flag("html", False) else {})


def learn(kb: KnowledgeBase, call: Call) -> dict[str, Any]:
    label = call.text("label")
    name = call.text("name", f"drawing-{kb.memory().size + 1}")[:_LONGEST_NAME]
    return _lesson(kb.learn([replace(to_drawing(call.picture()), source=name)], _as_taught(kb, label)))


def learn_samples(kb: KnowledgeBase, call: Call) -> dict[str, Any]:
    pictures, labels = samples.drawings()
    named = [replace(to_drawing(picture), source=f"sample-{number}") for number, picture in enumerate(pictures, 1)]
    return _lesson(kb.learn(named, labels))


def forget(kb: KnowledgeBase, call: Call) -> dict[str, Any]:
    return {
        "forgotten": kb.forget(**{name: call.text(name) for name in ("label", "example") if name in call.parameters})
    }


def rename(kb: KnowledgeBase, call: Call) -> dict[str, Any]:
    kb.rename(call.text("label"), _as_taught(kb, call.text("to")))
    return {"label": call.text("to")}


def _as_taught(kb: KnowledgeBase, label: str) -> str | int:
    """A text field cannot say "integer", and one more 7 must not turn a knowledge base's integer labels into text."""
    is_integer = re.fullmatch("0|-?[1-9][0-9]{0,17}", label) is not None
    return int(label) if is_integer and kb.memory().settings.integer_labels else label


def _lesson(lesson: Lesson) -> dict[str, Any]:
    return {
        "added": [example.id for example in lesson.added],
        "repeats": lesson.repeats,
        "conflicts": [{"example": earlier.id, "label": earlier.label} for _, earlier in lesson.conflicts],
    }
