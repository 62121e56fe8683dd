import pytest

from benchmarks.data import experiment
from wixkb import KnowledgeBase


def best(found):
    return None if found.unsure else found[0].scene


@pytest.mark.parametrize(
    ("text", "scene"),
    [
        ("The priest stood at the altar and the bell rang", None),
        ("Camels crossed the hot desert", None),
        ("A priest at an altar", None),
        ("sink", None),
        ("no stove", None),
        ("toothbrush", "bathroom"),
        ("Two towels hang by the sink", "bathroom"),
        ("I am cooking in the kitchen", "kitchen"),
        ("A dining area with a big white table", "dining room"),
        ("There is no stove, oven or kettle, only a toothbrush and a towel", "bathroom"),
    ],
)
def test_everyday_sentences(everyday, text, scene):
    assert best(everyday.identify(text)) == scene


def test_words_that_no_scene_has_speak_for_none_of_these(everyday):
    texts = ["a bell", "a bell and an altar", "a bell, an altar, a priest, pews and hymns"]
    first, second, third = (everyday.identify(text).none_of_these for text in texts)
    assert first < second < third


@pytest.mark.parametrize("name", ["The Living Room", "living_room", "Living rooms"])
@pytest.mark.parametrize("text", ["A living room", "a livingroom", "LIVING-ROOM"])
def test_a_scenes_name_is_evidence_however_it_is_written(memory, name, text):
    memory.learn(name, ["sofa", "lamp"])
    memory.learn("Orbit", ["living quarters", "rocket"])
    assert best(memory.identify(text)) == best(memory.identify(text, complete=True)) == name


def test_a_name_outweighs_a_page_that_lists_it_but_not_in_the_papers_methods(memory):
    memory.learn("The Kitchen", ["stove", "sink"])
    memory.learn("Rooms of a House", ["kitchen", "hall"])
    assert memory.identify("a kitchen")[0].scene == "The Kitchen"
    assert [found.scene for found in memory.identify("a kitchen", method="wave")] == ["Rooms of a House"]


def test_a_whole_entry_outweighs_a_head_which_outweighs_a_piece(memory):
    for scene, entry in {"a": "table lamp", "b": "pool table", "c": "(wooden) table"}.items():
        memory.learn(scene, [entry])
    assert [found.scene for found in memory.identify("table")] == ["c", "b", "a"]


def test_pages_of_prepositions_and_colours_do_not_claim_a_description(memory):
    memory.learn("Where things are", ["beside (the white dog)", "on top of (the shelf)", "in front of (the door)"])
    memory.learn("Colours", ["black", "white", "red"])
    memory.learn("Kitchen", ["stove", "sink", "kettle", "pan", "oven", "toaster"])
    assert best(memory.identify("A black kettle is on top, and a white stove in front")) == "Kitchen"
    assert best(memory.identify("black, white, red")) == "Colours"


def test_the_papers_methods_are_unsure_of_a_tie(home):
    assert [home.identify(words, method="exact", limit=1).unsure for words in ("sink", "sink towel")] == [True, False]


def test_a_kind_of_a_thing_counts_for_it_as_long_as_the_fact_stands(tmp_path):
    with KnowledgeBase(tmp_path / "kb") as kb, KnowledgeBase(tmp_path / "kb") as reader:
        kb.scenes.learn("park", ["dogs", "bench"])
        kb.scenes.learn("office", ["desk", "lamp"])
        assert reader.scenes.identify("a spaniel").unknown_words == ["spaniel"]
        for fact in (
            "(genls CockerSpaniel Spaniel)",
            "(genls Spaniel Dog)",
            "(genls Dog Spaniel)",
            "(genls Desk Table)",
        ):
            kb.add_fact(fact)
        near, far = (reader.scenes.identify(text) for text in ("Two spaniels", "a cocker spaniel"))
        assert best(near) == best(far) == "park" and near[0].score > far[0].score
        assert reader.scenes.identify("a table") == reader.scenes.identify("spaniel", method="wave") == []
        assert reader.scenes.rerank([{"spaniel": 1.0}]).scenes[0].scene == "park"
        kb.retract_fact("(genls Spaniel Dog)")
        assert reader.scenes.identify("a spaniel") == []


def test_an_imported_class_is_called_by_its_label(tmp_path):
    (tmp_path / "dogs.ttl").write_text("""
        @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix : <http://example.org/> .
        :Q1 rdfs:subClassOf :Dog; rdfs:label "poodle"@en .""")
    with KnowledgeBase() as kb:
        kb.scenes.learn("park", ["dog"])
        kb.import_(tmp_path / "dogs.ttl")
        assert best(kb.scenes.identify("a poodle")) == "park"


def test_peoples_descriptions_of_rooms(shared, caplog):
    caplog.set_level("WARNING", "wixkb")  # The protocol changes the level, which this puts back afterwards.
    protocol = experiment("real_protocol")
    rows = protocol.lines(shared / "data/scenes/descriptions-tune.jsonl")
    sightings, pages = protocol.sentences_by_photographs(rows), protocol.sentences_by_pages(rows)
    assert sightings["right"] >= 68 and pages["right"] >= 86
    assert pages["unsure of strangers"] >= 80 and pages["unsure of the known"] <= 25
    assert all(each["over 90%"] >= 15 and each["right when over 90%"] >= 90 for each in (sightings, pages))
