import pytest

from wixkb import WixkbError, infer_vocabulary, parse_case, read_case, read_cases, read_vocabulary
from wixkb.cases import Predicate
from wixkb.cases.sexpr import Text, parse_forms

VOCABULARY = """
(in-package :user)
(sme:defpredicate CAUSE ((before event) (after event)) relation :documentation "so; and (so")
(sme::defpredicate speed (thing) function :commutative? nil)
(defpredicate chases (thing thing) relation)
(defpredicate and (event event) logical :n-ary? t :commutative? t)
(sme:defubiquitous-predicate and)
(genlPreds chases follows)
"""
HUNT = """#|| (sme:defdescription old #| nested |# ||#
(sme:defentity cat)
(sme:defdescription Hunt "Why; (and how"
  entities (cat mouse)
  :expressions ((cause Chase (speed 1.0)) ; the name comes later
                ((Chases cat mouse) :name chase)
                (and (chases cat mouse) (chases mouse))))
"""
HUNT_FACTS = [
    ("cause", ("chases", "cat", "mouse"), ("speed", "1.0")),
    ("and", ("chases", "cat", "mouse"), ("chases", "mouse")),
]


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


def test_vocabulary_keeps_kinds_flags_and_parents(write):
    vocabulary = read_vocabulary(write("v.vcb", VOCABULARY))
    assert vocabulary["cause"] == Predicate("cause", "relation", 2)
    assert vocabulary["speed"] == Predicate("speed", "function", 1)
    assert vocabulary["and"] == Predicate("and", "logical", 2, commutative=True, n_ary=True, ubiquitous=True)
    assert vocabulary["chases"].parents == ("follows",)


@pytest.mark.parametrize(
    "content", [HUNT, HUNT.replace("\n", "\r\n"), HUNT.replace("\n", "\r"), "\ufeff" + HUNT, HUNT.upper()]
)
def test_a_description_reads_alike_however_it_was_saved(write, content):
    case = read_case(write("hunt.dgr", content), write("v.vcb", VOCABULARY))
    assert (case.name, list(case.facts())) == ("hunt", HUNT_FACTS)
    assert len(case.heads) == 5  # The chase is one expression, though it occurs three times.


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n(defdescription a\n  (chases a\n  (chases b c))", r"bad.dgr, line 2: .*never closed.*line 3"),
        ("(defdescription a\n (chases a b)))", "bad.dgr, line 2: this closing parenthesis"),
        ("(defdescription a\n (chases a b)\n (chase b c))", "bad.dgr, line 3: .*'chase' is not declared.*'chases'"),
        ("(defdescription a\n (chases a b c))", "line 2: 'chases' has 3 arguments"),
        ('(defdescription a\n "open (chases a b))', 'line 2: the " here is never closed'),
        ("\n#| (defdescription a)", r"line 2: the comment"),
        ("(defdescription a\n ((chases a x) :name x))", "line 2: this fact contains itself"),
        ("(defdescription a ((speed a) :name x)\n((speed b) :name x) (speed x))", "names two facts, on lines 1 and 2"),
        ("(defdescription a\n (chases () b))", "line 2: this list does not start with a predicate"),
        ("(defdescription a " + "(speed " * 300, "more than 200 deep"),
        ("; nothing", "holds no facts"),
        ("(defdescription a)(defdescription b)", r"holds 2 descriptions \(a, b\)"),
        ("\n(hot café)".encode("latin-1"), "line 2: this is not UTF-8"),
    ],
)
def test_a_fault_is_reported_with_its_file_and_line(write, content, message):
    with pytest.raises(WixkbError, match=message):
        read_case(write("bad.dgr", content), write("v.vcb", VOCABULARY))


def test_names_cannot_make_a_fact_of_astronomical_size():
    doubling = " ".join(f"((both n{level} n{level}) :name n{level + 1})" for level in range(60))
    with pytest.raises(WixkbError, match="symbols long"):
        parse_case(doubling)


def test_a_file_may_hold_several_descriptions(write):
    cases = read_cases(write("two.dgr", '(defdescription one (hot tea)) (defdescription "The second" (hot sun))'))
    assert [case.name for case in cases] == ["one", "the second"]


def test_the_vocabulary_beside_a_file_is_used_and_announced(write, caplog):
    write("unrelated.vcb", "(defpredicate hot (thing) attribute)")
    write("v.vcb", VOCABULARY)
    case = read_case(write("a.dgr", "(defdescription a (speed cat) (purrs cat))"))
    assert [predicate.kind for predicate in case.predicates] == ["function", "attribute"]
    assert "v.vcb" in caplog.text
    assert "attributes: purrs" in caplog.text


def test_neighbouring_vocabularies_that_disagree_are_not_chosen_between(write):
    write("one.vcb", "(defpredicate speed (thing) attribute)")
    write("two.vcb", "(defpredicate speed (thing) function)")
    with pytest.raises(WixkbError, match=r"Both .*one.vcb and .*two.vcb"):
        read_case(write("a.dgr", "(speed cat)"))


def test_inference_tells_functions_from_statements():
    case = parse_case("(believes a (tall b)) (greater (gap a b) (size (ArmFn a))) (and (hot a) (near a b) (near a))")
    vocabulary = infer_vocabulary(case.facts(), known=None)
    assert {name for name, each in vocabulary.items() if each.kind == "function"} == {"gap", "size", "ArmFn"}
    assert {name for name, each in vocabulary.items() if each.kind == "attribute"} == {"tall", "hot"}
    assert vocabulary["and"].commutative
    assert vocabulary["near"].n_ary


def test_text_and_tuples_keep_case_and_read_isa_as_an_attribute(write):
    facts = [("Dog", "Rex"), ("chases", "Rex", "rex")]
    assert list(parse_case("(isa Rex Dog) (chases Rex rex)", write("v.vcb", VOCABULARY)).facts()) == facts
    assert list(parse_case([("isa", "Rex", "Dog"), "(chases Rex rex)"]).facts()) == facts


def test_strings_keep_their_escapes_and_line_breaks():
    first, second = parse_forms('(a "x \\"y\\"\n; z" |b c|)\n(d)')
    assert first == ["a", 'x "y"\n; z', "|b c|"]
    assert [isinstance(part, Text) for part in first] == [False, True, False]
    assert second.line == 3


def test_genls_gives_a_parent_and_is_a_fact_only_where_it_is_declared():
    text = "(genls Dog Animal) (isa Rex Dog)"
    assert list(parse_case(text).facts()) == [("Dog", "Rex")]
    declared = parse_case("(defpredicate genls (a b) relation)" + text)
    assert list(declared.facts()) == [("Dog", "Rex"), ("genls", "Dog", "Animal")]
    assert declared.predicates[0].parents == ("Animal",)
