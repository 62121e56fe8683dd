import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import typer
from PIL import Image

from tests.drawings import PLAIN, draw, examples
from wixkb.cli import app

SHAPES = {label: PLAIN[label] for label in ("Y", "ring", "equals")}


def save(folder, count, seed=0):
    for number, (picture, label) in enumerate(zip(*examples(SHAPES, count, seed), strict=True)):
        (folder / label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture).save(folder / label / f"{number}.png")


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def new_process(*words, **environment):
    words = [sys.executable, "-m", "wixkb", *words]
    return subprocess.run(words, capture_output=True, text=True, env=os.environ | environment)


@pytest.fixture
def taught(command, tmp_path):
    save(tmp_path / "train", 3)
    save(tmp_path / "test", 2, seed=1)
    assert command("learn", "shapes.wixkb", "train") == (0, "", "Learned 9 examples of 3 labels.\n")
    return command


def test_a_new_process_gives_the_same_answers(taught):
    here = taught("classify", "shapes.wixkb", "test", "--json")
    assert [record["label"] for record in records(here.out)] == ["equals"] * 2 + ["ring"] * 2 + ["Y"] * 2
    assert set(records(here.out)[0]) == {
        "input",
        "label",
        "confidence",
        "unsure",
        "doubt",
        "familiarity",
        "alternatives",
    }
    there = records(new_process("classify", "shapes.wixkb", "test", "--json").stdout)
    assert [each["confidence"] for each in there] == pytest.approx([each["confidence"] for each in records(here.out)])


def test_classify_carries_on_past_bad_files(taught):
    Path("notes.png").write_text("not a picture")
    Image.new("L", (40, 40), 255).save("blank.png")
    Path("story.dgr").write_text("(chases cat mouse)")
    status, out, err = taught(
        "classify", "shapes.wixkb", "notes.png", "test/Y/0.png", "blank.png", "story.dgr", "--json"
    )
    assert status == 1
    assert [(each["input"], each["label"], "error" in each) for each in records(out)] == [
        ("notes.png", None, True),
        ("test/Y/0.png", "Y", False),
        ("blank.png", None, True),
        ("story.dgr", None, True),
    ]
    assert [line.split()[0].rstrip(":") for line in err.splitlines()][-3:] == ["notes.png", "blank.png", "story.dgr"]


def test_learn_stores_all_or_nothing_unless_told_to_skip(command, tmp_path):
    save(tmp_path / "train", 2)
    Path("train/Y/broken.png").write_bytes(b"")
    status, _, err = command("learn", "a.wixkb", "train")
    assert (status, err.count("\n"), Path("a.wixkb").exists()) == (1, 1, False)
    assert "broken.png" in err
    assert command("learn", "a.wixkb", "train", "--skip-bad", "--per-class", 1).status == 0
    assert json.loads(command("info", "a.wixkb", "--json").out)["labels"] == {"Y": 1, "equals": 1, "ring": 1}


def test_a_sheet_teaches_and_is_read_with_split(command):
    Image.fromarray(np.block([[draw(PLAIN["Y"], size=60)] * 4] * 3)).save("ys.png")
    Image.fromarray(np.hstack([draw(PLAIN["ring"], size=60), draw(PLAIN["Y"], size=60)])).save("page.png")
    assert "--split" in command("learn", "whole.wixkb", "ys.png", "--label", "Y").err
    command("learn", "a.wixkb", "ys.png", "--label", "Y", "--split")
    assert "--split" in command("classify", "a.wixkb", "ys.png").err
    assert command("classify", "a.wixkb", "ys.png", "--split").err == ""
    Image.fromarray(draw(PLAIN["ring"])).save("ring.png")
    command("learn", "a.wixkb", "ring.png", "--label", "ring")
    found = records(command("classify", "a.wixkb", "page.png", "--split", "--json", "--annotate", "read.png").out)
    assert [(each["label"], each["box"][0] // 120) for each in found] == [("ring", 0), ("Y", 1)]
    assert Image.open("read.png").mode == "RGB"


def test_evaluate_counts_mistakes_and_reports_labels_as_text(taught):
    Path("test/Y").rename("test/<img onerror=x>")
    result = json.loads(taught("evaluate", "shapes.wixkb", "test", "--json", "--report", "report.html").out)
    assert (result["accuracy"], result["count"]) == (4 / 6, 6)
    assert result["confusion"]["<img onerror=x>"] == {"Y": 2}
    page = Path("report.html").read_text()
    assert "&lt;img onerror=x&gt;" in page
    assert "<img onerror" not in page
    assert page.count('src="data:image/png') == 2


def test_evaluate_cross_validates_a_folder_and_notices_examples_that_were_learned(taught):
    assert json.loads(taught("evaluate", "train", "--json").out)["per_class"] == {"Y": 1, "equals": 1, "ring": 1}
    assert "9 of these had been learned" in taught("evaluate", "shapes.wixkb", "train").err


@pytest.mark.parametrize(
    "words",
    [
        ("evaluate", "kb", "test", "--report"),
        ("explain", "kb", "x.png", "--html"),
        ("scene", "analyze", "kb", "--report"),
    ],
)
def test_a_page_that_would_replace_another_kind_of_file_is_refused_first(command, words):
    command("fact", "add", "kb", "(isa Tom cat)")
    Path("fish.svg").write_text("<svg/>")
    for name in ("kb", "other.wixkb", "fish.svg", ".", "missing/page.html"):
        status, out, err = command(*words, name)
        assert (status, out, name in err, "page" in err) == (1, "", True, True)
    assert (Path("fish.svg").read_text(), command("info", "kb").status) == ("<svg/>", 0)


def test_a_page_replaces_an_earlier_one_whatever_its_name(taught):
    assert [taught("evaluate", "shapes.wixkb", "test", "--report", "report").status for _ in range(2)] == [0, 0]


def test_learn_takes_the_attributes_that_encode_does_and_a_bad_one_creates_nothing(command, tmp_path):
    save(tmp_path / "train", 1)
    assert command("learn", "a.wixkb", "train", "--attributes", "colour").status == 1
    assert not Path("a.wixkb").exists()
    command("learn", "a.wixkb", "train", "--attributes", "all")
    assert len(json.loads(command("info", "a.wixkb", "--json").out)["settings"]["drawing"]["attributes"]) == 8


def test_a_reader_that_has_gone_stops_a_command_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    words, buffered = [sys.executable, "-m", "wixkb", "cookbook"], os.environ | {"PYTHONUNBUFFERED": ""}
    result = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE, env=buffered)
    os.close(writer)
    assert (result.returncode, result.stderr) == (1, b"")


def test_on_a_terminal_progress_counts_and_stays_out_of_the_results(taught, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    _, out, err = taught("classify", "shapes.wixkb", "test", "--json")
    assert len(records(out)) == 6
    assert "Classifying" in err and " 6 " in err


def test_help_is_whole_at_eighty_columns(command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    for group in ([], ["scene"], ["fact"]):
        assert "..." not in command(*group, "-h").out.split("Commands:")[1]


def test_examples_can_be_listed_renamed_and_forgotten(taught):
    first = json.loads(taught("examples", "shapes.wixkb", "--label", "Y", "--json").out)["examples"][0]
    assert first["source"] == "0.png"
    assert taught("forget", "shapes.wixkb", "--example", first["id"]).err == "Forgot 1 example.\n"
    taught("rename", "shapes.wixkb", "ring", "[/o]")
    taught("forget", "shapes.wixkb", "--label", "equals")
    assert json.loads(taught("info", "shapes.wixkb", "--json").out)["labels"] == {"Y": 2, "[/o]": 3}
    assert "[/o]" in taught("info", "shapes.wixkb").out
    assert taught("forget", "shapes.wixkb").status == 2


@pytest.mark.parametrize("words", [("classify", "x.png"), ("info",), ("evaluate", "x"), ("forget", "--label", "x")])
def test_only_commands_that_add_knowledge_create_the_file(command, words):
    status, _, err = command(words[0], "missing.wixkb", *words[1:])
    assert (status, err) == (1, "missing.wixkb does not exist. Create it with `wixkb learn` or `wixkb import`.\n")
    assert not Path("missing.wixkb").exists()


def test_a_forgotten_knowledge_base_name_is_noticed(taught):
    assert taught("learn", "train", "test").err.startswith("train is a folder. Name a knowledge base file first")


def test_without_prolog_one_line_says_what_to_install(taught):
    result = new_process("classify", "shapes.wixkb", "test", PATH="", LIBSWIPL_PATH="none.so", SWI_HOME_DIR=".")
    (said,) = [line for line in result.stderr.splitlines() if not line.startswith("Compiling")]
    assert result.returncode == 1 and "SWI-Prolog" in said


def test_ctrl_c_stops_a_command_and_its_workers(taught):
    words = [sys.executable, "-m", "wixkb", "classify", "shapes.wixkb", "--json", "many.ndjson"]
    Path("many.ndjson").write_text('{"word": "x", "drawing": [[[0, 50, 90], [0, 80, 10]]]}\n' * 50_000)
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        # The pipes close only when every process that inherited them has gone.
        out, err = process.communicate(timeout=60)
    assert (process.returncode, b"Traceback" in err) == (130, False)
    assert out.count(b"\n") < 20_000


def test_every_command_has_an_example_and_help_imports_nothing_heavy():
    def commands(group):
        return [each for child in getattr(group, "commands", {}).values() for each in (child, *commands(child))]

    found = commands(typer.main.get_command(app))
    assert len(found) > 20
    assert [each.name for each in found if "Example: wixkb " not in each.help] == []
    script = "import sys, wixkb.cli; print({'numpy', 'numba', 'cv2', 'rdflib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_the_demo_reports_accuracy_then_an_explanation_a_query_and_a_scene(command):
    status, out, _ = command("demo")
    assert status == 0
    assert float(out.split("1,000 others: ")[1].split("%")[0]) > 90
    assert out.index("and why?") < out.index("SPARQL") < out.index("river") < out.index("serve wixkb-demo/digits.wixkb")
