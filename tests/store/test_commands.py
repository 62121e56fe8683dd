import io
import json


def test_facts_are_added_listed_queried_and_retracted(command, monkeypatch, tmp_path):
    assert command("fact", "add", "kb", "(genls cat animal)", "isa Tom cat").err == "Added 2 facts.\n"
    assert command("fact", "add", "kb", "(instance Tom cat)").err == "Added nothing new.\n"
    assert "(isa Tom cat)" in command("fact", "list", "kb").out
    (tmp_path / "animals.rq").write_text("\ufeffSELECT ?x\r\n{ ?x a :animal }")
    assert command("query", "kb", "animals.rq").out.split() == ["x", ":Tom"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"SELECT ?x { ?x a :cat }")))
    assert command("query", "kb", "-", "--format", "csv").out.split() == [
        "x",
        "urn:wixkb:term:Tom",
    ]
    assert command("query", "kb", "ASK { ?x a :animal }", "--stated").out == "false\n"
    assert "rdfs:subClassOf :animal" in command("query", "kb", "DESCRIBE :cat").out
    command("fact", "retract", "kb", "(genls cat animal)")
    results = json.loads(command("query", "kb", "animals.rq", "--format", "json").out)
    assert results == {"head": {"vars": ["x"]}, "results": {"bindings": []}}


def test_csv_holds_no_formula(command):
    command("fact", "add", "kb", '(says a "=SUM(A1)")', '(says a "+")', "(says a -1.5)")
    rows = command("query", "kb", "SELECT ?x { :a :says ?x }", "--format", "csv").out.split()
    assert sorted(rows) == ["'=SUM(A1)", "+", "-1.5", "x"]


def test_export_and_import(command, taught_file):
    command("export", str(taught_file), "all.trig")
    assert (
        command("import", "copy", "all.trig").err
        == "Added 13 examples, 2 sightings, 3 facts.\n1 of its 1 rules can run.\n"
    )


def test_two_microtheories_are_matched(command):
    command("fact", "add", "kb", "(orbits planet sun)", "--microtheory", "SolarMt")
    command("fact", "add", "kb", "(orbits electron nucleus)", "--microtheory", "AtomMt")
    (mapping,) = json.loads(command("match", "SolarMt", "AtomMt", "--kb", "kb", "--json").out)["mappings"]
    assert mapping["entities"] == [["planet", "electron"], ["sun", "nucleus"]]


def test_commands_that_fail_create_nothing(command, tmp_path):
    (tmp_path / "bad.kif").write_text("(instance")
    for words in (
        ("import", "kb", "bad.kif"),
        ("fact", "add", "kb", "(a"),
        ("query", "kb", "labels"),
        ("export", "kb", "a.nq"),
    ):
        assert command(*words).status == 1
    assert [file.name for file in tmp_path.iterdir()] == ["bad.kif"]
