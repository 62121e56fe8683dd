"""All that is known of one kind of example: a pool for each label, and the settings that they were built with."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.sage import GeneralizationPool
from wixkb.learning.answer import Answer
from wixkb.learning.calibration import answers
from wixkb.learning.example import Content, Example
from wixkb.learning.labels import Label
from wixkb.learning.levels import Described, describe, generalization_levels
from wixkb.learning.library import Memo
from wixkb.learning.options import Options
from wixkb.learning.recognizer import Recognizer
from wixkb.learning.sampling import by_label
from wixkb.learning.settings import Settings
from wixkb.learning.tuning.choosing import choose_settings, recalibrate
from wixkb.learning.tuning.confusions import forbid_confusions
from wixkb.support.cluster import Workers
from wixkb.support.errors import WixkbError
from wixkb.support.progress import Progress, silent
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
    memo: Memo = field(default_factory=Memo, repr=False)

    @cached_property
    def recognizer(self) -> Recognizer:
        return Recognizer(self._items, self.settings, memo=self.memo)

    @cached_property
    def size(self) -> int:
        return sum(len(item.members) for pool in self.pools.values() for item in pool.items)

    @cached_property
    def labels(self) -> tuple[Label, ...]:
        """The recogniser's labels, as they were given."""
        labels = self.recognizer.library.labels
        are_integers = self.settings.integer_labels and all(label.removeprefix("-").isdecimal() for label in labels)
        return tuple(map(int, labels)) if are_integers else labels

    def describe(self, content: Content, name: str = "example") -> Described:
        return describe(self.settings.recipe, content, name)

    def levels_of(self, item: Generalization, find_example: Callable[[str], Example]) -> dict[str, Generalization]:
        """Return an item of a pool at each level, by the level's name."""
        members = [self.describe(find_example(member).content, member) for member in item.members]
        return {level.name: each for level, each in generalization_levels(item, members, self.settings.rules).items()}

    @single_threaded_blas
    def classify(self, contents: Sequence[Content]) -> list[Answer]:
        def judge(batch: list[Content]) -> list[Answer]:
            probes = [self.settings.case_of(content) for content in batch]
            return answers(recognizer.judge(probes), labels, self.settings)

        recognizer, labels = self.recognizer, self.labels
        size = min(_BATCH, max(8, -(-len(contents) // core_count())))
        return [answer for batch in on_all_cores(judge, batched(contents, size)) for answer in batch]

    @single_threaded_blas
    def with_examples(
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
        options = self.settings.fixed.overruled_by(options)
        total, new_labels = self.size + len(new), {example.label for example in new} - set(self.pools)
        has_doubled = total >= 2 * min(self.settings.chosen_from, self.size)
        if not (has_doubled or options != self.settings.fixed or (new_labels and total <= _FEW_EXAMPLES)):
            grown = self.with_assimilated(new, workers, progress)
            return grown.with_settings(forbid_confusions(grown._items, self.settings, new_labels))
        examples = everything()
        progress("Choosing settings", 0, None)
        grown = Memory(
            choose_settings(examples, replace(self.settings.primary(), fixed=options)), memo=self.memo
        ).with_assimilated(examples, workers, progress)
        grown = grown.with_settings(forbid_confusions(grown._items, grown.settings, grown.pools))
        progress("Calibrating", 0, None)
        return grown.with_settings(recalibrate(grown.recognizer, examples))

    def with_assimilated(self, examples: Iterable[Example], workers: Workers, progress: Progress) -> "Memory":
        """Return the memory that also holds these examples, with the settings as they are."""
        groups = by_label(examples)
        jobs = ((self._items.get(label, []), group) for label, group in groups.items())
        pools, done, total = dict(self.pools), 0, sum(map(len, groups.values()))
        progress("Learning", done, total)
        for label, items in zip(groups, workers.map(_grow, self.settings, jobs), strict=True):
            pools[label] = pool_of(items, self.settings)
            done += len(groups[label])
            progress("Learning", done, total)
        return replace(self, pools=pools)

    def item_holding(self, example: Example) -> Generalization:
        """Return the generalisation or outlier that an example is in."""
        for item in self._items.get(example.label, ()):
            if example.id in item.members:
                return item
        raise WixkbError(f"The example {example.id} has been forgotten. List the others with `wixkb examples`.")

    def with_labels_replayed(self, labels: Set[str], examples: Iterable[Example], workers: Workers) -> "Memory":
        """Return the memory in which these labels have only those of `examples` that bear them."""
        others = replace(self, pools={label: pool for label, pool in self.pools.items() if label not in labels})
        return others.with_assimilated((each for each in examples if each.label in labels), workers, silent)

    def labels_holding(self, ids: Set[str]) -> set[str]:
        """Return the labels whose pools hold any of these examples."""
        return {
            label for label, items in self._items.items() if any(not ids.isdisjoint(item.members) for item in items)
        }

    @property
    def members(self) -> set[str]:
        """The ids of all the examples."""
        return {member for items in self._items.values() for item in items for member in item.members}

    def with_settings(self, settings: Settings) -> "Memory":
        return replace(self, settings=settings)

    @cached_property
    def _items(self) -> dict[str, list[Generalization]]:
        return {label: pool.items for label, pool in self.pools.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave behind what is cached."""
        return Memory, (self.settings, self.pools)


def pool_of(items: Iterable[Generalization], settings: Settings) -> GeneralizationPool:
    return GeneralizationPool(settings.threshold, rules=settings.rules, items=items)


@single_threaded_blas
def _grow(settings: Settings, job: tuple[list[Generalization], list[Example]]) -> list[Generalization]:
    items, examples = job
    pool = pool_of(items, settings)
    for batch in batched(examples, 1024):
        for case in settings.cases_of(batch):
            pool.add(case)
    return pool.items
