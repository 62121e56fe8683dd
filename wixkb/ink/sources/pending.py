"""A picture that has been found but not yet decoded."""

import unicodedata
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wixkb.ink.drawing import LONGEST_SIDE, Drawing, Strokes
from wixkb.ink.extraction import separate_drawings, whole_drawing
from wixkb.ink.page import Page, array_page, strokes_page
from wixkb.support.errors import WixkbError

_SHEET_SIDE = 1600
_QUICK_PIXELS = 100 * 100


class PendingPicture(NamedTuple):
    """`content` is an array, strokes, or a function that decodes the page."""

    source: str
    label: str | None
    content: np.ndarray | Strokes | Callable[[], Page]

    @property
    def is_quick(self) -> bool:
        """Whether reading it takes less time than handing it to another thread."""
        return isinstance(self.content, np.ndarray) and self.content.size <= _QUICK_PIXELS

    def page(self, split: bool) -> Page:
        if isinstance(self.content, np.ndarray):
            return array_page(self.content)
        if isinstance(self.content, Strokes):
            return strokes_page(self.content, _SHEET_SIDE if split else LONGEST_SIDE)
        return self.content()

    def drawings(self, split: bool) -> list[Drawing]:
        """Decode and clean the picture. An error's message starts with the source."""
        try:
            if split:
                return separate_drawings(self.page(split), self.source, self.label)
            return [whole_drawing(self.page(split), self.source, self.label)]
        except WixkbError as error:
            raise WixkbError(f"{self.source}: {error}") from None


def as_label(name: str) -> str | None:
    """Return a name in Unicode normal form C, since macOS and Linux spell accents differently."""
    return unicodedata.normalize("NFC", name) or None
