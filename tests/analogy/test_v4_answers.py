"""Answers of Northwestern's SME v4 that need no data from outside the checkout.

Each pair of stories has the very structure of a pair that v4 was run on. SME is blind to names, so v4's scores hold for
them as they are, and its correspondences and inferences once renamed.
"""

import pytest

from wixkb import match, parse_case, read_vocabulary
from wixkb.analogy.sme.scores import self_score

FUNCTIONS = ("rent", "acreage", "wage", "budget", "age", "accent")
RELATIONS = ("exceeds", "explains", "employs", "follows", "outbids", "differs")
ATTRIBUTES = ("coastal", "restless", "young", "late", "tall")
VOCABULARY = "\n".join(
    [
        *(f"(defpredicate {name} (thing) function)" for name in FUNCTIONS),
        *(f"(defpredicate {name} (thing thing) relation)" for name in RELATIONS),
        *(f"(defpredicate {name} (thing) attribute)" for name in ATTRIBUTES),
        "(defpredicate moves (from to what way) relation)",
        "(defpredicate together (thing thing) logical :n-ary? t :commutative? t)",
    ]
)
PAIRS = {
    "different functions pair, and a system outweighs attributes": {
        "base": """(explains (exceeds (rent city) (rent village)) (moves city village tenants railway))
            (exceeds (acreage city) (acreage village)) (coastal city) (restless tenants) (young tenants)""",
        "target": """(moves firm startup coders agency) (exceeds (wage firm) (wage startup))
            (restless firm) (young firm)""",
        "self_scores": (0.9055, 0.107),
        "score": 0.0926,
        "entities": {"city": "firm", "village": "startup", "tenants": "coders", "railway": "agency"},
        "inferences": [
            "(coastal firm)",
            "(exceeds (acreage firm) (acreage startup))",
            "(explains (exceeds (wage firm) (wage startup)) (moves firm startup coders agency))",
            "(restless coders)",
            "(young coders)",
        ],
        "reverse_inferences": ["(restless city)", "(young city)"],
    },
    "identical functions outweigh different ones": {
        "base": """(explains (together (exceeds (budget studio) (budget actor)) (employs studio actor))
                (follows actor studio))
            (exceeds (age studio) (age actor))
            (explains (outbids (budget studio) (budget actor)) (employs studio actor))""",
        "target": """(exceeds (budget club) (budget coach)) (follows coach club)
            (explains (differs (accent club) (accent coach)) (employs club coach))""",
        "self_scores": (6.806, 0.8285),
        "score": 0.0985,
        "entities": {"studio": "club", "actor": "coach"},
        "inferences": [
            "(exceeds (age club) (age coach))",
            "(explains (outbids (budget club) (budget coach)) (employs club coach))",
            "(explains (together (exceeds (budget club) (budget coach)) (employs club coach)) (follows coach club))",
        ],
        "reverse_inferences": ["(explains (differs (accent studio) (accent actor)) (employs studio actor))"],
    },
    "attributes settle the order of a commutative predicate's arguments": {
        "base": "(late ann) (tall bob) (together bob ann cy)",
        "target": "(late dee) (together eve dee fay) (tall fay)",
        "self_scores": (0.0215, 0.0215),
        "score": 0.0215,
        "entities": {"ann": "dee", "bob": "fay", "cy": "eve"},
        "inferences": [],
        "reverse_inferences": [],
    },
}


@pytest.mark.parametrize("pair", PAIRS.values(), ids=PAIRS)
def test_the_best_mapping_is_that_of_sme_v4(pair, tmp_path):
    (tmp_path / "stories.vcb").write_text(VOCABULARY)
    vocabulary = read_vocabulary(tmp_path / "stories.vcb")
    base, target = parse_case(pair["base"], vocabulary), parse_case(pair["target"], vocabulary)
    best = match(base, target)[0]
    assert (self_score(base), self_score(target)) == pytest.approx(pair["self_scores"], abs=1e-9)
    assert best.score == pytest.approx(pair["score"], abs=1e-9)
    assert dict(best.entities) == pair["entities"]
    assert (best.inferences, best.reverse_inferences) == (pair["inferences"], pair["reverse_inferences"])
