"""What most of some examples have, in plain words."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from wixkb.cases import Case
from wixkb.learning.example import Example
from wixkb.learning.memory import Memory
from wixkb.sketch.naming import listed, phrase, traits_of_all, with_article

_EXAMPLES_READ = 40
_USUAL, _NEARLY_AS_USUAL = 0.5, 0.15
_HABITS = 5
_WORDINGS = (
    (),
    ("place",),
    ("direction", "place"),
    ("form", "place"),
    ("size",),
    ("size", "direction"),
    ("form",),
    ("opening",),
)
"""The traits that may be named beside a part's kind."""
_EXACTLY = {1: "all", 0.667: "two in three", 0.75: "three in four", 0.833: "five in six"}
_TENTHS = {5: "half", 6: "six in ten", 7: "seven in ten", 8: "eight in ten", 9: "nine in ten", 10: "nearly all"}


class Thing(NamedTuple):
    """One way to speak of a part, or a predicate."""

    kind: str
    place: str
    words: str


class Habit(NamedTuple):
    """Something that at least half of the examples have."""

    what: str
    share: float

    @property
    def how_many(self) -> str:
        """A few examples are counted exactly, since two of three are not seven in ten."""
        return _EXACTLY.get(round(self.share, 3)) or _TENTHS[round(10 * self.share)]

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"text": in_words([self])}


def in_words(habits: Iterable[Habit]) -> str:
    """Say what examples have in common.

    >>> in_words([Habit("a dot", 1), Habit("a curve", 1), Habit("a closed loop at the top", 0.88)])
    'All have a dot and a curve. Nine in ten have a closed loop at the top.'
    """
    groups: dict[str, list[str]] = {}
    for habit in habits:
        groups.setdefault(habit.how_many, []).append(habit.what)
    told = (f"{how_many.capitalize()} have {listed(things, _HABITS)}." for how_many, things in groups.items())
    return " ".join(told) or "No one part is in half of them."


def habits(memory: Memory, examples: Iterable[Example]) -> list[Habit]:
    """Return the commonest things first, each in the fullest words that are nearly as often true as any."""
    usual = {thing: share for thing, share in shares(memory, examples).items() if share >= _USUAL}
    told: list[Thing] = []
    for thing in sorted(usual, key=lambda thing: (-len(thing.words), thing)):
        alike = [other for other in usual if other.kind == thing.kind and thing.place == other.place]
        is_said = any(other.kind == thing.kind and thing.place == other.place for other in told)
        is_implied = not thing.place and any(
            other.kind == thing.kind and usual[other] > usual[thing] - _NEARLY_AS_USUAL for other in told
        )
        if not (is_said or is_implied) and usual[thing] > max(usual[other] for other in alike) - _NEARLY_AS_USUAL:
            told.append(thing)
    told = [thing for thing in told if thing.words != "a stroke"] or told  # Nearly every drawing has one.
    return [Habit(thing.words, usual[thing]) for thing in sorted(told, key=lambda thing: -usual[thing])[:_HABITS]]


def sample_of(memory: Memory, examples: Iterable[Example]) -> list[Example]:
    own = [example for example in examples if example.kind == memory.settings.kind]
    return sorted(own, key=lambda example: example.digest)[:_EXAMPLES_READ]


def shares(memory: Memory, examples: Iterable[Example]) -> dict[Thing, float]:
    """Return the share of a sample of the examples that has each thing."""
    sample = sample_of(memory, examples)
    counts = Counter(*_things_in(memory, example) for example in sample)
    return {thing: count / len(sample) for thing, count in counts.items()}


def _things_in(memory: Memory, example: Example) -> set[Thing]:
    if isinstance(example.content, Case):
        return {Thing(name, "", f"`{name}`") for name, *_ in example.content.predicates}
    drawn = memory.settings.recipe.drawn
    assert drawn is not None
    return {
        Thing(said["kind"], said.get("place", ""), with_article(phrase(said)))
        for traits in traits_of_all(drawn.view(example.content).elements)
        for families in _WORDINGS
        for said in [{family: value for family, value in traits.items() if family in ("kind", *families)}]
    }
