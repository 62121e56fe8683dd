import gzip

import pytest

from wixkb import KnowledgeBase, WixkbError

TURTLE = '@prefix e: <http://e.example/> .\ne:pond e:name "Étang" .\n'
XML = """<?xml version="1.0" encoding="{}"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://e.example/">
<rdf:Description rdf:about="http://e.example/pond"><e:name>Ét<!-- sic -->ang</e:name></rdf:Description></rdf:RDF>"""
FILES = {
    "a.ttl.gz": gzip.compress(TURTLE.encode()),
    "a.owl": TURTLE.encode(),
    **{
        f"{name}.rdf": XML.format(name).encode(name, "xmlcharrefreplace")
        for name in ("ISO-8859-1", "US-ASCII", "UTF-16")
    },
}


@pytest.fixture
def kb():
    with KnowledgeBase() as kb:
        yield kb


def texts(kb, query):
    return [str(row[0]) for row in kb.query(query)]


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_read_however_it_was_saved(kb, tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    kb.import_(tmp_path / name)
    assert texts(kb, "SELECT ?name { <http://e.example/pond> <http://e.example/name> ?name }") == ["Étang"]


def test_prefixes_are_remembered_and_two_cards_are_two_people(kb, tmp_path):
    for name in ("ann", "bob"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "card.ttl").write_bytes(f'@prefix e: <urn:e:> . <#me> e:name """{name}\r\n""" .'.encode())
        kb.import_(tmp_path / name / "card.ttl")
    assert len(set(texts(kb, "SELECT ?who { ?who e:name ?name }"))) == 2
    assert texts(kb, "SELECT ?name { ?who e:name ?name } ORDER BY ?name") == ["ann\r\n", "bob\r\n"]


def test_a_fact_in_two_default_graphs_counts_once(kb):
    for name in "AB":
        kb.add_fact("(likes Ann Tea)", name)
    assert texts(
        kb, "SELECT (COUNT(*) AS ?n) FROM :A FROM :B FROM NAMED :A { ?s :likes ?o GRAPH ?g { ?s ?p ?o } }"
    ) == ["1"]


def test_xml_is_well_formed_or_refused(kb):
    kb.add_fact("(|3| Ann Tea)")
    with pytest.raises(WixkbError, match="XML cannot hold"):
        kb.query_response("CONSTRUCT WHERE { :Ann ?p ?o }", graph_format="rdf")


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * { ?s ?p ?o }\nODER BY ?s", "line 2, column 1: 'ODER'.*ORDER"),
        ("SELECT * { ?s ?p ?o OPTIONAL { ?s ?q ?r }", "column 10: this { is never closed"),
        ("SELECT * { ?s x:p ?o }", "prefix 'x:' is not declared"),
        ('SELEC * { ?s ?p "service bell" }', "'SELEC'"),
    ],
)
def test_a_typing_error_is_named(kb, query, message):
    with pytest.raises(WixkbError, match=message):
        kb.query(query)


def test_a_name_that_can_match_nothing_gets_a_hint(kb, caplog):
    assert kb.query("SELECT * { ?s wix:lable ?o ; :subclass ?c }") == []
    assert "Did you mean 'label'" in caplog.text
    assert "wix:genls" in caplog.text
