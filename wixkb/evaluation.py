"""Measuring a knowledge base: on examples that it has not seen, or by cross-validation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from wixkb.diagrams.boxes import from_corner_and_size, grown, sides, window
from wixkb.diagrams.diagram import Diagram
from wixkb.diagrams.graph import Symbol
from wixkb.diagrams.pages import BoxedPage
from wixkb.diagrams.scoring import PageScores
from wixkb.ink.drawing import Pixels, Unreadable
from wixkb.ink.imaging import channel_mean, reduced
from wixkb.ink.page import Page
from wixkb.inputs import Subject, labels_for
from wixkb.knowledge_base import KnowledgeBase
from wixkb.learning.answer import Answer
from wixkb.support.errors import WixkbError
from wixkb.support.progress import Progress, silent

MISTAKES_KEPT = 300
_SLIP_SIDE = 192


class Mistake(NamedTuple):
    subject: Subject
    answer: Answer


@dataclass
class Evaluation:
    """A running tally of answers against the truth."""

    confusion: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each true label, how often each answer was given."""
    mistakes: list[Mistake] = field(default_factory=list)
    """The first `MISTAKES_KEPT` wrong answers."""
    unsure: int = 0
    already_learned: int = 0

    def add(self, subject: Subject, answer: Answer) -> None:
        truth, said = (normalize("NFC", str(label)) for label in (labels_for([subject], None)[0], answer.label))
        self.confusion[truth][said] += 1
        self.unsure += answer.unsure
        if said != truth and len(self.mistakes) < MISTAKES_KEPT:
            self.mistakes.append(Mistake(subject, answer))

    @property
    def count(self) -> int:
        return sum(row.total() for row in self.confusion.values())

    @property
    def accuracy(self) -> float:
        return sum(row[truth] for truth, row in self.confusion.items()) / self.count

    @property
    def per_class(self) -> dict[str, float]:
        return {truth: row[truth] / row.total() for truth, row in sorted(self.confusion.items())}

    def to_json(self) -> dict[str, Any]:
        return {
            "accuracy": self.accuracy,
            "count": self.count,
            "unsure": self.unsure,
            "per_class": self.per_class,
            "confusion": {truth: dict(sorted(row.items())) for truth, row in sorted(self.confusion.items())},
        }


def evaluate(kb: KnowledgeBase, subjects: Iterable[Subject], progress: Progress = silent) -> Evaluation:
    """Classify a stream of labelled subjects, and tally the answers."""
    evaluation = Evaluation()
    for done, (subject, answer) in enumerate(kb.answers(subjects), 1):
        evaluation.add(subject, answer)
        evaluation.already_learned += kb.has_learned(subject)
        progress("Classifying", done, None)
    if not evaluation.confusion:
        raise WixkbError(
            "There is nothing to evaluate. Give pictures in folders named for their labels, or a data set."
        )
    return evaluation


def cross_validate(
    subjects: Sequence[Subject], folds: int, progress: Progress = silent, scheduler: str | None = None, **options: Any
) -> Evaluation:
    """Deal each label's subjects to the folds in turn, and test each fold on a knowledge base of the others."""
    dealt: Counter[str | None] = Counter()
    places = []
    for subject in subjects:
        places.append(dealt[subject.label] % folds)
        dealt[subject.label] += 1
    if max(places, default=0) == 0:
        raise WixkbError("Cross-validation needs at least two examples of a label, in folders named for their labels.")
    evaluation = Evaluation()
    for fold in range(max(places) + 1):
        progress("Cross-validating", fold, max(places) + 1)
        with KnowledgeBase(scheduler=scheduler) as kb:
            kb.learn([subject for subject, place in zip(subjects, places, strict=True) if place != fold], **options)
            for subject, answer in kb.answers(
                each for each, place in zip(subjects, places, strict=True) if place == fold
            ):
                evaluation.add(subject, answer)
    return evaluation


class Slipped(NamedTuple):
    source: str
    true: Symbol | None
    read: Symbol | None
    picture: Pixels
    """The place and its surroundings, in grey."""
    frame: list[int]
    """The symbol's left, top, right and bottom in that picture."""


@dataclass
class PageEvaluation(PageScores):
    slips: list[Slipped] = field(default_factory=list)
    """The first `MISTAKES_KEPT`."""


def evaluate_pages(kb: KnowledgeBase, pages: Sequence[BoxedPage], progress: Progress = silent) -> PageEvaluation:
    """Read boxed pages, and tally their symbols."""
    evaluation = PageEvaluation()
    for boxed, (reading, page) in zip(pages, kb.readings(pages), strict=True):
        if isinstance(reading, Unreadable):
            raise WixkbError(reading.message)
        assert page is not None
        boxes = (page.original_box((*box[:2], *(box[2:] - box[:2]))) for box in boxed.boxes_on(page).astype(float))
        truth = Diagram([Symbol(place, *symbol) for place, symbol in enumerate(zip(boxed.labels, boxes, strict=True))])
        for true, read in evaluation.add(truth, reading.without_ink())[: MISTAKES_KEPT - len(evaluation.slips)]:
            symbol = true or read
            assert symbol is not None
            evaluation.slips.append(Slipped(PurePath(boxed.source).name, true, read, *_surroundings(page, symbol)))
        progress("Reading", evaluation.pages, len(pages))
    return evaluation


def _surroundings(page: Page, symbol: Symbol) -> tuple[Pixels, list[int]]:
    box = (from_corner_and_size(symbol.box)[0] - np.tile(page.origin, 2)) / page.scale
    rows, columns = window(grown(box, 0.4 * sides(box) + 2))
    whole = page.pixels[rows, columns]
    small = channel_mean(reduced(whole, _SLIP_SIDE))
    frame = (box - np.tile((columns.start, rows.start), 2)) * len(small) / len(whole)
    return small, frame.astype(int).tolist()
