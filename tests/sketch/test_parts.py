import math

import cv2
import numpy as np
import pytest

from tests.sketch.figures import DUMBBELL, FISH, arc, box, filled, ink, lines, page
from wixkb.cases.ontology import ontology
from wixkb.sketch.geometry.edges import trace
from wixkb.sketch.parts import (
    ATTRIBUTES,
    DEFAULT_ATTRIBUTES,
    MOST_PARTS,
    decompose,
    part_facts,
    select_attributes,
)
from wixkb.sketch.parts.level import PartLevel
from wixkb.sketch.parts.measures import measure
from wixkb.sketch.parts.segments import segment, smooth_outline
from wixkb.support.errors import WixkbError


def kinds(picture, **options):
    return [cycle.kind for cycle in decompose(ink(picture), **options).cycles]


def stated(picture, predicate):
    return [fact[1:] for fact in part_facts(decompose(ink(picture))) if fact[0] == predicate]


def outline(corners):
    contour = cv2.findContours(filled(corners), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0]
    return smooth_outline(contour[::-1, 0].astype(float), 140)


@pytest.mark.parametrize(
    ("strokes", "edges", "junctions"),
    [
        ([[(10, 10), (10, 150), (150, 150)]], 1, 0),
        ([arc(80, 80, 60)], 1, 0),
        ([[(10, 10), (150, 10)], [(80, 10), (80, 150)]], 3, 1),
        ([[(10, 10), (10, 150)], [(150, 10), (150, 150)], [(10, 80), (150, 80)]], 5, 2),
        ([arc(80, 50, 40), [(80, 90), (80, 150)]], 2, 1),
    ],
    ids=["L", "O", "T", "H", "lollipop"],
)
def test_ink_is_split_into_edges_at_junctions(strokes, edges, junctions):
    graph = trace(decompose(ink(lines(*strokes))).skeleton.pixels)
    assert (len(graph.lines()), len(graph.junctions())) == (edges, junctions)


HASTY_BOXES = {
    "gap at a corner": [[(22, 10), (150, 10), (150, 150), (10, 150), (10, 20)]],
    "gap in a side": [[(88, 10), (150, 10), (150, 150), (10, 150), (10, 10), (74, 10)]],
    "ends that pass": [[(70, 10), (150, 10), (150, 150), (10, 150), (10, 20), (84, 20)]],
    "four strokes": [[(14, 10), (146, 10)], [(150, 15), (150, 145)], [(146, 150), (14, 150)], [(10, 145), (10, 15)]],
}


@pytest.mark.parametrize("name", HASTY_BOXES)
def test_a_hasty_box_has_its_hole(name):
    assert kinds(lines(*HASTY_BOXES[name])) == ["outline", "hole"]


@pytest.mark.parametrize("opening", [15, 25, 45, 90])
def test_a_c_stays_open(opening):
    assert kinds(lines(arc(80, 80, 65, start=opening, stop=360 - opening))) == ["outline"]


def test_overshoots_are_trimmed_and_a_real_tail_is_not():
    def free_ends(tail):
        crossed = lines([(40 - tail, 40), (150, 40), (150, 150), (40, 150), (40, 40 - tail)])
        return np.count_nonzero(trace(decompose(ink(crossed)).skeleton.pixels).points[:, 2] == 1)

    assert (free_ends(8), free_ends(35)) == (0, 2)


def test_separate_marks_stay_separate():
    assert kinds(lines([(80, 22), (80, 150)], [(80, 13), (80, 14)])) == ["outline", "outline"]
    assert kinds(lines([(10, 70), (150, 70)], [(10, 84), (150, 84)])) == ["outline", "outline"]


def test_cycles_nest_in_a_tree():
    face = decompose(ink(lines(arc(80, 80, 70), arc(55, 60, 14), arc(105, 60, 12), [(55, 115), (105, 115)])))
    (head,) = face.children_of(None)
    (inside,) = face.children_of(head)
    assert (head.kind, inside.kind) == ("outline", "hole")
    assert sorted(len(face.children_of(feature)) for feature in face.children_of(inside)) == [0, 1, 1]


@pytest.mark.parametrize("side", [20, 160])
def test_polygons_are_in_the_inks_pixels(side):
    ring = ink(cv2.resize(lines(arc(80, 80, 60), pen=12), (side, side), interpolation=cv2.INTER_AREA))
    outer, hole = decompose(ring).cycles
    middle = (np.array(ring.shape[::-1]) - 1) / 2
    assert (hole.measures.x, hole.measures.y) == pytest.approx(middle, abs=0.7)
    radii = np.hypot(*(np.vstack([outer.polygon, hole.polygon]) - middle).T)
    assert radii.mean() == pytest.approx(60 * side / 160, rel=0.05)


def test_the_pen_makes_no_difference():
    thin, thick = (part_facts(decompose(ink(lines(arc(80, 50, 36), [(80, 86), (80, 150)], pen=pen)))) for pen in (2, 9))
    assert thin == thick


def test_closed_only_leaves_out_open_edges():
    balloon = lines(arc(80, 45, 35), [(80, 80), (80, 150)], [(130, 100), (130, 150)])
    assert kinds(balloon).count("outline") == 2
    closed = decompose(ink(balloon), closed_only=True)
    assert [part.kind for part in closed.parts] == ["outline", "hole"]
    assert closed.parts[0].measures.eccentricity < 0.1
    assert kinds(lines([(10, 10), (150, 150)]), closed_only=True) == ["outline"]


def test_a_filled_shape_keeps_its_outline():
    (triangle,) = decompose(ink(filled([(80, 10), (150, 140), (10, 140)]))).parts
    assert triangle.filled
    assert triangle.measures.area == pytest.approx(140 * 130 / 2, rel=0.06)
    assert not decompose(ink(lines(arc(80, 80, 60), pen=14))).parts[0].filled


def test_the_medial_axis_of_a_rectangle_is_its_middle_line_and_four_diagonals():
    x, y = segment(outline(box(10, 60, 150, 100))).medial_axis.T
    assert np.abs(y[(x > 35) & (x < 125)] - 80).max() < 1
    assert np.abs(np.abs(y[x < 28] - 80) - (30 - x[x < 28])).max() < 2.5


def test_closures_cut_a_dumbbell_at_its_neck():
    cut = segment(outline(DUMBBELL))
    assert sorted(cut.closures[:, :, 0].mean(axis=1)) == pytest.approx([66, 94], abs=4)
    assert sorted(measure(piece).x for piece in cut.segments) == pytest.approx([37, 80, 123], abs=4)
    assert sum(measure(piece).area for piece in cut.segments) == pytest.approx(measure(outline(DUMBBELL)).area)


def waisted(half_height, depth):
    top = [(10, 80 - half_height), (80, 80 - half_height + depth), (150, 80 - half_height)]
    return outline([*top, *((x, 160 - y) for x, y in reversed(top))])


def test_a_closure_needs_a_concave_point_that_is_sharp_enough():
    assert len(segment(outline(arc(80, 80, 70, 20))).closures) == 0
    assert len(segment(waisted(20, 7)).closures) == 0  # Angles of 2.94: the mean would do, but neither is below 2.85.
    assert len(segment(waisted(25, 16)).closures) == 1


def test_a_closure_needs_a_small_mean_angle():
    def arch(outer):
        return outline([*arc(80, 80, outer, start=180), *arc(80, 80, 40, start=180)[::-1]])

    # A thin arch is nearly as convex outside as it is concave inside.
    assert [len(segment(arch(outer)).closures) > 0 for outer in (44, 79)] == [False, True]


def test_a_closure_is_shorter_than_a_sixth_of_the_perimeter():
    def cut_at_the_waist(half_height):
        return any(np.abs(ends[:, 0] - 80).max() < 5 for ends in segment(waisted(half_height, 16)).closures)

    assert (cut_at_the_waist(40), cut_at_the_waist(70)) == (True, False)


def test_closures_keep_a_twentieth_of_the_perimeter_apart():
    def notched(*places):
        top = [(10, 60), *(p for x in places for p in ((x - 4, 60), (x, 66), (x + 4, 60))), (150, 60)]
        return outline([*top, *((x, 160 - y) for x, y in reversed(top))])

    assert [len(segment(notched(*places)).closures) for places in ((55, 105), (76, 84))] == [2, 1]


def test_a_small_segment_is_dropped_unless_it_joins_two_others():
    def knobbed(length):
        return outline([(10, 10), (120, 10), (120, 74), (length, 74), (length, 86), (120, 86), (120, 150), (10, 150)])

    assert [(len(cut.closures), len(cut.segments)) for cut in map(segment, map(knobbed, (138, 158)))] == [
        (1, 1),
        (1, 2),
    ]
    thin_neck = [
        ({60: 50, 66: 52, 94: 108, 100: 110}.get(x, x), {72: 79, 88: 81, 50: 5, 110: 155}[y]) for x, y in DUMBBELL
    ]
    areas = sorted(measure(piece).area for piece in segment(outline(thin_neck)).segments)
    assert len(areas) == 3
    assert areas[0] < 0.02 * sum(areas)


def test_measures_agree_with_geometry():
    ellipse = measure(outline(arc(80, 80, 70, 35, angle=-30)))
    assert (ellipse.area, ellipse.orientation) == pytest.approx((math.pi * 70 * 35, 30), rel=0.03)
    assert (ellipse.convexity, ellipse.solidity, ellipse.compactness) == pytest.approx((1, 1, 0.84), abs=0.01)
    assert ellipse.ellipsity < 0.06 < 0.2 < ellipse.circularity
    corner = measure(outline([(10, 10), (80, 10), (80, 80), (150, 80), (150, 150), (10, 150)]))
    assert (corner.solidity, corner.convexity) == pytest.approx((6 / 7, (6 + math.sqrt(2)) / 8), abs=0.02)


STAR = [
    (80 + r * math.sin(k * math.pi / 7), 80 - r * math.cos(k * math.pi / 7)) for k, r in enumerate([75, 20] * 7 + [75])
]
SHAPES = {
    "circle": arc(80, 80, 70),
    "oval": arc(80, 80, 70, 32),
    "square": box(10, 10, 150, 150),
    "star": STAR,
    "arch": arc(80, 120, 70, start=180, stop=360),
    "fish": FISH,
    "cross": [
        (80 + 22 * x, 80 + 22 * y)
        for x, y in [
            (-1, -3),
            (1, -3),
            (1, -1),
            (3, -1),
            (3, 1),
            (1, 1),
            (1, 3),
            (-1, 3),
            (-1, 1),
            (-3, 1),
            (-3, -1),
            (-1, -1),
            (-1, -3),
        ]
    ],
    "level": [(10, 80), (150, 84)],
    "upright": [(80, 10), (84, 150)],
    "rising": [(10, 150), (150, 10)],
    "falling": [(10, 10), (150, 150)],
}


@pytest.mark.parametrize(
    ("attribute", "expected"),
    [
        ("eccentricity", {"circle": "Low", "oval": "Medium", "level": "High"}),
        ("compactness", {"arch": "Low", "cross": "Medium", "circle": "High"}),
        ("circularity", {"level": "Low", "square": "Medium", "circle": "High"}),
        ("ellipsity", {"arch": "Low", "square": "Medium", "oval": "High"}),
        ("convexity", {"star": "Low", "fish": "Medium", "square": "High"}),
        ("solidity", {"arch": "Low", "cross": "Medium", "square": "High"}),
        ("orientation", {"level": "Horizontal", "upright": "Vertical", "rising": "Rising", "falling": "Falling"}),
    ],
)
def test_attributes_are_qualitative(attribute, expected):
    for shape, value in expected.items():
        facts = part_facts(decompose(ink(lines(SHAPES[shape]))), [attribute])
        assert ("isa", "EdgeCycle-1", value + attribute.title()) in facts, shape


def test_a_round_part_has_no_orientation():
    assert not any("Orientation" in fact[2] for fact in part_facts(decompose(ink(lines(SHAPES["circle"])))))


def test_area_size_is_a_share_of_the_whole():
    facts = part_facts(decompose(ink(lines(box(10, 10, 150, 150), [(100, 10), (100, 150)], [(100, 40), (150, 40)]))))
    assert [fact[2] for fact in facts if "AreaSize" in fact[2]] == [
        f"{size}AreaSize" for size in ("Large", "Large", "Medium", "Small")
    ]


def test_an_unknown_attribute_is_refused():
    with pytest.raises(WixkbError, match=r"'colour'.*solidity"):
        PartLevel(("colour",)).view(ink(lines(FISH)))


def test_segments_connect_via_their_closure_edge():
    tail, body = sorted(decompose(ink(filled(FISH))).parts[1:], key=lambda part: part.measures.x)
    assert stated(filled(FISH), "segmentsConnectToViaEdge") == [(("ClosureEdgeFn", tail.name), body.name)]
    assert stated(filled(FISH), "joinsAtRight") == stated(filled(FISH), "leftOf") == [(tail.name, body.name)]
    assert stated(filled(FISH), "joinsAtLeft") == [(body.name, tail.name)]
    assert stated(filled(FISH), "inLeftOf") == [(tail.name, "EdgeCycle-1")]


def test_positions_hold_among_siblings_only():
    eight = lines(box(40, 10, 120, 150), [(40, 60), (120, 60)])
    assert (stated(eight, "above"), stated(eight, "leftOf")) == ([("EdgeCycle-3", "EdgeCycle-2")], [])
    assert (stated(eight.T, "leftOf"), stated(eight.T, "above")) == ([("EdgeCycle-3", "EdgeCycle-2")], [])
    assert stated(eight, "inTopOf") == [("EdgeCycle-3", "EdgeCycle-1")]
    nested = lines(box(10, 10, 90, 150), [(30, 30), (70, 30)], [(130, 10), (130, 150)])
    names = {part.name: part for part in decompose(ink(nested)).parts}
    assert [names[name].parent for pair in stated(nested, "leftOf") for name in pair] == [None, None]


def test_rcc8_relates_child_cycles_to_segments():
    def relations(picture):
        parts = decompose(ink(picture))
        names = {part.name: part for part in parts.parts}
        facts = [fact for fact in part_facts(parts) if fact[0].startswith("rcc8")]
        return {(fact[0], names[fact[1]].kind, "left" if names[fact[2]].measures.x < 35 else "right") for fact in facts}

    across = {("rcc8-PO", "hole", "left"), ("rcc8-PO", "hole", "right")}
    assert relations(lines(FISH, [(125, 70), (126, 70)], pen=5)) == {*across, ("rcc8-NTPP", "outline", "right")}
    walled = relations(lines(FISH, [(40, 66), (40, 94)]))
    assert {("rcc8-TPP", "hole", "left"), ("rcc8-TPP", "hole", "right")} <= walled
    assert {relation for relation, *_ in walled} == {"rcc8-TPP", "rcc8-EC"}


def awkward_inks():
    random = np.random.default_rng(0)
    yield from (np.full(shape, 255, np.uint8) for shape in [(1, 1), (1, 188), (188, 1), (2, 2), (188, 188)])
    yield np.indices((188, 188)).sum(axis=0).astype(np.uint8) % 2 * 255
    yield lines(*(arc(80, 80, radius) for radius in range(3, 80, 4)), pen=1)
    yield lines(*(np.array(FISH) / 5 + place for place in np.mgrid[0:130:32, 0:130:32].reshape(2, -1).T), pen=1)
    for _ in range(60):
        yield (random.random(random.integers(3, 188, 2)) < random.uniform(0.2, 0.9)).astype(np.uint8) * 255
        yield lines(*random.integers(0, 160, (random.integers(1, 9), 5, 2)), pen=int(random.integers(1, 12)))


@pytest.mark.parametrize("closed_only", [False, True])
def test_any_ink_gives_a_bounded_case_of_declared_terms(closed_only):
    for picture in awkward_inks():
        parts = decompose(np.pad(picture, 2), closed_only=closed_only)
        assert 1 <= len(parts.parts) <= MOST_PARTS
        assert np.isfinite([part.measures for part in parts.parts]).all()
        case = PartLevel(ATTRIBUTES, closed_only, strips_texture=False).view(np.pad(picture, 2)).case
        assert case.entities == tuple(part.name for part in parts.parts)
        assert all(predicate.name in ontology() for predicate in case.predicates)


def test_the_largest_cycles_are_the_ones_kept():
    crowd = page()
    for x, y in np.mgrid[10:160:14, 110:160:14].reshape(2, -1).T.tolist():
        cv2.circle(crowd, (x, y), 2, 255, -1)
    assert kinds(lines(box(10, 10, 150, 90), on=crowd))[:3] == ["outline", "hole", "outline"]


def test_greedy_selection_starts_with_the_attribute_that_tells_the_labels_apart():
    def first_choice(*classes):
        parts = [decompose(ink(lines(stroke))) for strokes in classes for stroke in strokes]
        chosen = select_attributes(parts, [label for label, strokes in enumerate(classes) for _ in strokes])
        assert len(set(chosen)) == 5
        return chosen[0]

    level, upright = ([arc(80, 80, 70, height, angle=angle) for height in range(15, 45, 3)] for angle in (0, 90))
    assert first_choice(level, upright) == "orientation"
    boxes = [box(10, 80 - height, 150, 80 + height) for height in range(24, 44, 3)]
    assert first_choice(level[3:], boxes) == "ellipsity"


def test_selection_without_evidence_keeps_the_default():
    parts = [decompose(ink(lines(stroke))) for stroke in SHAPES.values()]
    assert select_attributes(parts, list(SHAPES)) == DEFAULT_ATTRIBUTES
    assert select_attributes(parts, ["same"] * len(parts)) == DEFAULT_ATTRIBUTES
    assert select_attributes([], []) == DEFAULT_ATTRIBUTES
