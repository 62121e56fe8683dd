"""A name that both cases share prefers itself. The preference guides the search, and is no part of a score."""

import numpy as np

from wixkb.analogy.prolog.rules import Rules
from wixkb.analogy.sme.general.network import NO_ATTRIBUTES
from wixkb.analogy.sme.general.search import Solution
from wixkb.analogy.sme.layout import Floats
from wixkb.analogy.sme.scores import self_score
from wixkb.cases import Case

_PREFERENCE = 0.1
"""As a share of what a fact is worth, so that structure still comes first."""


def self_preferences(base: Case, target: Case, rules: Rules) -> Floats:
    """Return what pairing each base entity with each target entity adds."""
    if not (shared := base.constants & target.constants):
        return NO_ATTRIBUTES
    columns = {name: column for column, name in enumerate(target.entities)}
    rows = [row for row, name in enumerate(base.entities) if name in shared]
    worths = np.zeros((len(base.entities), len(target.entities)))
    worths[rows, [columns[base.entities[row]] for row in rows]] = (
        _PREFERENCE * self_score(base, rules) / len(base.heads)
    )
    return worths


def without_preferences(found: Solution, base: Case, preferences: Floats) -> Solution:
    """Take them out of the score, and drop the pairs that rest on nothing else."""
    if preferences is NO_ATTRIBUTES:
        return found
    partners, count = found.partners.copy(), len(base.entities)
    paired = np.flatnonzero(partners[:count] >= 0)
    score = found.score - float(preferences[paired, partners[paired]].sum())
    is_mapped = partners[count : count + len(base.heads)] >= 0
    partners[np.setdiff1d(paired, base.arguments[np.repeat(is_mapped, np.diff(base.offsets))])] = -1
    return Solution(score, partners)
