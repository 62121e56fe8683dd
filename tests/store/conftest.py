import shutil

import pytest

from tests.store.helpers import LABELS, PICTURES
from wixkb import KnowledgeBase, parse_case


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    """Keep each test's query index out of the user's own cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache" / "wixkb"


@pytest.fixture(scope="session")
def taught_file(tmp_path_factory):
    """A closed knowledge base with something of every kind in it."""
    folder = tmp_path_factory.mktemp("private-folder")
    paths = [folder / f"{label}-{number}.png" for number, label in enumerate(LABELS)]
    for picture, path in zip(PICTURES, paths, strict=True):
        picture.save(path)
    stories = ["(cause (hot tea) (steams tea)) (in tea cup)", "(cause (hot soup) (steams soup)) (in soup pot)"]
    with KnowledgeBase(folder / "taught.wixkb") as kb:
        kb.learn(paths, LABELS, threshold=0.5)
        kb.learn([parse_case(story, name=f"story-{n}") for n, story in enumerate(stories)], ["steam", "steam"])
        kb.scenes.learn("kitchen", ["stove", "sink"])
        kb.scenes.learn("bathroom", ["sink", "towel"])
        kb.add_fact("(genls eight digit)")
        kb.add_fact("(between Ann Bob Cy)", "PeopleMt")
        kb.add_fact('(<== (mortal ?x) (isa ?x Person) (says ?x "a; b\nc"))', "PeopleMt")
    return folder / "taught.wixkb"


@pytest.fixture
def taught(taught_file, tmp_path):
    with KnowledgeBase(shutil.copy(taught_file, tmp_path)) as kb:
        yield kb


@pytest.fixture
def kb(tmp_path):
    with KnowledgeBase(tmp_path / "empty.wixkb") as kb:
        yield kb
