"""The quick merge is SME: its mappings pass Prolog's check, with the score that Prolog gives them."""

import shutil

import numpy as np
import pytest

import wixkb
from tests.drawings import TWINS, draw, examples
from wixkb.analogy.macfac import CaseLibrary, best_columns
from wixkb.analogy.sme.quick.attribute_merge import are_flat
from wixkb.cases import AttributeScheme, Case, PackedAttributes, Predicate
from wixkb.ink import to_drawing
from wixkb.sketch.encoder import Encoder
from wixkb.support.resources import resource_folder

SCHEME = AttributeScheme(tuple(f"Kind{number}" for number in range(70)), stated=70)


def random_case(rng):
    size = int(rng.integers(2, 40))
    links = {(int(rng.integers(2)), *rng.choice(size, 2, replace=False).tolist()) for _ in range(2 * size)}
    names = tuple(f"e{number}" for number in range(size))
    case = Case.from_expressions("random", names, (Predicate("near"), Predicate("over")), sorted(links))
    bits = PackedAttributes.pack(SCHEME, rng.random((size, 70)) < 0.08)
    return Case(**{**vars(case), "attributes": bits})


def sketch(strokes, **style):
    return Encoder().for_matching(to_drawing(draw(strokes, **style)).ink)


@pytest.mark.parametrize("seed", range(12))
def test_prolog_accepts_every_quick_mapping_and_gives_it_the_same_score(seed):
    rng = np.random.default_rng(seed)
    base, target = random_case(rng), random_case(rng)
    assert are_flat([base, target])
    (quick,) = CaseLibrary([base]).alignments(target, [0])
    checked = wixkb.check_mapping(base, target, quick.pairs)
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
    assert dict(CaseLibrary([base]).alignments(target, [0])[0].pairs.tolist()) == expected


def test_a_sketch_match_is_scored_as_prolog_scores_it():
    base, target = sketch(TWINS["b"]), sketch(TWINS["6"])
    (reminding,) = CaseLibrary([base]).retrieve(target)
    assert wixkb.check_mapping(base, target, reminding.pairs).normalized_score == pytest.approx(reminding.fac_score)
    assert reminding.mapping.normalized_score >= reminding.fac_score - 0.02


def test_editing_a_copy_of_the_rules_changes_a_sketch_match(tmp_path, monkeypatch):
    base, target = sketch(TWINS["b"]), sketch(TWINS["6"])
    before = CaseLibrary([base]).retrieve(target)[0].fac_score
    rules = shutil.copytree(resource_folder("rules"), tmp_path / "rules")
    default = rules / "sets" / "literal-similarity.pl"
    usual = "local_score(Base, Target, 0.0005) :-"
    headings_matter = "local_score(Base, _, 0.05) :- predicate(Base, Name), sub_atom(Name, 0, _, _, 'Heading').\n"
    default.write_text(default.read_text().replace(usual, headings_matter + usual))
    monkeypatch.setenv("WIXKB_RULES_DIR", str(rules))
    (after,) = CaseLibrary([base]).retrieve(target)
    assert abs(after.fac_score - before) > 0.02
    assert wixkb.check_mapping(base, target, after.pairs).normalized_score == pytest.approx(after.fac_score)


def test_batches_and_remembered_pairs_give_the_scores_of_single_matches():
    cases = [Encoder().for_matching(to_drawing(picture).ink) for picture in examples(TWINS, 1)[0]]
    library, everyone = CaseLibrary(cases), np.arange(len(cases))
    singly = np.array([[each.normalized_score for each in library.alignments(probe, everyone)] for probe in cases])
    assert library.similarities(cases, np.tile(everyone, (len(cases), 1))) == pytest.approx(singly)
    for _ in range(2):
        assert np.triu(library.mutual_similarities(everyone[None])[0], 1) == pytest.approx(np.triu(singly, 1), abs=1e-6)


def test_best_columns_breaks_ties_by_position():
    columns, scores = best_columns(np.array([[0.2, 0.9, 0.2, 0.5, 0.2]]), 4)
    assert columns.tolist() == [[1, 3, 0, 2]]
    assert scores[0] == pytest.approx([0.9, 0.5, 0.2, 0.2])
