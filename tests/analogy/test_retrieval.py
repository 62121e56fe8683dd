import pytest

import wixkb
from wixkb import CaseLibrary, parse_case

PROBE = parse_case(
    """(Otter otter) (Furry otter) (Heron heron) (Feathered heron) (River river) (Cold river) (Fish fish)
    (livesBy otter river) (livesBy heron river)
    (cause (shares otter fish heron) (cause (trusts heron otter) (warns heron otter)))""",
    name="probe",
)
LOOK_ALIKE = parse_case(
    """(Otter o) (Furry o) (Heron h) (Feathered h) (River r) (Cold r) (Fish f) (livesBy o r) (livesBy h r)
    (cause (steals o f h) (avoids h o))""",
    name="look-alike",
)
ANALOGY = parse_case(
    """(Port port) (Busy port) (Island island) (Remote island) (Grain grain)
    (cause (shares port grain island) (cause (trusts island port) (warns island port)))""",
    name="analogy",
)
UNRELATED = parse_case("(orbits moon planet)", name="unrelated")


def test_mac_calls_the_look_alike_first_although_sme_prefers_the_analogy():
    library = CaseLibrary([UNRELATED, ANALOGY, LOOK_ALIKE], rules="analogy")
    assert [found.case.name for found in library.retrieve(PROBE, limit=1)] == ["look-alike"]
    analogy, look_alike = library.retrieve(PROBE)
    assert (analogy.case, look_alike.case) == (ANALOGY, LOOK_ALIKE)
    assert look_alike.mac_score > analogy.mac_score
    assert analogy.fac_score > 5 * look_alike.fac_score
    assert analogy.mapping.score > wixkb.match(LOOK_ALIKE, PROBE, rules="analogy")[0].score


def test_a_content_vector_counts_predicates():
    (found,) = CaseLibrary([parse_case("(on a b) (on b c) (Red a)")]).retrieve(parse_case("(on x y)"))
    assert found.mac_score == pytest.approx(2 / 5**0.5)


def test_at_most_three_remindings_and_a_margin_keeps_the_close_ones():
    library = CaseLibrary([LOOK_ALIKE, ANALOGY, PROBE, PROBE, LOOK_ALIKE])
    assert [found.position for found in library.retrieve(PROBE)] == [2, 3, 0]
    assert [found.position for found in library.retrieve(PROBE, margin=0.1)] == [2, 3]


def test_a_library_can_start_empty_and_grow():
    library = CaseLibrary()
    assert library.retrieve(PROBE) == []
    library.add(UNRELATED)
    assert library.retrieve(PROBE) == []
    library.add(ANALOGY)
    assert [found.case for found in library.retrieve(PROBE)] == [ANALOGY]
