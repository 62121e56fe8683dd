"""Testing a recogniser on a capped sample of its own examples, each left out in turn."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from wixkb.cases import Case
from wixkb.learning.example import Example
from wixkb.learning.kernel_ridge import Rows
from wixkb.learning.recognizer import Judgements, Recognizer
from wixkb.support.threads import batched, on_all_cores


def by_label(examples: Iterable[Example]) -> dict[str, list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[example.label].append(example)
    return dict(groups)


def spread_sample(examples: Sequence[Example], size: int) -> list[Example]:
    """Return at most `size` examples, in about equal numbers from each label, or ten each from some of the labels."""
    groups = by_label(examples).values()
    each = max(10, size // max(1, len(groups)))
    fullest_first = sorted(groups, key=lambda group: (-min(len(group), each), group[0].id))
    return [example for group in fullest_first for example in group[:: max(1, len(group) // each)][:each]][:size]


def judged_left_out(
    recognizer: Recognizer, sample: Sequence[Example], cases: Sequence[Case]
) -> tuple[Judgements, Rows]:
    """Return how each example is judged without the item that holds it, and the number of its true label."""
    batches = on_all_cores(lambda batch: recognizer.judge(batch, left_out=True), batched(cases, 25))
    numbers = {label: number for number, label in enumerate(recognizer.library.labels)}
    truth = np.array([numbers[example.label] for example in sample])
    return Judgements(*map(np.concatenate, zip(*batches, strict=True))), truth
