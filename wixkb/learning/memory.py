"""All that is known of one kind of example: a pool for each label, and the settings that they were built with."""

from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import batched
from statistics import median_low
from typing import Any
from weakref import WeakKeyDictionary

from wixkb.analogy.generalization import Generalization
from wixkb.analogy.sage import GeneralizationPool
from wixkb.ink import Drawing
from wixkb.ink.measures import measure
from wixkb.learning.answer import Answer
from wixkb.learning.calibration import answers
from wixkb.learning.example import Content, Example
from wixkb.learning.kernel_ridge import FacTables
from wixkb.learning.labels import Label
from wixkb.learning.levels import Described, describe, generalization_levels
from wixkb.learning.recognizer import Recognizer
from wixkb.learning.settings import Settings
from wixkb.support.errors import WixkbError
from wixkb.support.threads import core_count, on_all_cores, single_threaded_blas

_BATCH = 128
_FINER = 2.0


@dataclass(frozen=True, eq=False)
class Memory:
    """A value: learning returns another, so that a failed write loses nothing and readers need no lock."""

    settings: Settings
    pools: Mapping[str, GeneralizationPool] = field(default_factory=dict)
    fac_tables: FacTables = field(default_factory=WeakKeyDictionary, repr=False)
    """Handed on from one memory to the next, since a lesson leaves most items as they were."""

    @cached_property
    def recognizer(self) -> Recognizer:
        return Recognizer(self._items, self.settings, fac_tables=self.fac_tables)

    @cached_property
    def size(self) -> int:
        return sum(len(item.members) for pool in self.pools.values() for item in pool.items)

    @cached_property
    def labels(self) -> tuple[Label, ...]:
        """The recogniser's labels, as they were given."""
        labels = self.recognizer.library.labels
        are_integers = self.settings.integer_labels and all(label.removeprefix("-").isdecimal() for label in labels)
        return tuple(map(int, labels)) if are_integers else labels

    def summary(self) -> dict[str, Any]:
        """Return the settings as `wixkb info` shows them. The threshold is the median of the labels' own."""
        return {"threshold": median_low(pool.threshold for pool in self.pools.values()), **self.settings.summary()}

    def describe(self, content: Content, name: str = "example") -> Described:
        return describe(self.settings.recipe, content, name)

    def levels_of(self, item: Generalization, find_example: Callable[[str], Example]) -> dict[str, Generalization]:
        """Return an item of a pool at each level, by the level's name."""
        members = [self.describe(find_example(member).content, member) for member in item.members]
        return {level.name: each for level, each in generalization_levels(item, members, self.settings.rules).items()}

    @single_threaded_blas
    def classify(self, contents: Sequence[Content]) -> list[Answer]:
        def judge(batch: Sequence[Content]) -> list[Answer]:
            probes = [self.settings.case_of(content) for content in batch]
            return answers(recognizer.judge(probes), recognizer, labels)

        recognizer, labels = self.recognizer, self.labels
        size = min(_BATCH, max(8, -(-len(contents) // core_count())))
        return [*batch for batch in on_all_cores(judge, batched(contents, size))]

    def vetted(self, answer: Answer, drawing: Drawing) -> Answer:
        """Rule out the answer to a photograph, or to a whole page unless the label's examples are as finely drawn."""
        if drawing.is_photograph:
            return answer.ruled_out("photograph")
        usual = self.settings.profiles[str(answer.label)].weight if drawing.looks_like_sheet else 0
        return answer.ruled_out("page") if usual and usual > _FINER * measure(drawing.ink, "weight") else answer

    def item_holding(self, example: Example) -> Generalization:
        """Return the generalisation or outlier that an example is in."""
        for item in self._items.get(example.label, ()):
            if example.id in item.members:
                return item
        raise WixkbError(f"The example {example.id} has been forgotten. List the others with `wixkb examples`.")

    def labels_holding(self, ids: Set[str]) -> set[str]:
        """Return the labels whose pools hold any of these examples."""
        return {
            label for label, items in self._items.items() if any(not ids.isdisjoint(item.members) for item in items)
        }

    @property
    def members(self) -> set[str]:
        """The ids of all the examples."""
        return {member for items in self._items.values() for item in items for member in item.members}

    def with_settings(self, settings: Settings) -> Memory:
        return replace(self, settings=settings)

    @cached_property
    def _items(self) -> dict[str, list[Generalization]]:
        return {label: pool.items for label, pool in self.pools.items()}

    def __reduce__(self) -> tuple[Any, ...]:
        """Leave behind what is cached."""
        return Memory, (self.settings, self.pools)
