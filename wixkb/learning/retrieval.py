"""Plain MAC/FAC over everything that a knowledge base has learned."""

from collections.abc import Callable
from typing import Any, NamedTuple

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.macfac import CaseLibrary, Reminding
from wixkb.analogy.prolog.rules import RulesSource
from wixkb.cases import Case
from wixkb.learning.example import Content, Example
from wixkb.learning.memory import Memory
from wixkb.sketch.fragments.variations import Variation

_SHORTLIST = 20


class LabelledReminding(NamedTuple):
    """A reminding, and what it is in the knowledge base."""

    label: str
    name: str
    """A generalisation's name, a description's own name, or the file that a drawing came from."""
    item: Generalization
    variation: Variation
    reminding: Reminding

    def to_json(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "name": self.name,
            "examples": list(self.item.members),
            "variation": str(self.variation),
            "mac_score": self.reminding.mac_score,
            "fac_score": self.reminding.fac_score,
        }


def retrieve(
    memory: Memory, probe: Content, find_example: Callable[[str], Example], limit: int, rules: RulesSource
) -> list[LabelledReminding]:
    library = memory.recognizer.library
    cases = library.cases if rules is None else CaseLibrary(library.cases, rules=rules)
    found = []
    for reminding in cases.retrieve(
        memory.settings.case_of(probe, getattr(probe, "name", "drawing")), limit, shortlist=_SHORTLIST
    ):
        label, item, variation, case = library.entries[reminding.position]
        name = case.name
        if item.is_outlier:
            example = find_example(item.members[0])
            name = example.content.name if isinstance(example.content, Case) else example.source
        found.append(LabelledReminding(label, name, item, variation, reminding))
    return found
