"""The ontology, and single cases and mappings as RDF."""

import pyshacl
import rdflib
from pyoxigraph import NamedNode, parse

from tests.store.helpers import draw, exported_quads, values
from wixkb import match, parse_case
from wixkb.cases.ontology import WIX, ontology, ontology_triples, properties
from wixkb.support.resources import resource_folder

wix = rdflib.Namespace(WIX)
WATER = "(cause (greater (pressure beaker) (pressure vial)) (flow beaker vial pipe)) (isa pipe Tube) (on vial table)"
HEAT = "(greater (temperature coffee) (temperature ice)) (flow coffee ice bar)"


def terms_in(quads):
    nodes = {node.value for quad in quads for node in quad.triple if isinstance(node, NamedNode)}
    return {node.removeprefix(WIX) for node in nodes if node.startswith(WIX)}


def test_every_term_that_is_used_is_declared_and_documented(taught, tmp_path):
    exported_quads(taught, tmp_path)
    files = [tmp_path / "view.nq", resource_folder("ontology") / "shapes.ttl"]
    used = terms_in(ontology_triples()).union(*(terms_in(parse(path=file)) for file in files))
    members = {name for name, term in ontology().items() if any("memberCount" in properties(p) for p in term.parents)}
    assert {name for name in used - members if "comment" not in properties(name)} == set()


def test_a_family_stands_for_its_numbered_members():
    last = properties("Heading")["memberCount"] - 1
    assert ontology()[f"Heading{last}"].parents == ("Heading",)
    assert f"Heading{last + 1}" not in ontology()


def test_a_case_survives_its_graph(kb, tmp_path):
    water = parse_case(WATER, name="water")
    water.to_rdf().serialize(tmp_path / "water.ttl")
    kb.import_(tmp_path / "water.ttl", microtheory="WaterMt")
    assert set(kb.microtheory("WaterMt").facts()) == set(water.facts())


def test_derived_facts_come_on_request(taught):
    case = taught.encode(draw("ring"))
    stated, whole = case.to_rdf(), case.to_rdf(derived=True)
    assert set(stated) < set(whole)
    assert set(whole.subject_objects(wix.isa)) == set(whole.subject_objects(rdflib.RDF.type))
    assert [any("NearRow" in kind for kind in graph.objects(None, wix.isa)) for graph in (stated, whole)] == [
        False,
        True,
    ]


def test_queries_see_fragments_when_they_name_them_or_ask(taught):
    count = "SELECT (COUNT(*) AS ?n) {{ ?e wix:source 'ring-4.png' . GRAPH ?e {{ {} }} }}".format
    fragments = sum(name.startswith("Fragment") for name in taught.encode(draw("ring")).entities)
    assert values(taught, count("?f a wix:EdgeFragment")) == values(taught, count("?f a wix:Heading")) == [fragments]
    assert values(taught, count("?s ?p ?o"), fragments=True) > values(taught, count("?s ?p ?o"))


def test_a_mapping_links_the_graphs_of_its_cases():
    water, heat = parse_case(WATER, name="water"), parse_case(HEAT, name="heat")
    mapping = match(water, heat)[0]
    graph = mapping.to_rdf()
    assert pyshacl.validate(graph, shacl_graph=str(resource_folder("ontology") / "shapes.ttl"))[0]
    assert [score.toPython() for score in graph.objects(None, wix.score)] == [mapping.score]
    assert len(set(graph.objects(None, wix.correspondence))) == len(mapping.entities) + len(mapping.expressions)
    assert {str(graph.value(node, wix.text)) for node in graph.objects(None, wix.inference)} == set(mapping.inferences)
    partner = "SELECT ?target { ?tube a <urn:wixkb:term:Tube> . [] wix:baseItem ?tube ; wix:targetItem ?target }"
    assert [str(row.target) for row in (graph + water.to_rdf()).query(partner)] == ["urn:wixkb:case:heat:bar"]
