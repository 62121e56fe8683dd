from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared():
    """The folder of data sets and reference answers beside the checkout. Tests that need it skip without it."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the shared data folder is not beside this checkout")
    return folder
