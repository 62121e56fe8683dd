import json
import random
import subprocess

import pytest

import wixkb
from tests.store.helpers import values
from wixkb import Diagram, KnowledgeBase, WixkbError

CLUB = """(in-microtheory ClubMt) (plays Ann Chess) (plays Bob Chess) (plays Cy Go)
(<== (sharesGame ?a ?b) (plays ?a ?g) (plays ?b ?g) (different ?a ?b))"""


@pytest.fixture
def knowing(tmp_path):
    def add(text, suffix="krf"):
        (tmp_path / f"given.{suffix}").write_text(text)
        kb.import_(tmp_path / f"given.{suffix}")
        return kb

    with KnowledgeBase() as kb:
        yield add


def test_a_rule_runs_and_says_why_or_where_it_fails(knowing):
    kb = knowing(CLUB)
    answers = kb.ask("(sharesGame Ann ?who)", why=True)
    assert answers == [{"who": "Bob"}]
    assert "(plays Bob Chess) is stated in ClubMt" in answers.proofs[0].text
    assert kb.ask("sharesGame('Ann', Who).") == [{"Who": "Bob"}]
    assert kb.ask("(sharesGame Ann Bob)") == [{}]
    assert "It fails at (plays Cy Chess)" in kb.ask("(sharesGame Ann Cy)", why=True).why_not.text
    kb.retract_fact("(plays Bob Chess)")
    assert kb.ask("(sharesGame Ann ?who)") == []
    with pytest.raises(WixkbError, match=r"Did you mean 'plays'.*sharesGame"):
        kb.ask("(play ?a ?b)")


def test_recursion_negation_arithmetic_and_aggregation(knowing):
    kb = knowing(
        """:- table path/2.
        edge(a, b). edge(b, c). edge(c, a). edge(d, a). cost(a, 2). cost(b, 3).
        path(X, Y) :- path(X, Z), edge(Z, Y).
        path(X, Y) :- edge(X, Y).
        source(X) :- edge(X, _), \\+ path(_, X).
        twice(T) :- aggregate_all(sum(C), cost(_, C), S), T is 2 * S.
        size(N, big) :- N > 2, !.
        size(_, small).""",
        "pl",
    )
    assert [each["y"] for each in kb.ask("(path a ?y)")] == ["a", "b", "c"]
    assert kb.ask("(source ?x)") == [{"x": "d"}]
    assert kb.ask("twice(T)") == [{"T": "10"}]
    assert kb.ask("cost(X, _N), size(_N, S)") == [{"X": "a", "S": "small"}, {"X": "b", "S": "big"}]


def test_kif_rules_that_are_horn_run_and_import_counts_them(command, tmp_path):
    (tmp_path / "life.kif").write_text(
        """(subclass Cat Animal) (instance Tom Cat) (=> (instance ?X Animal) (attribute ?X Mortal))
        (=> (instance ?X Animal) (exists (?Y) (mother ?X ?Y)))"""
    )
    assert "1 of its 2 rules can run" in command("import", "a.wixkb", "life.kif").err
    found = json.loads(command("ask", "a.wixkb", "(attribute Tom ?what)", "--json", "--why").out)
    assert found["answers"] == [{"what": "Mortal"}]
    assert "(genls Cat Animal)" in found["proofs"][0]["text"]


def test_an_ontologys_rules_about_its_own_links_and_terms_end(knowing):
    kb = knowing(
        "".join(f"(subclass C{n} C{n // 2}) (instance x{n} C{n}) (like y{n} x{n})" for n in range(1, 600))
        + """(=> (and (subclass ?A ?B) (instance ?X ?A)) (instance ?X ?B))
        (=> (and (like ?Y ?X) (instance ?X ?C)) (instance ?Y ?C))
        (=> (instance ?X (KindFn ?C ?Q)) (instance ?X ?C))
        (=> (and (instance ?X ?C) (has ?X ?Q)) (instance ?X (KindFn ?C ?Q)))
        (=> (and (equal ?M (SizeFn ?N ?U)) (instance ?U C1)) (instance ?M C299))
        (instance z (KindFn C599 Red))""",
        "kif",
    )
    found = {answer["x"] for answer in kb.ask("(instance ?x C299)", timeout=60)}
    assert found == {"z", *(f"{name}{n}" for name in "xy" for n in (299, 598, 599))}


def test_microtheories_scope_a_question(knowing, tmp_path):
    kb = knowing(
        """(#$genls #$Dog #$Mammal) (#$isa #$Rex #$Dog) (says Ann '(good Rex))
        (ist-Information PondMt (isa Kermit Frog))
        (in-microtheory (TripMtFn Oslo)) (visits Ann Oslo)
        (in-microtheory PlanMt) (genlMt PlanMt (TripMtFn Oslo))"""
    )
    assert kb.ask("(isa ?x Mammal)") == [{"x": "Rex"}]
    assert kb.ask("(says Ann ?what)") == [{"what": "(good Rex)"}]
    assert kb.ask("(isa ?x Frog)", microtheory="PondMt") == [{"x": "Kermit"}]
    assert kb.ask("(visits ?x ?y)", microtheory="PondMt") == []
    assert kb.ask("(visits ?x Oslo)", microtheory="PlanMt") == [{"x": "Ann"}]
    assert kb.query("ASK { GRAPH :PlanMt { :Ann :visits :Oslo } }")
    kb.export(tmp_path / "out.krf")
    assert "(in-microtheory (TripMtFn Oslo))" in (tmp_path / "out.krf").read_text()


@pytest.mark.parametrize(
    "goal", ["up(0, _), fail", "repeat, fail", "numlist(1, 10000000000, _)", "shell('true')", "halt"]
)
def test_a_runaway_goal_is_stopped_and_the_next_works(knowing, goal):
    kb = knowing("up(N, N). up(N, M) :- K is N + 1, up(K, M). fine(yes).", "pl")
    with pytest.raises(WixkbError):
        kb.ask(goal, timeout=0.5)
    assert kb.ask("(fine ?x)") == [{"x": "yes"}]


@pytest.mark.parametrize("text", ["a :- shell('true').", ":- initialization(halt).", "a(X) :- call(X).", "a :- ("])
def test_a_file_that_would_act_is_refused(knowing, text):
    with pytest.raises(WixkbError, match="line 1"):
        knowing(text, "pl")


def test_a_page_is_asked_about_alone_and_its_text_stays_text(knowing, tmp_path):
    odd = 'it\'s "odd"), halt, x('
    symbols = [
        {"id": n, "label": "step", "box": [50 * n, 0, 9, 9], "caption": text} for n, text in enumerate(["a", "b", odd])
    ]
    page = Diagram.from_dict({"symbols": symbols, "links": [{"source": 0, "target": 1}], "input": "one.png"})
    kb = knowing("(<== (alone ?text) (caption ?s ?text) (not (arrowTo ?s ?_t)) (not (arrowTo ?_u ?s)))")
    assert kb.ask("(alone ?text)", page=page) == [{"text": json.dumps(odd)}]
    assert kb.ask("(arrowTo ?a ?b)", page=page) == [{"a": "symbol-0", "b": "symbol-1"}]
    assert kb.ask("(alone ?text)") == []
    kb.keep(page)
    assert sorted(kb.ask("(isa ?x step)", microtheory="one.png").names.values()) == ["a", "b", odd]


def test_examples_and_their_parts_are_seen():
    import cv2
    import numpy as np

    ring = cv2.circle(np.full((90, 90), 255, np.uint8), (45, 45), 30, 0, 5)
    with KnowledgeBase() as kb:
        kb.learn([ring, np.pad(np.ones((2, 30)), 14)], ["ring", "dash"])
        kb.add_fact("(genls ring shape)")
        assert len(kb.ask("(isa ?x shape)")) == 1
        assert kb.ask("(label ?_x ?label) (exampleId ?_x ?_) (ist ?_x (isa ?_p Hole))") == [{"label": '"ring"'}]


def test_the_prolog_export_runs_in_plain_swipl(knowing, tmp_path):
    knowing(CLUB + " (genls Cat Animal) (isa Tom Cat) (term_expansion a b) (halt now)").export(tmp_path / "club.pl")
    goal = "sharesGame('Ann', Who), isa(Pet, 'Animal'), print(Who-Pet)"
    run = subprocess.run(["swipl", "-g", goal, "-t", "halt", tmp_path / "club.pl"], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("'Bob'-'Tom'", "")


@pytest.mark.parametrize("seed", range(4))
def test_sparql_prolog_and_sme_agree_about_the_hierarchy(knowing, seed):
    rng, names = random.Random(seed), [f"p{number}" for number in range(5)]
    links = [(rng.choice(["genlPreds"] * 5 + ["inverse"]), *rng.sample(names, 2)) for _ in range(6)]
    links += [("genls", *map(str.upper, rng.sample(names, 2))) for _ in range(5)]
    text = " ".join(f"({' '.join(link)})" for link in links)
    kb = knowing(text + "".join(f"(isa a{p} {p.upper()}) (ist {p}Mt ({p} a{p} b{p}))" for p in names))
    implied = {}
    for name in names:
        implied[name] = {(each["s"], each["o"]) for each in kb.ask(f"({name} ?s ?o)")}
        assert implied[name] == {(s[1:], o[1:]) for s, o in values(kb, f"SELECT ?s ?o {{ ?s :{name} ?o }}")}
        members = {member[1:] for member in values(kb, f"SELECT ?s {{ ?s wix:isa :{name.upper()} }}")}
        assert members == {each["s"] for each in kb.ask(f"(isa ?s {name.upper()})")}
    for one in names:
        for other in names:
            are_alike = all(any(f"a{p}" in pair for pair in implied[q]) for p, q in ((one, other), (other, one)))
            assert bool(wixkb.match(kb.case(f"{one}Mt"), kb.case(f"{other}Mt"))) == are_alike


def test_a_predicate_may_be_named_much_like_a_built_in(knowing):
    knowing("(close_to a b) (process_step b)")
    assert knowing("next(X) :- close_to(a, X), process_step(X).", "pl").ask("(next ?x)") == [{"x": "b"}]


def test_a_built_in_that_is_not_refused_by_name_is_still_not_run(knowing, tmp_path):
    (mine := tmp_path / "mine.txt").write_text("kept")
    assert knowing(f"tidy :- delete_file('{mine}').", "pl").ask("tidy") == []
    assert mine.read_text() == "kept"


@pytest.mark.parametrize("why", [False, True])
def test_a_proposition_may_be_concluded(knowing, why):
    knowing("rain. wet :- rain. dry :- \\+ wet. p :- q. q :- p.", "pl")
    kb = knowing("(=> (wet) (slippery)) (<== (careful ?x) (slippery) (walks ?x)) (walks Ann)")
    assert [kb.ask(goal, why=why) for goal in ("wet", "(wet)", "dry", "p")] == [[{}], [{}], [], []]
    assert kb.ask("(careful ?x)", why=why) == [{"x": "Ann"}]
