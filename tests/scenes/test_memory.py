import random
from collections import Counter

import pytest
from pyoxigraph import RdfFormat, Store, parse, serialize

from wixkb import WixkbError
from wixkb.cases.ontology import WIX, ontology
from wixkb.exchange.view.scene_triples import quads, sightings_from
from wixkb.scene_memory import Link, SceneMemory
from wixkb.scenes import EVERYDAY
from wixkb.store.database import Database
from wixkb.store.sightings import add_sightings, read_sightings


def test_two_equal_calls_are_two_sightings(memory):
    memory.learn("kitchen", ["sink", "Sink"])
    memory.learn("kitchen", "sink, frying pan")
    assert memory.summaries() == [("kitchen", (), 2, 2)]
    assert memory.words_of("kitchen")[0] == Link("kitchen", "Sink", 2, 1.0)


def test_a_scene_is_one_however_its_name_is_written(memory):
    for name, words in {"living room": "sofa; lamp", "The Living Room": "rug、lamp", "living_room": "cat"}.items():
        memory.learn(name, words)
    assert (memory.count(), memory.summaries()) == (1, [("living room", (), 3, 4)])
    assert memory.words_of("LIVING ROOM")[0] == Link("living room", "lamp", 2, 1.0)
    assert (memory.forget("Living Room"), memory.count()) == (3, 0)


def test_a_large_dictionary_counts_as_a_plain_tally_does(memory):
    chance, seen = random.Random(0), Counter()
    for size in (1500, 20, 700):  # Past a batch; few enough to lie unsorted; enough to be sorted again.
        for _ in range(size):
            scene, words = chance.choice("abc"), [f"w{number}" for number in chance.sample(range(900), 8)]
            memory.learn(scene, words)
            seen.update((scene, word) for word in words)
        for link in memory.words_of("a")[::20]:
            weight = seen["a", link.word] / sum(seen[scene, link.word] for scene in "abc")
            assert (link.times_seen, link.weight) == (seen["a", link.word], weight)
            assert {each.scene: each.score for each in memory.identify(link.word, method="wave")}["a"] == weight


@pytest.mark.parametrize(
    ("scene", "words", "senses", "message"),
    [
        (" ", ["a"], None, "needs a name"),
        ("x", [" "], None, "no words"),
        ("x", [3], None, "not 3"),
        ("\ud800", ["a"], None, "Unicode"),
        ("x", ["a" * 501], None, "500"),
        ("x", ["a"], {"b": "sense"}, "'b' has a sense"),
    ],
)
def test_unsound_sightings_are_refused(memory, scene, words, senses, message):
    with pytest.raises(WixkbError, match=message):
        memory.learn(scene, words, senses=senses)
    assert memory.count() == 0


def test_learning_between_questions_gives_what_a_fresh_reader_finds(tmp_path):
    chance, vocabulary = random.Random(0), ["pan", "pans", "frying pan", "pot", "tea pot", "sink", "rug", "mat"]
    writer, reader = (SceneMemory(Database(tmp_path / "kb")) for _ in range(2))
    for step in range(60):
        scene = chance.choice("abcd")
        writer.learn(scene, chance.sample(vocabulary, 3))
        if step % 13 == 12:
            writer.forget(scene)
        words, complete = chance.sample(vocabulary, 2), step % 2 == 0
        fresh = SceneMemory(Database(tmp_path / "kb"))
        assert reader.identify(words, complete=complete) == fresh.identify(words, complete=complete)


def test_only_new_sightings_are_read():
    database = Database()
    memory = SceneMemory(database)
    memory.learn_table(EVERYDAY)
    memory.identify("sink")
    memory.learn("cave", ["stalactite"])
    statements = []
    with database.reading() as connection:
        connection.set_trace_callback(statements.append)
    assert memory.identify("stalactite")[0].scene == "cave"
    assert [statement.split("WHERE")[1] for statement in statements if "senses" in statement] == [
        " position > 28 ORDER BY position"
    ]


def test_a_write_that_was_rolled_back_is_not_remembered():
    database = Database()
    memory = SceneMemory(database)
    with pytest.raises(KeyError), database.writing():
        memory.learn("cave", ["bat"])
        assert memory.identify("bat")
        raise KeyError
    memory.learn("pitch", ["ball"])
    assert [candidate.scene for candidate in memory.identify("bat ball")] == ["pitch"]


def test_forgetting_leaves_nothing_in_the_file(tmp_path):
    memory = SceneMemory(Database(tmp_path / "kb"))
    memory.learn("hideout", ["treasure"])
    memory.learn("kitchen", ["sink"])
    assert memory.forget("hideout") == 1
    assert memory.identify("treasure") == []
    assert not any(b"treasure" in file.read_bytes() for file in tmp_path.iterdir())
    with pytest.raises(WixkbError, match="Did you mean 'kitchen'"):
        memory.forget("kichen")


def test_the_neighbourhood_links_the_words_and_each_scenes_own(home):
    assert home.neighbourhood("sinks", words_each=1) == [
        ("kitchen", "sink", 2, 2 / 3),
        ("bathroom", "sink", 1, 1 / 3),
        ("kitchen", "stove", 2, 1),
        ("bathroom", "towel", 1, 1),
    ]
    assert home.neighbourhood("zeppelin") == []
    home.learn("yard", ["watering can"])
    assert home.neighbourhood("cans", words_each=0) == [("yard", "can", 1, 1)]


@pytest.fixture
def exported():
    database = Database()
    memory = SceneMemory(database)
    memory.learn_table(EVERYDAY)
    for _ in range(2):
        memory.learn('a/b: "c" <🍳>', ["Sink", "sink", "x:y"], senses={"x:y": ("> .", "two\nlines")})
    with database.reading() as connection:
        return list(quads([*read_sightings(connection)]))


def test_rdf_keeps_everything_and_imports_once(exported):
    shuffled = list(parse(serialize(exported, format=RdfFormat.N_QUADS), RdfFormat.N_QUADS))
    random.Random(0).shuffle(shuffled)
    with Database().writing() as connection:
        assert [add_sightings(connection, sightings_from(shuffled)) for _ in range(2)] == [30, 0]
        assert list(quads([*read_sightings(connection)])) == exported


def test_rdf_uses_declared_terms_and_shows_the_weights(exported):
    used = {node.value for quad in exported for node in (quad.predicate, quad.object) if node.value.startswith(WIX)}
    assert {term.removeprefix(WIX) for term in used} <= set(ontology())
    store = Store()
    store.extend(exported)
    rows = store.query(
        """SELECT ?weight ?sense { ?link wix:word/rdfs:label "bank"; wix:scene/rdfs:label "river";
                                         wix:weight ?weight; wix:sense/rdfs:label ?sense }""",
        prefixes={"wix": WIX, "rdfs": "http://www.w3.org/2000/01/rdf-schema#"},
        use_default_graph_as_union=True,
    )
    assert [(float(weight.value), sense.value) for weight, sense in rows] == [(1 / 3, "river bank")]


def test_a_sighting_without_its_scene_is_refused(exported):
    with pytest.raises(WixkbError, match="exactly one sightingOf"):
        sightings_from([quad for quad in exported if quad.predicate.value != WIX + "sightingOf"])
