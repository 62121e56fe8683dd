"""How a knowledge base chooses its settings, from a capped sample of its own examples."""

from collections import Counter
from collections.abc import Sequence

from wixkb.learning.calibration import calibrated, uncalibrated
from wixkb.learning.example import Example, inks_of
from wixkb.learning.recognizer import Recognizer
from wixkb.learning.sampling import judged_left_out, spread_sample
from wixkb.learning.settings import Options, Settings
from wixkb.learning.trials import Trials
from wixkb.sketch.parts import select_attributes

_TRIAL_EXAMPLES = 300
_PAPER_TRIAL_EXAMPLES = 2000
_CALIBRATION_EXAMPLES = 400
_PAPER_THRESHOLD = 0.9


def choose_settings(examples: Sequence[Example], options: Options) -> Settings:
    """Return settings for these examples, all of one kind. They are not yet calibrated."""
    settings = Settings(examples[0].kind, options, chosen_from=len(examples)).changed(threshold=_PAPER_THRESHOLD)
    sample = spread_sample(examples, _TRIAL_EXAMPLES if settings.uses_fragments else _PAPER_TRIAL_EXAMPLES)
    if settings.kind == "drawing" and options.attributes is None:
        decompositions = [settings.encoder.parts(ink) for ink in inks_of(sample)]
        settings = settings.changed(attributes=select_attributes(decompositions, [each.label for each in sample]))
    if settings.uses_fragments:
        trials, per_label = Trials(sample), len(examples) / len({example.label for example in examples})
        settings = trials.best(settings)
        settings = settings.changed(threshold=min(trials.threshold(settings.encoder, per_label), _PAPER_THRESHOLD))
    return uncalibrated(settings)


def recalibrate(recognizer: Recognizer, examples: Sequence[Example]) -> Settings:
    """Return the recogniser's settings, calibrated on examples whose labels have other items to be recalled by."""
    items = Counter(entry.label for entry in recognizer.entries if not any(entry.variation))
    sample = spread_sample([example for example in examples if items[example.label] > 1], _CALIBRATION_EXAMPLES)
    if not sample:
        return recognizer.settings
    return calibrated(recognizer.settings, *judged_left_out(recognizer, sample, recognizer.settings.cases_of(sample)))
