"""What may be a label, and when two spellings are one label."""

import unicodedata
from collections.abc import Iterable

from wixkb.support.errors import WixkbError, did_you_mean

type Label = str | int

LONGEST_LABEL = 1000


def checked_label(label: str) -> str:
    if not label.strip() or len(label) > LONGEST_LABEL:
        raise WixkbError(f"A label must have 1 to {LONGEST_LABEL} characters, not all blank; got {label[:40]!r}.")
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in label):
        raise WixkbError(f"The label {label!r} is not valid text. Rename its folder, or give another label.")
    return label


def normal_label(label: str) -> str:
    return unicodedata.normalize("NFC", label)


def known_label(label: str, known: Iterable[str]) -> str:
    """Return a label as `known` spells it, or raise an error that suggests the nearest."""
    spellings = {normal_label(each): each for each in known}
    if normal_label(label) not in spellings:
        advice = did_you_mean(label, spellings.values(), "List its labels with `wixkb info`.")
        raise WixkbError(f"This knowledge base has no label {label!r}. {advice}")
    return spellings[normal_label(label)]
