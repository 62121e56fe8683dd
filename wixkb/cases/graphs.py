"""Cases from knowledge whose names mean the same everywhere: stated facts, RDF, and NetworkX's graphs."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from pyoxigraph import RdfFormat, parse

from wixkb.cases.case import Case
from wixkb.cases.rdf.hierarchy import Hierarchy
from wixkb.cases.rdf.nodes import UNTWINNED, Node, node_term, symbol_node, term_node
from wixkb.cases.rdf.triples import facts_of
from wixkb.cases.syntax.declarations import infer_vocabulary
from wixkb.cases.terms import Term, as_attribute, format_term
from wixkb.cases.vocabulary import Predicate, Vocabulary
from wixkb.support.errors import WixkbError

_LABEL_KEYS = ("label", "relation", "type", "kind")


def case_of_knowledge(
    facts: Iterable[Term], hierarchy: Hierarchy, name: str, declared: Iterable[Predicate] = ()
) -> Case:
    """Predicates that say the same go by one name. They get their parents and their symmetry from the hierarchy."""

    @cache
    def usual(predicate: str) -> tuple[str, bool]:
        node = symbol_node(predicate)
        first, is_flipped = min(hierarchy.synonyms(node), default=(node, False))
        return predicate if first == node else _symbol(first), is_flipped

    def restated(term: Term) -> Term:
        if isinstance(term, str):
            return term
        head, *arguments = as_attribute(term)
        predicate, is_flipped = usual(str(head))
        return predicate, *map(restated, arguments[:: -1 if is_flipped else 1])

    facts = [*map(restated, facts)]
    if not facts:
        raise WixkbError(f"{name} holds no facts.")
    vocabulary = infer_vocabulary(facts, Vocabulary.of(declared))
    for predicate in [*vocabulary.values()]:
        node = symbol_node(predicate.name)
        synonyms = hierarchy.synonyms(node) | {(node, False)}
        parents = {usual(_symbol(parent))[0] for each, _ in synonyms for parent in hierarchy.parents(each)}
        vocabulary[predicate.name] = predicate._replace(
            commutative=predicate.commutative or (node, True) in synonyms,
            parents=tuple(sorted({*predicate.parents, *parents} - {predicate.name})),
        )
    case = Case.from_facts(facts, vocabulary, name=name)
    return replace(case, constants=frozenset(entity for entity in case.entities if not entity.startswith("_:")))


def is_graph(thing: object) -> bool:
    """Tell an rdflib or NetworkX graph without importing either."""
    return hasattr(thing, "namespace_manager") or hasattr(thing, "is_multigraph")


def case_of_graph(graph: Any, name: str, hierarchy: Hierarchy | None = None) -> Case:
    if hasattr(graph, "is_multigraph"):
        return _of_networkx(graph, name)
    quads = parse(graph.serialize(format="nt"), RdfFormat.N_TRIPLES, lenient=True)
    triples = sorted((str(s), UNTWINNED.get(str(p), str(p)), str(o)) for s, p, o, _ in quads)
    return case_of_knowledge(facts_of(triples), hierarchy or Hierarchy(triples), name)


def _of_networkx(graph: Any, name: str) -> Case:
    """A node's label is an attribute, and an edge's a relation. Node ids are local, and so are no constants."""

    def label(data: dict[str, Any]) -> str | None:
        return next((_symbol(term_node(str(data[key]))) for key in _LABEL_KEYS if key in data), None)

    names = {node: _symbol(term_node(str(node))) for node in graph}
    kinds = [(kind, names[node]) for node, data in graph.nodes(data=True) if (kind := label(data))]
    edges = [(label(data) or "linked", names[one], names[other]) for one, other, data in graph.edges(data=True)]
    relations = {edge[0] for edge in edges}
    kinds = [(f"{kind}-node" if kind in relations else kind, node) for kind, node in kinds]
    if not (kinds or edges):
        raise WixkbError(f"{name} holds no facts. Give its nodes a `label`, or give it edges.")
    predicates = [Predicate(kind, "attribute", 1) for kind, _ in kinds]
    predicates += [Predicate(relation, commutative=not graph.is_directed()) for relation in relations]
    return Case.from_facts(
        [*kinds, *edges], Vocabulary.of(predicates), name=name, entities=dict.fromkeys(names.values())
    )


def _symbol(node: Node) -> str:
    return format_term(node_term(node))
