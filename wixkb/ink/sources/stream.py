"""Reading everything that a user names on the command line, as a stream."""

import logging
import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from wixkb.ink.drawing import Drawing, OtherFile, Unreadable
from wixkb.ink.sources.pending import PendingPicture
from wixkb.ink.sources.walking import Walk
from wixkb.support.errors import WixkbError
from wixkb.support.threads import core_count, on_all_cores

Input = Drawing | Unreadable | OtherFile

_BATCH_PER_CORE = 16


def read_inputs(
    paths: Iterable[str | os.PathLike[str]],
    *,
    split: bool = False,
    other_suffixes: Collection[str] = (),
    per_class: int | None = None,
    label: str | None = None,
) -> Iterator[Input]:
    """Yield the drawings in files, folders, archives, lists and data sets, in order, decoding on all cores.

    A bad file or line is yielded as `Unreadable`, and a file with one of `other_suffixes` (such as ".dgr") as
    `OtherFile`. `split` finds the separate drawings on each page. `label` replaces the labels that the inputs give.
    Past `per_class` of one label, the rest are not decoded; inputs with no label are not limited.
    """
    walk = Walk(other_suffixes, label)
    given: Counter[str | None] = Counter()
    waiting: Counter[str | None] = Counter()
    batch: list[PendingPicture | Unreadable | OtherFile] = []
    batch_size = _BATCH_PER_CORE * core_count()

    def is_full(name: str | None, extra: int = 0) -> bool:
        return per_class is not None and name is not None and given[name] + extra >= per_class

    def drain() -> Iterator[Input]:
        for result in _decoded(batch, split):
            if isinstance(result, Unreadable):
                yield result
            elif not is_full(result.label):
                given[result.label] += 1
                yield result
        batch.clear()
        waiting.clear()

    for found in walk.over(paths):
        if not isinstance(found, Unreadable):
            # Whether this one is needed depends on how many of those waiting turn out to be readable.
            if waiting[found.label] and is_full(found.label, waiting[found.label]):
                yield from drain()
            if is_full(found.label):
                continue
            waiting[found.label] += 1
        batch.append(found)
        if len(batch) >= batch_size:
            yield from drain()
    yield from drain()
    if count := walk.passed_over:
        files = "1 file that is not a drawing" if count == 1 else f"{count} files that are not drawings"
        logging.getLogger("wixkb").warning("Passed over %s, such as %s.", files, walk.first_passed_over)


def _decoded(batch: list[PendingPicture | Unreadable | OtherFile], split: bool) -> Iterator[Input]:
    def decode(found: PendingPicture | Unreadable | OtherFile) -> Iterable[Input]:
        if not isinstance(found, PendingPicture):
            return [found]
        try:
            return found.drawings(split)
        except WixkbError as error:
            return [Unreadable(found.source, str(error))]

    are_quick = all(found.is_quick for found in batch if isinstance(found, PendingPicture))
    for results in map(decode, batch) if are_quick else on_all_cores(decode, batch):
        yield from results
