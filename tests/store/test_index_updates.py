"""The index takes short cuts. Each must give what building it whole would."""

import random

import pytest
from rdflib import URIRef

from wixkb import KnowledgeBase
from wixkb.exchange import gateway
from wixkb.exchange.sparql.detail import _is_outside_cases
from wixkb.web.samples import drawings

EVERYTHING = "SELECT ?g ?s ?p ?o { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } FILTER STRSTARTS(STR(?s), STR(:)) }"


def rows(kb, query, **options):
    return sorted(repr(tuple(row)) for row in kb.query(query, **options))


@pytest.mark.parametrize("seed", range(2))
def test_facts_that_come_and_go_one_at_a_time_give_the_same_index(seed):
    rng, stated = random.Random(seed), []
    kinds = [
        "(isa x{} C{})",
        "(p{} x{} x0)",
        "(p0 x{} x{})",
        "(genls C{} C{})",
        "(genlPreds p{} p{})",
        "(genlMt M{} M{})",
    ]
    with KnowledgeBase() as kb:
        for _ in range(14):
            if stated and rng.random() < 0.15:
                kb.retract_fact(*stated.pop(rng.randrange(len(stated))))
            elif kb.add_fact(*(new := (rng.choice(kinds).format(*rng.sample(range(3), 2)), f"M{rng.randrange(3)}"))):
                stated.append(new)
            found = rows(kb, EVERYTHING)
        with KnowledgeBase() as whole:
            for fact in stated:
                whole.add_fact(*fact)
            assert found == rows(whole, EVERYTHING) != []


def test_a_query_that_could_match_parts_sees_them_however_many_drawings_there_are(monkeypatch):
    queries = [
        "SELECT ?x { ?x a :boat ; wix:label ?label }",
        "SELECT ?x { ?x a wix:Hole }",
        "SELECT ?x { ?x a :Gap }",
        "SELECT ?x { ?x a wix:Drawing FILTER EXISTS { GRAPH ?x { ?s ?p ?o } } }",
    ]

    def answers(query):
        with KnowledgeBase() as kb:
            kb.learn(*drawings(["boat"], each=2))
            if "Gap" in query:
                kb.add_fact("(genls wix:Hole Gap)")
            return rows(kb, query)

    whole = [*map(answers, queries)]
    monkeypatch.setattr(gateway, "_MANY_EXAMPLES", 0)
    assert [*map(answers, queries)] == whole and all(whole)


def test_no_triple_about_parts_uses_a_term_that_is_taken_to_be_outside_them():
    with KnowledgeBase() as kb:
        kb.learn(*drawings(each=2), threshold=0.1)
        pairs = kb.query(
            "SELECT DISTINCT ?p (IF(?p IN (wix:isa, rdf:type), ?o, ?p) AS ?term) "
            "{ { ?g a wix:Drawing } UNION { ?g a wix:Generalization } GRAPH ?g { ?s ?p ?o } }"
        )
    assert len(pairs) > 50
    assert [pair for pair in pairs if _is_outside_cases(*map(URIRef, pair))] == []
