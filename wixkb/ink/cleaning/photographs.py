"""Telling a photograph of the world from a photograph of a drawing."""

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import above, border, histogram, morphed, quantile, reduced, resized


def is_photograph(dark: Pixels, surface: Pixels | None, is_even: bool) -> bool:
    """A drawing is ink on bare paper. A photograph has broad, varying middle tones, even beside its darkest places."""
    detail = reduced(dark, 640)
    darkest = quantile(histogram(detail), 0.9995)
    broad = reduced(morphed(detail, cv2.MORPH_OPEN, 5), 160)
    is_paper = morphed(above(resized(detail, broad.shape), 0.7 * darkest), cv2.MORPH_DILATE, 3) == 0
    if surface is not None:
        is_paper &= resized(surface, broad.shape) == 255

    def share(is_such: NDArray[np.bool_]) -> float:
        return np.count_nonzero(is_such & is_paper) / max(float(is_paper.sum()), broad.size / 4)

    # Noise, creases and writing on the back are middle tones too, but pale ones.
    is_deep = broad > 0.28 * darkest
    if share(is_deep) < 0.015:
        return False
    toned = share((broad > 16) & (morphed(broad, cv2.MORPH_GRADIENT, 3) > 8))
    if is_even or not 0.11 < toned < 0.3:
        return toned > (0.3 if is_even else 0.11)
    margin = min(broad.shape) // 10
    around = np.concatenate([border(broad), border(broad[margin : -margin or None, margin : -margin or None])])
    if (around > 0.36 * darkest).mean() < 0.01 or (toned < 0.2 and share(broad < 0.12 * darkest) > 0.8):
        return False  # Bare paper lies all around it, or nearly everywhere.
    if toned > 0.2:
        return True
    ink = above(detail, 0.7 * darkest)
    is_rim = morphed(ink, cv2.MORPH_ERODE, 3) < ink
    palest, deepest = (morphed(detail, operation, 9)[is_rim] for operation in (cv2.MORPH_ERODE, cv2.MORPH_DILATE))
    return bool(np.median(palest / deepest) > 0.07)
