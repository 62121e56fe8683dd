"""How a knowledge base chooses its settings: it leaves out its own examples in turn, and sees what helps."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.retrieval import CaseLibrary
from wixkb.cases import Case
from wixkb.compiled import on_all_cores
from wixkb.learning.calibration import calibrated, uncalibrated
from wixkb.learning.confusions import forbid_confusions
from wixkb.learning.example import Example
from wixkb.learning.recognizer import Effort, Judgements, Recognizer
from wixkb.learning.settings import Options, Settings
from wixkb.learning.workers import batched
from wixkb.progress import Progress
from wixkb.sketch.contours import LENGTH
from wixkb.sketch.encoder import Encoder
from wixkb.sketch.parts import select_attributes

_TRIAL_EXAMPLES = 300
_TRIAL_EFFORT = Effort(20)
_CALIBRATION_EXAMPLES = 500
_INTRICATE = 4.4
"""The length of contour, in drawing widths, above which drawings are presumed too intricate to have a slant."""
_PAPER_THRESHOLD = 0.9
_WORTH_THE_TIME = 0.02
_GROUP = 10
_MERGING = {10: 0.1, 100: 0.63}
"""By examples per label: the share of a group of ten that should be alike enough to merge with another of them."""


def choose_settings(examples: Sequence[Example], options: Options, progress: Progress) -> Settings:
    """Return settings for these examples, all of one kind, that are not yet calibrated."""
    progress("Choosing settings", 0, None)
    settings = Settings(examples[0].kind, options, threshold=_PAPER_THRESHOLD, chosen_from=len(examples)).changed()
    if settings.kind == "drawing" and options.attributes is None:
        settings = _with_best_attributes(settings, examples)
    if settings.uses_fragments:
        trials = _Trials(spread_sample(examples, _TRIAL_EXAMPLES))
        settings = trials.best(settings)
        per_label = len(examples) / len({example.label for example in examples})
        settings = settings.changed(threshold=trials.threshold(settings.encoder, per_label))
    return uncalibrated(settings)


def recalibrate(recognizer: Recognizer, examples: Sequence[Example]) -> Settings:
    """Return the recogniser's settings, calibrated on examples whose labels have other items to be recalled by."""
    items = Counter(entry.label for entry in recognizer.entries if not any(entry.variation))
    sample = spread_sample([example for example in examples if items[example.label] > 1], _CALIBRATION_EXAMPLES)
    if not sample:
        return recognizer.settings
    return calibrated(recognizer.settings, *_left_out(recognizer, sample, recognizer.settings.cases_of(sample)))


def spread_sample(examples: Sequence[Example], size: int) -> list[Example]:
    """Return at most `size` examples, in about equal numbers from each label, or ten each from some of the labels."""
    groups: dict[str, list[Example]] = defaultdict(list)
    for example in examples:
        groups[example.label].append(example)
    each = max(10, size // max(1, len(groups)))
    fullest_first = sorted(groups.values(), key=lambda group: (-min(len(group), each), group[0].id))
    return [example for group in fullest_first for example in group[:: max(1, len(group) // each)][:each]][:size]


def _with_best_attributes(settings: Settings, examples: Sequence[Example]) -> Settings:
    sample = spread_sample(examples, _TRIAL_EXAMPLES if settings.uses_fragments else 2000)
    inks = [example.content for example in sample if not isinstance(example.content, Case)]
    attributes = select_attributes([settings.encoder.parts(ink) for ink in inks], [example.label for example in sample])
    return settings.changed(attributes=attributes)


def _left_out(
    recognizer: Recognizer, sample: Sequence[Example], cases: Sequence[Case]
) -> tuple[Judgements, NDArray[np.int64]]:
    batches = on_all_cores(lambda batch: recognizer.judge(batch, left_out=True), batched(cases, 25))
    return Judgements(*map(np.concatenate, zip(*batches, strict=True))), np.array(
        [recognizer.labels.index(example.label) for example in sample]
    )


class _Trials:
    """Settings, tried on a sample in which each example is an outlier."""

    def __init__(self, sample: Sequence[Example]) -> None:
        self._sample = sample
        counts = Counter(example.label for example in sample)
        self._tested = [row for row, example in enumerate(sample) if counts[example.label] > 1 and len(counts) > 1]
        self._cases = cache(lambda encoder: Settings("drawing", encoder=encoder).cases_of(sample))
        self._errors = cache(self._squared_errors)

    def best(self, settings: Settings) -> Settings:
        if self._are_intricate():
            settings = settings.changed(pose="upright", detail="fine")
        if not self._tested:
            return settings
        other_pose = "upright" if settings.encoder.pose == "unslanted" else "unslanted"
        settings = self._better(settings, settings.changed(pose=other_pose))
        settings = self._better(settings, settings.changed(mirror=True))
        settings = self._better(settings, settings.changed(turn=True))
        settings = self._better(settings, settings.changed(pose="evened", mirror=True, turn=True))
        settings = self._better(settings, settings.changed(detail="fine"), worth=_WORTH_THE_TIME)
        return settings

    def threshold(self, encoder: Encoder, per_label: float) -> float:
        """Return an assimilation threshold to suit how alike a label's examples are.

        A few examples are worth more apart than merged. From about a hundred, generalisations judge better than they.
        """
        groups: dict[str, list[int]] = defaultdict(list)
        for row, example in enumerate(self._sample):
            groups[example.label].append(row)
        tens = [ten for rows in groups.values() for ten in batched(rows, _GROUP) if len(ten) > 1]
        if sum(map(len, tens)) < _GROUP:
            return _PAPER_THRESHOLD
        library = CaseLibrary(self._cases(encoder))
        nearest = np.concatenate([np.sort(library.mutual_similarities(np.array([ten]))[0])[:, -2] for ten in tens])
        merging = np.interp(np.log(per_label), np.log(list(_MERGING)), list(_MERGING.values()))
        return round(min(float(np.quantile(nearest, 1 - merging)), 0.95), 3)

    def _are_intricate(self) -> bool:
        inks = [
            example.content
            for example in self._sample[:: 1 + len(self._sample) // 100]
            if not isinstance(example.content, Case)
        ]
        lengths = [Encoder(pose="upright").fragments(ink).contours.points[:, LENGTH].sum() for ink in inks]
        return bool(np.median(lengths) > _INTRICATE)

    def _better(self, usual: Settings, challenger: Settings, worth: float = 0.005) -> Settings:
        """Keep the usual settings unless the challenger's errors are clearly smaller."""
        if challenger == usual:
            return usual
        gains = self._errors(usual) - self._errors(challenger)
        print(
            challenger.summary()["pose"],
            challenger.encoder.detail,
            challenger.mirror,
            challenger.turn,
            f"{self._errors(usual).mean():.3f} {gains.mean():.4f} z={gains.mean() / gains.std() * len(gains) ** 0.5:.1f}",
        ) if __import__("os").environ.get("DBG") else 0
        is_clear = gains.mean() > gains.std() / np.sqrt(len(gains)) + worth
        return challenger if is_clear else usual

    def _squared_errors(self, settings: Settings) -> NDArray[np.float64]:
        cases = self._cases(settings.encoder)
        pools: dict[str, list[Generalization]] = defaultdict(list)
        for example, case in zip(self._sample, cases, strict=True):
            pools[example.label].append(Generalization.of(case))
        recognizer = Recognizer(pools, forbid_confusions(pools, settings, pools), _TRIAL_EFFORT)
        judgements, truth = _left_out(
            recognizer, [self._sample[row] for row in self._tested], [cases[row] for row in self._tested]
        )
        return ((judgements.scores - np.eye(len(pools))[truth]) ** 2).sum(axis=1)
