import subprocess
import sys

import pytest

from wixkb import WixkbError
from wixkb.scenes.lexicon import Lexicon
from wixkb.scenes.reading import Reader

TAUGHT = """coffee table,table,coffee,chest of drawers,mouse,children,shelf,leaves,glass,glasses,person,can,café,C++,C,
    रसोई,🍳,nightstand,bath mat,no parking sign,pinking shears,(throw) pillow,sofa/couch"""


def read(typed):
    lexicon = Lexicon()
    for word in TAUGHT.split(","):
        lexicon.add(word.strip())
    return [list(words) for words in Reader([lexicon]).read(typed)]


@pytest.mark.parametrize(
    ("typed", "known", "unknown"),
    [
        ("The TABLES, and a shelf.", ["table", "shelf"], []),
        ("coffee tables", ["coffee table"], []),
        ("coffee-table coffee_table", ["coffee table"], []),
        ("coffee, table", ["coffee", "table"], []),
        ("I spilt my coffee. Tables wobble", ["coffee", "table"], ["spilt", "wobble"]),
        (["coffee", "table"], ["coffee", "table"], []),
        ("two chests of drawers", ["chest of drawers"], []),
        ("a drawer", ["drawers"], []),
        ("mice, child, shelves, leaf, people", ["mouse", "children", "shelf", "leaves", "person"], []),
        ("on the left", [], ["left"]),
        ("glasses glass", ["glasses", "glass"], []),
        ("the mouse\u2019s table", ["mouse", "table"], []),
        ("I can see a table", ["table"], []),
        ("a can on the table", ["can", "table"], []),
        ("cafe", ["café"], []),
        ("CAFE\u0301", ["café"], []),
        ("c++ and c#", ["c++"], ["c#"]),
        ("a night stand and a bathmat", ["nightstand", "bathmat"], []),
        ("table;shelf、mouse", ["table", "shelf", "mouse"], []),
        ("pink couches", ["couch"], ["pink"]),
        ("रसोई 🍳", ["रसोई", "🍳"], []),
        ("of the", [], []),
        ("", [], []),
    ],
)
def test_words_as_people_type_them(typed, known, unknown):
    assert read(typed) == [known, unknown, []]


@pytest.mark.parametrize(
    ("typed", "known", "denied"),
    [
        ("No table", [], ["table"]),
        ("There is no coffee table by the shelf", ["shelf"], ["coffee table"]),
        ("It doesn\u2019t have a table or any shelves, but a mouse", ["mouse"], ["table", "shelf"]),
        ("without a table, a shelf or a chest of drawers", [], ["table", "shelf", "chest of drawers"]),
        ("no table, a shelf and a mouse", ["shelf", "mouse"], ["table"]),
        ("neither mice nor children", [], ["mouse", "children"]),
        ("No one is at the table", ["table"], []),
        ("It is not under the table", ["table"], []),
        ("I saw no can. Coffee was there", ["coffee"], ["can"]),
        ("a no parking sign", ["no parking sign"], []),
        (["no table", "shelf"], ["shelf"], ["table"]),
    ],
)
def test_what_is_said_not_to_be_there_does_not_count(typed, known, denied):
    assert read(typed)[::2] == [known, denied]


@pytest.mark.parametrize("typed", [[3], "sink \udcff"])
def test_what_is_not_text_is_refused(home, typed):
    with pytest.raises(WixkbError, match=r"text|Unicode"):
        home.identify(typed)


def test_irregular_plurals_taught_later_are_found(memory):
    memory.learn("barn", ["hay"])
    assert memory.identify("goose").unknown_words == ["goose"]
    memory.learn("pond", ["geese"])
    assert memory.identify("goose")[0].scene == "pond"


def test_known_words_need_no_heavy_library():
    script = """
import sys
from wixkb import WixkbError
from wixkb.scene_memory import SceneMemory
from wixkb.store.database import Database
memory = SceneMemory(Database())
memory.learn("kitchen", ["stove", "sink"])
assert memory.identify("The stoves and a sink")
print({"numba", "simplemma", "scipy", "matplotlib", "pyoxigraph"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
