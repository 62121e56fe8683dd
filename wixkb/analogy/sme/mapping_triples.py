"""A mapping as RDF. Its items have the IRIs that `Case.to_rdf` gives them, so that the three graphs can be merged."""

from collections.abc import Callable

lazy import rdflib

from wixkb.cases import Case
from wixkb.cases.rdf.nodes import ISA, Node, Triple, literal, wix
from wixkb.cases.rdf.triples import TEXT, CaseNodes, to_rdflib
from wixkb.support.digests import digest


def mapping_to_rdflib(
    base_case: Case,
    target_case: Case,
    score: float,
    normalized_score: float,
    pairs: list[tuple[str, str]],
    inferences: list[str],
) -> rdflib.Graph:
    """Return a mapping's score, its correspondences and its candidate inferences."""
    base = CaseNodes(base_case.name, base_case.predicates)
    target = CaseNodes(target_case.name, target_case.predicates)
    if target.scope == base.scope:  # Namesakes, whose entities must not become one.
        target = CaseNodes(target_case.name, target_case.predicates, f"{target.scope}target:")
    name = f"urn:wixkb:mapping:{digest(base.scope, target.scope, pairs)[:16]}"
    node = f"<{name}>"
    triples: list[Triple] = [
        (node, ISA, wix("Mapping")),
        (node, wix("baseCase"), f"<{base.scope.removesuffix(':')}>"),
        (node, wix("targetCase"), f"<{target.scope.removesuffix(':')}>"),
        (node, wix("score"), literal(float(score))),
        (node, wix("normalizedScore"), literal(float(normalized_score))),
    ]
    in_base, in_target = _items(base_case, base, triples), _items(target_case, target, triples)
    for number, (left, right) in enumerate(pairs, 1):
        pair = f"<{name}:correspondence-{number}>"
        triples += [(node, wix("correspondence"), pair), (pair, ISA, wix("Correspondence"))]
        triples += [(pair, wix("baseItem"), in_base(left)), (pair, wix("targetItem"), in_target(right))]
    for number, text in enumerate(inferences, 1):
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
