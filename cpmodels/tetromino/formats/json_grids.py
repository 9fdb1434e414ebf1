"""Grids in JSON: an array of rows, alone or as the `grid` of an object."""

import json
import re
from decimal import Decimal
from typing import Any

from cpmodels.errors import InputError, error_at
from cpmodels.limits import MAX_TETROMINO_SIDE
from cpmodels.tetromino.formats.lines import TableLine
from cpmodels.tetromino.formats.values import exact_integer
from cpmodels.tetromino.grid import TOO_LARGE, Grid, as_grid

MAX_ITEMS = (MAX_TETROMINO_SIDE + 2) ** 2  # the cells, the rows, and a few other fields
MAX_REMARK_CHARS = 10_000  # above the JSON, or below it
RULES = ("pieces", "at_most", "flip", "rotate", "minimize", "cover")

_COMMENT_LINE = re.compile(r"(?m)^[ \t]*+(?:#|//|```).*")  # no JSON string can start a line so
_OPENING = re.compile(r"(?m)^[ \t]*+[\[{]")
_QUOTED_NUMBER = re.compile(r'"(?<!\\")(0|-?[1-9][0-9]*+)"(?=\s*+[,\]])')  # as CSV converters write


def looks_like_json(text: str) -> bool:
    """Whether the text starts with a JSON bracket or, ignoring comments, ends with one."""
    ending = _COMMENT_LINE.sub("", text[-MAX_REMARK_CHARS:]).rstrip()
    return text[:100].lstrip().startswith(("[", "{")) or ending.endswith(("]", "}"))


def json_grid(text: str, source: str) -> Grid:
    """The grid in a JSON document."""
    try:
        if sum(map(text.count, ",[{")) > MAX_ITEMS:
            raise InputError(TOO_LARGE)
        document = _load(_QUOTED_NUMBER.sub(r"\1", _without_remarks(text, source)))
        return as_grid(_grid_field(document) if isinstance(document, dict) else document)
    except json.JSONDecodeError as error:
        raise error_at(source, error.lineno, f"not valid JSON: {error.msg}") from None
    except (RecursionError, ArithmeticError):
        raise error_at(source, None, "expected an array of rows of integers") from None
    except InputError as error:
        raise error_at(source, None, str(error)) from None


def _without_remarks(text: str, source: str) -> str:
    """The text with its comments and title blanked, so that other lines keep their numbers."""
    if any(mark in text for mark in ("#", "//", "```")):
        text = _COMMENT_LINE.sub("", text)
    opening = _OPENING.search(text, 0, MAX_REMARK_CHARS)
    title = text[: opening.start()] if opening else ""
    if title.strip() and not re.search(r"[\[{]", title):
        TableLine(source, title.rstrip().count("\n") + 1, title).note("skipped as a title")
        return "\n" * title.count("\n") + text[len(title) :]
    return text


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
