"""The two inner loops of the quick merge, written for sixteen entities at a time.

Numba's own vectoriser leaves loops this short mostly scalar. These spell out the vectors, and LLVM fits them to the
machine's registers. Arrays are C-contiguous with 32-bit items, and their rows of lanes are whole multiples of `LANES`.
"""

from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

LANES = 16

_intrinsic: Any = extending.intrinsic  # Its own annotations count the typing context among a caller's arguments.

_WORD = ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, LANES)


@_intrinsic
def popcount(_: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@_intrinsic
def count_shared(_: Any, bits: Any, row: Any, columns: Any, keys: Any, key_row: Any) -> Any:
    """For every lane `k`, set `keys[key_row, k]` to `shared << 16 | key_row << 8 | k`.

    `shared` counts the bits common to `bits[row]` and `columns[k // LANES, :, k % LANES]`.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        bits, row, columns, keys, key_row = _unpack(context, builder, signature, arguments)
        blocks, words, _ = cgutils.unpack_tuple(builder, columns.shape)
        own_words = builder.gep(bits.data, [builder.mul(row, words)])
        with cgutils.for_range(builder, blocks) as block:
            total = cgutils.alloca_once_value(builder, _VECTOR(None))
            with cgutils.for_range(builder, words) as word:
                theirs = _load(builder, columns, builder.add(builder.mul(block.index, words), word.index))
                common = builder.and_(theirs, _spread(builder, builder.load(builder.gep(own_words, [word.index]))))
                builder.store(builder.add(builder.load(total), _call(builder, "ctpop", _VECTOR, common)), total)
            first = builder.add(builder.shl(key_row, key_row.type(8)), builder.mul(block.index, blocks.type(LANES)))
            places = builder.add(_spread(builder, builder.trunc(first, _WORD)), _VECTOR(list(range(LANES))))
            key = builder.or_(builder.shl(builder.load(total), _VECTOR([16] * LANES)), places)
            builder.store(key, _address(builder, keys, builder.add(builder.mul(key_row, blocks), block.index)), align=4)

    return types.void(bits, types.intp, columns, keys, types.intp), generate


@_intrinsic
def best_free(_: Any, keys: Any, row: Any, free: Any, bests: Any) -> Any:
    """Return the largest of `keys[row] & free`, and raise each of `bests` to it lane by lane."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        keys, row, free, bests = _unpack(context, builder, signature, arguments)
        blocks = builder.udiv(free.nitems, row.type(LANES))
        largest = cgutils.alloca_once_value(builder, _VECTOR(None))
        with cgutils.for_range(builder, blocks) as block:
            key = _load(builder, keys, builder.add(builder.mul(row, blocks), block.index))
            key = builder.and_(key, _load(builder, free, block.index))
            for address in (largest, _address(builder, bests, block.index)):
                builder.store(_call(builder, "smax", _VECTOR, builder.load(address, align=4), key), address, align=4)
        return _call(builder, "vector.reduce.smax", _WORD, builder.load(largest))

    return types.int32(keys, types.intp, free, bests), generate


def _unpack(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    return [
        context.make_array(kind)(context, builder, value) if isinstance(kind, types.Array) else value
        for kind, value in zip(signature.args, arguments, strict=True)
    ]


def _address(builder: Any, array: Any, block: Any) -> Any:
    return builder.bitcast(builder.gep(array.data, [builder.mul(block, block.type(LANES))]), _VECTOR.as_pointer())


def _load(builder: Any, array: Any, block: Any) -> Any:
    return builder.load(_address(builder, array, block), align=4)


def _spread(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), word, _WORD(0))
    return builder.shuffle_vector(first, first, _VECTOR(None))


def _call(builder: Any, name: str, result: Any, *vectors: Any) -> Any:
    kind = ir.FunctionType(result, [_VECTOR] * len(vectors))
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{LANES}i32"), vectors)
