"""What a user states is kept, follows a rename, and is gone once retracted."""

import sqlite3
import zlib
from contextlib import closing

import pytest

from tests.store.helpers import values
from wixkb import KnowledgeBase, WixkbError


@pytest.mark.parametrize("name", ["circle", "hot dog", "8"])
def test_facts_follow_a_renamed_label(taught, name):
    item = values(taught, "SELECT ?item { ?item wix:inPool [] ; wix:label 'ring' }")[0]
    for fact in ("(genls ring shape)", "(between ring ringer string)", "(ring Ann Bob)", f"(likes Ann <{item}>)"):
        taught.add_fact(fact)
    taught.add_fact("(<== (round ?x) (isa ?x ring))", "RulesMt")
    taught.add_fact("(likes Bob wixkb:pool:drawing:ring)")
    taught.rename("ring", name)
    symbol = name if name == "circle" else f"|{name}|"
    facts = {fact for _, fact in taught.facts()}
    assert facts >= {f"(between {symbol} ringer string)", "(ring Ann Bob)", f"(<== (round ?x) (isa ?x {symbol}))"}
    assert values(taught, "SELECT ?label { [] a :shape ; wix:label ?label }") == [name] * 3
    assert values(taught, "SELECT ?label { [] :likes [ wix:label ?label ] }") == [name] * 2
    taught.rename(name, "ring")
    assert ("RulesMt", "(<== (round ?x) (isa ?x ring))") in taught.facts()


def about_examples(kb):
    drawing, story = (f"urn:wixkb:example:{kb.examples(label)[0].id}" for label in ("ring", "steam"))
    return [
        f'<{drawing}> <http://www.w3.org/2000/01/rdf-schema#label> "my best ring" .',
        f"<{drawing}:EdgeCycle-1> <urn:wixkb:term:colour> <urn:wixkb:term:red> .",
        f"<{drawing}:EdgeCycle-1> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <urn:wixkb:term:Wheel> .",
        f"<{story}:cup> <urn:wixkb:term:in> <{story}:tea> .",
    ]


@pytest.mark.parametrize("extension", [".trig", ".ttl", ".nq", ".krf", ".kif", ".jsonld", ".rdf"])
def test_triples_about_an_example_or_its_parts_are_kept_and_survive_an_export(taught, tmp_path, extension):
    (tmp_path / "notes.ttl").write_text("\n".join(about_examples(taught)))
    assert taught.import_(tmp_path / "notes.ttl").facts == 4
    assert values(taught, "SELECT ?label { ?d rdfs:label 'my best ring' ; wix:label ?label }") == ["ring"]
    assert taught.query("ASK { [] a wix:Outline, :Wheel ; :colour :red }")
    taught.export(tmp_path / f"kb{extension}")
    with KnowledgeBase() as copy:
        copy.import_(tmp_path / f"kb{extension}")
        assert {fact for _, fact in copy.facts()} == {fact for _, fact in taught.facts()}


@pytest.mark.parametrize("extension", [".trig", ".ttl", ".krf"])
def test_what_is_typed_at_the_end_of_an_export_is_kept(taught, kb, tmp_path, extension):
    typed = ["(likes Ann tea)"] if extension == ".krf" else about_examples(taught)
    taught.export(path := tmp_path / f"kb{extension}")
    path.write_text(path.read_text() + "\n".join(typed))
    assert kb.import_(path).facts == len(taught.facts()) + len(typed)


@pytest.mark.parametrize(
    "text",
    [
        "<urn:wixkb:example:{0}:EdgeCycle-1> a <urn:wixkb:ontology:Hole> .",
        "<urn:wixkb:example:{0}> {{ <urn:a> <urn:b> <urn:c> }}",
        '<urn:wixkb:scene:kitchen> <http://www.w3.org/2000/01/rdf-schema#label> "galley" .',
    ],
)
def test_what_only_wixkb_may_say_is_refused_and_not_dropped(taught, tmp_path, text):
    before = taught.facts()
    (tmp_path / "notes.trig").write_text("<urn:x> <urn:y> <urn:z> .\n" + text.format(taught.examples()[0].id))
    with pytest.raises(WixkbError, match="Only wixkb says such things"):
        taught.import_(tmp_path / "notes.trig")
    assert taught.facts() == before


@pytest.mark.parametrize("fact", ["(owes Ann Zanzibar)", "(genls wix:Hole Zanzibar)", "(genlPreds in Zanzibar)"])
def test_a_retracted_fact_leaves_no_trace(taught, cache_folder, fact):
    def is_readable():
        files = [taught.path, *(file for file in cache_folder.rglob("*") if file.is_file())]
        texts = [file.read_bytes() for file in files]
        for file in cache_folder.rglob("*.sqlite"):
            with closing(sqlite3.connect(file)) as connection:
                texts += [zlib.decompress(text) for (text,) in connection.execute("SELECT text FROM texts")]
        return any(b"Zanzibar" in text for text in texts)

    taught.add_fact(fact)
    assert taught.query("ASK { [] ?says :Zanzibar }")
    assert is_readable()
    taught.retract_fact(fact)
    assert not list(cache_folder.rglob("*.sst"))
    assert not is_readable()
    assert not taught.query("ASK { [] ?says :Zanzibar }")
