"""What a knowledge base knows of whole pages: the boxed ones that it was taught, and so how to read others."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import batched
from sqlite3 import Connection

from wixkb.diagrams.diagram import Diagram
from wixkb.diagrams.pages import BoxedPage, KeptPage
from wixkb.diagrams.reader import DiagramReader
from wixkb.diagrams.symbols.spotter import Spotter
from wixkb.diagrams.teaching import PRACTISED, OpenedPage, opened, spotter_from
from wixkb.ink import OtherFile, Unreadable
from wixkb.ink.page import Page
from wixkb.ink.sources.pending import PendingPicture
from wixkb.ink.sources.walking import Walk
from wixkb.learning.example import inks_of
from wixkb.learning.memory import Memory
from wixkb.store import examples, pages
from wixkb.store.database import Database
from wixkb.support.cluster import Workers
from wixkb.support.digests import code_digest, digest
from wixkb.support.errors import WixkbError
from wixkb.support.progress import Progress
from wixkb.support.resources import PACKAGE
from wixkb.support.threads import core_count, on_all_cores

Reading = tuple[Diagram | Unreadable, Page | None]
_Job = tuple[str, Page] | Unreadable


class PageMemory:
    def __init__(self, database: Database, drawings: Callable[[], Memory], workers: Workers) -> None:
        self._database, self._drawings, self._workers = database, drawings, workers
        self._current: tuple[str, str, DiagramReader] | None = None
        """The file's revision, the spotter's fingerprint, and the reader."""

    def reader(self) -> DiagramReader:
        """Return a reader as of the last write by anyone. If the stored spotter will not do, learn another."""
        with self._database.turn:
            self._drawings()  # If they must be rebuilt, they can be stored only outside a reading.
            with self._database.reading() as connection:
                revision, memory = self._database.revision, self._drawings()
                if self._current and self._current[0] == revision:
                    return self._current[2]
                fingerprint, learn = _plan(connection, memory)
                is_held = self._current and self._current[1] == fingerprint
                arrays = None if is_held else pages.read_spotter(connection, fingerprint)
            if self._current and is_held:
                spotter = self._current[2].spotter
            elif arrays:
                spotter = Spotter(**arrays)
            else:
                spotter = learn()
                # A file that is read-only or busy is answered for from memory.
                with suppress(WixkbError), self._database.writing(patient=False) as connection:
                    if self._database.revision == revision:
                        pages.write_spotter(connection, fingerprint, spotter._asdict())
            self._current = revision, fingerprint, DiagramReader(spotter, memory)
            return self._current[2]

    def opened(self, boxed: Sequence[BoxedPage], progress: Progress) -> list[OpenedPage]:
        found: list[OpenedPage] = []
        for batch in batched(boxed, 2 * core_count()):
            progress("Reading pages", len(found), len(boxed))
            found += on_all_cores(opened, batch)
        return found

    def store(self, connection: Connection, taught: Sequence[OpenedPage]) -> None:
        """Keep pages. One that is taught again has been corrected, so the examples of its former boxes go."""
        before, labels = {page.id: page for page in pages.read_pages(connection)}, examples.drawing_labels(connection)
        for page in taught:
            kept = page.kept([examples.digest_of(drawing.ink) for drawing in page.drawings])
            if kept.id in before:
                now = {each: drawing.label for each, drawing in zip(kept.digests, page.drawings, strict=True)}
                former = [each for each in before[kept.id].digests if now.get(each) != labels.get(each)]
                examples.delete_digests(connection, former)
            pages.write_page(connection, kept)

    def readings(self, given: Iterable[str | os.PathLike[str] | BoxedPage]) -> Iterator[Reading]:
        """Read pages in order, holding only a few at a time."""
        waiting: list[list[_Job]] = []

        def found() -> Iterator[PendingPicture | Unreadable]:
            for each in given:
                if isinstance(each, BoxedPage):
                    yield PendingPicture(each.source, None, each.load)
                else:
                    yield from (one for one in Walk((), None).over([each]) if not isinstance(one, OtherFile))

        def jobs() -> Iterator[list[_Job]]:
            for batch in batched(found(), 2 * core_count()):
                waiting.append(on_all_cores(_decoded, batch))
                yield waiting[-1]

        for results in self._workers.map(_read, self.reader(), jobs()):
            for result, job in zip(results, waiting.pop(0), strict=True):
                yield result, None if isinstance(job, Unreadable) else job[1]


def _plan(connection: Connection, memory: Memory) -> tuple[str, Callable[[], Spotter]]:
    """Return the fingerprint of the spotter that these pages and examples make, and a way to make it."""
    if not memory.pools:
        raise WixkbError("This knowledge base has no symbols yet. Teach it boxed pages or drawings with `wixkb learn`.")
    kept, labels = pages.read_pages(connection), {label: number for number, label in enumerate(map(str, memory.labels))}
    numbers = {each: labels[label] for each, label in examples.drawing_labels(connection).items() if label in labels}
    boxed, shelf = {*page.digests for page in kept}, examples.StoredShelf(connection, "drawing")
    counts = [0] * len(labels)
    for each in boxed & numbers.keys():
        counts[numbers[each]] += 1
    isolated = [
        [example for example in shelf.first(label, PRACTISED + count) if example.digest not in boxed][:PRACTISED]
        for label, count in zip(labels, counts, strict=True)
    ]
    fingerprint = digest(
        code_digest(PACKAGE / "diagrams", PACKAGE / "ink" / "cleaning", PACKAGE / "sketch" / "geometry"),
        [_summary(page, numbers) for page in kept],
        [[example.digest for example in own] for own in isolated],
    )
    return fingerprint, lambda: spotter_from(kept, numbers, [inks_of(own) for own in isolated])


def _summary(page: KeptPage, numbers: dict[str, int]) -> object:
    return page.id, page.boxes, [numbers.get(each) for each in page.digests]


def _decoded(found: PendingPicture | Unreadable) -> _Job:
    try:
        return found if isinstance(found, Unreadable) else (found.source, found.page(split=True))
    except WixkbError as error:
        return Unreadable(found.source, f"{found.source}: {error}")


def _read(reader: DiagramReader, jobs: Sequence[_Job]) -> list[Diagram | Unreadable]:
    def read(job: _Job) -> Diagram | Unreadable:
        if isinstance(job, Unreadable):
            return job
        try:
            return reader.read(job[1], job[0])
        except WixkbError as error:
            return Unreadable(job[0], str(error))

    return on_all_cores(read, jobs)
