"""Sharing the labels' scores out among the parts of the probe, so that the shares add up to them.

A score is a sum of terms, one for each reminding. Each term is divided as its mapping's score is, among the things that
the mapping pairs. This is an estimate: a term also rests on content vectors, which have no parts.
"""

from collections.abc import Callable

import numpy as np

from wixkb.analogy.prolog.rules import Rules
from wixkb.analogy.sme.layout import Floats, Ids
from wixkb.cases import Case
from wixkb.learning.evidence import Evidence


def part_scores(evidence: Evidence, worths_of: Callable[[Case, Case, Ids, Rules], Floats]) -> Floats:
    """Return what each part (rows) adds to each label's score (columns), given the parts' worths in one mapping."""
    cases, probe = evidence.library.cases, evidence.view.case
    alignments = zip(evidence.entries, evidence.alignments(evidence.entries), strict=True)
    worths = np.column_stack([worths_of(cases[entry], probe, each.pairs, cases.rules) for entry, each in alignments])
    worths = np.where(worths.any(axis=0), worths, 1.0)  # A mapping that is worth nothing is shared equally.
    return worths / worths.sum(axis=0) @ evidence.terms
