"""What is taught."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import batched
from typing import Literal, get_args

from wixkb.cases import Case
from wixkb.cases.level import Level
from wixkb.ink import Ink
from wixkb.support.threads import on_all_cores

Kind = Literal["drawing", "description"]
KINDS: tuple[Kind, ...] = get_args(Kind)
type Content = Ink | Case


def kind_of(content: Content) -> Kind:
    return "description" if isinstance(content, Case) else "drawing"


@dataclass(frozen=True, eq=False, slots=True)
class Example:
    """A labelled drawing or description. `id` is a digest of its content and label; `source` has no folders."""

    id: str
    label: str
    source: str
    content: Content = field(repr=False)
    digest: str = field(default="", repr=False)
    """Of the content alone. Its order is a shuffle that no batching, renaming or forgetting disturbs."""

    @property
    def kind(self) -> Kind:
        return kind_of(self.content)


@dataclass
class Lesson:
    """What came of teaching some examples."""

    added: list[Example] = field(default_factory=list)
    repeats: int = 0
    """How many were already known by the same label, and so added nothing."""
    conflicts: list[tuple[Example, Example]] = field(default_factory=list)
    """Each added example that is also known by another label, with that earlier example. Both are kept."""
    pages: int = 0
    """How many boxed pages the examples were cut from."""


def cases_at(level: Level, examples: Iterable[Example]) -> list[Case]:
    """Describe examples on all cores, each named by its id."""
    batches = on_all_cores(
        lambda batch: [level.view(each.content, each.id).case for each in batch], batched(examples, 32)
    )
    return [*batch for batch in batches]


def inks_of(examples: Iterable[Example]) -> list[Ink]:
    return [example.content for example in examples if not isinstance(example.content, Case)]
