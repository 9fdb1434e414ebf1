"""The value in one cell of a text file, as a person or a spreadsheet spells it."""

import re
from contextlib import suppress
from decimal import Decimal

from cpmodels.errors import InputError
from cpmodels.tetromino.grid import BLOCKED, Row

MAX_DIGITS = 20_000  # reading and printing a number take time in the square of its length

_MINUS = str.maketrans("\u2212\u2013", "--")  # the minus sign and the en dash
_WHOLE = re.compile(r"([+-]?\d+)(?:[.,]0+)?")  # 6 or 6.0
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:[,'\u2019\s]\d{3})+(?:\.0+|,0{1,2})?")  # 1,200 or 1'200
_THOUSANDS_OR_FRACTION = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1.400
_DECIMAL = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,4})?")  # 1.5 or 6.0e+00
_MISSING = {"na", "n/a", "nan", "null", "none", "inf", "true", "false"}


def is_word(cell: str) -> bool:
    """Whether this could be part of a title or a heading. `x` and `NaN` are meant as values."""
    return cell[:1].isalpha() and cell not in BLOCKED and cell.lower() not in _MISSING


def read_row(cells: list[str], comma_groups: bool, first_column: int = 1) -> Row:
    """The values of a line. With `comma_groups`, `1,200` is twelve hundred."""
    with suppress(ValueError):
        return tuple(map(int, cells))
    values = []
    for column, cell in enumerate(cells, first_column):
        try:
            values.append(None if cell in BLOCKED else _number(cell, comma_groups))
        except InputError as error:
            raise InputError(f"column {column}: {error}") from None
    return tuple(values)


def exact_integer(digits: str) -> int:
    """`int(digits)`, past Python's own limit on their number."""
    if len(digits) > MAX_DIGITS:
        raise InputError(f"a number is longer than the limit of {MAX_DIGITS:,} digits")
    return int(Decimal(digits))


def _number(cell: str, comma_groups: bool) -> int:
    with suppress(ValueError):
        return int(cell)
    text = cell.translate(_MINUS)
    if _THOUSANDS_OR_FRACTION.fullmatch(text) and not (comma_groups and "," in text):
        raise InputError(f"{cell} could be thousands or a decimal; write it with digits alone")
    if GROUPED.fullmatch(text):
        return exact_integer(re.sub(r"\..*|,0{1,2}$|[^\d-]", "", text))
    if whole := _WHOLE.fullmatch(text):
        return exact_integer(whole[1])
    if len(text) <= MAX_DIGITS and _DECIMAL.fullmatch(text):
        return _scientific(text)
    raise InputError(f"expected an integer, or x for a blocked cell, not {cell!r:.40}")


def _scientific(text: str) -> int:
    """The integer, if it is exact. numpy's 6.000e+00 is; a spreadsheet's 1.23457E+11 is not."""
    number = Decimal(text.replace(",", "."))
    if number != number.to_integral_value():
        raise InputError(f"expected an integer, not {text:.40}; scale fractions to whole numbers")
    if int(number.as_tuple().exponent) > 0:
        raise InputError(f"{text:.40} may have been rounded; write out all its digits")
    return int(number)
