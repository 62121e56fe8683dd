import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.web.helpers import label_counts, png, post, strokes
from wixkb import KnowledgeBase
from wixkb.analogy.prolog.worker import worker_pid
from wixkb.web import request as api_request
from wixkb.web import samples


def test_strokes_and_files_are_classified(taught):
    assert post(taught, "classify", strokes=strokes("fish"))["label"] == "fish"
    answer = taught.post("api/classify", content=png("boat")).json()
    assert answer["label"] == "boat"
    assert {other["label"] for other in answer["alternatives"]} == {"fish", "star"}


def test_a_lesson_names_what_to_forget_and_what_it_contradicts(taught):
    (added,) = taught.post("api/learn", params={"label": "café/1", "name": "cup.png"}, content=png("cup")).json()[
        "added"
    ]
    assert taught.get("api/examples", params={"id": added}).json()["examples"][0]["source"] == "cup.png"
    again = taught.post("api/learn?label=mug", content=png("cup")).json()
    assert again["conflicts"] == [{"example": added, "label": "café/1"}]
    assert post(taught, "forget", example=added) == {"forgotten": 1}
    post(taught, "rename", label="mug", to="star")
    assert post(taught, "forget", label="boat") == {"forgotten": 3}
    assert label_counts(taught) == {"fish": 3, "star": 4}


def test_integer_labels_stay_integers(kb_path, empty):
    with KnowledgeBase(kb_path) as kb:
        kb.learn(samples.drawings(["boat", "star"], each=1)[0], [1, 2])
    post(empty, "learn", strokes=strokes("fish"), label="3")
    assert post(empty, "classify", strokes=strokes("fish", 2))["label"] == 3


def test_browsing_reaches_every_example(taught, kb_path):
    pool = taught.get("api/pool?label=star").json()
    ids = [*(member for members in pool["generalizations"] for member in members), *pool["outliers"]]
    with KnowledgeBase(kb_path) as kb:
        assert sorted(ids) == sorted(example.id for example in kb.examples("star"))
    examples = taught.get("api/examples", params={"id": ids}).json()["examples"]
    assert [example["picture"][:15] for example in examples] == ["data:image/png;"] * 3
    assert taught.get("api/generalization", params={"example": ids[0]}).json()["statements"][0]["probability"] == 1


def test_a_killed_prolog_worker_is_replaced(taught):
    before = post(taught, "explain", strokes=strokes("fish"), against="boat")
    assert before["label"] == "fish"
    assert "boat" in before["text"]
    os.kill(worker_pid(), signal.SIGKILL)
    assert post(taught, "explain", strokes=strokes("fish"), against="boat") == before


def test_a_long_write_holds_up_no_reader(taught, kb_path):
    with KnowledgeBase(kb_path) as other, ThreadPoolExecutor(1) as thread:
        with other.database.writing():
            lesson = thread.submit(post, taught, "learn", strokes=strokes("cup"), label="cup")
            assert post(taught, "classify", strokes=strokes("fish"))["label"] == "fish"
            assert taught.get("sparql", params={"query": "ASK { ?x a wix:Example }"}).json()["boolean"]
            assert not lesson.done()
        assert len(lesson.result()["added"]) == 1


def test_an_export_restores_what_was_forgotten(taught):
    exported = taught.get("api/export?format=nq").content
    post(taught, "forget", label="fish")
    imported = taught.post("api/import?name=Shapes.NQ", content=exported).json()
    assert imported == {"examples": 3, "sightings": 0, "facts": 0}


def test_a_bad_import_is_reported_under_its_own_name(empty):
    error = empty.post("api/import?name=pets.ttl", content=b"<a> <b").json()["error"]
    assert error.startswith("pets.ttl")


def test_no_parameter_is_taken_for_a_path(empty, tmp_path, taught_file):
    picture = tmp_path / "star.png"
    picture.write_bytes(png("star"))
    for body in ({"strokes": str(picture)}, {"strokes": [str(picture)]}, {"picture": str(picture)}):
        assert empty.post("api/learn", json={"label": "star", **body}).status_code == 400
    assert empty.post("api/learn?label=star", content=str(picture)).status_code == 400
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="300" height="300"><image href="{picture}"/></svg>'
    assert empty.post("api/learn?label=star", content=svg).status_code == 400
    assert empty.post("api/import", json={"name": str(taught_file)}).status_code == 400
    assert label_counts(empty) == {}
    target = tmp_path / "planted.kif"
    assert empty.post("api/import", params={"name": str(target)}, content=b"(isa Tom Cat)").json()["facts"] == 1
    assert not target.exists()


def test_scenes_are_taught_imported_and_seen(taught):
    post(taught, "scenes/learn", scene="harbour", words="boat, fish, rope")
    taught.post("api/import?name=sky.csv", content=b"scene,word\nsky,star\nsky,moon\n")
    found = post(taught, "scenes/identify", text="boats and a zebra")
    assert (found["scenes"][0]["scene"], found["unknown_words"]) == ("harbour", ["zebra"])
    assert {link["word"] for link in found["links"]} == {"boat", "fish", "rope"}
    page = post(taught, "scenes/see", strokes=strokes("boat") + strokes("fish", shift=(200, 0)))
    assert [seen["label"] for seen in page["objects"]] == ["boat", "fish"]
    assert 195 < page["objects"][1]["box"][0] < 220
    assert page["scenes"][0]["scene"] == "harbour"
    assert post(taught, "scenes/forget", scene="sky") == {"forgotten": 1}


def test_bad_requests_name_their_cause(taught):
    for name, body, cause in [
        ("classify", b"{", "not valid JSON"),
        ("classify", b"[" * 100_000, "not valid JSON"),
        ("classify", b"[]", "JSON object"),
        ("classify", b"{}", "no picture"),
        ("classify", b'{"strokes": []}', "no strokes"),
        ("classify", b'{"strokes": [[[0, NaN]]]}', "finite"),
        ("classify", b'{"strokes": [{"x": 1}]}', "points"),
        ("learn", b'{"strokes": [[[0, 0], [5, 9]]]}', "'label'"),
        ("learn", b'{"strokes": [[[0, 0], [5, 9]]], "label": "\\ud800"}', "not valid text"),
        ("forget", b"{}", "what to forget"),
        ("forget", b'{"label": "stra"}', "Did you mean 'star'"),
        ("explain", b'{"strokes": [[[0, 0], [5, 9]]], "against": "stra"}', "'stra'"),
    ]:
        response = taught.post(f"api/{name}", content=body, headers={"Content-Type": api_request.JSON})
        assert response.status_code == 400
        assert cause in response.json()["error"]


@pytest.mark.parametrize("body", [b"x" * 2000, iter([b"x" * 600] * 2)], ids=["declared", "chunked"])
def test_uploads_are_limited(empty, monkeypatch, body):
    monkeypatch.setattr(api_request, "FILE_BYTES", 1000)
    assert empty.post("api/classify", content=body).status_code == 413
