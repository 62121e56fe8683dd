"""Where learning finds the examples of one kind, and how it samples them."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from wixkb.learning.example import Example

_FEWEST_OF_A_LABEL = 10


class Holding(NamedTuple):
    size: int
    least_digest: str


class Shelf(Protocol):
    """The examples as they now stand. A label's *first* ones are those with the least digests."""

    def holdings(self) -> dict[str, Holding]: ...

    def first_digests(self, label: str, count: int) -> list[str]: ...

    def first(self, label: str, count: int) -> list[Example]: ...

    def in_order(self, label: str) -> list[Example]:
        """Return all of a label's examples, as they were taught."""


def quotas(holdings: dict[str, Holding], size: int) -> dict[str, int]:
    """Return how many of each label's first examples make a sample of at most `size`.

    That is about as many of each, or ten each of some of the labels.

    >>> quotas({"a": Holding(50, "9f"), "b": Holding(3, "01"), "c": Holding(12, "2c")}, 21)
    {'c': 10, 'a': 10, 'b': 1}
    """
    each, taken = max(_FEWEST_OF_A_LABEL, size // max(1, len(holdings))), {}
    for label in sorted(holdings, key=lambda label: (-min(holdings[label].size, each), holdings[label].least_digest)):
        if size:
            taken[label] = min(holdings[label].size, each, size)
            size -= taken[label]
    return taken


def sample_of(shelf: Shelf, size: int) -> list[Example]:
    return [*shelf.first(label, count) for label, count in quotas(shelf.holdings(), size).items()]


def by_label(examples: Iterable[Example]) -> dict[str, list[Example]]:
    groups = defaultdict(list)
    for example in examples:
        groups[example.label].append(example)
    return dict(groups)
