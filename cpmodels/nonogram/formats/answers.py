"""The answer that people type below their clues, which becomes the puzzle's goal."""

import re
from dataclasses import replace

from cpmodels.nonogram.formats.assembly import check_goal
from cpmodels.nonogram.formats.source import Source
from cpmodels.nonogram.picture import EMPTY_CHARS, FILLED_CHARS, as_picture
from cpmodels.nonogram.puzzle import Puzzle

_CELLS = set(EMPTY_CHARS + FILLED_CHARS)
_HEADING = re.compile(r"(?i)\W*(?:answer|solution|goal|picture)\W*")
_CLUE = re.compile(r"\s*(?:\d{1,4}(?:[\s,]++|$))++")


def split_answer(source: Source) -> tuple[Source, tuple[str, ...]]:
    """The text above a final picture, and the rows of that picture, if there are clues and both."""
    lines = source.lines()
    while lines and not lines[-1].strip():
        lines.pop()
    width = len(_cells(lines[-1])) if lines else 0
    rows: list[str] = []
    while lines and width > 1 and len(row := _cells(lines[-1])) == width:
        rows.insert(0, row)
        lines.pop()
    used = set("".join(rows))
    is_picture = len(rows) > 1 and used & set(FILLED_CHARS) and used & set(EMPTY_CHARS)
    if not is_picture or sum(bool(_CLUE.fullmatch(line[:200])) for line in lines) < 2:
        return source, ()
    while not lines[-1].strip() or _HEADING.fullmatch(lines[-1]):
        lines.pop()
    return source._replace(text="\n".join(lines) + "\n"), tuple(rows)


def _cells(line: str) -> str:
    """The cells of a row of a picture, or nothing if the line is not one."""
    return line.replace(" ", "") if set(line) <= _CELLS and not _CLUE.fullmatch(line) else ""


def with_answer(source: Source, puzzle: Puzzle, rows: tuple[str, ...]) -> Puzzle:
    """The puzzle with these rows as its goal. A picture of another size is an error."""
    if (len(rows[0]), len(rows)) != (puzzle.width, puzzle.height):
        raise source.error(
            len(source.lines()),
            f"expected the picture below the clues to be {puzzle.width}x{puzzle.height} "
            f"like them, not {len(rows[0])}x{len(rows)}",
        )
    puzzle = replace(puzzle, goal=as_picture(rows, puzzle.palette, "the picture below the clues"))
    check_goal(source, puzzle)
    return puzzle
