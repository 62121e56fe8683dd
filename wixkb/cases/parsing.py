"""A case from whatever a program has in hand."""

from collections.abc import Iterable
from typing import Any

from wixkb.cases.case import Case
from wixkb.cases.graphs import case_of_graph, is_graph
from wixkb.cases.syntax.descriptions import VocabularySource, case_of_facts


def parse_case(facts: str | Iterable[Any], vocabulary: VocabularySource = None, *, name: str = "case") -> Case:
    """Build a case from s-expression text, facts that are each text or nested tuples, or an rdflib or NetworkX graph.

    >>> list(parse_case("(isa Rex Dog) (chases Rex Tom)").facts())
    [('Dog', 'Rex'), ('chases', 'Rex', 'Tom')]
    >>> list(parse_case([("weighs", "Rex", 30), "(barks Rex)"]).facts())
    [('weighs', 'Rex', '30'), ('barks', 'Rex')]
    """
    return case_of_graph(facts, name) if is_graph(facts) else case_of_facts(facts, vocabulary, name)
