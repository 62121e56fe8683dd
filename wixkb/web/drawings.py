"""The API for asking, teaching and correcting."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

from wixkb.diagrams.graph import Symbol
from wixkb.ink import to_drawing
from wixkb.knowledge_base import KnowledgeBase
from wixkb.learning.example import KINDS, Lesson
from wixkb.learning.labels import known_label
from wixkb.support.errors import WixkbError
from wixkb.web import samples
from wixkb.web.request import LONGEST_NAME, ApiRequest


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
    subject = _symbol(kb, request) if "box" in request.parameters else to_drawing(request.picture())
    explanation = kb.explain(subject, request.text("against", "") or None)
    rival_picture = explanation.rival.account.svg if explanation.rival else None
    pictures = {"svg": explanation.svg, "against_svg": rival_picture}
    return explanation.to_json() | pictures | ({"html": explanation.to_html()} if request.flag("html", False) else {})


def _symbol(kb: KnowledgeBase, request: ApiRequest) -> Symbol:
    for symbol in kb.read(request.picture()).symbols:
        if list(symbol.box) == request.structure("box", list):
            return symbol
    raise WixkbError("wixkb reads no symbol in just that box, so it has no answer there to explain.")


def learn(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    label = request.text("label")
    name = request.text("name", f"drawing-{kb.memory().size + 1}")[:LONGEST_NAME]
    return lesson_json(kb.learn([replace(to_drawing(request.picture()), source=name)], as_taught(kb, label)))


def learn_samples(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    pictures, labels = samples.drawings()
    named = [replace(to_drawing(picture), source=f"sample-{number}") for number, picture in enumerate(pictures, 1)]
    return lesson_json(kb.learn(named, labels))


def forget(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    given = {name: request.text(name) for name in ("label", "diagram") if name in request.parameters}
    if "label" in given:
        _require_expected(kb, request, given["label"])
    ids = request.texts("example") or None
    if ids and request.flag("missing_ok", False):
        known = set().union(*(kb.memory(kind).members for kind in KINDS))
        ids = [each for each in ids if each in known]
    return {"forgotten": kb.forget(**given, example=ids)}


def rename(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    _require_expected(kb, request, request.text("to"))
    kb.rename(request.text("label"), as_taught(kb, request.text("to")))
    return {"label": request.text("to")}


def relabel(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return {"example": kb.relabel(request.text("example"), as_taught(kb, request.text("to")))}


def count(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    return {"examples": _count(kb, request.text("label"))}


def _count(kb: KnowledgeBase, label: str) -> int:
    counts = kb.info()["labels"]
    try:
        return int(counts[known_label(label, counts)])
    except WixkbError:
        return 0


def _require_expected(kb: KnowledgeBase, request: ApiRequest, label: str) -> None:
    """What cannot be undone is done only to as many examples as the user was told of."""
    if "expect" in request.parameters and (now := _count(kb, label)) != request.number("expect", 0):
        raise WixkbError(f"{label!r} has changed meanwhile, and has {now} examples. Nothing was done.")


def as_taught(kb: KnowledgeBase, label: str) -> str | int:
    """A text field cannot say "integer", and a new 7 must not turn a knowledge base's integer labels into text."""
    is_integer = re.fullmatch("0|-?[1-9][0-9]{0,17}", label) is not None
    settings = kb.memory().settings
    return int(label) if is_integer and (settings.integer_labels or settings.integers) else label


def lesson_json(lesson: Lesson) -> dict[str, Any]:
    return {
        "added": [example.id for example in lesson.added],
        "repeats": lesson.repeats,
        "pages": lesson.pages,
        "conflicts": [{"example": earlier.id, "label": earlier.label} for _, earlier in lesson.conflicts],
    }
