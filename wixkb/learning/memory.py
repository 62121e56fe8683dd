"""All that is known of one kind of example: a pool for each label, and the settings that they were built with."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.sage import GeneralizationPool
from wixkb.cases import Case
from wixkb.learning.answer import Answer
from wixkb.learning.calibration import answers
from wixkb.learning.choosing import choose_settings, recalibrate
from wixkb.learning.confusions import forbid_confusions
from wixkb.learning.example import Content, Example
from wixkb.learning.labels import Label
from wixkb.learning.recognizer import Recognizer
from wixkb.learning.sampling import by_label
from wixkb.learning.settings import Options, Settings
from wixkb.support.cluster import Workers
from wixkb.support.errors import WixkbError
from wixkb.support.progress import Progress
from wixkb.support.threads import batched, core_count, on_all_cores, single_threaded_blas

_BATCH = 128
_FEW_EXAMPLES = 40
"""Up to so many, choosing is quick enough to be done again for every new label."""


@dataclass(frozen=True, eq=False)
class Memory:
    """A value: learning returns another, so that a failed write loses nothing and readers need no lock.

    A label's pool depends on the settings and on that label's examples in order, however they were batched.
    """

    settings: Settings
    pools: Mapping[str, GeneralizationPool] = field(default_factory=dict)

    @cached_property
    def recognizer(self) -> Recognizer:
        return Recognizer(self._items, self.settings)

    @cached_property
    def size(self) -> int:
        return sum(len(item.members) for pool in self.pools.values() for item in pool.items)

    @cached_property
    def labels(self) -> tuple[Label, ...]:
        """The recogniser's labels, as they were given."""
        labels = self.recognizer.labels
        are_integers = self.settings.integer_labels and all(label.removeprefix("-").isdecimal() for label in labels)
        return tuple(map(int, labels)) if are_integers else labels

    def encode(self, content: Content, name: str = "drawing") -> Case:
        """Return the whole case: for a drawing, its parts as well as its fragments."""
        return content if isinstance(content, Case) else self.settings.encoder.encode(content, name)

    @single_threaded_blas
    def classify(self, contents: Sequence[Content]) -> list[Answer]:
        def judge(batch: list[Content]) -> list[Answer]:
            probes = [self.settings.case_of(content) for content in batch]
            return answers(recognizer.judge(probes), labels, self.settings)

        recognizer, labels = self.recognizer, self.labels
        size = min(_BATCH, max(8, -(-len(contents) // core_count())))
        return [answer for batch in on_all_cores(judge, batched(contents, size)) for answer in batch]

    @single_threaded_blas
    def learning(
        self,
        new: Sequence[Example],
        everything: Callable[[], Sequence[Example]],
        options: Options,
        workers: Workers,
        progress: Progress,
    ) -> "Memory":
        """Return the memory that also holds `new`, which `everything` lists last.

        Settings are chosen again, and everything replayed, when the examples have doubled or the options have changed.
        """
        options = self.settings.options.overruled_by(options)
        total, new_labels = self.size + len(new), {example.label for example in new} - set(self.pools)
        has_doubled = total >= 2 * min(self.settings.chosen_from, self.size)
        if not (has_doubled or options != self.settings.options or (new_labels and total <= _FEW_EXAMPLES)):
            grown = self.assimilating(new, workers, progress)
            return grown.with_settings(forbid_confusions(grown._items, self.settings, new_labels))
        examples = everything()
        progress("Choosing settings", 0, None)
        grown = Memory(choose_settings(examples, options)).assimilating(examples, workers, progress)
        grown = grown.with_settings(forbid_confusions(grown._items, grown.settings, grown.pools))
        progress("Calibrating", 0, None)
        return grown.with_settings(recalibrate(grown.recognizer, examples))

    def assimilating(self, examples: Iterable[Example], workers: Workers, progress: Progress) -> "Memory":
        """Return the memory that also holds these examples, with the settings as they are."""
        groups = by_label(examples)
        jobs = ((self._items.get(label, []), group) for label, group in groups.items())
        pools, done, total = dict(self.pools), 0, sum(map(len, groups.values()))
        progress("Learning", done, total)
        for label, items in zip(groups, workers.map(_grow, self.settings, jobs), strict=True):
            pools[label] = GeneralizationPool(self.settings.threshold, items=items)
            done += len(groups[label])
            progress("Learning", done, total)
        return Memory(self.settings, pools)

    def item_holding(self, example: Example) -> Generalization:
        """Return the generalisation or outlier that an example is in."""
        for item in self._items.get(example.label, ()):
            if example.id in item.members:
                return item
        raise WixkbError(f"The example {example.id} has been forgotten. List the others with `wixkb examples`.")

    def without(self, labels: Iterable[str]) -> "Memory":
        dropped = set(labels)
        return Memory(self.settings, {label: pool for label, pool in self.pools.items() if label not in dropped})

    def with_settings(self, settings: Settings) -> "Memory":
        return Memory(settings, self.pools)

    @cached_property
    def _items(self) -> dict[str, list[Generalization]]:
        return {label: pool.items for label, pool in self.pools.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave behind what is cached."""
        return Memory, (self.settings, self.pools)


@single_threaded_blas
def _grow(settings: Settings, job: tuple[list[Generalization], list[Example]]) -> list[Generalization]:
    items, examples = job
    pool = GeneralizationPool(settings.threshold, items=items)
    for batch in batched(examples, 1024):
        for case in settings.cases_of(batch):
            pool.add(case)
    return pool.items
