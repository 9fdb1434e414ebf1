"""Reading grids: the judge's format, bare rows, a spreadsheet's CSV or TSV, and JSON."""

import os
from typing import TypedDict, Unpack

from cpmodels.checks import one_of
from cpmodels.errors import InputError, error_at
from cpmodels.files import PathLike, read_bytes
from cpmodels.tetromino.formats import arrays, tables
from cpmodels.tetromino.grid import Grid
from cpmodels.tetromino.inventory import Pieces
from cpmodels.tetromino.puzzle import Puzzle
from cpmodels.text import decode, normalise

FORMATS = ("judge", "plain", "csv", "tsv", "json")
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls


class Rules(TypedDict, total=False):
    """The keyword arguments of `Puzzle`. A file holds only the grid."""

    at_most: bool
    flip: bool
    rotate: bool
    minimize: bool
    cover: bool


def read(
    path: PathLike,
    *,
    format: str | None = None,
    pieces: Pieces | None = None,
    **rules: Unpack[Rules],
) -> Puzzle:
    """The grid in a file, under the rules that `Puzzle` takes. Its content tells its format."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"path: expected a file name, not {path!r:.40}")
    return Puzzle(grid_in(read_bytes(path), os.fspath(path), format), pieces, **rules)


def parse(
    text: str | bytes,
    *,
    format: str | None = None,
    pieces: Pieces | None = None,
    **rules: Unpack[Rules],
) -> Puzzle:
    """`read`, for the contents of a file."""
    if not isinstance(text, str | bytes):
        raise InputError(f"text: expected a string or bytes, not {text!r:.40}")
    return Puzzle(grid_in(text, "<text>", format), pieces, **rules)


def grid_in(content: str | bytes, source: str, format: str | None) -> Grid:
    """The grid in a file's contents. Errors name `source`."""
    if format is not None:
        one_of("format", format, FORMATS)
    if isinstance(content, bytes) and content.startswith(WORKBOOK_MARKS):
        raise error_at(source, None, "this is a workbook or an archive; save the grid as CSV")
    text = decode(content) if isinstance(content, bytes) else normalise(content)
    if format == "json" or (format is None and arrays.looks_like_json(text)):
        return arrays.read_grid(text, source)
    return tables.read_grid(text, source, format)
