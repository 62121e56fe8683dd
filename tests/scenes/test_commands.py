import json
from functools import partial

import cv2
import numpy as np
import pytest

from wixkb import KnowledgeBase


@pytest.fixture
def run(command):
    assert command("scene", "learn", "kb", "--everyday").status == 0
    return partial(command, "scene")


def test_identify(run):
    found = json.loads(run("identify", "kb", "a", "coffee", "table", "and", "zeppelins", "--json")[1])
    assert found["scenes"][0]["scene"] == "living room"
    assert (found["words"], found["unknown_words"]) == (["coffee table"], ["zeppelins"])
    _, results, messages = run("identify", "kb", "towel", "--top", "1")
    assert len(results.splitlines()) == 2 and "Ask about" in messages and "Unsure" in messages
    assert run("identify", "kb", "towel", "--method", "wave", "--complete").status == 2
    status, results, messages = run("identify", "kb", "zeppelin")
    assert (status, results) == (0, "") and "no word is known" in messages


def test_senses(run):
    assert json.loads(run("senses", "kb", "owls and bats", "--json")[1])["senses"]["bat"][0]["sense"] == "animal"
    assert "leaves 'bat' unsettled" in run("senses", "kb", "baseball bat")[1]
    assert "hitting a ball" in run("senses", "kb", "bat", "umpire")[1].splitlines()[1]


def test_analyze(run, tmp_path):
    analysis = json.loads(
        run("analyze", "kb", "--trials", "20", "--settle", "towel", "--json", "--report", "a.html")[1]
    )
    assert analysis["scenes"] == 28
    assert {analysis["question"]["if_present"], analysis["question"]["if_absent"]} == {"bathroom", "beach"}
    assert "Figure 10" in (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "4.81 bits" in run("analyze", "kb", "--trials", "20")[1]
    assert run("analyze", "kb", "--report", "kb")[0] == 1 and run("list", "kb")[0] == 0


def test_learn_list_and_forget(run, tmp_path):
    (tmp_path / "t.csv").write_text("room,things\ncave,bat;stalactite\n")
    run("learn", "kb", "t.csv", "--scene-column", "room", "--word-column", "things", "--separator", ";")
    assert [link["word"] for link in json.loads(run("list", "kb", "cave", "--json")[1])] == ["stalactite", "bat"]
    assert "cave" in run("list", "kb")[1]
    assert run("forget", "kb", "cave")[0] == 0 and "cave" not in run("list", "kb")[1]


def test_a_bad_table_or_a_question_creates_no_file(run, tmp_path):
    assert run("learn", "new", "--everyday", "missing.csv")[0] == 1
    assert run("identify", "new", "sink")[0] == 1
    assert run("learn", "new")[0] == 2
    assert not (tmp_path / "new").exists()


def test_see(run):
    ring = cv2.circle(np.full((200, 200), 255, np.uint8), (100, 100), 55, 0, 4)
    corners = np.array([(100, 35), (140, 80), (100, 165), (60, 80)])
    kite = cv2.polylines(np.full((200, 200), 255, np.uint8), [corners], True, 0, 4)
    cv2.imwrite("page.png", np.hstack([kite, ring]))
    assert "no drawings yet" in run("see", "kb", "page.png")[2]
    with KnowledgeBase("kb") as kb:
        kb.learn([kite, ring, ring], ["kite", "apple", "ball"])
    page = json.loads(run("see", "kb", "page.png", "--json")[1])
    assert page["scenes"][0]["scene"] == "playground"
    assert [(seen["label"], seen["box"][0] // 200) for seen in page["objects"]] == [("kite", 0), ("ball", 1)]
    assert "playground" in run("see", "kb", "page.png")[1]
