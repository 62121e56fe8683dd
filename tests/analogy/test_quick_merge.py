"""The quick merge is SME: its mappings pass Prolog's check, with the score that Prolog gives them."""

import shutil

import numpy as np
import pytest

import wixkb
from tests.drawings import TWINS, draw, examples
from wixkb.analogy.macfac import CaseLibrary, best_columns
from wixkb.analogy.prolog.rules import SHIPPED_RULES
from wixkb.analogy.sme.quick.attribute_merge import flat_vocabulary, honours
from wixkb.cases import AttributeScheme, Case, PackedAttributes, Predicate
from wixkb.ink import to_drawing
from wixkb.sketch.fragments.level import FragmentLevel
from wixkb.support.resources import resource_folder

SCHEME = AttributeScheme(tuple(f"Kind{number}" for number in range(70)), stated=70)
USUAL_SEED = "seed(B, T) :- identical(B, T).\n"
OTHER_RULES = {
    "reversed": "argument_order(B, _, reversed) :- arity(B, 2).\nargument_order(_, _, in_order).",
    "any order": "argument_order(_, _, any_order).",
    "heavy headings": "local_score(B, _, 0.05) :- predicate(B, Name), sub_atom(Name, 0, _, _, 'Heading').\n"
    "local_score(_, _, 0.0005).",
    "heavy relations": "local_score(B, _, 0.5) :- arity(B, 2).\nlocal_score(_, _, 0.0005).",
    "headings alone": "seed(B, T) :- identical(B, T), predicate(B, Name), sub_atom(Name, 0, _, _, 'Heading').",
    "crossed attributes": USUAL_SEED + "seed(B, T) :- predicate(B, 'Heading2'), predicate(T, 'Heading6').",
}


@pytest.fixture
def rules_named(tmp_path):
    def load(name):
        if name not in OTHER_RULES:
            return wixkb.load_rules(name)
        (tmp_path / "mine.pl").write_text(OTHER_RULES[name])
        return wixkb.load_rules(tmp_path / "mine.pl", seconds=60)

    return load


def random_case(rng):
    size = int(rng.integers(2, 40))
    links = {(int(rng.integers(2)), *rng.choice(size, 2, replace=False).tolist()) for _ in range(2 * size)}
    names = tuple(f"e{number}" for number in range(size))
    case = Case.from_expressions("random", names, (Predicate("near"), Predicate("over")), sorted(links))
    bits = PackedAttributes.pack(SCHEME, rng.random((size, 70)) < 0.08)
    return Case(**{**vars(case), "attributes": bits})


def is_quick(cases, rules):
    return honours(wixkb.load_rules(rules), flat_vocabulary(cases), flat_vocabulary(cases))


def entity_pairs(base, found):
    return {ours: theirs for ours, theirs in found.pairs.tolist() if ours < len(base.entities)}


def sketch(strokes, **style):
    return FragmentLevel().view(to_drawing(draw(strokes, **style)).ink).case


@pytest.mark.parametrize("seed", range(12))
def test_prolog_accepts_every_quick_mapping_and_gives_it_the_same_score(seed):
    rng = np.random.default_rng(seed)
    base, target = random_case(rng), random_case(rng)
    assert is_quick([base, target], None)
    (quick,) = CaseLibrary([base]).alignments(target, [0])
    checked = wixkb.check_mapping(base, target, quick.pairs, complete=False)
    assert checked.score == pytest.approx(quick.score, abs=1e-9)
    assert checked.normalized_score == pytest.approx(quick.normalized_score, abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_kernels_are_absorbed_from_the_largest_down(seed):
    rng = np.random.default_rng(seed)
    base, target = random_case(rng), random_case(rng)
    shared = base.attributes.unpacked().astype(int) @ target.attributes.unpacked().T
    expected = {}
    for count, ours, theirs in sorted(((shared[pair], *pair) for pair in np.ndindex(shared.shape)), reverse=True):
        if count and ours not in expected and theirs not in expected.values():
            expected[ours] = theirs
    assert entity_pairs(base, CaseLibrary([base]).alignments(target, [0])[0]) == expected


@pytest.mark.parametrize("name", [*SHIPPED_RULES, *OTHER_RULES])
def test_under_any_rules_fac_gives_prologs_score_and_nearly_that_of_match(name, rules_named):
    base, target, rules = sketch(TWINS["b"]), sketch(TWINS["6"]), rules_named(name)
    assert is_quick([base, target], rules) == (name in ("literal-similarity", "mere-appearance"))
    (reminding,) = CaseLibrary([base], rules=rules).retrieve(target)
    checked = wixkb.check_mapping(base, target, reminding.pairs, rules=rules)
    assert checked.normalized_score == pytest.approx(reminding.fac_score)
    assert reminding.mapping.normalized_score == pytest.approx(reminding.fac_score, abs=0.03)


@pytest.mark.parametrize("name", SHIPPED_RULES)
def test_a_sketch_is_wholly_like_itself(name):
    case = sketch(TWINS["b"])
    assert CaseLibrary([case], rules=name).retrieve(case)[0].fac_score == pytest.approx(1)


def test_rules_may_pair_different_relations_and_attributes(tmp_path):
    def pair_of(relation, attributes):
        case = Case.from_expressions("pair", ("a", "b"), (Predicate(relation),), [(0, 0, 1)])
        return Case(**{**vars(case), "attributes": PackedAttributes.pack(SCHEME, np.eye(70, dtype=bool)[attributes])})

    base, target = pair_of("near", [0, 1]), pair_of("over", [0, 2])
    scores = []
    for one, other in (("near", "nothing"), ("near", "over"), ("Kind1", "Kind2")):
        (tmp_path / "mine.pl").write_text(f"{USUAL_SEED}seed(B, T) :- predicate(B, '{one}'), predicate(T, '{other}').")
        scores.append(CaseLibrary([base], rules=tmp_path / "mine.pl").alignments(target, [0])[0].score)
    assert scores == pytest.approx([0.0045, 0.0045 + 0.0034, 0.0045 + 0.0018])


def test_editing_a_copy_of_the_rules_changes_the_pairs_of_a_sketch_match(tmp_path, monkeypatch):
    base, target = sketch(TWINS["b"]), sketch(TWINS["6"])
    before = entity_pairs(base, CaseLibrary([base]).retrieve(target)[0])
    rules = shutil.copytree(resource_folder("rules"), tmp_path / "rules")
    default = rules / "sets" / "literal-similarity.pl"
    usual = "local_score(Base, Target, 0.0005) :-"
    headings_matter = OTHER_RULES["heavy headings"].splitlines()[0]
    default.write_text(default.read_text().replace(usual, f"{headings_matter}\n{usual}"))
    monkeypatch.setenv("WIXKB_RULES_DIR", str(rules))
    after = entity_pairs(base, CaseLibrary([base]).retrieve(target)[0])
    assert len(before.items() - after.items()) >= 5


@pytest.mark.parametrize("name", ["literal-similarity", "heavy headings"])
def test_batches_and_remembered_pairs_give_the_scores_of_single_matches(name, rules_named):
    cases = [FragmentLevel().view(to_drawing(picture).ink).case for picture in examples(TWINS, 1)[0][:5]]
    library, everyone = CaseLibrary(cases, rules=rules_named(name)), np.arange(len(cases))
    singly = np.array([[each.normalized_score for each in library.alignments(probe, everyone)] for probe in cases])
    assert library.similarities(cases, np.tile(everyone, (len(cases), 1))) == pytest.approx(singly)
    for _ in range(2):
        assert np.triu(library.mutual_similarities(everyone[None])[0], 1) == pytest.approx(np.triu(singly, 1), abs=1e-6)


def test_best_columns_breaks_ties_by_position():
    columns, scores = best_columns(np.array([[0.2, 0.9, 0.2, 0.5, 0.2]]), 4)
    assert columns.tolist() == [[1, 3, 0, 2]]
    assert scores[0] == pytest.approx([0.9, 0.5, 0.2, 0.2])
