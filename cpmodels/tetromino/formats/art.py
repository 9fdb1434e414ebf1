"""A board drawn as text: `#` is a free cell worth 1, and `.` or a space is blocked."""

import re
import textwrap
import warnings

from cpmodels.errors import error_at
from cpmodels.limits import MAX_TETROMINO_SIDE
from cpmodels.tetromino.grid import BLOCKED, TOO_LARGE, Grid
from cpmodels.text import counted

FREE, GAPS = "#*@█■", "._-·□"
VALUES = dict.fromkeys(FREE, 1) | dict.fromkeys([*GAPS, *BLOCKED, "", " "])
EXPECTED = "expected # for a free cell, or . for a blocked one"

# A Markdown fence, a comment, or a title: a line that starts with a word, but not with xo.
_REMARK = re.compile(r'(?m)^(?:```|//|[ \t]*#+ +(?![xXoO]\b)\w|[ "]*(?![xXoO]{2})[^\W\d_]{2}).*')
_SIZE = re.compile(r"\s*(\d{1,4})[ \t,;]+(\d{1,4})[ \t,;]*\n")  # a first line such as 4 5
_NUMBERS = re.compile(r"(?m)^[ \t,;\"+-]*+\d")  # a line that starts with a number
_MAX_HEAD_CHARS = 10_000  # enough to meet a row of numbers, which no board has

Lines = list[tuple[int, str]]


def is_art(text: str) -> bool:
    """Whether the text has a board's marks, and no numbers except for a size line."""
    head, _ = _without_size(_REMARK.sub("", text[:_MAX_HEAD_CHARS]))
    has_marks = any(mark in head for mark in FREE + ".")
    return has_marks and not re.search(r"\d", head) and not _NUMBERS.search(text, _MAX_HEAD_CHARS)


def art_grid(text: str, source: str, *, guessing: bool) -> Grid:
    """The board, perhaps under a title or the judge's `n m` line."""
    drawing, size = _without_size(_REMARK.sub("", text))
    if drawing.count("\n") > 3 * MAX_TETROMINO_SIDE:  # room for blank lines between the rows
        raise error_at(source, None, TOO_LARGE)
    numbered = enumerate(textwrap.dedent(drawing).split("\n"), 1)
    lines = [(number, line.rstrip()) for number, line in numbered if line.strip(" \t,;")]
    if not any(mark in drawing for mark in FREE):
        raise error_at(source, None, f"{EXPECTED}, and found no free cell")
    for number, line in enumerate(text.split("\n")[lines[0][0] : lines[-1][0]], lines[0][0] + 1):
        if _REMARK.match(line):
            raise error_at(source, number, f"{EXPECTED}, not {line.strip()!r:.40}")
    grid = _rows(lines, source)
    shape = f"{counted(len(grid), 'row')} by {counted(len(grid[0]), 'column')}"
    if size not in (None, (len(grid), len(grid[0]))):
        raise error_at(source, None, f"the board has {shape}, which is not what its size line says")
    if guessing:  # say how it was read, since in a maze # would be a wall
        free = counted(sum(row.count(1) for row in grid), "free cell")
        warnings.warn(f"{source}: read as a board of {shape}, with {free} worth 1", stacklevel=2)
    return grid


def _without_size(text: str) -> tuple[str, tuple[int, int] | None]:
    """The text with its size line blanked, so that line numbers hold, and the size if any."""
    if size := _SIZE.match(text):
        return "\n" * size[0].count("\n") + text[size.end() :], (int(size[1]), int(size[2]))
    return text, None


def _rows(lines: Lines, source: str) -> Grid:
    """The grid. Short rows are padded if gaps are drawn as spaces, and otherwise an error."""
    rows = _cells([line for _, line in lines])
    width = max(map(len, rows))
    if max(len(rows), width) > MAX_TETROMINO_SIDE:
        raise error_at(source, None, TOO_LARGE)
    has_gaps = any(gap in line for _, line in lines for gap in (*GAPS, *BLOCKED))
    for (number, _), row in zip(lines, rows, strict=True):
        if unknown := [cell for cell in row if cell not in VALUES]:
            place = f"column {row.index(unknown[0]) + 1}"
            raise error_at(source, number, f"{place}: {EXPECTED}, not {unknown[0]!r:.40}")
        if has_gaps and len(row) != width:
            raise error_at(source, number, f"expected {counted(width, 'cell')}, not {len(row):,}")
    return tuple((*map(VALUES.__getitem__, row), *[None] * (width - len(row))) for row in rows)


def _cells(lines: list[str]) -> list[list[str]]:
    """The cells of each line: its fields, its characters, or if spaced, every other one."""
    most = MAX_TETROMINO_SIDE + 1
    if any(separator in line for line in lines for separator in ",;\t"):
        fields = (re.split("[,;\t]", line.rstrip(",;"), maxsplit=most) for line in lines)
        return [[field.strip(' "') for field in row] for row in fields]
    lines = [line.strip('"') for line in lines]
    step = 1 if any(line[1::2].strip() for line in lines) else 2
    return [list(line[::step][:most]) for line in lines]
