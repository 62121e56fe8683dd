"""What boxed pages and isolated examples teach: examples for the recogniser, and a spotter."""

from collections.abc import Mapping, Sequence
from itertools import chain, cycle, islice, zip_longest
from pathlib import PurePath
from typing import NamedTuple

import cv2
import numpy as np

from wixkb.diagrams.boxes import Boxes
from wixkb.diagrams.pages import BoxedPage, KeptPage
from wixkb.diagrams.paper import PageInk, ink_of
from wixkb.diagrams.symbols.practice import practice_pages
from wixkb.diagrams.symbols.selection import cut_out
from wixkb.diagrams.symbols.spotter import BoxedInk, Spotter, learn_spotter
from wixkb.ink import Drawing, Ink
from wixkb.ink.cleaning.paper import grey_of
from wixkb.ink.drawing import Pixels
from wixkb.ink.imaging import reduced
from wixkb.support.errors import WixkbError
from wixkb.support.threads import on_all_cores

PRACTISED = 20
"""How many isolated examples of a label are practised with."""

_FEWEST_PRACTICES, _MOST_PRACTICES = 10, 180
"""Of each label, and of all."""
_FINEST_KEPT = 2.0
"""A page is kept in at most so many times the detail that it is read in."""


class OpenedPage(NamedTuple):
    source: str
    png: bytes
    boxes: Boxes
    drawings: list[Drawing]

    def kept(self, digests: list[str]) -> KeptPage:
        return KeptPage(self.source, self.png, self.boxes.tolist(), digests)


def opened(given: BoxedPage) -> OpenedPage:
    """Decode and check a page, and cut out its symbols."""
    page, boxes = given.opened()
    grey, name = grey_of(page.pixels), PurePath(given.source).name
    ink = ink_of(grey)
    drawings = []
    for number, (label, box) in enumerate(zip(given.labels, boxes, strict=True)):
        if (crop := cut_out(ink, ink.from_picture(box))) is None:
            place = ", ".join(f"{value:g}" for value in given.boxes[number])
            raise WixkbError(f"{given.source}: the box of {label!r} at {place} holds no ink. Correct it or remove it.")
        drawings.append(Drawing(crop, f"{name}#{number + 1}", label))
    kept = reduced(grey, round(_FINEST_KEPT * ink.scale * max(grey.shape)))
    extent = np.tile(kept.shape[::-1], 2)
    boxes = (boxes * extent / np.tile(grey.shape[::-1], 2)).clip(0, extent).astype(np.float32)
    return OpenedPage(name, cv2.imencode(".png", kept)[1].tobytes(), boxes, drawings)


def spotter_from(pages: Sequence[KeptPage], numbers: Mapping[str, int], isolated: Sequence[Sequence[Ink]]) -> Spotter:
    """`numbers` has the number of each example's label, by digest. `isolated` has each label's that are on no page."""

    def boxed(ink: PageInk, boxes: Boxes, labels: Sequence[int], is_real: bool) -> BoxedInk:
        return BoxedInk(ink, ink.from_picture(boxes), np.array(labels), is_real)

    def real(page: KeptPage) -> BoxedInk:
        standing = [place for place, digest in enumerate(page.digests) if digest in numbers]
        labels = [numbers[page.digests[place]] for place in standing]
        return boxed(ink_of(page.grey()), np.array(page.boxes)[standing], labels, True)

    def practice(page: tuple[Pixels, Boxes, slice]) -> BoxedInk:
        return boxed(ink_of(page[0]), page[1], [label for label, _ in chosen[page[2]]], False)

    random = np.random.default_rng(0)
    each = [
        [(label, ink) for ink in islice(cycle(own), max(len(own), _FEWEST_PRACTICES))]
        for label, own in enumerate(isolated)
    ]
    in_turn = list(filter(None, chain.from_iterable(zip_longest(*each))))[: max(_MOST_PRACTICES, len(isolated))]
    chosen = [in_turn[place] for place in random.permutation(len(in_turn))]
    taught = on_all_cores(real, [page for page in pages if not numbers.keys().isdisjoint(page.digests)])
    practised = on_all_cores(practice, practice_pages([ink for _, ink in chosen], random))
    return learn_spotter(taught + practised, len(isolated))
