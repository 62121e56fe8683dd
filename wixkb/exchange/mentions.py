"""Keeping the user's facts in step with the examples and labels that they mention."""

import re
from collections.abc import Callable, Mapping, Set
from sqlite3 import Connection

from wixkb.cases.rdf.nodes import escape
from wixkb.cases.stated_facts import Fact, with_collection_renamed
from wixkb.exchange.kept_diagrams import rename_in_diagrams
from wixkb.exchange.view.names import example_node, item_node, pool_node
from wixkb.learning.example import KINDS
from wixkb.store import facts

_STARTS = ("wixkb:example:", "wixkb:item:", "wixkb:pool:")
_OWN_NAME = re.compile(r"wixkb:(?:(?:example|item):[0-9a-f]+|pool:[a-z]+:[\w.~%-]+)")


def forget_mentions(connection: Connection, ids: Set[str]) -> None:
    """Remove the facts that mention any of these examples, or their parts."""
    gone = {_name(example_node(each)) for each in ids}
    facts.revise(connection, _STARTS, lambda fact: fact if gone.isdisjoint(_OWN_NAME.findall(fact)) else None)


def move_mentions(connection: Connection, new_ids: Mapping[str, str]) -> None:
    """Make the facts about examples, and their items, follow them to their new ids."""
    nodes = {node(old): node(new) for old, new in new_ids.items() for node in (example_node, item_node)}
    facts.revise(connection, _STARTS, _renaming(nodes))


def rename_mentions(connection: Connection, label: str, new_label: str) -> None:
    """Make the facts about a label and its pools follow them to their new names."""
    renamed = _renaming({pool_node(kind, label): pool_node(kind, new_label) for kind in KINDS})
    rename_in_diagrams(connection, label, new_label)
    facts.revise(
        connection,
        (*_STARTS, label, escape(label)),
        lambda fact: with_collection_renamed(renamed(fact), label, new_label),
    )


def _renaming(nodes: Mapping[str, str]) -> Callable[[Fact], Fact]:
    names = {_name(old): _name(new) for old, new in nodes.items()}
    return lambda fact: _OWN_NAME.sub(lambda old: names.get(old[0], old[0]), fact)


def _name(node: str) -> str:
    """Return what an IRI has in common with its short form."""
    return node.removeprefix("<urn:").removesuffix(">")
