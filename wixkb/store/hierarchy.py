"""The user's `genls` facts, with the names of their collections, as the scene dictionary reads them."""

import re
import sqlite3
from urllib.parse import unquote

from wixkb.cases.ontology import RDFS
from wixkb.cases.rdf.nodes import GENLS, Node, parse_literal
from wixkb.scenes.kinds import Hierarchy
from wixkb.store.facts import pairs_of


def read_hierarchy(connection: sqlite3.Connection) -> Hierarchy:
    """A collection is called by the end of its IRI, and by any `rdfs:label`."""
    links = pairs_of(connection, GENLS)
    names = {node: _local_names(node) for link in links for node in link}
    for node, label in pairs_of(connection, f"<{RDFS}label>") if links else ():
        if node in names and label.startswith('"'):
            names[node].append(parse_literal(label).value)
    return Hierarchy(links, names)


def _local_names(node: Node) -> list[str]:
    return [unquote(re.split("[/#:]", node[1:-1])[-1])] if node.startswith("<") else []
