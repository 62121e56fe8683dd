"""The working behind one answer, kept so that it can be explained."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.sme.matching import Alignment
from wixkb.learning.calibration import answers
from wixkb.learning.example import Content
from wixkb.learning.kernel_ridge import Floats
from wixkb.learning.memory import Memory
from wixkb.learning.recognizer import Judgements


class Evidence:
    """A probe and its weighed remindings, exactly as `Memory.classify` has them."""

    def __init__(self, memory: Memory, content: Content) -> None:
        self.memory, self.library = memory, memory.recognizer.library
        self.view = memory.settings.recipe.matched.view(content, "input")
        self.weighing = memory.recognizer.weigh(self.view.case)
        self.entries: list[int] = self.weighing.entries[0].tolist()
        (self.answer,) = answers(Judgements.of(self.weighing, self.library), memory.recognizer, memory.labels)

    @cached_property
    def mac(self) -> NDArray[np.float32]:
        """MAC's score for every entry of the library."""
        return np.asarray(self.library.cases.content_scores([self.view.case])[0])

    @cached_property
    def terms(self) -> Floats:
        """What likeness to each reminding (rows) adds to each label's score (columns)."""
        return self.memory.recognizer.decision.terms(self.library, self.weighing)

    def alignments(self, entries: list[int]) -> list[Alignment]:
        """Return the mappings that FAC scores, from these entries of the library to the probe."""
        return self.library.cases.alignments(self.view.case, entries)
