import multiprocessing
import random
import resource
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from tests.store.helpers import PICTURES, draw, exported_quads, values
from wixkb import KnowledgeBase, WixkbError
from wixkb.sketch.parts.level import PartLevel
from wixkb.store.blobs import compressed, content_bytes

# A forked child has the kernels loaded already, so that fifty of them are affordable.
processes = multiprocessing.get_context("fork")
pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")

MORE = [draw("zigzag", variation) for variation in range(4, 10)]


def state(path):
    """Return every row that matters, after SQLite's own check of the file."""
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        items = "(SELECT kind, label, position, content FROM items ORDER BY 1, 2, 3)"
        tables = ("examples", "documents", "facts", "sightings", items)
        return [connection.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


@pytest.fixture(scope="module")
def writes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("imports")
    (folder / "many.kif").write_text("".join(f"(instance thing{number} Thing)\n" for number in range(3000)))
    with KnowledgeBase() as other:
        other.learn(MORE[:3], "zigzag")
        other.scenes.learn("garden", ["spade"])
        other.export(folder / "more.krf")
    return {
        "learn": lambda kb: kb.learn(MORE, "zigzag"),
        "import": lambda kb: kb.import_(folder / "more.krf", folder / "many.kif"),
        "export": lambda kb: kb.export(kb.database.path.with_suffix(".nq")),
    }


def start(path, write, largest_file=resource.RLIM_INFINITY):
    def run():
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
        try:
            with KnowledgeBase(path) as kb:
                write(kb)
        except WixkbError as error:
            raise SystemExit(3 if "disk has room" in str(error) else 4) from None

    process = processes.Process(target=run)
    process.start()
    return process


def finish(process):
    process.join(120)
    process.kill()
    return process.exitcode


@pytest.mark.parametrize("name", ["learn", "import"])
def test_a_killed_write_leaves_the_state_before_or_after(taught_file, tmp_path, writes, name):
    path, before, chance = shutil.copy(taught_file, tmp_path), state(taught_file), random.Random(5)
    began = time.monotonic()
    assert finish(start(path, writes[name])) == 0
    duration, after = time.monotonic() - began, state(path)
    assert after != before
    kills = 0
    while kills < 25:
        folder = tmp_path / "attempt"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        path = shutil.copy(taught_file, folder)
        process = start(path, writes[name])
        process.join(chance.uniform(0, duration))
        process.kill()
        kills += finish(process) != 0
        assert state(path) in (before, after)


@pytest.mark.parametrize("name", ["learn", "import"])
def test_a_write_that_runs_out_of_space_leaves_the_state_before_or_after(taught_file, tmp_path, writes, name):
    path, before = shutil.copy(taught_file, tmp_path / "whole.wixkb"), state(taught_file)
    finish(start(path, writes[name]))
    outcomes = {0: state(path), 3: before}
    seen = set()
    for kilobytes in (4, 34, 40, 64, 128, 256, 512, 4096):
        path = shutil.copy(taught_file, tmp_path / f"{kilobytes}.wixkb")
        seen.add(code := finish(start(path, writes[name], kilobytes * 1024)))
        assert state(path) == outcomes[code]
    assert seen == {0, 3}


def test_a_failed_export_leaves_the_old_file(taught_file, tmp_path, writes):
    path = shutil.copy(taught_file, tmp_path / "kb.wixkb")
    (tmp_path / "kb.nq").write_text("# Made by wixkb")
    assert finish(start(path, writes["export"], 200_000)) == 3
    assert (tmp_path / "kb.nq").read_text() == "# Made by wixkb"
    assert {file.name for file in tmp_path.iterdir()} == {"kb.wixkb", "kb.nq"}


def test_two_writers_both_land_while_a_reader_goes_on(tmp_path):
    def teach(label):
        return lambda kb: [kb.learn([draw(label, variation)], label) for variation in range(5)]

    with KnowledgeBase() as warm:
        warm.learn(PICTURES[0], "eight")
    path = tmp_path / "new.wixkb"
    assert [finish(writer) for writer in [start(path, teach("eight")), start(path, teach("cross"))]] == [0, 0]
    with KnowledgeBase(path) as reader, KnowledgeBase(path) as writer, writer.database.writing():
        writer.learn(draw("ring"), "ring")
        assert reader.info()["labels"] == {"eight": 5, "cross": 5}
        assert reader.classify(draw("cross", 7))[0].label == "cross"
        assert values(reader, "SELECT (COUNT(*) AS ?n) { ?example a wix:Example }") == [10]


def test_processes_that_write_and_query_at_once_each_see_their_last_write(tmp_path):
    def write_and_ask(name):
        def run(kb):
            for number in range(3):
                kb.add_fact(f"(counts {name} {number})")
                assert kb.query(f"ASK {{ :{name} :counts {number} }}")

        return run

    assert [finish(each) for each in [start(tmp_path / "kb.wixkb", write_and_ask(name)) for name in "abc"]] == [0, 0, 0]


def test_other_files_and_newer_versions_are_refused_and_left_untouched(taught_file, tmp_path):
    (tmp_path / "text.wixkb").write_text("Dear diary, " * 100)
    shutil.copy(taught_file, tmp_path / "newer.wixkb")
    for name, statement in (("other.wixkb", "CREATE TABLE notes (text)"), ("newer.wixkb", "PRAGMA user_version = 99")):
        with closing(sqlite3.connect(tmp_path / name)) as connection:
            connection.execute(statement)
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for file in before:
        with pytest.raises(WixkbError, match="Upgrade" if file.stem == "newer" else "not a wixkb knowledge base"):
            KnowledgeBase(file)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize("whole_label", [False, True])
def test_nothing_of_a_forgotten_example_remains(taught, tmp_path, cache_folder, whole_label):
    label, before = "secret" if whole_label else "eight", exported_quads(taught, tmp_path)
    draw("eight", 7).save(tmp_path / "confidential.png")
    (example,) = taught.learn(tmp_path / "confidential.png", label).added
    taught.add_fact(f"(drawnBy wixkb:example:{example.id} Mallory)")
    traces = [example.id.encode(), b"confidential", b"Mallory", compressed(content_bytes(example.content))[20:60]]

    def remaining():
        files = [*tmp_path.glob("taught.wixkb*"), *(file for file in cache_folder.rglob("*") if file.is_file())]
        return [trace for trace in traces if any(trace in file.read_bytes() for file in files)]

    assert taught.query("ASK { ?example wix:source 'confidential.png' ; :drawnBy :Mallory }")
    assert remaining() == traces
    taught.forget(**{"label": label} if whole_label else {"example": example.id})
    assert remaining() == []
    assert not list(cache_folder.rglob("*.sst"))
    assert not taught.query("ASK { ?example wix:source 'confidential.png' }")
    # The settings may have been chosen again for the new label; all else is as if it had never been taught.
    assert whole_label or exported_quads(taught, tmp_path) == before


def test_forgetting_a_recent_lesson_keeps_the_index_from_before_it(taught, tmp_path, cache_folder):
    def indexed():
        totals = []
        taught.query("ASK {}", progress=lambda _, done, total: totals.append(total))
        return len(totals)

    def traces(example):
        return [file for file in cache_folder.rglob("*.*") if example.id.encode() in file.read_bytes()]

    everything = "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"
    assert indexed() > len(taught.examples())
    before = set(taught.query(everything))
    (example,) = taught.learn(draw("eight", 7), "eight").added
    for fact in ("(likes Ann tea)", "(likes Bob tea)"):
        taught.add_fact(fact, "LaterMt")
        indexed()
        taught.retract_fact(fact)
    assert traces(example)
    taught.forget(example=example.id)
    assert not traces(example)
    assert indexed() == 0
    assert set(taught.query(everything)) == before


def test_after_forgetting_only_what_it_touched_is_worked_out_again(taught, cache_folder, monkeypatch):
    everything, parts, encoded = "SELECT * { GRAPH ?g { ?s ?p ?o } }", PartLevel.view, []
    taught.query("ASK {}")
    taught.forget(example=taught.examples("ring")[0].id)
    monkeypatch.setattr(PartLevel, "view", lambda level, ink, name: encoded.append(ink) or parts(level, ink, name))
    reloaded = set(taught.query(everything))
    assert len(encoded) <= len(taught.examples("ring"))
    shutil.rmtree(cache_folder)
    with KnowledgeBase(taught.database.path) as fresh:
        assert set(fresh.query(everything)) == reloaded
    assert len(encoded) >= len(taught.examples("eight")) + len(taught.examples("ring"))


def test_damaged_graph_texts_do_not_stand_in_the_way_of_forgetting(taught, cache_folder):
    taught.query("ASK {}")
    (texts,) = cache_folder.rglob("*.sqlite")
    texts.write_bytes(b"damaged" + texts.read_bytes())
    taught.forget(label="ring")
    assert not texts.exists()
    assert taught.query("ASK { [] wix:label 'eight' }")


def test_forgetting_erases_what_the_index_held_under_an_earlier_name(taught, cache_folder):
    taught.query("ASK {}")
    taught.rename("ring", "circle")
    taught.query("ASK {}")
    taught.forget(label="circle")
    assert not list(cache_folder.rglob("*.sst"))


def test_a_forgotten_scene_leaves_the_index(taught, cache_folder):
    taught.query("ASK {}")
    taught.scenes.forget("kitchen")
    assert not list(cache_folder.rglob("*.sst"))
    assert values(taught, "SELECT ?name { [] a wix:Scene ; rdfs:label ?name }") == ["bathroom"]


def test_facts_about_an_example_follow_it_when_its_label_is_renamed(taught):
    taught.add_fact(f"(drawnBy wixkb:example:{taught.examples('ring')[0].id} Ann)")
    taught.rename("ring", "circle")
    assert values(taught, "SELECT ?label { [] :drawnBy :Ann ; wix:label ?label }") == ["circle"]
