"""A mapping as RDF. Its items have the IRIs that `Case.to_rdf` gives them, so that the three graphs can be merged."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from wixkb.cases import Case
from wixkb.cases.nodes import ISA, Node, Triple, literal, wix
from wixkb.cases.rdf import TEXT, CaseNodes, digest, to_rdflib

if TYPE_CHECKING:
    import rdflib

    from wixkb.analogy.mapping import Mapping


def mapping_to_rdflib(mapping: "Mapping") -> "rdflib.Graph":
    """Return a mapping's score, its correspondences and its candidate inferences."""
    base = CaseNodes(mapping.base)
    target = CaseNodes(mapping.target)
    if target.scope == base.scope:  # Namesakes, whose entities must not become one.
        target = CaseNodes(mapping.target, f"{target.scope}target:")
    name = f"urn:wixkb:mapping:{digest(base.scope, target.scope, mapping.entities, mapping.expressions)[:16]}"
    node = f"<{name}>"
    triples: list[Triple] = [
        (node, ISA, wix("Mapping")),
        (node, wix("baseCase"), f"<{base.scope.removesuffix(':')}>"),
        (node, wix("targetCase"), f"<{target.scope.removesuffix(':')}>"),
        (node, wix("score"), literal(float(mapping.score))),
        (node, wix("normalizedScore"), literal(float(mapping.normalized_score))),
    ]
    in_base, in_target = _items(mapping.base, base, triples), _items(mapping.target, target, triples)
    for number, (left, right) in enumerate([*mapping.entities, *mapping.expressions], 1):
        pair = f"<{name}:correspondence-{number}>"
        triples += [(node, wix("correspondence"), pair), (pair, ISA, wix("Correspondence"))]
        triples += [(pair, wix("baseItem"), in_base(left)), (pair, wix("targetItem"), in_target(right))]
    for number, text in enumerate(mapping.inferences, 1):
        inference = f"<{name}:inference-{number}>"
        triples += [(node, wix("inference"), inference), (inference, ISA, wix("CandidateInference"))]
        triples.append((inference, TEXT, literal(text)))
    return to_rdflib(triples)


def _items(case: Case, nodes: CaseNodes, triples: list[Triple]) -> Callable[[str], Node]:
    """Return a function from an item's text to its node, which also describes that node in `triples`."""
    whole = case.unpacked()
    terms = dict(zip(whole.texts, whole.terms, strict=True))

    def item(text: str) -> Node:
        node = nodes.node(terms[text], triples)
        if not isinstance(terms[text], str):
            triples.append((node, TEXT, literal(text)))
        return node

    return item
