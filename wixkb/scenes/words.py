"""English as people type it: simple words, compounds, plurals and trivial words."""

import re
import unicodedata

lazy from simplemma import lemmatize

from wixkb.support.errors import WixkbError

COMMA = ","
ARTICLES = frozenset({"a", "an", "the"})
DETERMINERS = ARTICLES | {"my", "your", "his", "her", "our", "their", "some"}
_NEGATING = """
    no not never neither without lacks lacking isn't aren't wasn't weren't hasn't haven't doesn't don't didn't can't
    cannot isnt arent doesnt dont
"""
NEGATIONS = frozenset(_NEGATING.split())

# Trivial in "I can see", but not in "a can of beans".
SOMETIMES_TRIVIAL = frozenset({"back", "being", "can", "down", "may", "might", "mine", "must", "saw", "well", "will"})
_ALWAYS_TRIVIAL = """
    about above across after again against all along also am among and another any are around as at be because been
    before behind below beside between both but by could did do does during each every few for from had has have he here
    him how i i'd i'll i'm i've if in inside into is it its just many me more most much near next nor now of off on one
    only onto or other out outside over s see seen several she should so such than that them then there these they
    they're this those through to too towards two under until up upon us very was we we're we've were what when where
    which while who whose why with won't would you you're
"""
TRIVIAL = DETERMINERS | NEGATIONS | SOMETIMES_TRIVIAL | frozenset(_ALWAYS_TRIVIAL.split())

_SAID_OF_ANYTHING = """
    red orange yellow green blue purple pink brown beige tan cream black white gray grey gold golden silver color
    colour colored coloured light dark bright pale large small big little long short tall high low wide narrow old
    new open closed clean dirty round square circular rectangular oval flat solid plain striped floral patterned
    wood wooden metal glass plastic leather stone brick marble steel stainless fabric left right top bottom front
    back side middle center centre corner edge end far foreground background picture image photo photograph view
    scene area room place space three four five six seven eight nine ten appear look seem show made make sit stand
    hang cover set hold paint contain consist visible like
"""
_DESCRIBING = frozenset(_SAID_OF_ANYTHING.split())
"""What is said of the things in any scene. In a sentence it says little, even if a dictionary has a page of it."""

# A compound does not reach across these, unless the full stop is that of an initial, "St." or the like.
_CLAUSE_END = re.compile(
    r"[;:!?|()\[\]{}\n\r\t\u2014\u3002]|(?<!\b\w)(?<!\b(?:st|mr|ms|dr|mt))(?<!\bmrs)\.(?!\S)", re.IGNORECASE
)
_COMMA = re.compile("[,\u3001]")
_LIST_ITEM = re.compile(r"(?:\([^()\n]*\)|(?<=\d),(?=\d{3})|[^,;|\n\r\t\u3001\uff0c\uff1b\u060c\u2022])+")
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
    """Return the simple words and commas of each stretch of `text` that a denial could span.

    >>> clauses("Coffee, tea. St. Peter's ice-cream")
    [['coffee', ',', 'tea'], ['st', 'peter', 'ice', 'cream']]
    """
    return [
        [*(COMMA, *simple_words(item)) for item in _COMMA.split(clause)][1:]
        for clause in _CLAUSE_END.split(unicodedata.normalize("NFKC", text))
    ]


def listed_words(text: str) -> list[str]:
    """Split a list of words at whatever marks people put between them, except in brackets.

    >>> listed_words("lion, zebra; cage (big, iron)")
    ['lion', ' zebra', ' cage (big, iron)']
    """
    return _LIST_ITEM.findall(text)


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
    if spelling.isascii() and spelling.isalnum() and spelling.islower():
        return spelling  # The same object, which spares a large dictionary a copy of each word.
    words = simple_words(spelling)
    if len(words) > 1 and words[0] in ARTICLES:
        del words[0]
    return " ".join(words) or spelling.strip()


def is_describing(word: str) -> bool:
    """Say whether this is a colour, a size, a material, a place in a picture or the like.

    >>> [is_describing(word) for word in ("hanging", "sitting", "colours", "stove")]
    [True, True, True, False]
    """
    return any(word.removesuffix(ending) in _DESCRIBING for ending in ("", "s", "ed", "ing", "ting"))


def fold_name(name: str) -> str:
    """Return what all the ways to write one scene's name have in common. Its punctuation counts, unlike a word's.

    >>> {fold_name(name) for name in ("The Living  Room.", "living_room")}
    {'living room'}
    """
    folded = " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())
    return folded.removesuffix(".").removeprefix("the ") or name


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
    letters = unicodedata.normalize("NFD", lemmatize(word, lang="en").casefold())
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters))
