"""Thinning strokes to lines one pixel wide (Guo and Hall, 1989)."""

import numpy as np
from numpy.typing import NDArray

from wixkb.support.jit import jit


def thin(mask: NDArray[np.uint8] | NDArray[np.bool_], *, layers: int = 2**30) -> NDArray[np.uint8]:
    """Return the 8-connected skeleton of the nonzero pixels, as zeros and ones. The outermost pixels count as blank.

    Strokes lose at most `layers` pixels on each side.

    >>> int(thin(np.pad(np.ones((3, 9), np.uint8), 1)).sum(axis=0).max())
    1
    """
    skeleton = np.zeros(mask.shape, np.uint8)
    skeleton[1:-1, 1:-1] = mask[1:-1, 1:-1] != 0
    _peel(skeleton.reshape(-1), np.flatnonzero(skeleton.view(np.bool_)), mask.shape[1], layers, _REMOVABLE)
    return skeleton


def _removable() -> NDArray[np.bool_]:
    """Say, for each of the two passes and each pattern of neighbours, whether the middle pixel can go."""
    n, ne, e, se, s, sw, w, nw = ((np.arange(256) >> bit & 1).astype(bool) for bit in range(8))
    crossings = np.sum([~n & (ne | e), ~e & (se | s), ~s & (sw | w), ~w & (nw | n)], axis=0)
    beside = np.minimum(np.sum([nw | n, ne | e, se | s, sw | w], 0), np.sum([n | ne, e | se, s | sw, w | nw], 0))
    simple = (crossings == 1) & (beside >= 2) & (beside <= 3)
    return np.array([simple & ~((s | sw | ~nw) & w), simple & ~((n | ne | ~se) & e)])


_REMOVABLE = _removable()


@jit
def _peel(
    pixels: NDArray[np.uint8], inked: NDArray[np.int64], width: int, layers: int, removable: NDArray[np.bool_]
) -> None:
    around = (-width, 1 - width, 1, width + 1, width, width - 1, -1, -width - 1)
    doomed = np.empty(len(inked), np.int64)
    left, idle = len(inked), 0
    for turn in range(2 * layers):
        if idle == 2:
            break
        kept = removed = 0
        for k in range(left):
            pixel, pattern = inked[k], 0
            for bit in range(8):
                pattern |= pixels[pixel + around[bit]] << bit
            if removable[turn & 1, pattern]:
                doomed[removed] = pixel
                removed += 1
            else:
                inked[kept] = pixel
                kept += 1
        for k in range(removed):
            pixels[doomed[k]] = 0
        left, idle = kept, 0 if removed else idle + 1
