"""Sharing a label's score out among the parts of the probe, so that the shares add up to it.

A score is a weighted sum over remindings. Each one's term is divided as its mapping's score is, among the things that
it pairs.
"""

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.prolog.rules import Rules
from wixkb.analogy.sme.mapping import Mapping
from wixkb.cases import Case, PackedAttributes
from wixkb.explaining.figures import Figure
from wixkb.learning.recognizer import Recognizer, Weighing
from wixkb.learning.weighing import closeness
from wixkb.sketch.encoder import Fragments

Floats = NDArray[np.float64]


def section_scores(recognizer: Recognizer, weighing: Weighing, fragments: Fragments, figure: Figure) -> Floats:
    """Return what each section of a drawing adds to each label's score: a row per section."""
    entries, labels = weighing.entries[0], np.eye(len(recognizer.labels))
    weights = recognizer.scales.mix(entries[None], labels[recognizer.label_numbers[entries]][None])[0]
    terms = weights * recognizer.balance * closeness(weighing.similarities[0])[:, None]
    rules, worths = recognizer.library.rules, np.zeros((len(figure.sections), len(entries)))
    alignments = recognizer.library.alignments(fragments.case, entries.tolist())
    for column, (entry, (*_, pairs)) in enumerate(zip(entries, alignments, strict=True)):
        shared = _shared_worths(recognizer.library[entry], fragments.case, pairs, rules)
        worths[:, column] = np.bincount(figure.owners[pairs[:, 1]], shared, len(worths))
    return _as_shares(worths) @ terms


def likenesses(base: Case, probe: Case, pairs: NDArray[np.int32], rules: Rules) -> Floats:
    """Return the share of their facts that the two fragments of each pair have in common."""
    ours, theirs = (
        _shared_worths(case, case, pairs[:, [side, side]], rules) for side, case in enumerate((base, probe))
    )
    return 2 * _shared_worths(base, probe, pairs, rules) / np.maximum(ours + theirs, 1e-12)


def entity_shares(mapping: Mapping) -> Floats:
    """Return the share of a mapping's score that each of the target's entities has, by the facts that are about it."""
    target, worths = mapping.target, _item_worths(mapping)
    for item, (_, *arguments) in reversed([*enumerate(target.expressions(), len(target.entities))]):
        np.add.at(worths, arguments, worths[item] / max(len(arguments), 1))
    return _as_shares(worths[: len(target.entities)])


def fact_shares(mapping: Mapping) -> Floats:
    """Return the share of a mapping's score that each of the target's roots has, with all that is nested in it."""
    target, worths = mapping.target, _item_worths(mapping)
    holders = np.bincount(target.arguments, minlength=len(worths))
    for item, (_, *arguments) in enumerate(target.expressions(), len(target.entities)):
        worths[item] += (worths[arguments] / holders[arguments]).sum()
    return _as_shares(worths[target.roots])


def _item_worths(mapping: Mapping) -> Floats:
    numbers = {text: item for item, text in enumerate(mapping.target.texts)}
    worths = np.zeros(len(mapping.target.texts))
    for _, target, worth, *_ in (premise.items for premise in mapping.explain_score().premises):
        worths[numbers[target]] = float(worth)
    return worths


def _shared_worths(base: Case, probe: Case, pairs: NDArray[np.int32], rules: Rules) -> Floats:
    assert base.attributes is not None and probe.attributes is not None
    common = base.attributes.bits[pairs[:, 0]] & probe.attributes.bits[pairs[:, 1]]
    return PackedAttributes(base.attributes.scheme, common).unpacked() @ rules.attribute_worths(base.attributes.scheme)


def _as_shares(amounts: Floats) -> Floats:
    """Scale each column to add up to 1. One that has nothing is shared equally."""
    amounts = np.where(amounts.any(axis=0), amounts, 1.0)
    return amounts / amounts.sum(axis=0)
