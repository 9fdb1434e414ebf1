"""Eight numbers in one vector register, so that one instruction works on eight lines.

numba does not vectorise such short loops by itself. This module teaches it a `Lanes` type: a row
of a table with eight columns. Without the JIT the functions run as written, on numpy rows.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model
from numpy.typing import NDArray

LANES = 8
Lanes = NDArray[np.float64]
Table = NDArray[np.float64]

# The float 2**52 + n holds the integer n in its low 52 bits. That converts between the two with
# shifts alone, whereas converting eight 64-bit integers at once takes AVX-512.
_SHIFT = 12
_BITS_OF_2_TO_52 = 0x433 << 52
_SHIFTED_ONE = float(2**52 + (0x3FF << 52 >> _SHIFT))


def load(table: Table, row: int) -> Lanes:
    """A row of a table."""
    return np.array(table[row])


def store(table: Table, row: int, lanes: Lanes) -> None:
    """Overwrite a row of a table."""
    table[row] = lanes


def every(number: float) -> Lanes:
    """The same number in each lane."""
    return np.full(LANES, number)


def clamp(lanes: Lanes, low: Lanes, high: Lanes) -> Lanes:
    """The nearest numbers within the bounds. NaN becomes `low`."""
    return np.fmin(np.fmax(lanes, low), high)


def rough_power(base: Lanes, exponent: Lanes) -> Lanes:
    """About `base ** exponent`: a float's bits, read as an integer, are near its logarithm."""
    shifted = (base.view(np.uint64) >> _SHIFT | _BITS_OF_2_TO_52).view(np.float64)
    scaled = (shifted - _SHIFTED_ONE) * exponent + _SHIFTED_ONE
    return (scaled.view(np.uint64) << _SHIFT).view(np.float64)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES, _TABLE = _LanesType(), types.float64[:, ::1]
_FLOATS, _INTEGERS = ir.VectorType(ir.DoubleType(), LANES), ir.VectorType(ir.IntType(64), LANES)
register_model(_LanesType)(lambda manager, type_: models.PrimitiveModel(manager, type_, _FLOATS))


def _compile_as(function: Callable[..., Any], signature: Any, emit: Callable[..., Any]) -> None:
    """Where a kernel calls `function` with this signature, let `emit` write the instructions."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        if signature.args[0] == _TABLE:  # `emit` gets the address of the row
            table, row, *rest = values
            data = context.make_array(_TABLE)(context, builder, table).data
            values = [builder.gep(builder.bitcast(data, _FLOATS.as_pointer()), [row]), *rest]
        return emit(builder, *values) or context.get_dummy_value()

    class Typing(AbstractTemplate):  # type: ignore[misc]
        def generic(self, arguments: Any, _keywords: Any) -> Any:
            return signature if tuple(map(types.unliteral, arguments)) == signature.args else None

    infer_global(function)(Typing)
    lower_builtin(function, *signature.args)(generate)


def _emit_store(builder: Any, row: Any, lanes: Any) -> None:
    builder.store(lanes, row, align=8)


def _emit_every(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _emit_clamp(builder: Any, lanes: Any, low: Any, high: Any) -> Any:
    raised = builder.select(builder.fcmp_ordered(">", lanes, low), lanes, low)
    return builder.select(builder.fcmp_ordered("<", raised, high), raised, high)


def _emit_rough_power(builder: Any, base: Any, exponent: Any) -> Any:
    shift, one = _INTEGERS([_SHIFT] * LANES), _FLOATS([_SHIFTED_ONE] * LANES)
    bits = builder.lshr(builder.bitcast(base, _INTEGERS), shift)
    shifted = builder.bitcast(builder.or_(bits, _INTEGERS([_BITS_OF_2_TO_52] * LANES)), _FLOATS)
    scaled = builder.fadd(builder.fmul(builder.fsub(shifted, one), exponent), one)
    return builder.bitcast(builder.shl(builder.bitcast(scaled, _INTEGERS), shift), _FLOATS)


_compile_as(load, _LANES(_TABLE, types.intp), lambda b, row: b.load(row, align=8))
_compile_as(store, types.none(_TABLE, types.intp, _LANES), _emit_store)
_compile_as(every, _LANES(types.float64), _emit_every)
_compile_as(clamp, _LANES(_LANES, _LANES, _LANES), _emit_clamp)
_compile_as(rough_power, _LANES(_LANES, _LANES), _emit_rough_power)
_compile_as(operator.add, _LANES(_LANES, _LANES), lambda b, x, y: b.fadd(x, y, flags=["contract"]))
_compile_as(operator.mul, _LANES(_LANES, _LANES), lambda b, x, y: b.fmul(x, y, flags=["contract"]))
_compile_as(operator.truediv, _LANES(_LANES, _LANES), lambda b, x, y: b.fdiv(x, y))
