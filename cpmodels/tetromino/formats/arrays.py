"""JSON: an array of rows, alone or as the `grid` of an object. `null` or `"x"` is blocked."""

import json
from decimal import Decimal
from typing import Any

from cpmodels.errors import InputError, error_at
from cpmodels.limits import MAX_TETROMINO_SIDE
from cpmodels.tetromino.formats.values import exact_integer
from cpmodels.tetromino.grid import TOO_LARGE, Grid, as_grid

MAX_ITEMS = (MAX_TETROMINO_SIDE + 2) ** 2  # the cells, the rows, and a few other fields
RULES = ("pieces", "at_most", "flip", "rotate", "minimize", "cover")


def looks_like_json(text: str) -> bool:
    """Whether the text ends by closing an array or an object, or begins by opening one."""
    return text[:100].lstrip().startswith(("[", "{")) or text[-100:].rstrip().endswith(("]", "}"))


def read_grid(text: str, source: str) -> Grid:
    """The grid in a JSON document."""
    try:
        if sum(map(text.count, ",[{")) > MAX_ITEMS:
            raise InputError(TOO_LARGE)
        document = _load(text)
        return as_grid(_grid_field(document) if isinstance(document, dict) else document)
    except json.JSONDecodeError as error:
        raise error_at(source, error.lineno, f"not valid JSON: {error.msg}") from None
    except (RecursionError, ArithmeticError):
        raise error_at(source, None, "expected an array of rows of integers") from None
    except InputError as error:
        raise error_at(source, None, str(error)) from None


def _load(text: str) -> Any:
    try:
        return json.loads(text, parse_float=Decimal)
    except json.JSONDecodeError:
        raise
    except ValueError:  # a number too long for `int`, which is much the faster reader
        return json.loads(text, parse_float=Decimal, parse_int=exact_integer)


def _grid_field(document: dict[str, Any]) -> Any:
    if "grid" not in document:
        raise InputError('expected an array of rows, or an object with one as its "grid"')
    for rule in RULES:
        if rule in document:
            raise InputError(f'a file holds only the grid; give "{rule}" as an option')
    return document["grid"]
