"""Pages with boxes around their symbols: as a user gives them, and as a knowledge base keeps them."""

import base64
import hashlib
import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from wixkb.diagrams.boxes import Boxes, from_corner_and_size, overlaps
from wixkb.ink.drawing import Pixels
from wixkb.ink.limits import require_pixels
from wixkb.ink.page import Page
from wixkb.support.errors import WixkbError

_LEAST_ON_PAGE, _SAME_SHAPE = 0.5, 0.02
_PNG_SIZE = slice(16, 24)


class BoxedPage(NamedTuple):
    """A picture that is not yet decoded, and what a file says is on it."""

    source: str
    load: Callable[[], Page]
    labels: Sequence[str]
    boxes: Sequence[Sequence[float]]
    """x, y, width and height."""
    size: tuple[float, float] | None = None
    """The width and height that the boxes were drawn on, if that is known. It is (1, 1) for boxes that are shares."""

    def opened(self) -> tuple[Page, Boxes]:
        try:
            page = self.load()
        except WixkbError as error:
            raise WixkbError(str(error) if self.source in str(error) else f"{self.source}: {error}") from None
        return page, self.boxes_on(page)

    def boxes_on(self, page: Page) -> Boxes:
        """Return the boxes in the pixels of the decoded picture, and check them."""
        boxes = from_corner_and_size(self.boxes)
        extent = np.array(page.pixels.shape[1::-1], np.float32)
        own = extent * page.scale
        if self.size is None or np.allclose(self.size, own, atol=page.scale + 1):
            boxes = (boxes - np.tile(page.origin, 2)) / page.scale
        elif self.size == (1, 1) or abs(np.log(self.size[0] / self.size[1] * own[1] / own[0])) < _SAME_SHAPE:
            boxes = boxes * np.tile(extent / self.size, 2)
        else:
            sizes = "{:.0f} by {:.0f}, but it is {:.0f} by {:.0f}".format(*self.size, *own)
            raise WixkbError(f"{self.source}: its boxes are for a picture of {sizes} when upright. Box it again.")
        whole = np.array([[0, 0, *extent]], np.float32)
        with np.errstate(all="ignore"):
            is_sound = (boxes[:, 2:] > boxes[:, :2]).all(axis=1) & (overlaps(boxes, whole)[1][:, 0] >= _LEAST_ON_PAGE)
        for place in np.flatnonzero(~is_sound)[:1]:
            box = f"{self.labels[place]!r} at {', '.join(f'{value:g}' for value in self.boxes[place])}"
            raise WixkbError(f"{self.source}: the box of {box} is empty or off the page. Correct it or remove it.")
        return boxes.clip(0, np.tile(extent, 2)).astype(np.float32)


class KeptPage(NamedTuple):
    """A page that was taught. A box's label is that of the example cut from it, so it follows renaming."""

    source: str
    png: bytes
    """In grey."""
    boxes: list[list[float]]
    """Left, top, right and bottom."""
    digests: list[str]
    """Of each box's example."""

    @property
    def id(self) -> str:
        return hashlib.sha256(self.png).hexdigest()[:14]

    def grey(self) -> Pixels:
        pixels = cv2.imdecode(np.frombuffer(self.png, np.uint8), cv2.IMREAD_GRAYSCALE)
        if pixels is None:
            raise WixkbError(
                f"The page {self.id} ({self.source!r}) is damaged. Erase it with `wixkb forget --example`."
            )
        return pixels

    def to_json(self) -> str:
        return json.dumps(self._asdict() | {"png": base64.b64encode(self.png).decode()})

    @classmethod
    def from_json(cls, text: str) -> KeptPage:
        try:
            fields = json.loads(text)
            boxes, png = np.array(fields["boxes"], float).reshape(-1, 4), base64.b64decode(fields["png"], validate=True)
            page = cls(str(fields["source"]), png, boxes.tolist(), [*map(str, fields["digests"])])
            size = np.frombuffer(png[_PNG_SIZE], ">u4").tolist()
            require_pixels(*size)
            is_inside = (boxes[:, :2] >= 0) & (boxes[:, :2] < boxes[:, 2:]) & (boxes[:, 2:] <= size)
            if len(boxes) != len(page.digests) or not is_inside.all():
                raise ValueError("its boxes are not on it")
        except (LookupError, TypeError, ValueError) as error:
            raise WixkbError(f"this page is damaged ({str(error)[:100]}). Export it again.") from None
        return page
