"""A player's grid, as they typed it or as `hint` printed it."""

import re
import warnings

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.display.characters import RULE, ascii_palette
from cpmodels.nonogram.engine import deduce
from cpmodels.nonogram.palette import EMPTY, FILLED, UNKNOWN, UNKNOWN_CHAR, Palette
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS, Picture, PictureLike, as_picture
from cpmodels.nonogram.puzzle import Puzzle, fitting_picture
from cpmodels_reference.nonogram import is_solution

CROSSES = "xX\u00d7\u2715\u2717"

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")
_CLUE = re.compile(r" < row \d+:.*")
_NUMBERED_ROW = re.compile(rf"\s*(\d+){re.escape(RULE)}(.*)")


def as_progress(puzzle: Puzzle, progress: PictureLike, name: str = "progress") -> Picture:
    """A checked picture of the puzzle's size. In text, `x` is a cell that is crossed out."""
    if isinstance(progress, str):
        lines = _CLUE.sub("", _COLOUR_CODE.sub("", progress)).strip("\r\n").splitlines()
        if printed := _printed_rows(lines, puzzle):
            palette = ascii_palette(puzzle.palette)
            picture = as_picture(_crossed_out(printed, palette), palette, name)
            return fitting_picture(puzzle, picture, name)
        progress = _typed_rows(lines, puzzle)
    if isinstance(progress, list | tuple) and all(isinstance(row, str) for row in progress):
        return _from_rows(puzzle, list(progress), name)
    return fitting_picture(puzzle, progress, name)


def finished(puzzle: Puzzle, progress: Picture) -> Picture | None:
    """The solution that the progress is, if its undecided cells are left empty."""
    cells = tuple(tuple(EMPTY if cell == UNKNOWN else cell for cell in row) for row in progress)
    givens = puzzle.givens.cells if puzzle.givens else None
    is_solved = is_solution(puzzle.rows, puzzle.columns, cells, givens)
    return Picture(cells, puzzle.palette) if is_solved else None


def _printed_rows(lines: list[str], puzzle: Puzzle) -> list[str]:
    """The rows of the last numbered grid among the lines, if there is one."""
    rows: list[str] = []
    for match in filter(None, map(_NUMBERED_ROW.fullmatch, lines)):
        cells, spaced = _unspaced(match[2], puzzle), match[2].rstrip()[1::2]
        if len(cells) != puzzle.width and " " not in spaced:
            cells = spaced  # a terminal shows a marked cell's character twice
        rows = [cells] if match[1] == "1" else [*rows, cells]
    return rows


def _typed_rows(lines: list[str], puzzle: Puzzle) -> list[str]:
    """The rows of a typed grid. A space is an empty cell, unless spaces separate all the cells."""
    width = puzzle.width
    if len(lines) > puzzle.height:  # otherwise a line of spaces may be an empty row
        lines = list(filter(str.strip, lines))
    rows = [line[:width] + line[width:].rstrip() for line in lines]
    if rows and len(rows[0]) > len(_unspaced(rows[0], puzzle)) == width:
        return [_unspaced(row, puzzle) for row in rows]
    used = set().union(*rows)
    if used & set(EMPTY_CHARS + UNKNOWN_CHAR) == {" "}:  # nobody types the spaces that end a row
        return [row.ljust(width) for row in rows]
    return rows


def _unspaced(row: str, puzzle: Puzzle) -> str:
    gaps = set(" \t[]") - {colour.char for colour in ascii_palette(puzzle.palette)}
    return "".join(char for char in row if char not in gaps)


def _crossed_out(rows: list[str], palette: Palette, crosses: str | None = None) -> list[str]:
    """The rows with `crosses` made empty: by default, those that are no colour's character."""
    if crosses is None:
        crosses = "".join(set(CROSSES) - {colour.char for colour in palette})
    table = str.maketrans(dict.fromkeys(crosses, palette[EMPTY].char))
    return [row.translate(table) for row in rows]


def _from_rows(puzzle: Puzzle, rows: list[str], name: str) -> Picture:
    """The picture that the rows show.

    Most people cross cells out with `x`, but some fill them with it. If the grid has no other
    character for a filled cell, the clues help to decide which is meant.
    """
    palette, used = puzzle.palette, set().union(*rows)
    if puzzle.is_coloured:
        return fitting_picture(puzzle, _crossed_out(rows, palette), name)
    inks = used & {*FILLED_CHARS, palette[FILLED].char} - {palette[EMPTY].char}
    ink = min(inks, key=CROSSES[::-1].find, default="")  # any other ink before X, and X before x
    filled = fitting_picture(puzzle, _crossed_out(rows, palette, CROSSES.replace(ink, "")), name)
    if inks not in ({"x"}, {"X"}) or ink == palette[FILLED].char or finished(puzzle, filled):
        return filled
    crossed = fitting_picture(puzzle, _crossed_out(rows, palette, CROSSES), name)
    crossed_fits, filled_fits = (
        deduce(Board.of_picture(puzzle, each), Budget()) for each in (crossed, filled)
    )
    if used & set(EMPTY_CHARS):  # empty cells have a mark of their own
        is_cross = crossed_fits and not filled_fits
    else:  # a wrong cross is a mistake to point out, so do not reread it as a filled cell
        is_cross = ink == "x" or crossed_fits or not filled_fits
    if (crossed_fits, filled_fits) != (is_cross, not is_cross):
        meaning, other = ("crossed out", "# for filled") if is_cross else ("filled", ". for empty")
        warnings.warn(f"{name}: took {ink} to mean {meaning}; if not, write {other}", stacklevel=3)
    return crossed if is_cross else filled
