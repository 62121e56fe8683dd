"""wixkb replaces only what it wrote."""

import multiprocessing
import os
import shutil
import signal
from pathlib import Path

import pytest
from PIL import Image

from tests.drawings import TWINS, draw
from wixkb import KnowledgeBase
from wixkb.exchange.files.formats import FORMATS

WRITERS = [
    *(("export", "a.wixkb", f"out{suffix}") for suffix in FORMATS),
    *(
        ("classify", "a.wixkb", "b.png", "--annotate", f"out.{kind}")
        for kind in ("png", "jpg", "pdf", "webp", "tif", "gif")
    ),
    *(("encode", "b.png", "--figure", f"out.{kind}") for kind in ("png", "svg", "pdf")),
    ("explain", "a.wixkb", "b.png", "--html", "out.html"),
]


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.fixture
def folder(tmp_path):
    Image.fromarray(draw(TWINS["b"])).save(tmp_path / "b.png")
    with KnowledgeBase(tmp_path / "a.wixkb") as kb:
        kb.learn(tmp_path / "b.png", "b")
        kb.add_fact('(comment b "Made by wixkb")')
    return tmp_path


@pytest.mark.parametrize("words", WRITERS, ids=lambda words: f"{words[0]} {words[-1]}")
def test_an_output_replaces_an_earlier_one_and_no_other_file(command, folder, words):
    assert [command(*words).status for _ in range(2)] == [0, 0]
    for mine in ("b.png", "a.wixkb"):
        shutil.copy(mine, words[-1])
        status, _, message = command(*words)
        assert (status, "so it stays" in message) == (1, True)
        assert Path(words[-1]).read_bytes() == Path(mine).read_bytes()


@pytest.mark.parametrize(("mine", "name"), [("b.png", "7.png"), ("a.wixkb", "digits.wixkb")])
def test_the_demo_leaves_a_users_files_alone(command, folder, mine, name):
    Path("mine").mkdir()
    shutil.copy(mine, f"mine/{name}")
    status, _, message = command("demo", "--folder", "mine")
    assert (status, name in message, names_in(Path("mine"))) == (1, True, [name])
    assert Path("mine", name).read_bytes() == Path(mine).read_bytes()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_the_next_export_clears_away_a_killed_one_but_not_one_under_way(folder):
    def export(name, progress):
        with KnowledgeBase(folder / "a.wixkb") as kb:
            kb.export(folder / name, progress=progress)

    killed = multiprocessing.get_context("fork").Process(
        target=export, args=("killed.nq", lambda *_: os.kill(os.getpid(), signal.SIGKILL))
    )
    killed.start()
    killed.join()
    assert len(list(folder.glob(".*"))) == 1
    export("outer.nq", lambda *_: export("inner.nq", lambda *_: None))
    assert names_in(folder) == ["a.wixkb", "b.png", "inner.nq", "outer.nq"]
