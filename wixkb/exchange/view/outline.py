"""Enough about the stated facts to list their graphs, so that a few more need not have all the rest read again."""

import json
from collections.abc import Callable, Mapping
from functools import cache
from sqlite3 import Connection
from typing import NamedTuple

from wixkb.cases.rdf.hierarchy import Hierarchy
from wixkb.cases.rdf.nodes import Node, Triple
from wixkb.cases.stated_facts import Fact, hierarchy_of
from wixkb.store import facts
from wixkb.store.facts import Tally

Stated = Mapping[Node, list[Fact]]

_MOST_ADDED = 2000


class Outline(NamedTuple):
    tally: Tally
    versions: dict[Node, int]
    """For each microtheory, how many facts it has. Within one line of outlines, facts are only added."""
    links: list[Triple]

    def to_json(self) -> str:
        return json.dumps(self)

    @classmethod
    def from_json(cls, text: str) -> Outline:
        tally, versions, links = json.loads(text)
        return cls(Tally(*tally), versions, [*map(tuple, links)])

    def still_holds(self, connection: Connection) -> bool:
        """Say whether all the facts that it outlines are still stated."""
        return facts.tally(connection, self.tally.last) == self.tally


class Outlined(NamedTuple):
    outline: Outline
    hierarchy: Hierarchy
    stated: Callable[[], Stated]
    added: Stated | None
    """What has come since the earlier outline, if that is little and leaves the hierarchy as it was."""


def outlined(connection: Connection, earlier: Outline | None, ontology: list[Triple]) -> Outlined:
    """`earlier` must still hold."""
    tally, stated = facts.tally(connection), cache(lambda: facts.by_microtheory(connection))
    if earlier is not None and tally.rows - earlier.tally.rows <= _MOST_ADDED:
        added = facts.by_microtheory(connection, earlier.tally.last)
        if (hierarchy := hierarchy_of(added, earlier.links)).as_triples() == earlier.links:
            counts = {name: earlier.versions.get(name, 0) + len(rows) for name, rows in added.items()}
            return Outlined(Outline(tally, earlier.versions | counts, earlier.links), hierarchy, stated, added)
    hierarchy, counts = hierarchy_of(stated(), ontology), {name: len(rows) for name, rows in stated().items()}
    return Outlined(Outline(tally, counts, hierarchy.as_triples()), hierarchy, stated, None)
