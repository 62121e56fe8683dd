"""How a knowledge base chooses its settings, from a capped sample of its own examples."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from wixkb.cases.level import Level
from wixkb.learning.calibration import calibrated, uncalibrated
from wixkb.learning.example import Example, inks_of
from wixkb.learning.recognizer import Recognizer
from wixkb.learning.sampling import judged_left_out, spread_sample
from wixkb.learning.settings import PAPER_THRESHOLD, Settings
from wixkb.learning.tuning.trials import Trials
from wixkb.sketch.fragments.level import FragmentLevel
from wixkb.sketch.parts import select_attributes
from wixkb.sketch.parts.level import PartLevel

_TRIAL_EXAMPLES = 300
_ATTRIBUTE_EXAMPLES = 2000
_CALIBRATION_EXAMPLES = 400


def choose_settings(examples: Sequence[Example], primary: Settings) -> Settings:
    """Return settings for these examples, all of one kind. They are not yet calibrated."""
    settings = replace(primary, chosen_from=len(examples))
    tune = _TUNERS.get(type(settings.recipe.matched))
    return uncalibrated(tune(examples, settings) if tune else settings)


def recalibrate(recognizer: Recognizer, examples: Sequence[Example]) -> Settings:
    """Return the recogniser's settings, calibrated on examples whose labels have other items to be recalled by."""
    items = Counter(entry.label for entry in recognizer.library.entries if not any(entry.variation))
    sample = spread_sample([example for example in examples if items[example.label] > 1], _CALIBRATION_EXAMPLES)
    if not sample:
        return recognizer.settings
    return calibrated(recognizer.settings, *judged_left_out(recognizer, sample, recognizer.settings.cases_of(sample)))


def _tune_fragments(examples: Sequence[Example], settings: Settings) -> Settings:
    trials = Trials(spread_sample(examples, _TRIAL_EXAMPLES))
    settings, per_label = trials.best(settings), len(examples) / len({example.label for example in examples})
    return settings.with_choices(threshold=min(trials.threshold(settings, per_label), PAPER_THRESHOLD))


def _tune_parts(examples: Sequence[Example], settings: Settings) -> Settings:
    level, sample = settings.recipe.matched, spread_sample(examples, _ATTRIBUTE_EXAMPLES)
    assert isinstance(level, PartLevel)
    if settings.fixed.attributes is not None:
        return settings
    decompositions = [level.decompose(ink) for ink in inks_of(sample)]
    return settings.with_choices(attributes=select_attributes(decompositions, [each.label for each in sample]))


_TUNERS: dict[type[Level], Callable[[Sequence[Example], Settings], Settings]] = {
    FragmentLevel: _tune_fragments,
    PartLevel: _tune_parts,
}
