"""Which marks on a page make up each drawing, and the order in which to read them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from wixkb.ink.drawing import Ink
from wixkb.ink.specks import Choice, Parts, gaps

_FEWEST_ON_A_SHEET = 5


def groups_in_reading_order(parts: Parts, chosen: Choice) -> list[Choice]:
    return [chosen]


def is_sheet(ink: Ink) -> bool:
    return False
