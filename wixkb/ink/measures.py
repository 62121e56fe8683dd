"""What is known of a drawing besides its shape: its size, and the weight of its pen."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

import numpy as np

from wixkb.ink.drawing import MARGIN, STROKE_LEVEL, Ink
from wixkb.ink.imaging import above, pen_width

Measure = Literal["size", "weight"]
MEASURES: tuple[Measure, ...] = get_args(Measure)


class _RescaledInk(np.ndarray[Any, np.dtype[np.uint8]]):
    """Ink that is not at its own scale, with the measures that can therefore not be read off it."""

    measures: Mapping[Measure, float] = frozendict()

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is worked out from it is a plain array."""
        return array[()] if return_scalar else np.asarray(array)

    def __reduce__(self) -> tuple[Any, ...]:
        return with_measures, (np.asarray(self), dict(self.measures))


def with_measures(ink: Ink, measures: Mapping[Any, Any]) -> Ink:
    """Return ink that carries these measures. Raise `ValueError` unless they are positive numbers."""
    if not measures:
        return ink
    rescaled = ink.view(_RescaledInk)
    rescaled.measures = {name: float(f"{float(measures[name]):.4g}") for name in MEASURES if name in measures}
    if not all(0 < value < np.inf for value in rescaled.measures.values()):
        raise ValueError(f"{measures} are not measures of a drawing")
    return rescaled


def carried(ink: Ink) -> Mapping[Measure, float]:
    return getattr(ink, "measures", {})


def measure(ink: Ink, name: Measure) -> float:
    """Return the diagonal of the drawing's box in the picture's own units, or the pen's width as a share of that."""
    if name in carried(ink):
        return carried(ink)[name]
    size = float(np.hypot(*np.subtract(ink.shape, 2 * MARGIN).clip(1)))
    return size if name == "size" else pen_width(above(ink, STROKE_LEVEL)) / size
