"""Inks, cases and generalisations as bytes: a line of JSON, then the raw arrays, compressed. Nothing is pickled."""

import json
import zlib
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wixkb.analogy.generalization import Generalization
from wixkb.cases import AttributeScheme, Case, PackedAttributes, Predicate
from wixkb.ink.measures import carried, with_measures
from wixkb.learning.example import Content

Arrays = dict[str, NDArray[Any]]

DAMAGE = (zlib.error, TypeError)
"""What loading a damaged blob raises."""

_PREDICATE_FIELDS = ("name", "kind", "arity", "commutative", "n_ary", "ubiquitous", "parents")
"""Frozen, as the ids of descriptions are digests of them."""


def predicate_row(predicate: Predicate) -> list[Any]:
    return [getattr(predicate, name) for name in _PREDICATE_FIELDS]


def predicate_from(row: list[Any]) -> Predicate:
    fields = dict(zip(_PREDICATE_FIELDS, row, strict=True))
    return Predicate(**fields)._replace(parents=tuple(fields["parents"]))


def content_bytes(content: Content) -> bytes:
    """Return the same bytes for the same ink or description, whatever its measures."""
    return _joined(*_case_fields(content)) if isinstance(content, Case) else _joined({}, {"ink": content})


def dump_content(content: Content) -> bytes:
    if isinstance(content, Case) or not carried(content):
        return compressed(content_bytes(content))
    return compressed(_joined({"measures": carried(content)}, {"ink": content}))


def compressed(data: bytes) -> bytes:
    return zlib.compress(data, 1)


def load_content(blob: bytes) -> Content:
    fields, arrays = _split(blob)
    return with_measures(arrays["ink"], fields.get("measures", {})) if "ink" in arrays else _case(fields, arrays, None)


def dump_arrays(arrays: Arrays) -> bytes:
    return compressed(_joined({}, arrays))


def load_arrays(blob: bytes) -> Arrays:
    return _split(blob)[1]


def dump_item(item: Generalization) -> bytes:
    fields, arrays = _case_fields(item.case)
    arrays["counts"] = item.counts
    if item.attribute_counts is not None:
        arrays["attribute_counts"] = item.attribute_counts
    return compressed(_joined(fields | {"members": item.members, "pruning": item.pruning}, arrays))


def load_item(blob: bytes, scheme: AttributeScheme | None) -> Generalization:
    """Read an item whose packed attributes, if it has any, are those of `scheme`."""
    fields, arrays = _split(blob)
    case = _case(fields, arrays, scheme)
    return Generalization(
        tuple(fields["members"]), case, arrays["counts"], arrays.get("attribute_counts"), fields["pruning"]
    )


def _case_fields(case: Case) -> tuple[dict[str, Any], Arrays]:
    arrays: Arrays = {"heads": case.heads, "offsets": case.offsets, "arguments": case.arguments}
    if case.attributes is not None:
        arrays["bits"] = case.attributes.bits
    if case.content_vector is not None:
        arrays["content"] = case.content_vector
    return {"name": case.name, "entities": case.entities, "predicates": [*map(predicate_row, case.predicates)]}, arrays


def _case(fields: dict[str, Any], arrays: Arrays, scheme: AttributeScheme | None) -> Case:
    return Case(
        fields["name"],
        tuple(fields["entities"]),
        tuple(map(predicate_from, fields["predicates"])),
        arrays["heads"],
        arrays["offsets"],
        arrays["arguments"],
        None if scheme is None else PackedAttributes(scheme, arrays["bits"]),
        arrays.get("content"),
    )


def _joined(fields: dict[str, Any], arrays: Arrays) -> bytes:
    layout = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    return b"".join([json.dumps([fields, layout]).encode(), b"\n", *(array.tobytes() for array in arrays.values())])


def _split(blob: bytes) -> tuple[dict[str, Any], Arrays]:
    header, _, raw = zlib.decompress(blob).partition(b"\n")
    fields, layout = json.loads(header)
    arrays, start = {}, 0
    for name, (dtype, shape) in layout.items():
        # A copy is writable and aligned, which Numba would otherwise compile for separately.
        arrays[name] = np.frombuffer(raw, dtype, prod(shape), start).reshape(shape).copy()
        start += arrays[name].nbytes
    return fields, arrays
