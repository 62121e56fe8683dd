"""A sighting: one time that a scene was seen, and with which words."""

from collections.abc import Iterable
from typing import NamedTuple

from wixkb.scenes.words import require_text
from wixkb.support.errors import WixkbError

LONGEST_WORD = 500


class Mention(NamedTuple):
    """A word as it was given, with the sense that it had in one sighting."""

    word: str
    sense: str
    gloss: str = ""


class Sighting(NamedTuple):
    """One sighting. Two with the same `id` are the same one."""

    id: str
    scene: str
    category: str
    words: tuple[str, ...]
    senses: tuple[Mention, ...]


def make_sighting(id_: str, scene: str, category: str, words: Iterable[str], senses: Iterable[Mention]) -> Sighting:
    """Check a sighting, and put its words in a standard order, since theirs means nothing.

    >>> make_sighting("1", "kitchen", "", ["stove ", "sink", "", "sink"], []).words
    ('sink', 'stove')
    """
    words, senses = list(words), list(senses)
    for text in (scene, category, *words, *(*mention for mention in senses)):
        require_text(text)
    if not scene.strip():
        raise WixkbError("A scene needs a name.")
    distinct = sorted(set(map(str.strip, words)) - {""})
    if not distinct:
        raise WixkbError(f"The scene {scene!r} was given no words. Give at least one.")
    if len(longest := max(distinct, key=len)) > LONGEST_WORD:
        raise WixkbError(f"{longest[:40]!r}... has over {LONGEST_WORD} characters. Give each word or compound apart.")
    mentions = sorted({Mention(word.strip(), sense, gloss) for word, sense, gloss in senses})
    if strangers := {mention.word for mention in mentions}.difference(distinct):
        raise WixkbError(f"{min(strangers)!r} has a sense, but is not among the words of {scene!r}. Add it to them.")
    return Sighting(id_, scene, category, tuple(distinct), tuple(mentions))
