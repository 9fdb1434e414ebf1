"""Grids in files: the judge's format, bare rows, a spreadsheet's CSV or TSV, JSON and art."""

import re
from pathlib import PurePath
from typing import Unpack

from cpmodels.errors import InputError, error_at, one_of
from cpmodels.files import File, file_name, is_open_file, read_file, unpacked, write_file
from cpmodels.tetromino.formats.art import art_grid, is_art
from cpmodels.tetromino.formats.json_grids import json_grid, looks_like_json
from cpmodels.tetromino.formats.tables import table_grid
from cpmodels.tetromino.grid import Grid
from cpmodels.tetromino.inventory import Pieces
from cpmodels.tetromino.puzzle import Puzzle, PuzzleOptions, named_example, require_puzzle
from cpmodels.text import decode, normalise

FORMATS = ("judge", "plain", "csv", "tsv", "json", "art")
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls
PACKED_MARKS = (b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")  # .bz2, .xz, .zst, .7z
_NOT_TEXT = re.compile("[\0-\x08]")


def read(
    path: File,
    *,
    format: str | None = None,
    pieces: Pieces | None = None,
    **rules: Unpack[PuzzleOptions],
) -> Puzzle:
    """The grid in a file, under the rules that `Puzzle` takes. Its content tells its format.

    `path` may also be an open file, or `"example:NAME"`.
    """
    example = named_example(path)
    grid = example.grid if example else grid_in(read_file(path), file_name(path), format)
    return Puzzle(grid, pieces, **rules)


def write(puzzle: Puzzle | str, path: File, *, format: str | None = None) -> None:
    """Save a puzzle's grid, without its rules, in `format` or else in that of the path's suffix.

    `puzzle` may be `"example:NAME"`, and `path` an open file. With no suffix the format is `judge`.
    """
    from cpmodels.tetromino.formats.writing import SUFFIXES, grid_text

    grid, name = require_puzzle(named_example(puzzle) or puzzle).grid, file_name(path)
    format = format or SUFFIXES.get(PurePath(name.lower().removesuffix(".gz")).suffix)
    if format is None:
        raise InputError(f"{name}: the suffix names no format; name one of {', '.join(FORMATS)}")
    one_of("format", format, FORMATS)
    data = grid_text(grid, format).encode()
    if name.lower().endswith(".gz") and not is_open_file(path):  # `gzip.open` does its own
        import gzip

        data = gzip.compress(data, mtime=0)
    write_file(path, data)


def parse(
    text: str | bytes,
    *,
    format: str | None = None,
    pieces: Pieces | None = None,
    **rules: Unpack[PuzzleOptions],
) -> Puzzle:
    """`read`, for the contents of a file."""
    if not isinstance(text, str | bytes):
        raise InputError(f"text: expected a string or bytes, not {text!r:.40}")
    return Puzzle(grid_in(text, "<text>", format), pieces, **rules)


def grid_in(content: str | bytes, source: str, format: str | None) -> Grid:
    """The grid in a file's contents. Errors name `source`."""
    if format is not None:
        one_of("format", format, FORMATS)
    text = _text(content, source) if isinstance(content, bytes) else normalise(content)
    if format == "json" or (format is None and looks_like_json(text)):
        return json_grid(text, source)
    if format == "art" or (format is None and is_art(text)):
        return art_grid(text, source, guessing=format is None)
    return table_grid(text, source, format)


def _text(content: bytes, source: str) -> str:
    data = unpacked(content, source)
    if data.startswith(WORKBOOK_MARKS):
        raise error_at(source, None, "this is a workbook or an archive; save the grid as CSV")
    if data.startswith(PACKED_MARKS):
        raise error_at(source, None, "this is compressed, and not by gzip; unpack it first")
    if _NOT_TEXT.search(text := decode(data)):
        raise error_at(source, None, "this is a binary file; save the grid as text, such as CSV")
    return text
