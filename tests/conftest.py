import sys
from collections import namedtuple
from pathlib import Path

import pytest

from wixkb.cli import main

Outcome = namedtuple("Outcome", "status out err")


@pytest.fixture(scope="session")
def shared():
    """The folder of data sets and reference answers beside the checkout. Tests that need it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the shared data folder is not beside this checkout")
    return folder


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep query indexes out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run `wixkb` in this process and in a scratch folder. Returns its exit status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["wixkb", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return run
