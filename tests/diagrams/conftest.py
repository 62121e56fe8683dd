import pytest

from wixkb import KnowledgeBase
from wixkb.diagrams.samples import circuit, flowchart


@pytest.fixture(scope="session")
def taught_file(tmp_path_factory):
    """Three boxed pages of circuits and two of flowcharts, in one base."""
    path = tmp_path_factory.mktemp("diagrams") / "both.wixkb"
    with KnowledgeBase(path) as kb:
        kb.learn([sample.boxed() for sample in (*map(circuit, range(3)), *map(flowchart, range(2)))])
    return path


@pytest.fixture
def kb(taught_file, tmp_path):
    (tmp_path / "kb").write_bytes(taught_file.read_bytes())
    with KnowledgeBase(tmp_path / "kb") as base:
        yield base
