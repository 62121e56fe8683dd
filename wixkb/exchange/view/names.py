"""The IRIs that wixkb gives to what it has been taught, and how to tell its own triples from a user's."""

import re

from wixkb.cases.ontology import RDFS, WIX
from wixkb.cases.rdf.nodes import GENLS, ISA, Node, Triple, escape, wix
from wixkb.support.digests import digest

EXAMPLE, POOL, ITEM, SETTINGS, PAGE = (
    f"<urn:wixkb:{kind}:" for kind in ("example", "pool", "item", "settings", "page")
)
SCENES_GRAPH, EXPORT = "<urn:wixkb:scenes>", "<urn:wixkb:export>"
ONTOLOGY_GRAPH, INFERRED_GRAPH = wix("OntologyMt"), wix("InferredMt")

OWN_GRAPHS = (EXAMPLE, POOL, ITEM, SETTINGS, EXPORT, SCENES_GRAPH, ONTOLOGY_GRAPH, INFERRED_GRAPH)
"""How the names start of the graphs that are worked out from examples, sightings and settings."""
SCENE_NODES = tuple(
    f"<urn:wixkb:{kind}:" for kind in ("scene", "scene-word", "scene-category", "sighting", "word", "sense", "mention")
)

_OWN_NODES = (EXAMPLE, POOL, ITEM, SETTINGS, PAGE, EXPORT, *SCENE_NODES)
_INSIDE_A_CASE = re.compile(f"(?:{EXAMPLE}|{ITEM})[^:>]*(?=:)")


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
    """Say whether wixkb itself states triples like this. A user may say other things of examples and scenes."""
    subject, predicate, value = triple
    if not subject.startswith(_OWN_NODES):
        return False
    if predicate in (ISA, GENLS):
        return value.startswith(f"<{WIX}")
    return predicate.startswith(f"<{WIX}") or (predicate == f"<{RDFS}label>" and subject.startswith(SCENE_NODES))


def case_around(node: Node) -> Node | None:
    """Return the example or generalisation that a node is an entity or expression of, if any."""
    return f"{found[0]}>" if (found := _INSIDE_A_CASE.match(node)) else None


def is_record(node: Node) -> bool:
    """Say whether a node is an example, a boxed page or settings: something that an import restores."""
    return node.startswith((EXAMPLE, PAGE, SETTINGS)) and not case_around(node)
