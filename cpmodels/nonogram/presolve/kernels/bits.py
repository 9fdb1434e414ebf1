"""Two processor instructions that numba has no name for. Without the JIT they run as written."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload


def lowest_bit(word: np.uint64) -> int:
    """The position of the lowest set bit."""
    return (int(word) & -int(word)).bit_length() - 1


def mirrored(word: np.uint64) -> np.uint64:
    """The 64 bits in the opposite order."""
    return np.uint64(int(f"{int(word):064b}"[::-1], 2))


@intrinsic  # type: ignore[untyped-decorator]
def _count_trailing_zeros(_context: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(1))

    return types.int64(types.uint64), emit


@intrinsic  # type: ignore[untyped-decorator]
def _reverse_bits(_context: Any, word: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.bitreverse(arguments[0])

    return types.uint64(types.uint64), emit


overload(lowest_bit)(lambda word: lambda word: _count_trailing_zeros(word))
overload(mirrored)(lambda word: lambda word: _reverse_bits(word))
