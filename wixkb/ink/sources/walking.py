"""Finding the pictures in folders, zip archives and CSV lists."""

import os
import re
import struct
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from wixkb.ink import limits
from wixkb.ink.drawing import OtherFile, Unreadable
from wixkb.ink.sources.formats import holds_drawings, pictures_in
from wixkb.ink.sources.formats.file import READING_ERRORS, File, unreadable
from wixkb.ink.sources.formats.listing import listed_files
from wixkb.ink.sources.pending import PendingPicture, as_label
from wixkb.support.errors import WixkbError

Found = PendingPicture | Unreadable | OtherFile

_SYSTEM_NAMES = {"__macosx", "thumbs.db", "desktop.ini", "@eadir", "__pycache__"}
_UTF8_NAMES_FLAG, _UNICODE_PATH_FIELD = 0x800, 0x7075


def natural_order(name: str) -> tuple[list[str | int], str]:
    """Return a sort key that compares runs of digits as numbers and ignores case.

    >>> sorted(["B1", "a10", "a2"], key=natural_order)
    ['a2', 'a10', 'B1']
    """
    pieces = re.split(r"([0-9]{1,100})", (as_label(name) or "").casefold())
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)], name


class Walk:
    """One pass over the inputs, which counts the files that it passes over."""

    def __init__(self, other_suffixes: Collection[str], label: str | None) -> None:
        self._other_suffixes = tuple(suffix.lower() for suffix in other_suffixes)
        self._label = as_label(label) if label else None
        self.passed_over = 0
        self.first_passed_over = ""

    def over(self, paths: Iterable[str | os.PathLike[str]]) -> Iterator[Found]:
        for path in (os.fspath(path) for path in paths):
            is_empty = True
            for found in self._named(path):
                is_empty = False
                yield _relabelled(found, self._label)
            if is_empty:
                yield Unreadable(path, f"{path}: there are no drawings in it. Give pictures, or a folder of them.")

    def _named(self, path: str) -> Iterator[Found]:
        try:
            if path and Path(path).is_dir():
                yield from self._folder(path, frozenset())
            elif path.lower().endswith((".csv", ".tsv")):
                for row in listed_files(File.on_disk(path)):
                    if isinstance(row, Unreadable):
                        yield row
                    else:
                        yield from (_relabelled(found, row.label) for found in self._file(row))
            else:
                yield from self._file(File.on_disk(path))
        except READING_ERRORS as error:
            yield unreadable(path, error)

    def _folder(self, folder: str, ancestors: frozenset[Path]) -> Iterator[Found]:
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: natural_order(entry.name))
        except OSError as error:
            yield unreadable(folder, error)
            return
        ancestors |= {Path(folder).resolve()}
        label = as_label(Path(os.path.abspath(folder)).name)  # noqa: PTH100  A link's own name is its label.
        for entry in entries:
            is_folder = os.path.isdir(entry)  # noqa: PTH112  Unlike entry.is_dir, it survives a loop of links.
            if is_system_name(entry.name):
                self._pass_over(entry.path, sum(len(names) for *_, names in os.walk(entry)) if is_folder else 1)
            elif is_folder:
                if Path(entry).resolve() not in ancestors:
                    yield from self._folder(entry.path, ancestors)
            else:
                file = replace(File.on_disk(entry.path), label=label)
                if entry.name.lower().endswith((".zip", *self._other_suffixes)) or holds_drawings(file):
                    yield from self._file(file)
                else:
                    self._pass_over(entry.path)

    def _file(self, file: File) -> Iterator[Found]:
        if file.name.lower().endswith(self._other_suffixes):
            yield OtherFile(Path(file.name), file.label)
        elif file.name.lower().endswith(".zip"):
            try:
                yield from self._archive(file)
            except READING_ERRORS as error:
                yield unreadable(file.name, error)
        else:
            yield from pictures_in(file)

    def _archive(self, file: File) -> Iterator[Found]:
        with file.open() as stream, zipfile.ZipFile(stream) as archive:
            members = members_of(archive, Path(file.name).stat().st_size)

            def member_file(path: PurePosixPath) -> File:
                def beside(name: str) -> File | None:
                    return member_file(path.with_name(name)) if path.with_name(name) in members else None

                label = as_label(path.parent.name or Path(file.name).stem)
                opener = partial(open_member, archive, members[path])
                return File(f"{file.name}/{path}", label, opener, members[path].file_size, beside)

            for path in sorted(members, key=lambda path: [natural_order(piece) for piece in path.parts]):
                member = member_file(path)
                if any(map(is_system_name, path.parts)) or not holds_drawings(member):
                    self._pass_over(member.name)
                else:
                    yield from pictures_in(member)

    def _pass_over(self, name: str, count: int = 1) -> None:
        self.passed_over += count
        self.first_passed_over = self.first_passed_over or name


def _relabelled(found: Found, label: str | None) -> Found:
    if label is None or isinstance(found, Unreadable):
        return found
    return found._replace(label=label) if isinstance(found, PendingPicture) else replace(found, label=label)


def is_system_name(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_NAMES


def members_of(archive: zipfile.ZipFile, size: int) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """Return the files in an archive of `size` bytes, unless it would unpack to far more."""
    members = {_member_path(member): member for member in archive.infolist() if not member.is_dir()}
    unpacked = sum(member.file_size for member in members.values())
    if unpacked > max(limits.ARCHIVE_BYTES, limits.ARCHIVE_EXPANSION * size):
        raise WixkbError(
            f"it unpacks to {unpacked // limits.MEGABYTE:,} MB, over {limits.ARCHIVE_EXPANSION} times its size."
            " If you trust it, unpack it and give the folder."
        )
    return members


def _member_path(member: zipfile.ZipInfo) -> PurePosixPath:
    """Undo what archivers do to names: macOS writes UTF-8 without saying so, and Windows may write backslashes."""
    name, extra = member.orig_filename, member.extra
    if not member.flag_bits & _UTF8_NAMES_FLAG:
        written = name.encode("cp437")
        while len(extra) >= 4:  # Info-ZIP's field has a version, the checksum of the written name, and the true one.
            kind, size = struct.unpack("<HH", extra[:4])
            if kind == _UNICODE_PATH_FIELD and extra[5:9] == struct.pack("<L", zlib.crc32(written)):
                written = extra[9 : 4 + size]
            extra = extra[4 + size :]
        try:
            name = written.decode()
        except UnicodeError:
            raise WixkbError(
                f"it has names that are not UTF-8, such as {written!r}. Unpack it, and give the folder."
            ) from None
    return PurePosixPath(name.replace("\\", "/"))


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except RuntimeError:  # Its subclass NotImplementedError stands for an unknown compression.
        raise WixkbError("it is encrypted or oddly compressed. Unpack the archive and give the folder.") from None
