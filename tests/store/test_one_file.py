"""Whatever has been confirmed is in the one file, whatever is then done to it."""

import shutil
import signal
import subprocess
import sys

import pytest

from tests.store.helpers import draw
from wixkb import KnowledgeBase, WixkbError


def test_a_copy_of_an_open_base_has_every_lesson(taught, kb, tmp_path):
    taught.learn(draw("zigzag", 5), "late")
    assert [file.name for file in tmp_path.glob("taught*")] == ["taught.wixkb"]
    kb.import_(shutil.copy(taught.path, tmp_path / "upload.wixkb"))
    assert kb.info()["labels"] == taught.info()["labels"]


def test_after_a_move_writes_are_refused_and_earlier_ones_are_in_the_moved_file(taught, tmp_path):
    taught.learn(draw("zigzag", 5), "before")
    moved = taught.path.rename(tmp_path / "moved.wixkb")
    with pytest.raises(WixkbError, match="moved or deleted"):
        taught.learn(draw("zigzag", 6), "after")
    assert taught.classify(draw("ring"))[0].label == "ring"
    with KnowledgeBase(moved) as kb:
        assert {"before", "after"} & kb.info()["labels"].keys() == {"before"}
    moved.rename(taught.path)
    assert taught.learn(draw("zigzag", 6), "after").added


@pytest.mark.parametrize("restore", [shutil.copy, shutil.move])
def test_a_backup_can_be_put_over_an_open_base(taught, tmp_path, restore):
    backup = shutil.copy(taught.path, tmp_path / "backup.wixkb")
    with KnowledgeBase(backup) as other:  # As many writes in each, so that SQLite's own counter cannot tell them apart.
        other.learn(draw("zigzag", 6), "theirs")
    taught.learn(draw("zigzag", 5), "ours")
    assert "ours" in taught.info()["labels"]
    restore(backup, taught.path)
    taught.learn(draw("zigzag", 7), "later")
    with KnowledgeBase(taught.path) as kb:
        assert {"ours", "theirs", "later"} & kb.memory().pools.keys() == {"theirs", "later"}


def test_a_writer_says_that_it_waits_and_stops_at_ctrl_c(taught):
    command = [sys.executable, "-m", "wixkb", "fact", "add", taught.path, "(likes Ann tea)"]

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with (
        taught.database.writing(),
        subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c) as waiting,
    ):
        try:
            assert "Waiting for another program" in waiting.stderr.readline()
            waiting.send_signal(signal.SIGINT)
            assert waiting.wait(30) == 130
        finally:
            waiting.kill()
    assert ("BaseKB", "(likes Ann tea)") not in taught.facts()


@pytest.mark.parametrize("work", ["export", "query"])
def test_a_long_read_holds_up_no_writer(taught, tmp_path, work):
    with KnowledgeBase(taught.path) as writer:

        def write_meanwhile(*_):
            with writer.database.writing(patient=False):
                writer.add_fact("(likes Ann tea)")

        if work == "export":
            taught.export(tmp_path / "kb.nq", progress=write_meanwhile)
        else:
            taught.query("ASK {}", progress=write_meanwhile)
    assert taught.query("ASK { :Ann :likes :tea }")
