from collections import Counter

import cv2
import numpy as np
import pytest

from tests.drawings import OUTLINES, PLAIN, TWINS, draw
from wixkb import CaseLibrary
from wixkb.cases.ontology import ontology
from wixkb.ink import to_drawing
from wixkb.learning.levels import describe
from wixkb.learning.options import Options
from wixkb.learning.recipes import recipe_for
from wixkb.sketch.fragments.families import DETAILS, families
from wixkb.sketch.fragments.level import FragmentLevel
from wixkb.sketch.fragments.normalization import POSES
from wixkb.sketch.fragments.variations import variations


def fragments(drawn, pose="upright", **options):
    return FragmentLevel(pose, **options).view(drawn).case


def whole(drawn, pose="upright"):
    return describe(recipe_for("drawing", Options(pose=pose)), drawn).whole()


def ink(strokes, **style):
    return to_drawing(draw(strokes, **style)).ink


def similarity(first, second):
    return CaseLibrary([first]).retrieve(second)[0].fac_score


def stated(case):
    facts = {entity: set() for entity in case.entities}
    for predicate, entity, *_ in case.facts():
        facts[entity].add(predicate)
    return list(facts.values())


def test_a_level_line_runs_right_along_its_top_and_left_along_its_bottom_with_a_tip_at_each_end():
    pieces = stated(fragments(ink(PLAIN["minus"])))
    counts = Counter(predicate for facts in pieces for predicate in facts)
    assert counts["InRow2"] == counts["nextFragment"] == len(pieces)
    assert min(counts["Heading0"], counts["Heading4"]) > 0.4 * len(pieces)
    assert all(
        facts & {"InColumn0", "InColumn1", "InColumn3", "InColumn4"} for facts in pieces if "Bending2" not in facts
    )


def test_a_ring_has_an_outline_and_a_hole_and_a_disc_only_an_outline():
    def families_of(case):
        return {predicate.rstrip("0123456789") for predicate, *_ in case.facts(derived=True)}

    assert {"OnOutlineSized", "OnHoleSized"} <= families_of(fragments(ink(PLAIN["ring"])))
    assert "OnHoleSized" not in families_of(fragments(ink(PLAIN["ring"], filled=True)))


def test_size_and_pen_width_make_little_difference():
    usual = fragments(ink(TWINS["b"]))
    for style in ({"size": 40, "pen": 3}, {"size": 700, "pen": 1}, {"size": 200, "pen": 22}):
        assert similarity(usual, fragments(ink(TWINS["b"], **style))) > 0.78
    assert similarity(usual, fragments(ink(TWINS["q"]))) < 0.65


def test_only_the_unslanted_pose_takes_out_slant():
    leaning = [np.array(stroke) @ [[1, 0], [-0.4, 1]] + (0.2, 0) for stroke in PLAIN["Y"]]
    unslanted, upright = (
        similarity(fragments(ink(PLAIN["Y"]), pose), fragments(ink(leaning), pose)) for pose in ("unslanted", "upright")
    )
    assert unslanted > upright + 0.1


@pytest.mark.parametrize("detail", DETAILS)
def test_renaming_attributes_is_mirroring_and_turning_the_picture(detail):
    drawn, every = ink(TWINS["b"]), variations(mirror=True, turn=True)
    library = CaseLibrary(variation.of_case(fragments(drawn, detail=detail)) for variation in every)
    for position, variation in enumerate(every):
        best = library.retrieve(fragments(variation.of_picture(drawn).copy(), detail=detail))[0]
        assert best.position == position
        assert best.fac_score > 0.8
        assert best.mac_score > 0.98


@pytest.mark.parametrize("pose", POSES)
def test_a_dot_a_one_pixel_line_and_a_hairline_ring_on_a_large_page_all_encode(pose):
    pages = np.full((3, 2000, 3000), 255, np.uint8)
    pages[0, 700, 900] = 0
    pages[1, 700, 200:2800] = 0
    cv2.circle(pages[2], (1500, 1000), 900, 0, 1)
    dot, line, ring = (whole(to_drawing(page).ink, pose) for page in pages)
    assert min(len(case.entities) for case in (dot, line, ring)) > 10
    assert "Hole" in {predicate for predicate, *_ in ring.facts()}


def test_specks_alone_still_give_fragments():
    specks = np.zeros((190, 190), np.uint8)
    specks[2:-2:9, 2:-2:9] = 255
    assert len(FragmentLevel().view(specks).case.entities) == 48


def test_the_whole_case_links_each_fragment_to_the_part_that_it_lies_on():
    case = whole(ink([*OUTLINES["rectangle"], np.array(OUTLINES["ellipse"][0]) * 0.3 + 0.35]))
    lying_on = {fragment: part for predicate, fragment, *part in case.facts() if predicate == "fragmentOf"}
    assert len(lying_on) == 48
    assert len({part for (part,) in lying_on.values()}) == 4
    assert len(case.to_rdf(derived=True)) > 5 * len(case.to_rdf()) > 1000


@pytest.mark.parametrize("detail", DETAILS)
def test_every_attribute_is_declared_in_the_ontology(detail):
    assert {ontology()[name].kind for name in families(detail).scheme.names} == {"attribute"}
