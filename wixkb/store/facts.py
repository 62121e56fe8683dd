"""The table of the facts that users import or add, each in a microtheory."""

import sqlite3
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

from wixkb.cases.rdf.nodes import Node
from wixkb.cases.stated_facts import Fact, as_triple
from wixkb.store.checksums import checksum, sealed, whole_rows


def add(connection: sqlite3.Connection, facts: Iterable[tuple[Node, Fact]]) -> int:
    """Store facts in their microtheories, and return how many were new."""
    statement = "INSERT OR IGNORE INTO facts (microtheory, fact, checksum) VALUES (?, ?, ?)"
    return connection.executemany(statement, (sealed(*row) for row in facts)).rowcount


def retract(connection: sqlite3.Connection, fact: Fact, microtheory: Node | None) -> int:
    """Remove a fact from one microtheory or from all, and return from how many."""
    query = "DELETE FROM facts WHERE fact = ? AND microtheory = coalesce(?, microtheory)"
    return connection.execute(query, (fact, microtheory)).rowcount


def revise(connection: sqlite3.Connection, mentioning: Iterable[str], change: Callable[[Fact], Fact | None]) -> None:
    """Replace each fact that has any of some texts in it by its `change`, in its place; or for None, remove it."""
    texts = list(mentioning)
    condition = " OR ".join(["instr(fact, ?)"] * len(texts))
    rows = connection.execute(f"SELECT position, microtheory, fact, checksum FROM facts WHERE {condition}", texts)
    for position, microtheory, fact, seal in rows.fetchall():
        changed = change(fact) if checksum(microtheory, fact) == seal else fact
        if changed is None:
            connection.execute("DELETE FROM facts WHERE position = ?", (position,))
        elif changed != fact:
            statement = "UPDATE OR REPLACE facts SET fact = ?, checksum = ? WHERE position = ?"
            connection.execute(statement, (changed, checksum(microtheory, changed), position))


class Tally(NamedTuple):
    """Stands for all the facts up to some position. If it is the same later, facts have at most been added."""

    last: int
    rows: int
    checksums: int


def tally(connection: sqlite3.Connection, up_to: int | None = None) -> Tally:
    query = "SELECT max(position), count(*), sum(checksum) FROM facts WHERE position <= ?"
    return Tally(
        *(each or 0 for each in connection.execute(query, (sys.maxsize if up_to is None else up_to,)).fetchone())
    )


def by_microtheory(connection: sqlite3.Connection, after: int = 0) -> dict[Node, list[Fact]]:
    """Return every fact that is whole, in the order in which they came; or those after some position."""
    facts: dict[Node, list[Fact]] = {}
    query = "SELECT microtheory, fact, checksum FROM facts WHERE position > ? ORDER BY position"
    rows = connection.execute(query, (after,))
    for microtheory, fact in whole_rows(rows, "fact"):
        facts.setdefault(microtheory, []).append(fact)
    return facts


def pairs_of(connection: sqlite3.Connection, predicate: Node) -> list[tuple[Node, Node]]:
    """Return the subject and value of each triple with this predicate, in any microtheory."""
    rows = connection.execute("SELECT microtheory, fact, checksum FROM facts WHERE instr(fact, ?)", (predicate,))
    triples = filter(None, (as_triple(fact) for _, fact in whole_rows(rows, "fact")))
    return [(subject, value) for subject, own, value in triples if own == predicate]


def microtheories(connection: sqlite3.Connection) -> list[Node]:
    return [name for (name,) in connection.execute("SELECT DISTINCT microtheory FROM facts")]
