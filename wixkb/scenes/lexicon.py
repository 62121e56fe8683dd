"""The words that a scene dictionary knows, and how to find them in what a user typed."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wixkb.scenes.words import (
    DETERMINERS,
    SOMETIMES_TRIVIAL,
    TRIVIAL,
    base_form,
    clauses,
    key_of,
    other_numbers,
    require_text,
)


class Reading(NamedTuple):
    """The keys of the known words in a text, and its unknown words: each once, in the order typed."""

    known: list[str]
    unknown: list[str]


class Lexicon:
    """Numbers each *term*: a word or compound as it was taught. Compounds are also indexed by their simple words.

    >>> lexicon = Lexicon()
    >>> [lexicon.add(word) for word in ("Coffee table", "table", "television receiver", "shelf")]
    [0, 1, 2, 3]
    >>> lexicon.read("Two coffee tables, a television and the dusty shelves")
    Reading(known=['coffee table', 'television', 'shelf'], unknown=['dusty'])
    """

    def __init__(self) -> None:
        self.keys: list[str] = []
        self.spellings: list[str] = []  # Each term as it was first given.
        self.terms: dict[str, int] = {}
        self._terms_as_given: dict[str, int] = {}
        self._compounds_with: dict[str, list[int]] = {}
        self._compound_starts: set[str] = set()
        self._by_base_form: dict[str, str] = {}
        self._terms_by_base_form = 0

    def add(self, spelling: str) -> int:
        """Return the number of a term, which need not be new."""
        term = self._terms_as_given.get(spelling)
        if term is None:
            key = key_of(spelling)
            term = self.terms[key] if key in self.terms else self._add_term(key, spelling)
            self._terms_as_given[spelling] = term
        return term

    def read(self, text: str | Iterable[str]) -> Reading:
        """Find the longest known compounds, then simple words. No compound spans two items of a list."""
        known: dict[str, None] = {}
        unknown: dict[str, None] = {}
        for item in [text] if isinstance(text, str) else text:
            require_text(item)
            if item in self._terms_as_given:
                known[self.keys[self._terms_as_given[item]]] = None
            elif item in self.terms:
                known[item] = None
            else:
                for clause in clauses(item):
                    for word, is_known in self._scan(clause):
                        (known if is_known else unknown)[word] = None
        return Reading(list(known), list(unknown))

    def meant_by(self, key: str) -> list[int]:
        """Return the term with this key or, if the key is only ever part of compounds, those compounds."""
        return [self.terms[key]] if key in self.terms else self._compounds_with[key]

    def related_to(self, key: str) -> list[int]:
        """Return the other terms that the key might stand for: its plural or singular, and compounds with it."""
        forms = other_numbers(key)
        related = {self.terms[form] for form in forms if form in self.terms}
        related.update(*(self._compounds_with.get(form, ()) for form in (key, *forms)))
        return sorted(related.difference(self.meant_by(key)))

    def spelling(self, key: str) -> str:
        return self.spellings[self.terms[key]] if key in self.terms else key

    def _add_term(self, key: str, spelling: str) -> int:
        term = self.terms[key] = len(self.keys)
        self.keys.append(key)
        self.spellings.append(spelling)
        if " " in key:
            words = key.split(" ")
            self._compound_starts.update(" ".join(words[:length]) for length in range(1, len(words)))
            for word in set(words):
                self._compounds_with.setdefault(word, []).append(term)
        return term

    def _scan(self, words: list[str]) -> Iterator[tuple[str, bool]]:
        forms = [self._known_forms(word) for word in words]
        is_sentence = any(word in TRIVIAL and word not in SOMETIMES_TRIVIAL for word in words)
        start = 0
        while start < len(words):
            word = words[start]
            compound, end = self._longest_compound(forms, start)
            is_noun = not is_sentence or (start > 0 and words[start - 1] in DETERMINERS)
            if compound:
                yield compound, True
            elif word not in TRIVIAL:
                whole = [form for form in forms[start] if form in self.terms]
                yield (whole or forms[start] or [word])[0], bool(forms[start])
            elif word in SOMETIMES_TRIVIAL and word in self.terms and is_noun:
                yield word, True
            start = end

    def _longest_compound(self, forms: list[list[str]], start: int) -> tuple[str | None, int]:
        longest: tuple[str | None, int] = None, start + 1
        phrases = forms[start]
        for position in range(start + 1, len(forms)):
            starts = [phrase for phrase in phrases if phrase in self._compound_starts]
            if not starts:
                break
            phrases = [f"{phrase} {form}" for phrase in starts for form in forms[position]]
            longest = next(((phrase, position + 1) for phrase in phrases if phrase in self.terms), longest)
        return longest

    def _known_forms(self, word: str) -> list[str]:
        """Return the known simple words that `word` may be, likeliest first."""
        if word in TRIVIAL:
            return [word]
        forms = [form for form in (word, *other_numbers(word)) if self._is_known(form)]
        if forms:
            return forms
        # Only one side is reduced to its base form, or "left" would find "leaves".
        self._index_base_forms()
        candidates = (base_form(word), self._by_base_form.get(word, ""))
        return [form for form in candidates if self._is_known(form) and form not in TRIVIAL]

    def _is_known(self, word: str) -> bool:
        return word in self.terms or word in self._compounds_with

    def _index_base_forms(self) -> None:
        for key in self.keys[self._terms_by_base_form :]:
            for word in key.split():
                if (base := base_form(word)) != word:
                    self._by_base_form.setdefault(base, word)
        self._terms_by_base_form = len(self.keys)
