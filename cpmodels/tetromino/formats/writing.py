"""Writing a grid in each of the formats that we read."""

from collections.abc import Iterable

from cpmodels.errors import InputError
from cpmodels.tetromino.grid import Grid, Row
from cpmodels.tetromino.result import digits

SUFFIXES = {
    "": "judge",
    ".txt": "judge",
    ".in": "judge",
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
}
SEPARATORS = {"judge": " ", "plain": " ", "csv": ",", "tsv": "\t"}
ART_MARKS = {1: "#", None: "."}


def grid_text(grid: Grid, format: str) -> str:
    """The contents of a file that holds the grid."""
    if format == "json":
        return "[\n" + ",\n".join(f"  [{_row(row, ', ', 'null')}]" for row in grid) + "\n]\n"
    if format == "art":
        return _lines(_art(grid))
    rows = [_row(row, SEPARATORS[format], "x") for row in grid]
    if format == "judge":
        return _lines([f"{len(grid)} {len(grid[0])}", *rows])
    could_be_a_size = len(grid[0]) == 2 and (len(grid) == 1 or grid[0][1] == 2)
    if could_be_a_size and rows[0][0].isdecimal():
        rows[0] = "+" + rows[0]  # the same value, but no size line starts so
    return _lines(rows)


def _row(row: Row, separator: str, blocked: str) -> str:
    return separator.join(blocked if value is None else digits(value) for value in row)


def _art(grid: Grid) -> list[str]:
    if set().union(*grid) - {None} != {1}:
        raise InputError("the art format is for boards whose free cells are all worth 1; use judge")
    return ["".join(ART_MARKS[value] for value in row) for row in grid]


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
