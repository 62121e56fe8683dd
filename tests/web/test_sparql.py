from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib
import SPARQLWrapper
from rdflib.plugins.stores.sparqlstore import SPARQLStore

from tests.web.helpers import RUNAWAY, post, strokes

WIX = rdflib.Namespace("urn:wixkb:ontology:")
LABELS = "SELECT DISTINCT ?label { ?example a wix:Example ; wix:label ?label } ORDER BY ?label"
EXAMPLES = "CONSTRUCT WHERE { ?example a wix:Example }"
PETS = b"<urn:cats> { <urn:tom> <urn:says> 'miaow' } <urn:dogs> { <urn:rex> <urn:says> 'woof' }"


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_sparqlwrapper_works_unchanged(taught):
    client = SPARQLWrapper.SPARQLWrapper(f"{taught.base_url}sparql")

    def ask(query, return_format):
        client.setQuery(query)
        client.setReturnFormat(return_format)
        return client.queryAndConvert()

    for method, encoding in [("GET", "urlencoded"), ("POST", "urlencoded"), ("POST", "postdirectly")]:
        client.setMethod(method)
        client.setRequestMethod(encoding)
        rows = ask(LABELS, "json")["results"]["bindings"]
        assert [row["label"]["value"] for row in rows] == ["boat", "fish", "star"]
    assert len(ask(LABELS, "xml").getElementsByTagName("result")) == 3
    assert ask(LABELS, "csv").split() == [b"label", b"boat", b"fish", b"star"]
    assert ask("ASK { ?x wix:label 'cat' }", "json")["boolean"] is False
    assert len(ask(EXAMPLES, "xml")) == len(ask(EXAMPLES, "json-ld")) == 9
    assert len(rdflib.Graph().parse(data=ask(EXAMPLES, "turtle"), format="turtle")) == 9
    with pytest.raises(SPARQLWrapper.SPARQLExceptions.QueryBadFormed):
        ask("SELECT nonsense", "json")


def test_sparqlstore_works_unchanged(taught):
    taught.post("api/import?name=pets.trig", content=PETS)
    store = SPARQLStore(f"{taught.base_url}sparql")
    graph = rdflib.Graph(store)
    assert [str(row.label) for row in graph.query(LABELS)] == ["boat", "fish", "star"]
    assert len(list(graph.subjects(rdflib.RDF.type, WIX.Example))) == len(graph.query(EXAMPLES)) == 9
    assert list(rdflib.Graph(store, rdflib.URIRef("urn:cats")).objects()) == [rdflib.Literal("miaow")]
    assert rdflib.URIRef("urn:dogs") in set(store.contexts())


def test_the_protocol_chooses_graphs_and_refuses_updates(empty):
    empty.post("api/import?name=pets.trig", content=PETS)
    named = {"query": "SELECT ?said { GRAPH ?g { ?who <urn:says> ?said } }", "named-graph-uri": "urn:dogs"}
    assert empty.post("sparql", data=named, headers={"Accept": "text/csv"}).text.split() == ["said", "woof"]
    assert empty.post("sparql", data={**named, "named-graph-uri": "not an IRI"}).status_code == 400
    for form in ({"update": "CLEAR ALL"}, {"query": "CLEAR ALL"}, {"query": ["ASK {}", "ASK {}"]}, {}):
        assert empty.post("sparql", data=form).status_code == 400
    update = {"Content-Type": "application/sparql-update"}
    assert empty.post("sparql", content="CLEAR ALL", headers=update).status_code == 415


def test_a_formula_stays_text_in_csv(empty):
    post(empty, "learn", strokes=strokes("star"), label="=1+1")
    assert empty.get("sparql", params={"query": LABELS}, headers={"Accept": "text/csv"}).text.split() == [
        "label",
        "'=1+1",
    ]


def test_a_runaway_query_costs_only_itself(taught):
    with ThreadPoolExecutor(1) as thread:
        runaway = thread.submit(taught.get, "sparql", params={"query": RUNAWAY, "timeout": 1})
        while not runaway.done():
            assert taught.get("sparql", params={"query": LABELS}).is_success
            assert post(taught, "classify", strokes=strokes("fish"))["label"] == "fish"
    assert "time limit" in runaway.result().json()["error"]
    assert taught.get("sparql", params={"query": LABELS}).is_success
