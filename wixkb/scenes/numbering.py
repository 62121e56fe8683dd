"""From sightings' words to their terms, in time that is proportional to their number.

Looking each word up in a dict is not: once that outgrows the processor's cache, every look-up waits for memory. So
words are told apart by sorting their 64-bit hashes, and only the first of each goes to the lexicon.
"""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from wixkb.scenes.lexicon import Lexicon
from wixkb.scenes.sighting import Sighting

_SIGHTINGS_AT_ONCE = 512


def numbered(sightings: Iterable[Sighting], lexicon: Lexicon) -> Iterator[tuple[Sighting, list[int]]]:
    """Yield each sighting with the terms of its words, which are added to the lexicon in the order that they come."""
    seen, seen_terms = np.array([-1]), np.array([0])  # No hash is -1.
    remaining = iter(sightings)
    while batch := list(islice(remaining, _SIGHTINGS_AT_ONCE)):
        words = [*sighting.words for sighting in batch]
        hashes, distinct = np.unique(np.fromiter(map(hash, words), np.int64, len(words)), return_inverse=True)
        firsts = np.full(len(hashes), len(words))
        np.minimum.at(firsts, distinct, np.arange(len(words)))
        places = seen.searchsorted(hashes)
        terms, new = seen_terms.take(places, mode="clip"), np.flatnonzero(seen.take(places, mode="clip") != hashes)
        in_order = np.sort(firsts[new])
        terms[distinct[in_order]] = [lexicon.add(words[first]) for first in in_order.tolist()]
        seen, seen_terms = np.insert(seen, places[new], hashes[new]), np.insert(seen_terms, places[new], terms[new])
        end, of_words = 0, terms[distinct]
        for sighting in batch:
            start, end = end, end + len(sighting.words)
            yield sighting, of_words[start:end].tolist()
