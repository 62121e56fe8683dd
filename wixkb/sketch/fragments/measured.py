"""Size and the pen's weight as entries of a content vector, for labels that differ in them."""

import numpy as np
from numpy.typing import NDArray

from wixkb.ink import Ink
from wixkb.ink.measures import Measure, measure

_SQUARED_LENGTHS: dict[Measure, float] = {"size": 0.54, "weight": 0.18}
"""Beside the shape's. On tuning data, a larger share for the pen gains less, as writers differ in it too."""
_SPREAD, _STEPS, _STEP = 0.5, 24, 0.4
"""In logarithms. The steps run round a circle, so that any unit will do."""


def with_entries(shape: NDArray[np.float32], ink: Ink, names: tuple[Measure, ...]) -> NDArray[np.float32]:
    """Follow a drawing's content vector with a bump for each measure. Bumps overlap by half at a ratio of 2.3."""
    blocks = [shape / (np.linalg.norm(shape) or 1)]
    for name in names:
        off = (np.arange(_STEPS) - np.log(measure(ink, name)) / _STEP + _STEPS / 2) % _STEPS - _STEPS / 2
        bump = np.exp(-((off * _STEP / _SPREAD) ** 2) / 2)
        blocks.append(bump / np.linalg.norm(bump) * np.sqrt(_SQUARED_LENGTHS[name]))
    return np.concatenate(blocks).astype(np.float32)
