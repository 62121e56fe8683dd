import pytest

from wixkb.scene_memory import SceneMemory
from wixkb.scenes import EVERYDAY
from wixkb.store.database import Database


@pytest.fixture
def memory():
    return SceneMemory(Database())


@pytest.fixture
def home(memory):
    memory.learn("kitchen", ["stove", "sink", "table"], category="home")
    memory.learn("kitchen", ["stove", "sink", "knife"])
    memory.learn("bathroom", ["sink", "towel"], category="home")
    memory.learn("lounge", ["sofa", "Coffee table"])
    return memory


@pytest.fixture
def everyday(memory):
    memory.learn_table(EVERYDAY)
    return memory
