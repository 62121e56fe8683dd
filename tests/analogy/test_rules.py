import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from benchmarks.planted import nested_pair
from wixkb import WixkbError, load_rules, match, parse_case
from wixkb.analogy.prolog.worker import worker_pid
from wixkb.support.resources import resource_folder

STORY = parse_case("(cause (hungry fox) (chases fox hen)) (red fox)")
RETOLD = parse_case("(cause (hungry cat) (chases cat mouse)) (red cat)")


def story_score():
    return match(STORY, RETOLD)[0].score


@pytest.fixture
def rule_file(tmp_path):
    def write(text):
        (tmp_path / "it's mine.pl").write_text(text)
        return tmp_path / "it's mine.pl"

    return write


@pytest.mark.parametrize(
    "suite", sorted((resource_folder("rules") / "tests").glob("*.plt")), ids=lambda path: path.stem
)
def test_prologs_own_tests(suite):
    command = ["swipl", "--on-error=status", "--on-warning=status", "-g", "run_tests", "-t", "halt", suite]
    result = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    assert result.returncode == 0, result.stderr
    assert "passed" in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("rules", "mapped"),
    [
        ("literal-similarity", {"cause", "hungry", "chases", "red"}),
        ("analogy", {"cause", "hungry", "chases"}),
        ("mere-appearance", {"hungry", "chases", "red"}),
    ],
)
def test_the_shipped_rule_sets(rules, mapped):
    best = match(STORY, RETOLD, rules=rules)[0]
    assert {text[1:].split()[0] for text, _ in best.expressions} == mapped
    assert best.normalized_score == pytest.approx(1)


def test_a_users_rules_can_pair_converses():
    rules = load_rules(Path(__file__).parents[2] / "docs/examples/converses.pl")
    base, target = parse_case("(above lamp desk) (above desk rug) (lit lamp)"), parse_case("(below sea sun) (lit sun)")
    best = match(base, target, rules=pickle.loads(pickle.dumps(rules)))[0]
    assert best.entities == [("lamp", "sun"), ("desk", "sea")]
    assert best.inferences == ["(below (:skolem rug) sea)"]


def test_what_a_file_leaves_out_comes_from_the_default(rule_file):
    assert match(STORY, RETOLD, rules=rule_file("trickle_down(0)."))[0].score == pytest.approx(4 * 0.0005)


def test_editing_a_copy_of_the_rules_changes_the_match(tmp_path, monkeypatch):
    before = story_score()
    copy = shutil.copytree(resource_folder("rules"), tmp_path / "rules")
    monkeypatch.setenv("WIXKB_RULES_DIR", str(copy))
    default = copy / "sets/literal-similarity.pl"
    default.write_text(default.read_text().replace("0.0005", "0.001"))
    assert story_score() == pytest.approx(2 * before)
    alignment = copy / "alignment.pl"
    alignment.write_text(alignment.read_text().replace("    arity(Target, Count),\n    (", "    Count = 0,\n    ("))
    assert match(STORY, RETOLD) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nseed(_, _) :- shell('touch MARK').", "line 2: a rule may not call shell/1"),
        ("seed(_, _) :- sleep(100).", "may not call sleep/1"),
        ("seed(_, _) :- forall(true, \\+ assertz(x)).", "may not call assertz/1"),
        ("seed(_, _) :- system:shell('touch MARK').", "may not call :/2"),
        ("seed(_, _) :- Goal = shell('touch MARK'), Goal.", "may not call a variable"),
        ("seed(_, _).\n:- shell('touch MARK').", "line 2: a rule file may not hold directives"),
        ("seed(_, _).\nconsistency:violation(_, _, _).", "line 2: this is not a plain clause"),
        ("call(_).\nseed(_, _) :- call(shell('touch MARK')).", "call/1 is built in"),
        ("seed(_, _).\n\nseed(_ _).", "line 3: this is not valid Prolog"),
        ("sead(_, _).", "defines none of"),
        ("seed(B, _) :- B > 1.", "raised type_error"),
        ("local_score(_, _, -1).", "local_score/3 must give a number"),
        ("argument_order(_, _, sideways).", "argument_order/3 must give"),
        ("trickle_down(1000).", "from 0 to 16"),
        ("seed(B, T) :- seed(B, T).", "were stopped"),
        ("trickle_down(_) :- repeat, fail.", "were stopped"),
    ],
)
def test_bad_rules_are_refused_or_stopped_and_the_next_match_works(rule_file, tmp_path, text, message):
    before, mark = story_score(), tmp_path / "mark"
    seconds = 0.2 if message == "were stopped" else 30
    with pytest.raises(WixkbError, match=message):
        match(STORY, RETOLD, rules=load_rules(rule_file(text.replace("MARK", str(mark))), seconds=seconds))
    assert not mark.exists()
    assert story_score() == before


def test_a_killed_worker_is_replaced_even_under_an_existing_mapping():
    best = match(parse_case("(r a b) (s a)"), parse_case("(r c d)"))[0]
    os.kill(worker_pid(), signal.SIGKILL)
    assert best.inferences == ["(s c)"]


def test_threads_may_match_at_once(rule_file):
    rules = load_rules(rule_file("trickle_down(7)."))  # New rules, so that the threads also race to learn the shapes.
    pairs = [nested_pair(seed, 12, True, relations=6)[:2] for seed in range(24)]

    def describe(pair):
        return match(*pair, rules=rules)[0].as_dict()

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(describe, pairs)) == list(map(describe, pairs))


def score_and_worker():
    return story_score(), worker_pid()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_gets_its_own_worker():
    score, pid = score_and_worker()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        child_score, child_pid = pool.apply(score_and_worker)
    assert (child_score, child_pid != pid) == (score, True)
    assert score_and_worker() == (score, pid)


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_busy_worker_ends_with_its_parent(rule_file, ending):
    script = """if True:
        import signal, sys, wixkb.analogy.prolog.rules as rules, wixkb.analogy.prolog.worker as worker
        signal.signal(signal.SIGINT, signal.default_int_handler)
        endless = rules.load_rules(sys.argv[1], seconds=600)
        print(worker.worker_pid(), flush=True)
        endless.relation_worth(rules.Predicate("r"))"""
    command = [sys.executable, "-c", script, rule_file("seed(_, _) :- repeat, fail.")]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        pid = parent.stdout.readline().decode().strip()
        time.sleep(0.2)
        parent.send_signal(ending)

    def running():
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout.strip()
        return state and not state.startswith("Z")

    deadline = time.monotonic() + 30
    while running() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert pid.isdigit()
    assert not running()


def test_a_missing_prolog_gets_one_line(tmp_path):
    script = "import wixkb\ntry: wixkb.load_rules().table()\nexcept wixkb.WixkbError as error: print(error)"
    hidden = {"PATH": str(tmp_path), "LIBSWIPL_PATH": str(tmp_path / "none.so"), "SWI_HOME_DIR": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", script], env=os.environ | hidden, capture_output=True, text=True)
    (line,) = (result.stdout + result.stderr).splitlines()
    assert line.startswith("SWI-Prolog was not found. Install it with")
