"""The IRIs that wixkb gives to what it has been taught, and how to tell its own triples from a user's."""

import re

from wixkb.cases.ontology import RDFS, WIX
from wixkb.cases.rdf.nodes import GENLS, ISA, Node, Triple, escape, wix
from wixkb.cases.rdf.triples import digest

EXAMPLE, POOL, ITEM, SETTINGS = (f"<urn:wixkb:{kind}:" for kind in ("example", "pool", "item", "settings"))
SCENES_GRAPH = "<urn:wixkb:scenes>"
ONTOLOGY_GRAPH, INFERRED_GRAPH = wix("OntologyMt"), wix("InferredMt")

OWN_GRAPHS = (EXAMPLE, POOL, ITEM, SETTINGS, SCENES_GRAPH, ONTOLOGY_GRAPH, INFERRED_GRAPH)
"""How the names start of the graphs that are worked out from examples, sightings and settings."""
SCENE_NODES = tuple(
    f"<urn:wixkb:{kind}:" for kind in ("scene", "scene-word", "scene-category", "sighting", "word", "sense", "mention")
)

_OWN_NODES = (EXAMPLE, POOL, ITEM, SETTINGS, *SCENE_NODES)
_INSIDE_A_CASE = re.compile(f"(?:{EXAMPLE}|{ITEM})[^:]*:")


def example_node(example_id: str) -> Node:
    return f"{EXAMPLE}{example_id}>"


def pool_node(kind: str, label: str) -> Node:
    return f"{POOL}{kind}:{escape(label)}>"


def item_node(first_member: str) -> Node:
    """Return the node of a generalisation or an outlier, which keeps its name as it takes in more examples."""
    return f"{ITEM}{digest(first_member)[:16]}>"


def settings_node(kind: str) -> Node:
    return f"{SETTINGS}{kind}>"


def scope_of(graph: Node) -> str:
    """Return how the IRIs of a case's entities start."""
    return f"{graph[1:-1]}:"


def is_own(triple: Triple) -> bool:
    """Say whether wixkb itself states triples like this. A user may say other things of an example or a scene."""
    subject, predicate, value = triple
    if not subject.startswith(_OWN_NODES):
        return False
    if _INSIDE_A_CASE.match(subject):
        return True
    if predicate in (ISA, GENLS):
        return value.startswith(f"<{WIX}")
    return predicate.startswith((f"<{WIX}", f"<{RDFS}label>"))


def is_record(node: Node) -> bool:
    """Say whether a node is an example or settings: something that an import restores."""
    return node.startswith((EXAMPLE, SETTINGS)) and not _INSIDE_A_CASE.match(node)
