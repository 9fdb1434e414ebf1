"""Sixteen numbers in vector registers, so that one instruction works on many lines.

numba does not vectorise such short loops by itself. This module teaches it a `Lanes` type: a row
of a table with sixteen columns. Without the JIT the functions run as written, on numpy rows.
"""

import operator
import platform
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from cpmodels.nonogram.presolve.kernels.intrinsics import RegisterType, compile_as

LANES = 16
Lanes = NDArray[np.float32]
Table = NDArray[np.float32]

_BITS_OF_ONE = 0x3F800000
_FLUSH_TO_ZERO = 0x8000  # in the x86 register MXCSR


def load(table: Table, row: int) -> Lanes:
    """A row of a table."""
    return np.array(table[row])


def store(table: Table, row: int, lanes: Lanes) -> None:
    """Overwrite a row of a table."""
    table[row] = lanes


def every(number: float) -> Lanes:
    """The same number in each lane."""
    return np.full(LANES, number, np.float32)


def clamp(lanes: Lanes, low: Lanes, high: Lanes) -> Lanes:
    """The nearest numbers within the bounds. NaN becomes `low`."""
    return np.fmin(np.fmax(lanes, low), high)


def rough_power(base: Lanes, exponent: Lanes) -> Lanes:
    """About `base ** exponent`: a float's bits, read as an integer, are near its logarithm."""
    logarithm = (base.view(np.int32) - _BITS_OF_ONE).astype(np.float32)
    return ((logarithm * exponent).astype(np.int32) + _BITS_OF_ONE).view(np.float32)


def flush_denormals(flush: bool) -> bool:
    """Have this thread round the tiniest results to zero, or not. Returns how it was before.

    Some x86 processors take a hundred times longer over those numbers.
    """
    return False


_INT = ir.IntType(32)
_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_INT, LANES)
_LANES, _TABLE = RegisterType(_FLOATS), types.float32[:, ::1]


def _address(builder: Any, table: Any, row: Any) -> Any:
    return builder.gep(builder.bitcast(table, _FLOATS.as_pointer()), [row])


def _emit_load(builder: Any, table: Any, row: Any) -> Any:
    return builder.load(_address(builder, table, row), align=4)


def _emit_store(builder: Any, table: Any, row: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, table, row), align=4)


def _emit_every(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_FLOATS(None), builder.fptrunc(number, ir.FloatType()), _INT(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _emit_clamp(builder: Any, lanes: Any, low: Any, high: Any) -> Any:
    raised = builder.select(builder.fcmp_ordered(">", lanes, low), lanes, low)
    return builder.select(builder.fcmp_ordered("<", raised, high), raised, high)


def _emit_rough_power(builder: Any, base: Any, exponent: Any) -> Any:
    one = _INTEGERS([_BITS_OF_ONE] * LANES)
    logarithm = builder.sitofp(builder.sub(builder.bitcast(base, _INTEGERS), one), _FLOATS)
    scaled = builder.fptosi(builder.fmul(logarithm, exponent), _INTEGERS)
    return builder.bitcast(builder.add(scaled, one), _FLOATS)


def _emit_flush_denormals(builder: Any, flush: Any) -> Any:
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return flush
    state, kind = (
        cgutils.alloca_once(builder, _INT),
        ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t]),
    )
    read, write = (
        cgutils.get_or_insert_function(builder.module, kind, f"llvm.x86.sse.{name}")
        for name in ("stmxcsr", "ldmxcsr")
    )
    builder.call(read, [address := builder.bitcast(state, cgutils.voidptr_t)])
    old = builder.load(state)
    others = builder.and_(old, _INT(~_FLUSH_TO_ZERO))
    builder.store(builder.select(flush, builder.or_(old, _INT(_FLUSH_TO_ZERO)), others), state)
    builder.call(write, [address])
    return builder.icmp_unsigned("!=", old, others)


compile_as(load, _LANES(_TABLE, types.intp), _emit_load)
compile_as(store, types.none(_TABLE, types.intp, _LANES), _emit_store)
compile_as(every, _LANES(types.float64), _emit_every)
compile_as(flush_denormals, types.boolean(types.boolean), _emit_flush_denormals)
compile_as(clamp, _LANES(_LANES, _LANES, _LANES), _emit_clamp)
compile_as(rough_power, _LANES(_LANES, _LANES), _emit_rough_power)
compile_as(operator.add, _LANES(_LANES, _LANES), lambda b, x, y: b.fadd(x, y, flags=["contract"]))
compile_as(operator.mul, _LANES(_LANES, _LANES), lambda b, x, y: b.fmul(x, y, flags=["contract"]))
compile_as(operator.truediv, _LANES(_LANES, _LANES), lambda b, x, y: b.fdiv(x, y))
