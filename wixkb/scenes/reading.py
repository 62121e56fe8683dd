"""Finding a dictionary's entries in what a user typed, and how much each mention counts."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from wixkb.scenes.lexicon import Lexicon
from wixkb.scenes.words import (
    COMMA,
    DETERMINERS,
    NEGATIONS,
    SOMETIMES_TRIVIAL,
    TRIVIAL,
    base_form,
    clauses,
    is_describing,
    other_numbers,
    require_text,
)

_DESCRIBING, _MODIFYING, _AGAIN = 0.1, 0.7, 0.2
"""In a sentence: the weight of a word like "white", of one that is not its phrase's last, and of a repetition."""
_MOST_WEIGHT = 2.0

_ROLES = (
    dict.fromkeys((*DETERMINERS, "any", "even", "have", "see", "be"), "a")
    | dict.fromkeys(NEGATIONS, "n")
    | {"or": "o", "nor": "o", COMMA: ","}
)
_DENIAL = re.compile(r"na*+w++(?:(?:,a*+w++)*+,?oa*+w++)*+")
"""Over the roles of a clause's words, where `w` is a content word: "no stove", "not a stove, a sink or any tap"."""


class Reading(NamedTuple):
    """A text's words, each once, in the order typed, with the weight of their mentions."""

    known: dict[str, float]
    """By key."""
    unknown: dict[str, float]
    denied: dict[str, float]
    """Those that are said not to be there."""


class _Found(NamedTuple):
    """A content word or phrase."""

    text: str
    is_known: bool
    start: int
    end: int


class Reader:
    """Reads by the entries of some lexicons: the longest known phrases, then simple words.

    >>> lexicon = Lexicon()
    >>> for entry in ("Coffee table", "table", "television receiver", "shelf", "stove"):
    ...     _ = lexicon.add(entry)
    >>> [list(words) for words in Reader([lexicon]).read("Coffee tables, a television, dusty shelves and no stove")]
    [['coffee table', 'television', 'shelf'], ['dusty'], ['stove']]
    """

    def __init__(self, lexicons: Sequence[Lexicon]) -> None:
        self._lexicons = lexicons

    def read(self, text: str | Iterable[str]) -> Reading:
        """No phrase spans two items of a list."""
        reading, first = Reading({}, {}, {}), self._lexicons[0]
        for item in [text] if isinstance(text, str) else text:
            require_text(item)
            if (term := first.terms.get(item, first.other_spellings.get(item))) is not None:
                reading.known[first.keys[term]] = 1.0
                continue
            every = clauses(item)
            is_sentence = any(word in TRIVIAL and word not in SOMETIMES_TRIVIAL for words in every for word in words)
            for words in every:
                self._read_clause(words, is_sentence, reading)
        return reading

    def _read_clause(self, words: list[str], is_sentence: bool, reading: Reading) -> None:
        found, roles = list(self._scan(words, is_sentence)), [_ROLES.get(word, "-") for word in words]
        for each in found:
            roles[each.start : each.end] = "w" * (each.end - each.start)
        pattern = "".join(roles)
        denied = {*range(*denial.span()) for denial in _DENIAL.finditer(pattern)}
        for each in found:
            weight = 1.0
            if is_sentence and is_describing(each.text):
                weight = _DESCRIBING
            elif is_sentence and pattern.startswith("w", each.end) and not is_describing(words[each.end]):
                weight = _MODIFYING
            heard = reading.denied if each.start in denied else reading.known if each.is_known else reading.unknown
            weaker, stronger = sorted((weight, heard.get(each.text, 0)))
            heard[each.text] = min(stronger + _AGAIN * weaker * is_sentence, _MOST_WEIGHT)

    def _scan(self, words: list[str], is_sentence: bool) -> Iterator[_Found]:
        forms = [self._known_forms(word) for word in words]
        start = 0
        while start < len(words):
            word = words[start]
            phrase, end = self._longest_phrase(words, forms, start)
            is_noun = not is_sentence or (start > 0 and words[start - 1] in (*DETERMINERS, "no"))
            if phrase:
                yield _Found(phrase, True, start, end)
            elif word not in TRIVIAL and word != COMMA:
                whole = [form for form in forms[start] if self._is_entry(form)]
                pieces = [form for form in forms[start] if self._is_known(form)]
                yield _Found((whole or pieces or [word])[0], bool(pieces), start, end)
            elif word in SOMETIMES_TRIVIAL and is_noun and self._is_entry(word):
                yield _Found(word, True, start, end)
            start = end

    def _longest_phrase(self, words: list[str], forms: list[list[str]], start: int) -> tuple[str | None, int]:
        longest: tuple[str | None, int] = None, start + 1
        if len(pair := words[start : start + 2]) == 2 and TRIVIAL.isdisjoint(pair):
            closed = (pair[0] + form for form in forms[start + 1])  # "night stand" for "nightstand"
            longest = next(((word, start + 2) for word in closed if self._is_entry(word)), longest)
        phrases = forms[start]
        for position in range(start + 1, len(forms)):
            starts = [each for each in phrases if any(each in lexicon.phrase_starts for lexicon in self._lexicons)]
            if not starts:
                break
            phrases = [f"{phrase} {form}" for phrase in starts for form in forms[position]]
            longest = next(((phrase, position + 1) for phrase in phrases if self._is_entry(phrase)), longest)
        return longest

    def _known_forms(self, word: str) -> list[str]:
        """Return the simple words that `word` may be, likeliest first."""
        if word in TRIVIAL or word == COMMA:
            return [word]
        regular = [word, *other_numbers(word)]
        if any(map(self._is_known, regular)):
            return regular
        # Only one side is reduced to its base form, or "left" would find "leaves".
        irregular = (base_form(word), *(lexicon.inflected(word) for lexicon in self._lexicons))
        return regular + [form for form in irregular if form and form not in TRIVIAL]

    def _is_entry(self, key: str) -> bool:
        return any(lexicon.has_entry(key) for lexicon in self._lexicons)

    def _is_known(self, key: str) -> bool:
        return any(lexicon.has(key) for lexicon in self._lexicons)
