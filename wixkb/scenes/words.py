"""English as people type it: simple words, compounds, plurals and trivial words."""

import re
import unicodedata

from wixkb.support.errors import WixkbError

ARTICLES = frozenset({"a", "an", "the"})
DETERMINERS = ARTICLES | {"my", "your", "his", "her", "our", "their", "some"}

# Trivial in "I can see", but not in "a can of beans".
SOMETIMES_TRIVIAL = frozenset({"back", "being", "can", "down", "may", "might", "mine", "must", "saw", "well", "will"})
_ALWAYS_TRIVIAL = """
    about above across after again against all along also am among and another any are aren't around as at be because
    been before behind below beside between both but by can't could did didn't do does doesn't don't during each every
    few for from had has hasn't have he here him how i i'd i'll i'm i've if in inside into is isn't it its just many me
    more most much near next no not now of off on one only onto or other out outside over s see seen several she should
    so such than that them then there these they they're this those through to too towards two under until up upon us
    very was wasn't we we're we've were what when where which while who whose why with without won't would you you're
"""
TRIVIAL = DETERMINERS | SOMETIMES_TRIVIAL | frozenset(_ALWAYS_TRIVIAL.split())

# A compound does not reach across these. A full stop ends one only after a word too long to be "St." or "Mrs.".
_CLAUSE_END = re.compile(r"[,;:!?|()\[\]{}\n\r\t\u2014\u3001\u3002]|(?<=\w{4})\.\s")
# Everything else is part of a word, so that "C++", emoji and the vowel signs of Indic scripts survive.
_SIMPLE_WORD = re.compile(r"""[^\s,;:!?|()\[\]{}<>./\\_"*`&=\-\u2010-\u2015\u201c-\u201e\u00ab\u00bb\u3001\u3002]+""")
_APOSTROPHES_AND_INVISIBLES = str.maketrans("\u2018\u2019", "''", "\u00ad\u200b\ufeff")
_ENDINGS = (("", "s"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men"), ("person", "people"))
_ENDINGS_IN_ES = tuple((ending, f"{ending}es") for ending in ("s", "x", "z", "ch", "sh", "o"))


def require_text(value: object) -> None:
    if not isinstance(value, str):
        raise WixkbError(f"Scenes, words and senses must be text, not {value!r}.")
    if not value.isascii() and value.encode(errors="ignore").decode() != value:
        raise WixkbError(f"{value[:60]!r} is not valid Unicode. Give it in UTF-8.")


def clauses(text: str) -> list[list[str]]:
    """Return the simple words of each stretch of `text` that a compound could span.

    >>> clauses("Coffee, table. St. Peter's ice-cream")
    [['coffee'], ['table'], ['st', 'peter', 'ice', 'cream']]
    """
    return [simple_words(clause) for clause in _CLAUSE_END.split(text)]


def simple_words(text: str) -> list[str]:
    """Split text into words, without case, punctuation or possessive endings."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_APOSTROPHES_AND_INVISIBLES)
    words = (word.removesuffix("'s").strip("'") for word in _SIMPLE_WORD.findall(text.casefold()))
    return [word for word in words if word]


def key_of(spelling: str) -> str:
    """Return what all the ways to write one word or compound have in common.

    >>> key_of("The Coffee_Table"), key_of("A"), key_of("?")
    ('coffee table', 'a', '?')
    """
    words = simple_words(spelling)
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    return " ".join(words) or spelling.strip()


def other_numbers(word: str) -> list[str]:
    """Return what the word's singular or plural would be by each regular rule; most are not real words.

    >>> "shelf" in other_numbers("shelves") and "boxes" in other_numbers("box")
    True
    """
    forms = []
    for singular, plural in _ENDINGS + _ENDINGS_IN_ES:
        if word.endswith(plural):
            forms.append(word.removesuffix(plural) + singular)
        if word.endswith(singular):
            forms.append(word.removesuffix(singular) + plural)
    return [form for form in forms if len(form) > 1 and (form in SOMETIMES_TRIVIAL or form not in TRIVIAL)]


def base_form(word: str) -> str:
    """Return the word as a dictionary would list it, without accents. The first call loads a word list.

    >>> base_form("mice"), base_form("café")
    ('mouse', 'cafe')
    """
    from simplemma import lemmatize

    letters = unicodedata.normalize("NFD", lemmatize(word, lang="en").casefold())
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
