"""From the evidence for an answer to its explanation."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from wixkb.analogy.macfac import best_columns
from wixkb.analogy.sme.layout import Floats
from wixkb.analogy.sme.matching import check_alignment
from wixkb.analogy.sme.worths import entity_worths, root_worths
from wixkb.cases import Case
from wixkb.explaining.accounts import Account, Match, account_in_facts, account_in_parts
from wixkb.explaining.attribution import part_scores
from wixkb.explaining.erasure import decisive_part
from wixkb.explaining.explanation import Explanation
from wixkb.explaining.figures import figure_of, figure_of_item
from wixkb.explaining.findings import Contribution, Decisive, WeighedReminding
from wixkb.explaining.outcome import Standing
from wixkb.ink import Drawing, Ink
from wixkb.ink.measures import Measure, measure
from wixkb.inputs import Subject, content_of
from wixkb.learning.evidence import Evidence
from wixkb.learning.example import Example
from wixkb.learning.library import Entry
from wixkb.learning.memory import Memory
from wixkb.support.errors import WixkbError

_TELLING = np.log(1.2)
_TRIED = 8
"""How many of a label's items are matched to find its likest, when none of them came to mind."""


def explain(
    memory: Memory, subject: Subject, find_example: Callable[[str], Example], against: str | None = None
) -> Explanation:
    """Explain a memory's answer, against one of its labels or else the runner-up."""
    if against is not None and against not in memory.pools:
        raise WixkbError(f"The label {against!r} has no {memory.settings.kind}s to compare this with. Name another.")
    evidence = Evidence(memory, content_of(subject))
    answer, scores, labels = evidence.answer, evidence.weighing.scores[0], evidence.library.labels
    if isinstance(subject, Drawing):
        teller: _Teller = _PictureTeller(evidence, find_example, subject.ink)
        answer = memory.vetted(answer, subject)
    else:
        teller = _FactTeller(evidence, find_example)
    best = memory.labels.index(answer.label)
    calls = np.zeros(len(labels))  # MAC ranks the labels that FAC never saw, which all score nothing.
    np.maximum.at(calls, evidence.library.label_numbers, evidence.mac)
    others = sorted(
        set(range(len(labels))) - {best}, key=lambda label: (labels[label] != against, -scores[label], -calls[label])
    )
    rival = others[0] if others else None
    names, by_part = teller.part_scores()
    margins = by_part[:, best] - (0 if rival is None else by_part[:, rival])
    contributions = [*map(Contribution, names, by_part[:, best].tolist(), margins.tolist(), strict=True)]
    contributions.sort(key=lambda contribution: -contribution.margin)
    is_weighed = memory.recognizer.decision.weighs_remindings
    decisive = teller.decisive(by_part[:, best]) if is_weighed and answer.familiarity >= 0.5 else None
    winner = teller.standing(best, decisive.section if decisive else None)
    loser = None if rival is None else teller.standing(rival, None)
    measured = (
        _measured(memory, subject.ink, labels[best], labels[rival])
        if isinstance(subject, Drawing) and rival is not None
        else []
    )
    return Explanation(
        answer,
        winner,
        loser,
        contributions,
        decisive,
        len(evidence.entries),
        not is_weighed,
        against is not None,
        measured,
    )


def _measured(memory: Memory, ink: Ink, label: str, rival: str) -> list[tuple[Measure, float]]:
    """Return each measure that counts and speaks against the rival, as a multiple of what is usual for that."""
    ratios = {
        name: [measure(ink, name) / getattr(memory.settings.profiles[each], name) for each in (label, rival)]
        for name in memory.settings.recipe.choices.get("measures", ())
    }
    return [
        (name, theirs) for name, (own, theirs) in ratios.items() if abs(np.log(theirs)) > abs(np.log(own)) + _TELLING
    ]


class _Teller(ABC):
    """Tells the evidence in terms of the probe's parts. A column is a reminding's place in the weighing."""

    def __init__(self, evidence: Evidence, find_example: Callable[[str], Example]) -> None:
        self.evidence, self.find_example = evidence, find_example

    @abstractmethod
    def part_scores(self) -> tuple[list[str], Floats]:
        """Return the probe's parts, and a row for each with what it adds to each label's score."""

    @abstractmethod
    def account(self, reminding: WeighedReminding, entry: Entry, match: Match, highlighted: int | None) -> Account:
        """Compare the probe with one reminding."""

    def decisive(self, contributions: Floats) -> Decisive | None:
        return None

    def standing(self, label: int, highlighted: int | None) -> Standing:
        """Compare the probe with the label's closest reminding or, if none came to mind, its likest item."""
        evidence, library = self.evidence, self.evidence.library
        entries, fac, similarities, shares, scores = (each[0] for each in evidence.weighing)
        columns = np.flatnonzero(library.label_numbers[entries] == label).tolist()
        weighed = {
            int(entries[each]): self._reminding(entries[each], similarities[each], fac[each], shares[each])
            for each in sorted(columns, key=lambda column: -shares[column])
        }
        entry, main = max((weighed or self._likest(label)).items(), key=lambda pair: pair[1].similarity)
        match = Match(
            library.cases[entry], evidence.view.case, evidence.alignments([entry])[0].pairs, library.cases.rules
        )
        check_alignment(match.base, match.probe, match.pairs, match.rules)
        account = self.account(main, library.entries[entry], match, highlighted)
        return Standing(main.label, float(scores[label]), [*weighed.values()], account)

    def _reminding(self, entry: int, similarity: float, fac: float, share: float) -> WeighedReminding:
        _, item, variation, _ = self.evidence.library.entries[entry]
        label = self.evidence.memory.labels[self.evidence.library.label_numbers[entry]]
        name = f"a generalisation of {len(item.members)} examples"
        if item.is_outlier:
            example = self.find_example(item.members[0])
            name = f"the example {example.content.name if isinstance(example.content, Case) else example.source}"
        return WeighedReminding(label, name, item.members, str(variation), float(similarity), float(fac), float(share))

    def _likest(self, label: int) -> dict[int, WeighedReminding]:
        library = self.evidence.library
        entries = np.flatnonzero(library.label_numbers == label)
        mac = self.evidence.mac
        called = entries[best_columns(mac[None, entries], _TRIED)[0][0]].tolist()
        fac = np.array([each.normalized_score for each in self.evidence.alignments(called)])
        similarities = self.evidence.memory.recognizer.decision.similarity(mac[called], fac)
        return {entry: self._reminding(entry, similarities[k], fac[k], 0.0) for k, entry in enumerate(called)}


class _FactTeller(_Teller):
    def part_scores(self) -> tuple[list[str], Floats]:
        probe = self.evidence.view.case
        return [probe.texts[root] for root in probe.roots], part_scores(self.evidence, root_worths)

    def account(self, reminding: WeighedReminding, entry: Entry, match: Match, highlighted: int | None) -> Account:
        return account_in_facts(reminding, match, entry.item)


class _PictureTeller(_Teller):
    def __init__(self, evidence: Evidence, find_example: Callable[[str], Example], ink: Ink) -> None:
        super().__init__(evidence, find_example)
        self.figure = figure_of(ink, evidence.memory.settings.recipe, evidence.view)

    def part_scores(self) -> tuple[list[str], Floats]:
        sections = np.arange(len(self.figure.sections))
        scores = (sections[:, None] == self.figure.owners) @ part_scores(self.evidence, entity_worths)
        return [self.figure.name([section]) for section in sections.tolist()], scores

    def decisive(self, contributions: Floats) -> Decisive | None:
        return decisive_part(self.evidence.memory, self.figure, self.evidence.weighing.scores[0], contributions)

    def account(self, reminding: WeighedReminding, entry: Entry, match: Match, highlighted: int | None) -> Account:
        settings = self.evidence.memory.settings
        shown = figure_of_item(entry.item, settings, self.find_example, entry.variation, self.evidence.view)
        return account_in_parts(reminding, match, self.figure, shown, highlighted)
