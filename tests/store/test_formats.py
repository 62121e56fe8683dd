"""Primary data open for ever, and derived data are rebuilt. Never remake the files in `released/`."""

import gzip
import hashlib
import json
import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.digits import digits
from tests.drawings import TWINS, draw
from tests.processes import UNPRIVILEGED, edited_checkout, run_script
from tests.store.helpers import PICTURES
from wixkb import KnowledgeBase, WixkbError
from wixkb.ink import Drawing
from wixkb.ink.measures import measure
from wixkb.store import database

RELEASED = Path(__file__).with_name("released")
CONTENTS = json.loads((RELEASED / "contents.json").read_text())


def primary_data(kb):
    def content(example):
        if example.kind == "drawing":
            return example.content.tobytes()
        return repr(sorted(map(str, example.content.facts()))).encode()

    settings = kb.info()["settings"]
    found = {
        "examples": [[e.id, e.label, e.source, hashlib.sha256(content(e)).hexdigest()[:12]] for e in kb.examples()],
        "facts": kb.facts(),
        "scenes": kb.scenes.summaries(),
        "fixed": {kind: {name: each[name] for name in each["fixed"]} for kind, each in settings.items()},
    }
    return json.loads(json.dumps(found))


def version_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0]


@pytest.mark.parametrize("name", CONTENTS)
def test_a_released_base_opens_whole_and_answers_as_if_newly_taught(name, tmp_path, caplog):
    path = shutil.copy(RELEASED / name, tmp_path)
    with KnowledgeBase(path) as kb, KnowledgeBase() as fresh:
        assert primary_data(kb) == CONTENTS[name]
        drawings = [each for each in kb.examples() if each.kind == "drawing"]
        pictures, labels = [Drawing(each.content) for each in drawings], [each.label for each in drawings]
        fresh.learn(pictures, labels, **CONTENTS[name]["fixed"]["drawing"])
        ours, theirs = (each.classify(draw(TWINS["b"]))[0] for each in (kb, fresh))
        assert ours.label == (0 if "integers" in name else "b")
        assert ours.distribution == pytest.approx(theirs.distribution)
        assert kb.learn(pictures, labels).repeats == len(drawings)
    caplog.clear()
    with KnowledgeBase(path) as kb:
        assert primary_data(kb) == CONTENTS[name]
    assert (version_of(path), caplog.text, [*tmp_path.iterdir()]) == (2, "", [tmp_path / name])


@pytest.mark.parametrize("name", ["1-paper.wixkb", "1-paper.trig.gz", "1-paper.krf.gz"])
def test_a_released_base_or_export_imports_whole_and_is_left_as_it_was(name, tmp_path, kb):
    content = (RELEASED / name).read_bytes()
    path = tmp_path / name.removesuffix(".gz")
    path.write_bytes(content := gzip.decompress(content) if name.endswith(".gz") else content)
    kb.import_(path)
    assert primary_data(kb) == CONTENTS["1-paper.wixkb"]
    assert kb.query("ASK { [] wix:gloss 'the side of a river' }")
    assert path.read_bytes() == content


@pytest.mark.parametrize("name", ["2-pages.wixkb", "2-pages.trig.gz"])
def test_format_2_keeps_pages_diagrams_measures_and_rules(name, tmp_path):
    path = tmp_path / "kb.wixkb"
    if name.endswith(".gz"):
        (tmp_path / "export.trig").write_bytes(gzip.decompress((RELEASED / name).read_bytes()))
    else:
        shutil.copy(RELEASED / name, path)
    with KnowledgeBase(path) as kb:
        kb.import_(*tmp_path.glob("*.trig"))
        found, released = primary_data(kb), json.loads((RELEASED / "contents-2.json").read_text())
        assert found | {"facts": sorted(found["facts"])} == released | {"facts": sorted(released["facts"])}
        assert [(page.id, len(page.boxes)) for page in kb.pages()] == [("6b39f927897267", 5)]
        assert [diagram.symbol("L1").id for diagram in kb.diagrams()] == [1]
        assert measure(kb.examples("b")[0].content, "size") == pytest.approx(447.8)
        assert len(kb.ask("(lit ?x)")) == 3


@pytest.mark.parametrize("name", ["fine.wixkb", "paper.wixkb", "fine.trig.gz"])
def test_larger_released_files_open_whole(name, shared, tmp_path):
    source, path = shared / "faults" / "format-1" / name, tmp_path / "kb.wixkb"
    if name.endswith(".gz"):
        (tmp_path / "export.trig").write_bytes(gzip.decompress(source.read_bytes()))
    else:
        path.write_bytes(source.read_bytes())
    with KnowledgeBase(path) as kb:
        kb.import_(*tmp_path.glob("*.trig"))
        info, fixed = kb.info(), kb.info()["settings"]["drawing"]["fixed"]
        assert (info["examples"], info["scenes"], fixed) == ((20, 0, ["preset"]) if "paper" in name else (43, 1, []))
        drawings = [each for each in kb.examples() if each.kind == "drawing"]
        answers = kb.classify([Drawing(each.content) for each in drawings])
        assert [answer.label for answer in answers] == [each.label for each in drawings]


def test_what_version_1_left_in_its_log_is_kept_and_waited_for(tmp_path):
    path = shutil.copy(RELEASED / "1-fine.wixkb", tmp_path)
    with closing(sqlite3.connect(path, isolation_level=None)) as older:
        older.execute("INSERT INTO facts (microtheory, fact) VALUES ('<urn:wixkb:term:Mt>', '(late a b c)')")
        for suffix in ("", "-wal"):
            shutil.copy(f"{path}{suffix}", tmp_path / f"killed.wixkb{suffix}")
        with KnowledgeBase(path) as kb:
            assert kb.facts() == [("Mt", "(late a b c)")]
            with pytest.raises(WixkbError, match="older wixkb"):
                kb.add_fact("(genls b letter)")
            older.close()
            assert kb.add_fact("(genls b letter)")
    with KnowledgeBase(tmp_path / "killed.wixkb") as kb:
        assert kb.facts() == [("Mt", "(late a b c)")]


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_migration_that_is_killed_at_any_statement_loses_nothing(tmp_path):
    def open_until(path, last):
        connect, statements = database._connect, iter(range(last))

        def doomed(address):
            connection = connect(address)
            connection.set_trace_callback(
                lambda _: next(statements, None) is None and os.kill(os.getpid(), signal.SIGKILL)
            )
            return connection

        database._connect = doomed
        KnowledgeBase(path).info()

    versions = set()
    for last in range(0, 1000, 5):
        (folder := tmp_path / str(last)).mkdir()
        path = shutil.copy(RELEASED / "1-paper.wixkb", folder)
        process = multiprocessing.get_context("fork").Process(target=open_until, args=(path, last))
        process.start()
        process.join()
        versions.add(version_of(path))
        with KnowledgeBase(path) as kb:
            assert primary_data(kb) == CONTENTS["1-paper.wixkb"]
        if process.exitcode == 0:
            break
    assert (versions, process.exitcode) == ({1, 2}, 0)


def test_a_read_only_base_is_migrated_in_memory_and_follows_later_writes(tmp_path):
    script = """
        import os, sys, pytest, wixkb
        from pathlib import Path
        from tests.drawings import TWINS, draw
        path = Path(sys.argv[1])
        for locked in (path, path.parent, path, path.parent)[int(sys.argv[2]) :][:3]:  # The first write migrates it.
            before, mode = path.read_bytes(), locked.stat().st_mode
            locked.chmod(mode & ~0o222)
            with wixkb.KnowledgeBase(path, create=False) as kb:
                assert kb.classify(draw(TWINS["+"]))[0].label == "+"
                with pytest.raises(wixkb.WixkbError, match="written"):
                    kb.add_fact("(genls b letter)")
                assert (path.read_bytes(), os.listdir(path.parent)) == (before, [path.name])
                locked.chmod(mode)
                with wixkb.KnowledgeBase(path) as other:
                    other.add_fact(f"(counts other {len(other.facts())})")
                known = len(kb.facts())
                kb.add_fact(f"(counts reader {known})")
                print(known)
    """
    for first in range(2):
        (folder := tmp_path / str(first)).mkdir()
        path = shutil.copy(RELEASED / "1-fine.wixkb", folder)
        assert run_script(script, path, first, prefix=UNPRIVILEGED)[0].split() == ["1", "3", "5"]


ANSWERS = """
    import sys, wixkb
    from tests.digits import digits
    with wixkb.KnowledgeBase(sys.argv[1]) as kb:
        kb.learn(*digits(0, 3), detail="fine")
        print([(answer.label, round(answer.confidence, 6)) for answer in kb.classify(digits(3, 8)[0])])
"""


def test_reordering_the_ontology_changes_no_answer(tmp_path):
    def reordered(text):
        start, end = text.index("wix:NearColumn a"), text.index("wix:NearHeading a")
        first, second = text.index("wix:EdgeCloseBy a"), text.index("wix:EdgeFartherOff a")
        return text[:start] + text[end:first] + text[second:] + text[start:end] + text[first:second]

    before, _ = run_script(ANSWERS, tmp_path / "kb.wixkb")
    checkout = edited_checkout(tmp_path / "edited", "ontology/fragments.ttl", reordered)
    after, messages = run_script(ANSWERS, tmp_path / "kb.wixkb", checkout=checkout)
    assert (after, "again" in messages) == (before, False)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("wixkb/sketch/fragments/level.py", "_Resolution(3.9, 100, 0.7, 3, 80)", "_Resolution(4.4, 100, 0.7, 3, 64)"),
        ("ontology/fragments.ttl", "wix:spacing 0.09", "wix:spacing 0.12"),
    ],
)
def test_changing_a_constant_rebuilds_a_base_and_fails_the_golden_test(file, old, new, tmp_path):
    before, _ = run_script(ANSWERS, tmp_path / "kb.wixkb")
    checkout = edited_checkout(tmp_path / "edited", file, lambda text: text.replace(old, new))
    after, messages = run_script(ANSWERS, tmp_path / "kb.wixkb", checkout=checkout)
    assert "Learning the drawings again" in messages
    assert before != after == run_script(ANSWERS, tmp_path / "fresh.wixkb", checkout=checkout)[0]
    golden = """
        import os, pytest
        from tests.sketch.test_golden import FragmentLevel, test_a_level_describes_as_its_version_did as check
        with pytest.raises(AssertionError, match="Raise its version"):
            check("fragments")
        os.environ["CI"], FragmentLevel.version = "", FragmentLevel.version + 1
        check("fragments")
    """
    run_script(golden, checkout=checkout)


def flip(path, place, bit=0):
    content = bytearray(Path(path).read_bytes())
    content[place] ^= 1 << bit
    Path(path).write_bytes(content)


def place_of(path, query):
    with closing(sqlite3.connect(path)) as connection:
        (value,) = connection.execute(query).fetchone()
    return Path(path).read_bytes().index(value[10:40])


@pytest.mark.parametrize("table", ["items", "derived"])
def test_damaged_derived_data_are_rebuilt(table, taught_file, tmp_path, caplog):
    path = shutil.copy(taught_file, tmp_path)
    flip(path, place_of(path, f"SELECT content FROM {table} WHERE kind = 'drawing'"))
    with KnowledgeBase(path) as kb, KnowledgeBase(taught_file) as whole:
        assert [each.to_json() for each in kb.classify(PICTURES)] == [
            each.to_json() for each in whole.classify(PICTURES)
        ]
    assert "were damaged" in caplog.text


def test_a_damaged_example_is_named_and_the_rest_are_exported(taught_file, tmp_path, caplog):
    path = shutil.copy(taught_file, tmp_path)
    flip(path, place_of(path, "SELECT content FROM examples WHERE source = 'ring-5.png'"))
    with KnowledgeBase(path) as kb, KnowledgeBase() as rescued, KnowledgeBase(taught_file) as whole:
        with pytest.raises(WixkbError, match=r"ring-5\.png"):
            kb.query("ASK {}")
        kb.export(tmp_path / "rest.trig")
        assert "'ring-5.png', taught as 'ring') is damaged" in caplog.text
        rescued.import_(tmp_path / "rest.trig")
        (lost,) = {each.id for each in whole.examples()} - {each.id for each in rescued.examples()}
        assert (whole.example(lost).source, rescued.facts()) == ("ring-5.png", whole.facts())
        shutil.copy(path, tmp_path / "other.wixkb")
        kb.learn(PICTURES[5], "ring")
        assert sorted(member for item in kb.pool("ring").items for member in item.members) == sorted(
            each.id for each in whole.examples("ring")
        )
    with KnowledgeBase(tmp_path / "other.wixkb") as kb:
        assert (kb.forget(example=lost), kb.query("ASK { [] wix:label 'ring' }")) == (1, True)


def test_no_flipped_bit_crashes_or_changes_anything_in_silence(tmp_path, caplog):
    whole, path, chance = tmp_path / "whole.wixkb", tmp_path / "flipped.wixkb", random.Random(0)
    with KnowledgeBase(whole) as kb:
        kb.learn(*digits(0, 2, kinds=range(3)), pose="upright")
        kb.scenes.learn("kitchen", ["stove", "sink"])
        kb.add_fact("(between Ann Bob Cy)")
        expected, labels = primary_data(kb), [each.label for each in kb.classify(digits(2, 4, range(3))[0])]
    used = [place for place, byte in enumerate(whole.read_bytes()) if byte]
    for place in chance.sample(used, 150):
        flip(shutil.copy(whole, path), place, chance.randrange(8))
        caplog.clear()
        try:
            with KnowledgeBase(path) as kb:
                is_same = [each.label for each in kb.classify(digits(2, 4, range(3))[0])] == labels
                assert (is_same and primary_data(kb) == expected) or "is damaged" in caplog.text, place
        except WixkbError:
            pass


def test_a_table_whose_definition_has_changed_is_reported(tmp_path, caplog):
    KnowledgeBase(path := tmp_path / "kb.wixkb").close()
    assert not caplog.text
    flip(path, path.read_bytes().index(b"INTEGER PRIMARY KEY"), 3)
    KnowledgeBase(path).close()
    assert "kb.wixkb is damaged" in caplog.text


def test_an_export_says_its_version_and_a_newer_one_is_refused(taught, kb, tmp_path):
    taught.export(tmp_path / "kb.ttl")
    text = (tmp_path / "kb.ttl").read_text()
    (tmp_path / "kb.ttl").write_text(text.replace("wix:formatVersion 2", "wix:formatVersion 3"))
    with pytest.raises(WixkbError, match=r"format version 3.*Upgrade"):
        kb.import_(tmp_path / "kb.ttl")
