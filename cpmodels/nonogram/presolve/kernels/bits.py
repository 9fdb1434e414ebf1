"""Sets of a line's positions, as unsigned integers of 64 to 1024 bits.

numba's integers end at 64 bits, but LLVM's have any width. So one text of line logic serves lines
of every length. Without the JIT the functions run as written, on Python's integers.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numpy.typing import NDArray

from cpmodels.nonogram.presolve.kernels.intrinsics import RegisterType, compile_as

Bits = int
Words = NDArray[np.uint64]

WIDTHS = (64, 128, 256, 1024)  # each adds to the time of compiling


def one_in_64_bits() -> Bits:
    """The number 1. Whatever is computed from it has the same width."""
    return 1


def one_in_128_bits() -> Bits:
    """The number 1, for lines of up to 127 cells."""
    return 1


def one_in_256_bits() -> Bits:
    """The number 1, for lines of up to 255 cells."""
    return 1


def one_in_1024_bits() -> Bits:
    """The number 1, for the longest lines."""
    return 1


def load(words: Words, first: int, count: int, one: Bits) -> Bits:
    """The number in `count` words. Compiled, it reads only as many as `one` is wide."""
    return int.from_bytes(words[first : first + count].tobytes(), "little")


def store(words: Words, first: int, count: int, bits: Bits) -> None:
    """Overwrite `count` words. Compiled, it writes only as many as the number is wide."""
    words[first : first + count] = np.frombuffer(bits.to_bytes(8 * count, "little"), np.uint64)


def mirrored(bits: Bits) -> Bits:
    """The bits in the opposite order."""
    return int(f"{bits:0{WIDTHS[-1]}b}"[::-1][: WIDTHS[-1]], 2)


def is_empty(bits: Bits) -> bool:
    """Whether no bit is set."""
    return bits == 0


def lowest_bit(word: np.uint64) -> int:
    """The position of the lowest set bit of one word."""
    return (int(word) & -int(word)).bit_length() - 1


def _compile_for(width: int, one: Any) -> None:
    integer = ir.IntType(width)
    bits, words, index = RegisterType(integer), types.uint64[::1], types.intp

    def address(builder: Any, start: Any, first: Any) -> Any:
        return builder.bitcast(builder.gep(start, [first]), integer.as_pointer())

    def emit_load(builder: Any, start: Any, first: Any, *_: Any) -> Any:
        return builder.load(address(builder, start, first), align=8)

    def emit_store(builder: Any, start: Any, first: Any, _count: Any, value: Any) -> None:
        builder.store(value, address(builder, start, first), align=8)

    compile_as(one, bits(), lambda _: integer(1))
    compile_as(load, bits(words, index, index, bits), emit_load)
    compile_as(store, types.none(words, index, index, bits), emit_store)
    compile_as(mirrored, bits(bits), lambda b, x: b.bitreverse(x))
    compile_as(is_empty, types.boolean(bits), lambda b, x: b.icmp_unsigned("==", x, integer(0)))
    compile_as(operator.and_, bits(bits, bits), lambda b, x, y: b.and_(x, y))
    compile_as(operator.or_, bits(bits, bits), lambda b, x, y: b.or_(x, y))
    compile_as(operator.xor, bits(bits, bits), lambda b, x, y: b.xor(x, y))
    compile_as(operator.add, bits(bits, bits), lambda b, x, y: b.add(x, y))
    compile_as(operator.lshift, bits(bits, index), lambda b, x, n: b.shl(x, b.zext(n, integer)))
    compile_as(operator.rshift, bits(bits, index), lambda b, x, n: b.lshr(x, b.zext(n, integer)))


_ONES = one_in_64_bits, one_in_128_bits, one_in_256_bits, one_in_1024_bits
for _width, _one in zip(WIDTHS, _ONES, strict=True):
    _compile_for(_width, _one)
compile_as(lowest_bit, types.int64(types.uint64), lambda b, x: b.cttz(x, ir.IntType(1)(1)))
