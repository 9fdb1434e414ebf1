"""A grid of exact integers and blocked cells, from lists, an array or a data frame."""

import numbers
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from itertools import islice
from typing import Any

from cpmodels.errors import InputError
from cpmodels.limits import MAX_TETROMINO_SIDE
from cpmodels.text import counted

Row = tuple[int | None, ...]
Grid = tuple[Row, ...]
"""None is a blocked cell."""

BLOCKED = ("x", "X")
EXACT_FLOATS = 2**53  # from here on a float may be a rounded integer
TOO_LARGE = f"the grid is larger than the limit of {MAX_TETROMINO_SIDE} cells a side"


def as_grid(grid: Any) -> Grid:
    """Lists, an array or a data frame as a rectangle of exact integers and blocked cells."""
    rows = _listed(_unwrapped(grid), "grid: expected rows of integers")
    checked = tuple(_row(row, number) for number, row in enumerate(rows, 1))
    if not any(checked):
        raise InputError("grid: expected at least one cell")
    for number, row in enumerate(checked, 1):
        if len(row) != len(checked[0]):
            expected = counted(len(checked[0]), "value")
            raise InputError(f"row {number}: expected {expected} as in row 1, not {len(row)}")
    return checked


def _unwrapped(grid: Any) -> Any:
    """Arrays and data frames as lists, without importing numpy or pandas to recognise them."""
    if not hasattr(grid, "shape"):
        return grid
    if len(grid.shape) != 2:
        raise InputError(f"grid: expected 2 dimensions, not {len(grid.shape)}")
    if max(grid.shape) > MAX_TETROMINO_SIDE:
        raise InputError(TOO_LARGE)
    if hasattr(grid, "notna"):  # pandas stores None as NaN or NA
        grid = grid.astype(object).where(grid.notna(), None).to_numpy()
    return grid.tolist() if hasattr(grid, "tolist") else grid  # a masked cell becomes None


def _listed(items: Any, complaint: str) -> tuple[Any, ...]:
    if not isinstance(items, Iterable) or isinstance(items, str | bytes | Mapping | Set):
        raise InputError(f"{complaint}, not {items!r:.40}")
    listed = tuple(islice(items, MAX_TETROMINO_SIDE + 1))
    if len(listed) > MAX_TETROMINO_SIDE:
        raise InputError(TOO_LARGE)
    return listed


def _row(row: Any, number: int) -> Row:
    values = _listed(
        row.tolist() if hasattr(row, "tolist") else row,
        f"row {number}: expected a list of integers",
    )
    if set(map(type, values)) <= {int, type(None)}:
        return values
    return tuple(_value(value, number, column) for column, value in enumerate(values, 1))


def _value(value: Any, row: int, column: int) -> int | None:
    if value is None or (isinstance(value, str) and value in BLOCKED):
        return None
    try:
        return _integer(value)
    except InputError as error:
        raise InputError(f"row {row}, column {column}: expected an integer, {error}") from None


def _integer(value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise InputError(f"not {value!r:.40}")
    number: Any = value
    if not isinstance(value, numbers.Rational):
        is_nan = isinstance(value, Decimal) and value.is_nan()
        if is_nan or not abs(float(value)) < EXACT_FLOATS:
            raise InputError(f"not {value!s:.40}; use an int, or None for a blocked cell")
    if number != int(number):
        raise InputError(f"not {value!s:.40}; scale fractions to whole numbers")
    return int(number)
