"""Faults in the clues that adding them up reveals."""

from collections.abc import Sequence
from operator import add
from typing import cast

from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.puzzle import Puzzle, is_plain
from cpmodels.text import counted


def adds_up(puzzle: Puzzle) -> bool:
    """Whether every clue fits its line, and rows and columns can fill equally many cells."""
    if not is_plain(puzzle):
        return not (overlong_line(puzzle) or unequal_totals(puzzle))
    # Most puzzles are plain, and need not have their `lines` spelled out.
    rows, columns = (cast("Sequence[Sequence[int]]", c) for c in (puzzle.rows, puzzle.columns))
    across, down = list(map(sum, rows)), list(map(sum, columns))
    return (
        sum(across) == sum(down)
        and max(map(add, across, map(len, rows))) <= puzzle.width + 1
        and max(map(add, down, map(len, columns))) <= puzzle.height + 1
    )


def overlong_line(puzzle: Puzzle) -> tuple[Line, str] | None:
    """The first line whose clue does not fit, with a sentence that says so."""
    for line in puzzle.lines:
        if (slack := line.slack) < 0:
            return line, f"{line} needs {counted(line.size - slack, 'cell')} but has {line.size}"
    return None


def unequal_totals(puzzle: Puzzle) -> str | None:
    """A sentence on the first colour of which rows and columns cannot paint equally many cells."""
    rows = totals(puzzle.lines[: puzzle.height], len(puzzle.palette))
    columns = totals(puzzle.lines[puzzle.height :], len(puzzle.palette))
    for colour, across, down in zip(puzzle.palette, rows, columns, strict=True):
        if across.start >= down.stop or down.start >= across.stop:
            kind = f"{colour.name or repr(colour.char)} cell" if puzzle.is_coloured else "cell"
            return f"the rows fill {_amount(across, kind)} but the columns {_amount(down, kind)}"
    return None


def totals(lines: tuple[Line, ...], colours: int) -> list[range]:
    """For each colour, the numbers of cells that these lines could fill."""
    fewest, stretch = [0] * colours, [0] * colours
    for line in lines:
        for length, colour in line.blocks:
            fewest[colour] += length or 1
            if length is None:
                stretch[colour] += max(0, line.slack)
    return [range(low, low + more + 1) for low, more in zip(fewest, stretch, strict=True)]


def _amount(total: range, kind: str) -> str:
    last = total.stop - 1
    return counted(last, kind) if total.start == last else f"{total.start} to {counted(last, kind)}"
