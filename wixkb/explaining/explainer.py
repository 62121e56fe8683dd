"""Going over a decision again, and keeping the working."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.macfac import best_columns
from wixkb.cases import Case
from wixkb.explaining.accounts import Match, account_in_facts, account_in_parts
from wixkb.explaining.attribution import entity_shares, fact_shares, section_scores
from wixkb.explaining.erasure import decisive_part
from wixkb.explaining.explanation import Explanation
from wixkb.explaining.figures import figure_of, figure_of_item
from wixkb.explaining.findings import Contribution, Share
from wixkb.explaining.outcome import Standing
from wixkb.ink import Drawing
from wixkb.inputs import Subject, content_of
from wixkb.learning.calibration import answers
from wixkb.learning.example import Content, Example
from wixkb.learning.memory import Memory
from wixkb.learning.recognizer import Judgements
from wixkb.support.errors import WixkbError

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
        answer = answer.for_photograph()
    best = memory.labels.index(answer.label)
    others = sorted(set(range(len(labels))) - {best}, key=lambda label: (labels[label] != against, -scores[label]))
    rival = others[0] if others else None
    names, by_part = decision.part_scores()
    margins = by_part[:, best] - (0 if rival is None else by_part[:, rival])
    contributions = [*map(Contribution, names, by_part[:, best].tolist(), margins.tolist())]
    contributions.sort(key=lambda contribution: -contribution.margin)
    decisive = None
    if decision.figure and decision.fragments:
        decisive = decisive_part(memory, decision.figure, scores, by_part[:, best])
    winner = decision.standing(best, decisive.section if decisive else None)
    loser = None if rival is None else decision.standing(rival, None)
    return Explanation(
        answer, winner, loser, contributions, decisive, len(decision.entries), decision.fragments is None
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

    def part_scores(self) -> tuple[list[str], NDArray[np.float64]]:
        """Return the probe's parts, and a row for each with what it adds to each label's score."""
        recognizer, figure = self.memory.recognizer, self.figure
        if figure is None:
            names = [self.probe.texts[root] for root in self.probe.roots]
        else:
            names = [figure.name([section]) for section in range(len(figure.sections))]
        if figure is not None and self.fragments is not None:
            scores = section_scores(recognizer, self.weighing, self.fragments, figure)
        else:
            scores, divide = np.zeros((len(names), len(recognizer.labels))), entity_shares if figure else fact_shares
            for column in np.flatnonzero(self.weighing.shares[0]):
                entry = self.entries[column]
                shares = divide(self._match(entry).mapping)
                scores[:, recognizer.label_numbers[entry]] += shares * self.weighing.shares[0, column]
        return names, scores

    def standing(self, label: int, highlighted: int | None) -> Standing:
        """Compare the probe with the closer of the label's two main remindings or, if none, its likest item."""
        recognizer, (_, fac, _, shares, scores) = self.memory.recognizer, self.weighing
        columns = np.flatnonzero(recognizer.label_numbers[self.entries] == label).tolist()
        columns.sort(key=lambda column: -shares[0, column])
        remindings = [self._share(self.entries[each], fac[0, each], shares[0, each]) for each in columns]
        leading = [(self.entries[column], each) for column, each in zip(columns[:2], remindings, strict=False)]
        entry, main = max(leading, key=lambda pair: pair[1].similarity) if leading else self._likest(label)
        item, variation = recognizer.entries[entry].item, recognizer.entries[entry].variation
        if self.figure is None:
            account = account_in_facts(main, self._match(entry), item)
        else:
            shown = figure_of_item(item, self.memory.settings.encoder, self.find_example, variation, self.fragments)
            account = account_in_parts(main, self._match(entry), self.figure, shown, highlighted)
        return Standing(main.label, float(scores[0, label]), remindings, account)

    def _share(self, entry: int, similarity: float, share: float) -> Share:
        _, _, item, variation, _ = self.memory.recognizer.entries[entry]
        label = self.memory.labels[self.memory.recognizer.label_numbers[entry]]
        name = f"a generalisation of {len(item.members)} examples"
        if item.is_outlier:
            example = self.find_example(item.members[0])
            name = f"the example {example.content.name if isinstance(example.content, Case) else example.source}"
        return Share(label, name, item.members, str(variation), float(similarity), float(share))

    def _match(self, entry: int) -> Match:
        library = self.memory.recognizer.library
        if entry not in self._matches:
            (alignment,) = library.alignments(self.probe, [entry])
            self._matches[entry] = Match(library[entry], self.probe, alignment.pairs, library.rules)
        return self._matches[entry]

    def _likest(self, label: int) -> tuple[int, Share]:
        recognizer = self.memory.recognizer
        entries = np.flatnonzero(recognizer.label_numbers == label)
        called = entries[best_columns(recognizer.library.content_scores([self.probe])[:, entries], _TRIED)[0][0]]
        similarities = [each.normalized_score for each in recognizer.library.alignments(self.probe, called.tolist())]
        entry = int(called[np.argmax(similarities)])
        return entry, self._share(entry, max(similarities), 0.0)
