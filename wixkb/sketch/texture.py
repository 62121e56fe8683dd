"""Hatching, shading and dots, taken out of the ink and kept as a property of the region that they fill."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class TexturedRegion(NamedTuple):
    texture: str
    polygon: NDArray[np.float64]


def strip_texture(ink: NDArray[np.uint8]) -> tuple[NDArray[np.uint8], list[TexturedRegion]]:
    return ink, []


def texture_within(cycles: Sequence[NDArray[np.float64]], regions: Sequence[TexturedRegion]) -> dict[int, str]:
    return {}
