import http.server
import shutil
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import rdflib

from tests.store.helpers import LABELS, draw, values
from wixkb import KnowledgeBase, WixkbError

ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
EVERYTHING = "SELECT * { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }"


def test_the_four_forms(kb):
    kb.add_fact('(likes Ann "tea")')
    ann, likes = rdflib.URIRef("urn:wixkb:term:Ann"), rdflib.URIRef("urn:wixkb:term:likes")
    (row,) = kb.query("SELECT ?who ?what ?none { ?who :likes ?what }")
    assert (row.who, row["what"], row[2]) == (ann, rdflib.Literal("tea"), None)
    assert values(kb, "SELECT * { ?who :likes ?drink }") == [(":Ann", "tea")]
    assert (kb.query("ASK { :Ann :likes ?x }"), kb.query("ASK { :Bob :likes ?x }")) == (True, False)
    for query in ("CONSTRUCT WHERE { ?s :likes ?o }", "DESCRIBE :Ann"):
        assert set(kb.query(query)) == {(ann, likes, rdflib.Literal("tea"))}


def test_a_plain_pattern_sees_all_cases_and_graph_picks_one(taught):
    holes = "SELECT (COUNT(*) AS ?n) { ?e wix:source 'eight-0.png' . GRAPH ?e { ?hole %s wix:Hole } }"
    assert values(taught, holes % "wix:isa") == values(taught, holes % "rdf:type") == [2]
    assert values(taught, "SELECT (COUNT(*) AS ?n) { ?hole a wix:Hole MINUS { ?hole a wix:Skolem } }") == [4 * 2 + 3]
    assert (
        values(taught, "SELECT ?label { ?e a wix:Drawing ; wix:label ?label ; wix:position ?p } ORDER BY ?p") == LABELS
    )


def test_labels_are_collections_that_users_can_generalise(taught):
    count = "SELECT (COUNT(*) AS ?n) { ?example a :symbol }"
    taught.add_fact("(genls digit symbol)")
    taught.add_fact('(genls "cross" symbol)')
    assert values(taught, count) == [4 + 3]
    assert values(taught, count, infer=False) == [0]
    taught.retract_fact("(genls eight digit)")
    assert values(taught, count) == [3]
    taught.add_fact("(genls wix:Hole Opening)")
    assert taught.query("ASK { ?e wix:label 'ring' . GRAPH ?e { ?hole a :Opening } }")


def test_inverses_symmetry_and_wider_predicates_are_followed(kb):
    for fact in (
        *("(inverse parentOf childOf)", "(genlPreds motherOf parentOf)", "(isa marriedTo SymmetricRelation)"),
        *("(motherOf Ann Bob)", "(marriedTo Ann Cy)", "(genls A B)", "(genls B C)", "(genls C A)"),
    ):
        kb.add_fact(fact)
    assert values(kb, "SELECT ?s ?o { ?s :childOf ?o }") == [(":Bob", ":Ann")]
    assert values(kb, "SELECT ?o { :Cy :marriedTo ?o }") == [":Ann"]
    assert values(kb, "SELECT ?c { :A rdfs:subClassOf ?c } ORDER BY ?c") == [":B", ":C"]


def test_a_microtheory_inherits_and_a_plain_pattern_counts_each_fact_once(kb):
    kb.add_fact("(likes Ann tea)", "GeneralMt")
    kb.add_fact("(likes Ann tea)", "OtherMt")
    kb.add_fact("(genlMt MiddleMt GeneralMt)")
    kb.add_fact("(genlMt SpecialMt MiddleMt)")
    where = "SELECT ?g { GRAPH ?g { :Ann :likes :tea } } ORDER BY ?g"
    assert values(kb, where) == [":GeneralMt", ":MiddleMt", ":OtherMt", ":SpecialMt"]
    assert values(kb, "SELECT ?x { :Ann :likes ?x }") == [":tea"]
    kb.retract_fact("(likes Ann tea)", "GeneralMt")
    assert (values(kb, where), values(kb, "SELECT ?x { :Ann :likes ?x }")) == ([":OtherMt"], [":tea"])
    kb.retract_fact("(likes Ann tea)")
    assert not kb.query("ASK { :Ann :likes ?x }")


def test_a_patched_index_equals_a_fresh_one(taught, cache_folder):
    taught.query("ASK {}")
    with KnowledgeBase(taught.database.path) as other_writer:
        for write in (
            lambda: other_writer.learn([draw("eight", 5), draw("zigzag", 1)], ["eight", "zigzag"]),
            lambda: other_writer.add_fact("(weighs Ann 1.50)", "PeopleMt"),
            lambda: other_writer.add_fact("(genlPreds in near)"),
            lambda: other_writer.scenes.learn("kitchen", ["sink"]),
            lambda: other_writer.rename("cross", "x"),
        ):
            write()
            taught.query("ASK {}")
    patched = sorted(taught.query_response(EVERYTHING, rows_format="tsv").body.splitlines())
    shutil.rmtree(cache_folder)
    with KnowledgeBase(taught.database.path) as fresh:
        assert patched == sorted(fresh.query_response(EVERYTHING, rows_format="tsv").body.splitlines())
        assert fresh.query("ASK { [] :near [] . [] wix:label 'x' . :Ann :weighs 1.5 }")


@pytest.mark.parametrize("padding", [0, 10_000], ids=["patched", "loaded in bulk"])
def test_a_blank_node_stays_one_node_as_the_index_changes(kb, tmp_path, padding):
    filler = "".join(f"<urn:a:filler> <urn:a:number> {number} . " for number in range(padding))
    graphs = f"<urn:a:One> {{ _:x <urn:a:name> 'Ann' . {filler} }} <urn:a:Two> {{ _:x <urn:a:age> 7 }}"
    (tmp_path / "people.trig").write_text(graphs)
    kb.import_(tmp_path / "people.trig")
    joined = "SELECT ?name ?age { ?x <urn:a:name> ?name ; <urn:a:age> ?age }"
    assert values(kb, joined) == [("Ann", 7)]
    (tmp_path / "more.trig").write_text("<urn:a:Two> { <urn:a:Bob> <urn:a:age> 8 }")
    kb.import_(tmp_path / "more.trig")
    assert values(kb, joined) == [("Ann", 7)]


def test_waiting_queries_share_an_update_that_is_new_enough(kb):
    updates, asking = [], threading.Barrier(6)

    def write_during_the_update(_, done, total):
        if not done:
            updates.append(total)
            writer.add_fact(f"(likes Ann tea{len(updates)})", f"Later{len(updates)}Mt")

    def ask(_):
        asking.wait()
        return kb.query("ASK { :Ann :likes :tea }", progress=write_during_the_update)

    kb.add_fact("(likes Ann tea)")
    with KnowledgeBase(kb.database.path) as writer, ThreadPoolExecutor(6) as threads:
        kb.facts()
        assert list(threads.map(ask, range(6))) == [True] * 6
    assert len(updates) <= 3
    assert kb.query(f"ASK {{ :Ann :likes :tea{len(updates)} }}")


def test_a_damaged_index_is_rebuilt(kb, cache_folder):
    kb.add_fact("(likes Ann tea)")
    kb.query("ASK {}")
    kb.add_fact("(likes Bob tea)")
    kb.query("ASK {}")
    for table in cache_folder.rglob("*.sst"):
        table.write_bytes(b"damaged")
    with KnowledgeBase(kb.database.path) as again:
        assert again.query("ASK { :Ann :likes :tea }")


def test_the_index_is_private_and_goes_when_its_knowledge_base_has(kb, tmp_path, cache_folder):
    with KnowledgeBase(tmp_path / "brief.wixkb") as brief:
        brief.query("ASK {}")
    (first,) = (cache_folder / "indexes").iterdir()
    assert stat.S_IMODE(first.stat().st_mode) == 0o700
    (tmp_path / "brief.wixkb").unlink()
    kb.query("ASK {}")
    assert not first.exists()


def test_a_runaway_query_costs_only_itself():
    with KnowledgeBase() as kb, ThreadPoolExecutor(3) as threads:
        kb.add_fact("(likes Ann tea)")
        runaway = threads.submit(kb.query, ENDLESS, timeout=0.5)
        assert list(threads.map(kb.query, ["ASK { :Ann :likes :tea }"] * 6)) == [True] * 6
        with pytest.raises(WixkbError, match=r"time limit of 0\.5 s"):
            runaway.result()
        with pytest.raises(WixkbError, match="nests too deeply"):
            kb.query("ASK " + "{" * 100_000 + "}" * 100_000)
        assert kb.query("ASK {}")


@pytest.fixture
def server():
    """A server of this test's own, which records every request that reaches it."""
    requests = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

        do_POST = do_GET

    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as listener:
        threading.Thread(target=listener.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{listener.server_port}/", requests
        listener.shutdown()


def test_queries_reach_nothing_and_change_nothing(kb, server, tmp_path):
    url, requests = server
    for query, reason in [
        (f"SELECT * {{ SERVICE <{url}> {{ ?s ?p ?o }} }}", "SERVICE"),
        (f"ASK {{ FILTER EXISTS {{ service silent <{url}> {{ ?s ?p ?o }} }} }}", "SERVICE"),
        (f"PREFIX : <{url}> ASK {{ FILTER(1<2)SERVICE:a#>\n{{ ?s ?p ?o }} }}", "not valid"),
        (f"LOAD <{url}>", "cannot change"),
        ("INSERT DATA { :a :b :c }", "cannot change"),
        ("SELECT * {\n?a ?b }", "line 2"),
        (tmp_path / "query.rq", "Give its text"),
    ]:
        with pytest.raises(WixkbError, match=reason):
            kb.query(query)
    (tmp_path / "local.ttl").write_text("<urn:a:a> <urn:a:b> <urn:a:c> .")
    for source in (url, (tmp_path / "local.ttl").as_uri()):
        assert kb.query(f"SELECT * FROM <{source}> {{ ?s ?p ?o }}") == []
    (tmp_path / "remote.jsonld").write_text(f'{{"@context": "{url}", "@id": "urn:a:a", "name": "x"}}')
    with pytest.raises(WixkbError, match=r"remote\.jsonld"):
        kb.import_(tmp_path / "remote.jsonld")
    assert requests == []


def test_the_word_service_is_welcome_elsewhere(kb):
    kb.add_fact('(service Hotel "room SERVICE")')
    assert values(kb, "SELECT ?service { :Hotel :service ?service } # SERVICE") == ["room SERVICE"]
