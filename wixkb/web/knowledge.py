"""The API for facts and rules, and for questions to Prolog."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wixkb.analogy.prolog.rules import MAX_SECONDS
from wixkb.diagrams.facts import DIAGRAMS
from wixkb.exchange.files.importing import read_import
from wixkb.knowledge_base import KnowledgeBase
from wixkb.reasoning.session import DEFAULT_SECONDS
from wixkb.support.errors import WixkbError
from wixkb.support.scratch import ScratchFolder
from wixkb.web.diagrams import given_diagram
from wixkb.web.request import ApiRequest

_STARTS_WITH_A_BRACKET = re.compile(r"(?:\s|;[^\n]*\n)*\(")


def facts(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    """List the user's own facts. Those of kept diagrams are left out."""
    search, wanted = request.text("search", "").casefold(), request.text("microtheory", "")
    stated = [pair for pair in kb.facts() if not pair[0].startswith(DIAGRAMS.removeprefix("<urn:"))]
    found = [pair for pair in stated if wanted in ("", pair[0]) and search in pair[1].casefold()]
    return {
        "microtheories": Counter(microtheory for microtheory, _ in stated),
        "count": len(found),
        "facts": [{"microtheory": where, "fact": fact} for where, fact in found[: request.number("limit", 200)]],
    }


def add(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    with _as_file(request.text("text"), "The text") as path:
        found = read_import([path], request.text("microtheory", "") or None)
    return {"facts": kb.import_(found).facts, "rules": found.runnable_rules()}


def retract(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    kb.retract_fact(request.text("fact"), request.text("microtheory", "") or None)
    return {"retracted": 1}


def ask(kb: KnowledgeBase, request: ApiRequest) -> dict[str, Any]:
    why, rules = request.flag("why", False), request.text("rules", "")
    with _as_file(rules, "The rules") as path:
        return kb.ask(
            request.text("goal"),
            page=given_diagram(request) if "diagram" in request.parameters else None,
            microtheory=request.text("microtheory", "") or None,
            rules=[path] if rules.strip() else [],
            why=why,
            timeout=min(request.number("timeout", int(DEFAULT_SECONDS)), MAX_SECONDS),
        ).to_json(why=why)


@contextmanager
def _as_file(text: str, name: str) -> Iterator[Path]:
    """Give typed s-expressions or Prolog clauses as a file, which errors call `name`."""
    with ScratchFolder() as folder:
        path = Path(folder.path, "typed.krf" if _STARTS_WITH_A_BRACKET.match(text) else "typed.pl")
        path.write_text(text, "utf-8", errors="replace")
        try:
            yield path
        except WixkbError as error:
            raise WixkbError(str(error).replace(str(path), name)) from None
