"""Going over a decision again, and keeping the working."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.retrieval import best_columns
from wixkb.cases import Case
from wixkb.errors import WixkbError
from wixkb.explaining.accounts import Account, Match, account_in_facts, account_in_parts
from wixkb.explaining.attribution import entity_shares, fact_shares, section_scores
from wixkb.explaining.explanation import Explanation, Standing
from wixkb.explaining.figures import figure_of, figure_of_item
from wixkb.explaining.findings import Contribution, Share
from wixkb.ink import Drawing
from wixkb.inputs import Subject, content_of
from wixkb.learning.calibration import answers
from wixkb.learning.example import Content, Example
from wixkb.learning.memory import Memory
from wixkb.learning.recognizer import Judgements

_TRIED = 8
"""How many of a label's items are matched to find its likest, when none of them came to mind."""


def explain(
    memory: Memory, subject: Subject, find_example: Callable[[str], Example], against: str | None = None
) -> Explanation:
    """Explain a memory's answer, against one of its labels or else the runner-up."""
    if against is not None and against not in memory.pools:
        raise WixkbError(f"The label {against!r} has no {memory.settings.kind}s to compare this with. Name another.")
    decision = _Decision(memory, content_of(subject), find_example)
    weighing, labels = decision.weighing, memory.recognizer.labels
    scores = weighing.scores[0]
    (answer,) = answers(Judgements(weighing.scores, weighing.similarities.max(axis=1)), memory.labels, memory.settings)
    if isinstance(subject, Drawing) and subject.is_photograph:
        answer = replace(answer, unsure=True)
    best = memory.labels.index(answer.label)
    others = sorted(set(range(len(labels))) - {best}, key=lambda label: (labels[label] != against, -scores[label]))
    rival = others[0] if others else None
    names, by_part = decision.part_scores(best, rival)
    margins = by_part[:, 0] - by_part[:, 1]
    order = np.argsort(-margins, kind="stable").tolist()
    contributions = [Contribution(names[part], float(by_part[part, 0]), float(margins[part])) for part in order]

    def standing(label: int) -> Standing:
        columns = decision.columns_of(label)
        shares = [decision.share(decision.entries[column], column) for column in columns]
        account = decision.account(label, order[0] if order else -1)
        return Standing(
            memory.labels[label], float(scores[label]), float(weighing.contrasts[0, label]), shares, account
        )

    return Explanation(
        answer, standing(best), None if rival is None else standing(rival), contributions, len(decision.entries)
    )


class _Decision:
    """A probe with its remindings. A column is a reminding's place in the weighing."""

    def __init__(self, memory: Memory, content: Content, find_example: Callable[[str], Example]) -> None:
        self.memory, self.find_example, settings = memory, find_example, memory.settings
        self.figure = self.fragments = None
        if not isinstance(content, Case):
            self.fragments = settings.encoder.fragments(content) if settings.uses_fragments else None
            self.figure = figure_of(content, settings.encoder, self.fragments)
        self.probe = settings.case_of(content, "input") if self.fragments is None else self.fragments.case
        self.weighing = memory.recognizer.weigh(self.probe)
        self.entries: list[int] = self.weighing.entries[0].tolist()
        self._matches: dict[int, Match] = {}

    def part_scores(self, best: int, rival: int | None) -> tuple[list[str], NDArray[np.float64]]:
        """Return the probe's parts, and a row for each with what it adds to these two labels' scores."""
        recognizer, figure = self.memory.recognizer, self.figure
        names = [each.name for each in figure.sections] if figure else [self.probe.texts[at] for at in self.probe.roots]
        if figure is not None and self.fragments is not None:
            scores = section_scores(recognizer, self.weighing, self.fragments, figure)
        else:
            scores, divide = np.zeros((len(names), len(recognizer.labels))), entity_shares if figure else fact_shares
            for column in np.flatnonzero(self.weighing.shares[0]):
                entry = self.entries[column]
                shares = divide(self.match(entry).mapping)
                scores[:, recognizer.label_numbers[entry]] += shares * self.weighing.shares[0, column]
        return names, np.column_stack([scores[:, best], np.zeros(len(names)) if rival is None else scores[:, rival]])

    def columns_of(self, label: int) -> list[int]:
        """Return a label's remindings, from the largest share down."""
        columns = np.flatnonzero(self.memory.recognizer.label_numbers[self.entries] == label)
        return sorted(columns.tolist(), key=lambda column: -self.weighing.shares[0, column])

    def share(self, entry: int, column: int | None) -> Share:
        _, _, item, variation, _ = self.memory.recognizer.entries[entry]
        label = self.memory.labels[self.memory.recognizer.label_numbers[entry]]
        name = f"a generalisation of {len(item.members)} examples"
        if item.is_outlier:
            example = self.find_example(item.members[0])
            name = f"the example {example.content.name if isinstance(example.content, Case) else example.source}"
        if column is None:
            similarity, share = self.memory.recognizer.library.alignments(self.probe, [entry])[0].normalized_score, 0.0
        else:
            similarity, share = self.weighing.similarities[0, column], self.weighing.shares[0, column]
        return Share(label, name, item.members, str(variation), float(similarity), float(share))

    def account(self, label: int, decisive: int) -> Account:
        """Compare the probe with the label's main reminding or, if it had none, with its likest item."""
        column = next(iter(self.columns_of(label)), None)
        entry = self._likest(label) if column is None else self.entries[column]
        _, _, item, variation, _ = self.memory.recognizer.entries[entry]
        share, match = self.share(entry, column), self.match(entry)
        if self.figure is None:
            return account_in_facts(share, match, item)
        remembered = figure_of_item(item, self.memory.settings.encoder, self.find_example, variation, self.fragments)
        return account_in_parts(share, match, self.figure, remembered, decisive)

    def match(self, entry: int) -> Match:
        library = self.memory.recognizer.library
        if entry not in self._matches:
            (alignment,) = library.alignments(self.probe, [entry])
            self._matches[entry] = Match(library[entry], self.probe, alignment.pairs, library.rules)
        return self._matches[entry]

    def _likest(self, label: int) -> int:
        recognizer = self.memory.recognizer
        entries = np.flatnonzero(recognizer.label_numbers == label)
        called = entries[best_columns(recognizer.library.content_scores([self.probe])[:, entries], _TRIED)[0][0]]
        alignments = recognizer.library.alignments(self.probe, called.tolist())
        return int(called[np.argmax([alignment.normalized_score for alignment in alignments])])
