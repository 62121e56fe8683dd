"""The entries that a scene dictionary has, and how much of each a typed word or phrase stands for."""

import re
from itertools import takewhile

from wixkb.scenes.words import SOMETIMES_TRIVIAL, TRIVIAL, base_form, key_of, other_numbers

_OTHER_NUMBER, HEAD, _PIECE = 0.5, 0.1, 0.02
"""What "table" is worth for the entries "tables", "coffee table" and "table lamp"."""
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")


class Lexicon:
    """Numbers each *term*: a word or phrase as it was taught. Its *key* is what its spellings have in common.

    >>> lexicon = Lexicon()
    >>> [lexicon.add(entry) for entry in ("Coffee table", "table", "table lamp", "under (the table)", "desk/table")]
    [0, 1, 2, 3, 4]
    >>> lexicon.matches("table") == {0: HEAD, 1: 1, 2: _PIECE, 3: _PIECE, 4: 1}
    True
    """

    def __init__(self, *, has_pieces: bool = True) -> None:
        self.keys: list[str] = []
        self.spellings: list[str] = []  # Each term as it was first given.
        self.terms: dict[str, int] = {}
        self.other_spellings: dict[str, int] = {}
        self.phrase_starts: set[str] = set()
        self._has_pieces = has_pieces
        self._short_for: dict[str, list[int]] = {}
        self._headed_by: dict[str, list[int]] = {}
        self._phrases_with: dict[str, list[int]] = {}
        self._by_base_form: dict[str, str] = {}
        self._terms_by_base_form = 0

    def add(self, spelling: str) -> int:
        """Return the number of a term, which need not be new."""
        if spelling in self.other_spellings:
            return self.other_spellings[spelling]
        key = key_of(spelling)
        term = self.terms.setdefault(key, len(self.keys))
        if term == len(self.keys):
            self.keys.append(key)
            self.spellings.append(spelling)
            if " " in key:
                self._index_phrase(term, key, _short_forms(spelling))
        if key != spelling:
            self.other_spellings[spelling] = term
        return term

    def has_entry(self, key: str) -> bool:
        return key in self.terms or key in self._short_for

    def has(self, key: str) -> bool:
        """Say whether this is an entry, or a word of one."""
        return self.has_entry(key) or key in self._phrases_with

    def meant_by(self, key: str) -> list[int]:
        """Return the term with this key or, failing that, those that it is short for or part of, as the paper does."""
        return [self.terms[key]] if key in self.terms else self._short_for.get(key) or self._phrases_with.get(key, [])

    def matches(self, key: str) -> dict[int, float]:
        """Return every term that the key might stand for, with a worth of up to 1."""
        forms = [key, *other_numbers(key)]
        worths = {term: _PIECE for form in forms for term in self._phrases_with.get(form, ())}
        worths |= {term: HEAD for form in forms for term in self._headed_by.get(form, ())}
        worth = _OTHER_NUMBER if self.has_entry(key) else 1.0
        for form in reversed(forms):
            whole = [*self._short_for.get(form, ()), *([self.terms[form]] if form in self.terms else ())]
            worths |= dict.fromkeys(whole, 1.0 if form == key else worth)
        return worths

    def spelling(self, key: str) -> str:
        return self.spellings[self.terms[key]] if key in self.terms else key

    def inflected(self, base: str) -> str:
        """Return the taught word, such as "geese", that has this base form, or "". "Pinking shears" are not pink."""
        for key in self.keys[self._terms_by_base_form :]:
            if (found := base_form(word := key.rpartition(" ")[2])) != word:
                self._by_base_form.setdefault(found, word)
        self._terms_by_base_form = len(self.keys)
        return self._by_base_form.get(base, "")

    def _index_phrase(self, term: int, key: str, short_forms: list[str]) -> None:
        closed = [
            form.replace(" ", "") for form in short_forms if form.count(" ") == 1 and TRIVIAL.isdisjoint(form.split())
        ]
        for form in {*short_forms, *closed} - {key}:
            self._short_for.setdefault(form, []).append(term)
        for words in map(str.split, {key, *short_forms}):
            self.phrase_starts.update(" ".join(words[:length]) for length in range(1, len(words)))
        if self._has_pieces:
            for head in set(filter(None, map(_head, short_forms))):
                self._headed_by.setdefault(head, []).append(term)
            for word in set(key.split(" ")):
                self._phrases_with.setdefault(word, []).append(term)


def _short_forms(spelling: str) -> list[str]:
    """Return the keys of an entry without what is in brackets, one for each alternative. Mere grammar has none.

    >>> _short_forms("(throw) pillow/cushion"), _short_forms("on top of (the shelf)"), _short_forms("I/O port")
    (['pillow', 'cushion'], [], ['i o port'])
    """
    bare = _BRACKETED.sub(" ", spelling)
    alternatives = bare.split("/")
    keys = map(key_of, alternatives if all(len(each.strip()) > 1 for each in alternatives) else [bare])
    return [key for key in keys if key and (bare == spelling or _head(key))]


def _head(key: str) -> str:
    """Return the word that says what a phrase is: the last before any preposition or article.

    >>> [_head(key) for key in ("coffee table", "chest of drawers", "make the bed", "watering can", "in front")]
    ['table', 'chest', 'make', 'can', '']
    """
    leading = [*takewhile(lambda word: word not in TRIVIAL or word in SOMETIMES_TRIVIAL, key.split(" "))]
    return leading[-1] if leading else ""
