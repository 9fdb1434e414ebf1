"""Grids in text: one row a line, perhaps under the judge's `n m` line."""

from cpmodels.errors import InputError, error_at
from cpmodels.limits import MAX_TETROMINO_SIDE
from cpmodels.tetromino.formats.headings import without_headings
from cpmodels.tetromino.formats.lines import Line, lines_of
from cpmodels.tetromino.formats.values import read_row
from cpmodels.tetromino.grid import TOO_LARGE, Grid, Row
from cpmodels.text import counted

BARE_FORMATS = {None: "plain", ",": "csv", ";": "csv", "\t": "tsv"}
"""For each separator, the format that has no size line."""


def read_grid(text: str, source: str, format: str | None) -> Grid:
    """The grid in a text file. `judge` has a size line; `plain`, `csv` and `tsv` have none."""
    lines = lines_of(text, source, format)
    if not lines:
        raise error_at(source, None, "expected rows of integers, and found none")
    first, *rest = lines = without_headings(lines, guessing=format is None)
    if format is None and not rest and _is_run_together(first.cells()):
        first.note("read as one row; if it starts with the size, give each row its own line")
    if not (format == "judge" or (format is None and _is_size_line(first, rest))):
        return _rows(lines, len(first.cells()), f"as on line {first.number}")
    height, width = _size(first)
    grid = _rows(rest, width, f"as line {first.number} promises")
    if len(grid) != height:
        raise first.error(f"promises {counted(height, 'row')}, but the file has {len(grid):,}")
    return grid


def _is_size_line(first: Line, rest: list[Line]) -> bool:
    """Two values above wider rows are the size. Above rows of two, they might be a row."""
    cells = first.cells()
    if len(cells) != 2 or not all(map(str.isdecimal, cells)):
        return False
    if rest and len(rest[0].cells()) != 2:
        return True
    height, width = _values(first)
    if rest and (width != 2 or not height):
        return False
    choice = f"--format judge if it is the size, or --format {BARE_FORMATS[first.separator]} if not"
    if first.separator is not None or height != len(rest):
        raise first.error(f"this could be the size or the first row; use {choice}")
    first.note(f"read as the size, though it could be the first row; use {choice}")
    return True  # it is just what a judge would send


def _is_run_together(cells: list[str]) -> bool:
    """Whether a lone line is `n m` and then n·m values, as `echo $grid` makes of a judge's file."""
    sides = [int(cell) for cell in cells[:2] if cell.isdecimal() and len(cell) < 5]
    return len(sides) == 2 and min(sides) > 1 and sides[0] * sides[1] == len(cells) - 2


def _size(line: Line) -> tuple[int, int]:
    values = _values(line)
    if len(values) != 2 or not all(value and value > 0 for value in values):
        raise line.error(f"expected the numbers of rows and columns, not {line.text!r:.40}")
    height, width = (value or 0 for value in values)
    if max(height, width) > MAX_TETROMINO_SIDE:
        raise line.error(TOO_LARGE)
    return height, width


def _rows(lines: list[Line], width: int, why: str) -> Grid:
    if max(len(lines), width) > MAX_TETROMINO_SIDE:
        raise lines[0].error(TOO_LARGE)
    rows = []
    for line in lines:
        rows.append(_values(line))
        if len(rows[-1]) != width:
            raise line.error(f"expected {counted(width, 'value')} {why}, not {len(rows[-1]):,}")
    return tuple(rows)


def _values(line: Line) -> Row:
    cells = line.cells()
    try:
        # A comma inside a cell of a comma-separated file was quoted, as spreadsheets do for 1,200.
        return read_row(cells, comma_groups=line.separator == ",", first_column=line.margin + 1)
    except InputError as error:
        raise line.error(str(error)) from None
