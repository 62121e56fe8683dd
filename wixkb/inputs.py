"""The things that can be taught or asked about, however they are given."""

import io
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, replace
from itertools import groupby
from numbers import Integral
from pathlib import Path, PurePath
from typing import Any, TypeGuard

import numpy as np

from wixkb.cases import DESCRIPTION_SUFFIXES, Case, read_cases
from wixkb.ink import Drawing, OtherFile, Picture, Unreadable, read_inputs, to_drawings
from wixkb.ink.array_shapes import as_strokes, is_stack
from wixkb.ink.sources.in_hand import is_data_url
from wixkb.learning.example import Content
from wixkb.learning.labels import Label
from wixkb.support.errors import WixkbError


@dataclass(frozen=True)
class Description:
    """A relational case, and where it came from."""

    case: Case
    source: str
    label: str | None = None


type Subject = Drawing | Description
type Given = Picture | Case | Description


def content_of(subject: Subject) -> Content:
    return subject.case if isinstance(subject, Description) else subject.ink


def source_name(subject: Subject) -> str:
    """Return a subject's source without the folders of the user's machine."""
    return PurePath(subject.source).name


def read_subjects(
    paths: Iterable[str | os.PathLike[str]],
    *,
    split: bool = False,
    per_class: int | None = None,
    label: str | None = None,
    vocabulary: Path | None = None,
) -> Iterator[Subject | Unreadable]:
    """Stream the drawings and descriptions in files, folders, archives and data sets."""
    for found in read_inputs(paths, split=split, other_suffixes=DESCRIPTION_SUFFIXES, per_class=per_class, label=label):
        if not isinstance(found, OtherFile):
            yield found
            continue
        try:
            cases = read_cases(found.path, vocabulary)
        except WixkbError as error:
            yield Unreadable(str(found.path), str(error))
            continue
        for number, case in enumerate(cases, 1):
            yield Description(case, f"{found.path}#{number}" if len(cases) > 1 else str(found.path), found.label)


def as_subjects(given: Given | Iterable[Given]) -> list[Subject]:
    """Return a subject for each picture or case, and for each in a folder or data set."""
    things = [thing.read() if isinstance(thing, io.IOBase) else thing for thing in _things(given)]
    if things and all(map(is_path, things)):
        return [readable(subject) for subject in read_subjects(things)]
    things = [each for thing in things for each in (as_subjects(thing) if is_path(thing) else [thing])]
    descriptions = [_description(thing) for thing in things]
    drawings = iter(to_drawings([thing for thing, found in zip(things, descriptions, strict=True) if found is None]))
    return [found or next(drawings) for found in descriptions]


def one_subject(given: Given, vocabulary: Path | None = None) -> Subject:
    subjects = (
        [*map(readable, read_subjects([given], vocabulary=vocabulary))] if is_path(given) else as_subjects([given])
    )
    if len(subjects) != 1:
        raise WixkbError(f"{given!s} holds {len(subjects)} drawings or descriptions. Give just one.")
    return subjects[0]


def labelled_by_row(found: Iterable[Subject | Unreadable], labels: list[str]) -> Iterator[Subject | Unreadable]:
    """Give the drawings of split sheets a label for each row. A sheet may go through the labels several times."""
    for sheet, group in groupby(found, lambda each: each.source.rpartition("#")[0]):
        subjects = list(group)
        counts = Counter(each.row for each in subjects if isinstance(each, Drawing) and each.row is not None)
        if not labels or len(counts) % len(labels):
            found_rows = f"{len(counts)} rows were found, of {', '.join(map(str, counts.values()))} drawings"
            yield Unreadable(
                sheet, f"{sheet}: {found_rows}, but there are {len(labels)} labels. Give one for each row."
            )
            continue
        for each in subjects:
            yield (
                replace(each, label=labels[each.row % len(labels)])
                if isinstance(each, Drawing) and each.row is not None
                else each
            )


def readable(subject: Subject | Unreadable) -> Subject:
    if isinstance(subject, Unreadable):
        raise WixkbError(subject.message)
    return subject


def teaching_problem(subject: Subject | Unreadable) -> str | None:
    """Say why something cannot be learned, if it cannot."""
    if isinstance(subject, Drawing) and subject.is_photograph:
        return f"{subject.source} is a photograph with no drawing in it. Teach drawings only."
    return subject.message if isinstance(subject, Unreadable) else None


def labels_for(subjects: list[Subject], labels: Label | Iterable[Label] | None) -> list[Label]:
    """Return a label for each subject: its own if `labels` is None, and the same for all if it is a single one."""
    if labels is None:
        for subject in subjects:
            if subject.label is None:
                raise WixkbError(f"{subject.source} has no label. Give one, or put it in a folder named for its label.")
        return [str(subject.label) for subject in subjects]
    if isinstance(labels, Set | Mapping):
        raise WixkbError(f"The labels are a {type(labels).__name__}. Give a list, in the order of the examples.")
    is_several = isinstance(labels, Iterable) and not isinstance(labels, str | bytes)
    listed: list[Any] = list(_column(labels)) if is_several else [labels] * len(subjects)
    if len(listed) != len(subjects):
        raise WixkbError(f"There are {len(subjects)} examples and {len(listed)} labels. Give one label for each.")
    for label in listed:
        if isinstance(label, bool) or not isinstance(label, str | Integral):
            raise WixkbError(f"A label must be text or an integer, not {label!r}.")
    return [str(label) if isinstance(label, str) else int(label) for label in listed]


def _things(given: Any) -> list[Any]:
    """List a collection of pictures or cases, or just the one. An array is told apart as it is in a .npy file."""
    if isinstance(given, Mapping):
        raise WixkbError("The pictures are a dict. Give a list of them, and their labels as another.")
    given = _column(given)
    if isinstance(given, np.ndarray) and given.dtype.kind in "biuf":
        return list(given) if is_stack(given) else [given]
    if isinstance(given, str | bytes | bytearray | io.IOBase) or not isinstance(given, Iterable):
        return [given]
    things = list(given)
    return [things] if things and as_strokes(things) else things


def as_array(values: Any) -> Any:
    """Return a data frame or a series as an array: of numbers if it holds them, even in types that allow gaps."""
    if not hasattr(values, "to_numpy"):
        return values
    kinds = {getattr(each, "kind", "O") for each in (values.dtypes if hasattr(values, "columns") else ())}
    array = values.to_numpy()
    if array.dtype != object or not kinds or kinds - set("biuf"):
        return array
    has_fractions = "f" in kinds or values.isna().any(axis=None)
    return values.to_numpy(float, na_value=np.nan) if has_fractions else array.astype(int)


def _column(values: Any) -> Any:
    """Return a data frame as an array, and a table of one column as that column."""
    values = as_array(values) if hasattr(values, "columns") else values
    return values[:, 0] if isinstance(values, np.ndarray) and values.shape[1:] == (1,) else values


def is_path(thing: object) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(thing, str | os.PathLike) and not is_data_url(thing)


def _description(thing: object) -> Description | None:
    if isinstance(thing, Case):
        return Description(replace(thing.unpacked(), content_vector=None), thing.name)
    return thing if isinstance(thing, Description) else None
