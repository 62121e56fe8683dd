"""Self-scores, and scores as a share of them."""

from typing import Literal

from wixkb.analogy.prolog.rules import RulesSource, load_rules
from wixkb.analogy.sme.layout import structure_self_score
from wixkb.analogy.sme.packed import packs_cleanly
from wixkb.cases import Case
from wixkb.support.errors import WixkbError

Normalization = Literal["mean", "base", "target", "larger"]


def self_score(case: Case, rules: RulesSource = None) -> float:
    """Return the score of pairing each item of a case with itself, leaving out the facts that the rules ignore."""
    rules = load_rules(rules)
    table = rules.table()
    score = table.self_scores.get(case)
    if score is None:
        if case.attributes is None or not packs_cleanly(case):
            score = structure_self_score(case.unpacked(), table)
        else:
            attributes = case.attributes.unpacked().sum(axis=0) @ rules.attribute_worths(case.attributes.scheme)
            score = structure_self_score(case, table) + float(attributes)
        table.self_scores[case] = score
    return score


def normalize(score: float, base: float, target: float, by: Normalization = "mean") -> float:
    """Return `score` as a share of the self-scores `base` and `target`.

    >>> normalize(3.0, 4.0, 8.0), normalize(3.0, 4.0, 8.0, "base")
    (0.5, 0.75)
    """
    wholes = {"mean": (base + target) / 2, "base": base, "target": target, "larger": max(base, target)}
    if by not in wholes:
        raise WixkbError(f"Scores cannot be normalised by {by!r}. Use one of {', '.join(wholes)}.")
    return min(score / wholes[by], 1.0) if wholes[by] else 0.0  # Sums in another order may differ in the last digit.
