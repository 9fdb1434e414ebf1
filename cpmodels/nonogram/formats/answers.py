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
    """The text without a picture that follows its clues, and the rows of that picture, if any."""
    lines = source.lines()
    rows: list[str] = []
    while lines and ((row := _cells(lines[-1])) or not lines[-1].strip()):
        if row and rows and len(row) != len(rows[0]):
            break  # a rule above the picture
        rows += [row] if row else []
        lines.pop()
    rows.reverse()
    used = set("".join(rows))
    is_picture = len(rows) > 1 and used & set(FILLED_CHARS) and used & set(EMPTY_CHARS)
    if not is_picture or sum(bool(_CLUE.fullmatch(line[:200])) for line in lines) < 2:
        return source, ()
    while not lines[-1].strip() or _HEADING.fullmatch(lines[-1]):
        lines.pop()
    return source._replace(text="\n".join(lines) + "\n"), tuple(rows)


def _cells(line: str) -> str:
    """The cells of a row of a picture, or nothing if the line is not one."""
    cells = line.replace(" ", "")
    return cells if len(cells) > 1 and set(cells) <= _CELLS and not _CLUE.fullmatch(line) else ""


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
