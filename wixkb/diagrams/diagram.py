"""A diagram, with the forms that it can take."""

import os

lazy import rdflib

from wixkb.cases import Case
from wixkb.cases.rdf.triples import to_rdflib
from wixkb.diagrams.facts import as_case, triples
from wixkb.diagrams.graph import SymbolGraph
from wixkb.diagrams.outputs import write_diagrams


class Diagram(SymbolGraph):
    """A page's `symbols`, `links` and `wires`."""

    def to_case(self) -> Case:
        """Return it as a relational case, to match, retrieve or generalise like any other."""
        return as_case(self)

    def to_rdf(self) -> rdflib.Graph:
        return to_rdflib(triples(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write COCO (`.json`), Turtle, GraphML or DOT, as the extension says."""
        write_diagrams([self], path)
