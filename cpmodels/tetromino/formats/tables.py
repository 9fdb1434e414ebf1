"""Grids in text: one row a line, perhaps under the judge's `n m` line."""

import re

from cpmodels.errors import InputError, error_at
from cpmodels.limits import MAX_TETROMINO_SIDE
from cpmodels.tetromino.formats.headings import without_headings
from cpmodels.tetromino.formats.lines import SPACED_THOUSANDS, TableLine, lines_of
from cpmodels.tetromino.formats.values import GROUPED, read_row
from cpmodels.tetromino.grid import TOO_LARGE, Grid, Row
from cpmodels.text import counted

BARE_FORMATS = {None: "plain", ",": "csv", ";": "csv", "\t": "tsv"}
"""For each separator, the format that has no size line."""
_ONLY_THOUSANDS = re.compile(r"(?:\s*+-?[1-9]\d?(?: \d{3})++)++\s*+")  # 1 200 -15 300


def table_grid(text: str, source: str, format: str | None) -> Grid:
    """The grid in a text file. `judge` has a size line; `plain`, `csv` and `tsv` have none."""
    lines = lines_of(text, source, format)
    if not lines:
        raise error_at(source, None, "expected rows of integers, and found none")
    first, *rest = lines = without_headings(lines, guessing=format is None)
    if format is None and not rest and _is_run_together(first.cells()):
        first.note("read as one row; if it starts with the size, give each row its own line")
    if not (format == "judge" or (format is None and _is_size_line(first, rest))):
        if format is None:
            _check_spaces(lines)
        return _rows(lines, len(first.cells()), f"as on line {first.number}")
    height, width = _size(first)
    grid = _rows(rest, width, f"as line {first.number} promises")
    if len(grid) != height:
        raise first.error(f"promises {counted(height, 'row')}, but the file has {len(grid):,}")
    return grid


def _is_size_line(first: TableLine, rest: list[TableLine]) -> bool:
    """Whether the first line is `n m`. Above rows of two values, that may be ambiguous."""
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


def _check_spaces(lines: list[TableLine]) -> None:
    """Warn or refuse where a space could separate two values or group the digits of one."""
    choice = "write thousands with digits alone, or use --format plain if spaces part the values"
    for line in lines:
        if line.separator == "\t" and (found := SPACED_THOUSANDS.search(line.text)):
            line.note(f"{found[0]} is read as one number; if it is not, use --format plain")
            return
        if line.separator is None and (doubtful := _doubtful_thousands(line.text)):
            raise line.error(f"{doubtful:.40} could be one number or several; {choice}")
    if all(line.separator is None and _ONLY_THOUSANDS.fullmatch(line.text) for line in lines):
        lines[0].note(f"spaces are read as parting the values; {choice}")


def _doubtful_thousands(text: str) -> str | None:
    """Text that looks like one number: `"1 200"`, the same with a no-break space, or `5 000`."""
    if '"' in text or not text.isascii():
        for cell in re.findall(r'"[^"]*"|[^ \t"]+', text):
            if GROUPED.fullmatch(cell := cell.strip('"')) and len(cell.split()) > 1:
                return " ".join(cell.split())
    zeros = re.search(r"(?<!\d)[1-9]\d? 0\d\d(?!\d)", text) if " 0" in text else None
    return zeros[0] if zeros else None


def _is_run_together(cells: list[str]) -> bool:
    """Whether a lone line is `n m` and then n·m values, as `echo $grid` makes of a judge's file."""
    sides = [int(cell) for cell in cells[:2] if cell.isdecimal() and len(cell) < 5]
    return len(sides) == 2 and min(sides) > 1 and sides[0] * sides[1] == len(cells) - 2


def _size(line: TableLine) -> tuple[int, int]:
    values = _values(line)
    if len(values) != 2 or not all(value and value > 0 for value in values):
        raise line.error(f"expected the numbers of rows and columns, not {line.text!r:.40}")
    height, width = (value or 0 for value in values)
    if max(height, width) > MAX_TETROMINO_SIDE:
        raise line.error(TOO_LARGE)
    return height, width


def _rows(lines: list[TableLine], width: int, why: str) -> Grid:
    if max(len(lines), width) > MAX_TETROMINO_SIDE:
        raise lines[0].error(TOO_LARGE)
    rows = []
    for line in lines:
        rows.append(_values(line))
        if len(rows[-1]) != width:
            raise line.error(f"expected {counted(width, 'value')} {why}, not {len(rows[-1]):,}")
    return tuple(rows)


def _values(line: TableLine) -> Row:
    cells = line.cells()
    try:
        # A comma inside a cell of a comma-separated file was quoted, as spreadsheets do for 1,200.
        return read_row(cells, comma_groups=line.separator == ",", first_column=line.margin + 1)
    except InputError as error:
        raise line.error(str(error)) from None
