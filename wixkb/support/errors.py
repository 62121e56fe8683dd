"""The one kind of error that users see."""

from collections.abc import Iterable
lazy from difflib import get_close_matches


class WixkbError(Exception):
    """A problem the user can fix; shown as its message, without a traceback."""


def did_you_mean(word: str, known: Iterable[str], otherwise: str) -> str:
    """Return a question that offers the nearest known word or, if none is near, other advice.

    >>> did_you_mean("cta", ["cat", "dog"], "Teach it first.")
    "Did you mean 'cat'?"
    """
    close = get_close_matches(word, known, n=1)
    return f"Did you mean {close[0]!r}?" if close else otherwise
