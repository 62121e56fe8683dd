"""How well each label does when its examples are left out one at a time, and which examples look mislabelled."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from wixkb.analogy.generalization import Generalization
from wixkb.learning.calibration import probabilities
from wixkb.learning.example import Example
from wixkb.learning.memory import Memory
from wixkb.learning.recognizer import Recognizer
from wixkb.learning.shelf import by_label

MOST_REVIEWED = 3000

_FEWEST_TO_SUSPECT = 3
_SUSPICIOUS = 5
"""An example looks mislabelled when another label is so many times as probable as its own."""


class Suspect(NamedTuple):
    example: str
    looks_like: str
    probability: float


class LabelReview(NamedTuple):
    tested: int
    right: int
    confused_with: dict[str, int]
    """The commonest first."""
    suspects: list[Suspect]
    """The most doubtful first."""


def review(memory: Memory, examples: Sequence[Example]) -> dict[str, LabelReview]:
    """Test the labels that have two examples or more. No generalisation is used, since it remembers its members."""
    in_turn = [each for each in chain(*zip_longest(*by_label(examples).values())) if each is not None]
    groups = by_label(sample := in_turn[: max(MOST_REVIEWED, 2 * len(memory.pools))])
    tested = [example for example in sample if len(groups[example.label]) > 1]
    if len(groups) < 2 or not tested:
        return {}
    cases = dict(zip(sample, memory.settings.cases_of(sample), strict=True))
    pools = {label: [Generalization.of(cases[example]) for example in own] for label, own in groups.items()}
    recognizer = Recognizer(pools, memory.settings)
    judgements, truth = recognizer.judge_left_out(tested, [cases[example] for example in tested])
    distributions = probabilities(judgements.scores, memory.settings.inverse_temperature)
    answers: dict[str, Counter[str]] = {example.label: Counter() for example in tested}
    suspects: dict[str, list[Suspect]] = {label: [] for label in answers}
    for example, own, found in zip(tested, truth, distributions, strict=True):
        answer = recognizer.library.labels[found.argmax()]
        answers[example.label][answer] += 1
        if len(groups[example.label]) >= _FEWEST_TO_SUSPECT and found.max() > _SUSPICIOUS * found[own]:
            suspects[example.label].append(Suspect(example.id, answer, float(found.max())))
    return {
        label: LabelReview(
            counts.total(),
            counts[label],
            {other: count for other, count in counts.most_common() if other != label},
            sorted(suspects[label], key=lambda suspect: -suspect.probability),
        )
        for label, counts in answers.items()
    }
