"""The knowledge base's `genls`, as a way from a word to the dictionary's entries: a spaniel is a dog."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from wixkb.scenes.lexicon import Lexicon
from wixkb.scenes.words import key_of

_EACH_STEP, _LEAST_WORTH = 0.8, 0.3
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_QUALIFIER = re.compile(r"(?<=[a-z])-[A-Z]\w*$")

type Links = Mapping[str, set[str]]


class Hierarchy:
    """Which collections are kinds of which, and the words for each.

    >>> Hierarchy([("a", "b")], {"a": ["CockerSpaniel"], "b": ["Dog-Domestic"]}).keys
    {'a': {'cocker spaniel'}, 'b': {'dog'}}
    """

    def __init__(self, links: Iterable[tuple[str, str]] = (), names: Mapping[str, Iterable[str]] = {}) -> None:
        self.parents: defaultdict[str, set[str]] = defaultdict(set)
        self.children: defaultdict[str, set[str]] = defaultdict(set)
        for kind, parent in links:
            self.parents[kind].add(parent)
            self.children[parent].add(kind)
        self.keys = {
            collection: {key_of(_CAMEL_HUMP.sub(" ", _QUALIFIER.sub("", name))) for name in own}
            for collection, own in names.items()
        }


class Kinds:
    """The collections of a hierarchy that are below some entry of a dictionary."""

    def __init__(self, hierarchy: Hierarchy, entries: Lexicon) -> None:
        self.lexicon = Lexicon(has_pieces=False)
        self._hierarchy, self._entries = hierarchy, entries
        self._collections: defaultdict[int, set[str]] = defaultdict(set)
        taught = {collection for collection in hierarchy.children if self._terms_for(collection)}
        for collection in sorted(_steps(taught, hierarchy.children)):
            for key in hierarchy.keys.get(collection, ()):
                self._collections[self.lexicon.add(key)].add(collection)

    def matches(self, key: str) -> dict[int, float]:
        """Return the entries that a key names a kind of, each with a worth that falls with its distance."""
        own = {*self._collections[term] for term in self.lexicon.matches(key)}
        return {
            term: max(_EACH_STEP**steps, _LEAST_WORTH)
            for collection, steps in reversed(_steps(own, self._hierarchy.parents).items())
            for term in self._terms_for(collection)
        }

    def _terms_for(self, collection: str) -> list[int]:
        keys = self._hierarchy.keys.get(collection, ())
        return [term for key in keys for term, worth in self._entries.matches(key).items() if worth == 1]


def _steps(start: set[str], links: Links) -> dict[str, int]:
    """Return all that one or more links lead to, nearest first, with how many it takes."""
    reached: dict[str, int] = {}
    frontier, steps = start, 0
    while frontier := {other for each in frontier for other in links.get(each, ()) if other not in reached}:
        steps += 1
        reached |= dict.fromkeys(frontier, steps)
    return reached
