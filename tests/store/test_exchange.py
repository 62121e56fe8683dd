import json
import subprocess

import pyshacl
import pytest
import rdflib
from pyoxigraph import Literal, parse

from tests.store.helpers import LABELS, PICTURES, draw, exported_quads, values
from wixkb import KnowledgeBase, WixkbError, match, read_case
from wixkb.cases.sexpr import read_forms
from wixkb.support.resources import resource_folder

COMPLETE = [".trig", ".nq", ".jsonld", ".krf"]
FLAT = [".ttl", ".nt", ".rdf", ".owl", ".kif"]
ODD_LABELS = [
    'say "hi"',
    "a/b\\c d",
    "🐟 é",
    "'). :- halt. %",
    "} DROP ALL #",
    "<&>;(|)",
    "3",
    "wix:Hole",
    "x.",
    "=1+2",
]
RDFLIB_NAMES = {".trig": "trig", ".nq": "nquads", ".jsonld": "json-ld", ".ttl": "turtle", ".nt": "nt", ".rdf": "xml"}


def read_with_rdflib(path):
    dataset = rdflib.Dataset(default_union=True)
    dataset.parse(path, format=RDFLIB_NAMES[path.suffix])
    return dataset


def copy_through(kb, path):
    kb.export(path)
    copy = KnowledgeBase()
    copy.import_(path)
    return copy


@pytest.mark.parametrize("extension", COMPLETE)
def test_a_complete_format_keeps_everything(taught, tmp_path, extension, caplog):
    path, probes = tmp_path / f"all{extension}", [draw(label, 6) for label in sorted(set(LABELS))]
    with copy_through(taught, path) as copy:
        assert not caplog.records
        assert exported_quads(copy, tmp_path) == exported_quads(taught, tmp_path)
        assert [a.probabilities for a in copy.classify(probes)] == [a.probabilities for a in taught.classify(probes)]
        assert copy.explain(probes[0]).to_json() == taught.explain(probes[0]).to_json()
        assert copy.import_(path) == (0, 0, 0)
    assert "private-folder" not in path.read_text()


@pytest.mark.parametrize("extension", FLAT)
def test_a_flat_format_drops_only_the_microtheories_and_says_so(taught, tmp_path, extension, caplog):
    with copy_through(taught, tmp_path / f"flat{extension}") as copy:
        assert "drops which microtheory each fact is in (PeopleMt)" in caplog.text
        original = {quad.removesuffix(" <urn:wixkb:term:PeopleMt>") for quad in exported_quads(taught, tmp_path)}
        assert exported_quads(copy, tmp_path) == original


def test_an_export_passes_the_shapes_and_a_spoiled_one_does_not(taught, tmp_path):
    taught.export(tmp_path / "all.trig")
    data = rdflib.Graph()
    data += read_with_rdflib(tmp_path / "all.trig").triples((None, None, None))
    shapes = rdflib.Graph().parse(resource_folder("ontology") / "shapes.ttl")
    conforms, _, report = pyshacl.validate(data, shacl_graph=shapes)
    assert conforms, report
    data.remove((None, rdflib.URIRef("urn:wixkb:ontology:label"), rdflib.Literal("zigzag")))
    assert not pyshacl.validate(data, shacl_graph=shapes, abort_on_first=True)[0]


def test_probabilities_are_exact_shares(taught, tmp_path):
    taught.export(tmp_path / "all.ttl")
    shares = {
        float(quad.object.value) for quad in parse(path=tmp_path / "all.ttl") if "probability" in str(quad.predicate)
    }
    assert 2 / 3 in shares
    assert shares <= {count / size for size in range(2, 5) for count in range(1, size + 1)}


def test_odd_labels_survive_every_format(kb, tmp_path):
    kb.learn(PICTURES[: len(ODD_LABELS)], ODD_LABELS)
    labels = "SELECT ?label { ?e wix:position ?p ; wix:label ?label } ORDER BY ?p"
    for extension in COMPLETE + FLAT:
        path = tmp_path / f"odd{extension}"
        with copy_through(kb, path) as copy:
            assert [example.label for example in copy.examples()] == ODD_LABELS
            assert copy.facts() == []
        if extension in RDFLIB_NAMES:
            found = read_with_rdflib(path).objects(None, rdflib.URIRef("urn:wixkb:ontology:label"))
            assert set(map(str, found)) == set(ODD_LABELS)
    assert values(kb, labels) == ODD_LABELS
    kb.export(tmp_path / "odd.pl")
    goal = "findall(Codes, (ist(_, label(_, Label)), string_codes(Label, Codes)), All), print(All)"
    prolog = subprocess.run(["swipl", "-g", goal, "-t", "halt", tmp_path / "odd.pl"], capture_output=True, text=True)
    assert prolog.stderr == ""
    assert {"".join(map(chr, codes)) for codes in json.loads(prolog.stdout)} == set(ODD_LABELS)


FOREIGN = r"""
@prefix ex: <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
ex:a ex:price 1.50, "01"^^xsd:int, 1e3 ; ex:name "chat"@fr, "two\r\nlines", " ?x ", "3", "" ; ex:list (1 1 ex:b) .
ex:a ex:knows [], [], [ ex:name "Bo" ] .
ex:g { <http://example.org/odd(1);> a ex:Thing ; ex:seen "2020-01-01"^^xsd:date . }
"""


@pytest.mark.parametrize("extension", [*COMPLETE, ".rdf"])
def test_foreign_rdf_is_kept_as_it_was_written(kb, tmp_path, extension):
    (tmp_path / "in.trig").write_text(FOREIGN)
    assert kb.import_(tmp_path / "in.trig").facts == 21
    assert kb.import_(tmp_path / "in.trig").facts == 0
    with copy_through(kb, tmp_path / f"out{extension}") as copy:
        assert {fact for _, fact in copy.facts()} == {fact for _, fact in kb.facts()}
        copy.export(tmp_path / "again.nq")
    given, kept = (
        {quad.object for quad in parse(path=tmp_path / name) if isinstance(quad.object, Literal)}
        for name in ("in.trig", "again.nq")
    )
    assert kept == given


def test_blank_nodes_of_different_files_stay_apart(kb, tmp_path):
    for name in ("Ann", "Bob"):
        (tmp_path / f"{name}.nt").write_text(f'_:b0 <urn:wixkb:term:name> "{name}" .\n')
    kb.import_(tmp_path / "Ann.nt", tmp_path / "Bob.nt")
    assert values(kb, "SELECT (COUNT(DISTINCT ?who) AS ?n) { ?who :name ?name }") == [2]


def test_xml_says_which_triples_it_cannot_write(kb, tmp_path, caplog):
    for fact in ("(- a b)", '(says a "bell\a")', '(says a "C:\\\\files\r")'):
        kb.add_fact(fact)
    kb.export(tmp_path / "some.rdf")
    assert "no way to write 2 of the triples" in caplog.text
    assert set(map(str, read_with_rdflib(tmp_path / "some.rdf").objects())) == {"C:\\files\r"}


def test_two_people_pool_what_they_taught(taught, kb, tmp_path):
    kb.learn([PICTURES[0], draw("ring", 9)], ["eight", "ring"])
    kb.export(tmp_path / "theirs.trig")
    assert taught.import_(tmp_path / "theirs.trig") == (1, 0, 0)
    assert kb.import_(taught.database.path) == (len(LABELS) + 2 - 1, 2, 3)


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("bad.ttl", "<urn:a:a> <urn:a:b> 1 .\n<urn:a:a> <urn:a:b> .\n", 2),
        ("bad.nq", "<urn:a:a> <urn:a:b> <urn:a:c> .\n\n<urn:a:a> oops\n", 3),
        ("new.ttl", "\n<urn:a:a> <urn:a:b> <<( <urn:a:a> <urn:a:b> 1 )>> .\n", 2),
        ("bad.jsonld", '{"@id": "urn:a:a",\n"urn:a:b":\n {"@id": 3}}', 3),
        ("cut.rdf", '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">\n<rdf:Description>', 2),
        ("deep.jsonld", '["[[",\n' + '{"urn:a:p":' * 501 + "1" + "}" * 501 + "]", 2),
        ("swollen.owl", f'<!DOCTYPE r [<!ENTITY a "{"x" * 200}">\n<!ENTITY b "{"&a;" * 200}">]><r/>', 2),
        ("bad.krf", '(likes Ann "tea;\ncake")\n(likes Bob\n', 3),
        ("bad.kif", "(instance a B)\n(instance b B))\n", 2),
        ("ink.nt", '\n<urn:wixkb:example:1> <urn:wixkb:ontology:content> "AAAA" .\n', 2),
        ("latin.ttl", '<urn:a:a> <urn:a:b> 1 .\n<urn:a:a> <urn:a:b> "caf\udce9" .\n', 2),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_malformed_import_names_its_line_and_changes_nothing(kb, tmp_path, name, text, line):
    (tmp_path / "good.kif").write_text("(instance Rex Dog)")
    (tmp_path / name).write_text(text, errors="surrogateescape")
    with pytest.raises(WixkbError, match=f"{name}, line {line}: "):
        kb.import_(tmp_path / "good.kif", tmp_path / name)
    assert kb.facts() == []


def test_an_export_never_replaces_the_knowledge_base(tmp_path):
    with KnowledgeBase(tmp_path / "odd.trig") as kb:
        kb.add_fact("(likes Ann tea)")
        (tmp_path / "link.ttl").symlink_to(kb.database.path)
        for path in (kb.database.path, tmp_path / "link.ttl"):
            with pytest.raises(WixkbError, match="knowledge base itself"):
                kb.export(path)
        assert kb.facts() == [("BaseKB", "(likes Ann tea)")]


def test_an_imported_microtheory_is_matched_like_any_case(kb, tmp_path):
    (tmp_path / "flow.krf").write_text(
        """(in-microtheory WaterMt) (comment WaterMt "pipes")
           (cause (greater (PressureFn beaker) (PressureFn vial)) (flow beaker vial)) (isa beaker Vessel)
           (in-microtheory HeatMt) (greater (TemperatureFn coffee) (TemperatureFn ice)) (flow coffee ice)"""
    )
    kb.import_(tmp_path / "flow.krf")
    kb.export(tmp_path / "heat.kif", microtheory="HeatMt")
    for heat in (kb.microtheory("HeatMt"), read_case(tmp_path / "heat.kif")):
        best = match(kb.microtheory("WaterMt"), heat)[0]
        assert sorted(map(tuple, best.entities)) == [("beaker", "coffee"), ("vial", "ice")]
    with pytest.raises(WixkbError, match="WaterMt"):
        kb.microtheory("WatrMt")


def forms_of(*paths):
    return {json.dumps(form) for path in paths for form in read_forms(path)}


def test_sumo_imports_whole_answers_and_survives(kb, shared, tmp_path):
    sumo = shared / "data/kb/Merge.kif"
    assert kb.import_(sumo).facts == len(forms_of(sumo))
    assert kb.query("ASK { :Human wix:genls :Animal . :Meter a :UnitOfMeasure . [] a wix:Rule }")
    with copy_through(kb, tmp_path / "sumo.trig") as copy:
        copy.export(tmp_path / "sumo.kif")
    assert forms_of(tmp_path / "sumo.kif") == forms_of(sumo)


def test_junqi_imports_whole_answers_and_survives(kb, shared, tmp_path):
    files = sorted((shared / "data/kb/junqi").glob("*.krf"))
    kb.import_(*files)
    assert values(kb, "SELECT ?n { GRAPH :MainMt { :Major1 :hasRank ?n . :node0 a :Node } }") == [4]
    with copy_through(kb, tmp_path / "junqi.jsonld") as copy:
        copy.export(tmp_path / "junqi.krf")
        assert sorted(copy.facts()) == sorted(kb.facts())
    assert forms_of(tmp_path / "junqi.krf") == forms_of(*files)
