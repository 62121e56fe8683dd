import json

import pytest
from typer.testing import CliRunner

from wixkb import WixkbError
from wixkb.cli import app


@pytest.fixture
def wixkb(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words, **options: CliRunner().invoke(app, words, catch_exceptions=False, **options)


def test_facts_are_added_listed_queried_and_retracted(wixkb, tmp_path):
    assert wixkb("fact", "add", "kb", "(genls cat animal)", "isa Tom cat").stderr == "Added 2 facts.\n"
    assert wixkb("fact", "add", "kb", "(instance Tom cat)").stderr == "Added nothing new.\n"
    assert "(isa Tom cat)" in wixkb("fact", "list", "kb").stdout
    (tmp_path / "animals.rq").write_text("\ufeffSELECT ?x\r\n{ ?x a :animal }")
    assert wixkb("query", "kb", "animals.rq").stdout.split() == ["x", ":Tom"]
    assert wixkb("query", "kb", "-", "--format", "csv", input="SELECT ?x { ?x a :cat }").stdout.split() == [
        "x",
        "urn:wixkb:term:Tom",
    ]
    assert wixkb("query", "kb", "ASK { ?x a :animal }", "--stated").stdout == "false\n"
    assert "rdfs:subClassOf :animal" in wixkb("query", "kb", "DESCRIBE :cat").stdout
    wixkb("fact", "retract", "kb", "(genls cat animal)")
    results = json.loads(wixkb("query", "kb", "animals.rq", "--format", "json").stdout)
    assert results == {"head": {"vars": ["x"]}, "results": {"bindings": []}}


def test_csv_holds_no_formula(wixkb):
    wixkb("fact", "add", "kb", '(says a "=SUM(A1)")', '(says a "+")', "(says a -1.5)")
    rows = wixkb("query", "kb", "SELECT ?x { :a :says ?x }", "--format", "csv").stdout.split()
    assert sorted(rows) == ["'=SUM(A1)", "+", "-1.5", "x"]


def test_export_and_import(wixkb, taught_file):
    wixkb("export", str(taught_file), "all.trig")
    assert wixkb("import", "copy", "all.trig").stderr == "Added 13 examples, 2 sightings, 3 facts.\n"


def test_two_microtheories_are_matched(wixkb):
    wixkb("fact", "add", "kb", "(orbits planet sun)", "--microtheory", "SolarMt")
    wixkb("fact", "add", "kb", "(orbits electron nucleus)", "--microtheory", "AtomMt")
    (mapping,) = json.loads(wixkb("match", "SolarMt", "AtomMt", "--kb", "kb", "--json").stdout)["mappings"]
    assert mapping["entities"] == [["planet", "electron"], ["sun", "nucleus"]]


def test_commands_that_fail_create_nothing(wixkb, tmp_path):
    (tmp_path / "bad.kif").write_text("(instance")
    for words in (
        ("import", "kb", "bad.kif"),
        ("fact", "add", "kb", "(a"),
        ("query", "kb", "labels"),
        ("export", "kb", "a.nq"),
    ):
        with pytest.raises(WixkbError):
            wixkb(*words)
    assert [file.name for file in tmp_path.iterdir()] == ["bad.kif"]
