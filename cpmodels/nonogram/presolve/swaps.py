"""A second solution near the first, by shifting blocks one cell.

Shifting a block in a row empties one cell and fills another, and the row still meets its clue. A
shift in the filled cell's column can undo the damage there, and empties a further cell; a shift in
that cell's row mends that; and so on. If the chain closes without using a line twice, every line
meets its clue again. The shortest such cycle swaps the diagonals of a 2×2 square.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from cpmodels.budget import Budget
from cpmodels.nonogram.palette import EMPTY, UNKNOWN
from cpmodels.nonogram.picture import Cell, Picture, painted

LONGEST_CYCLE = 4  # rows; the search is exponential in this, and longer cycles are rare


def nearby_solution(solution: Picture, givens: Picture | None, budget: Budget) -> Picture | None:
    """Another picture with the same clues and givens, if a short cycle of shifts leads to one."""
    columns = tuple(zip(*solution, strict=True))
    row_shifts = cache(lambda row: _shifts(solution[row]))
    column_shifts = cache(lambda column: _shifts(columns[column]))

    def is_free(row: int, column: int) -> bool:
        return givens is None or givens[row][column] == UNKNOWN

    def cycles(chain: list[Cell]) -> Iterator[list[Cell]]:
        """`chain` has the cells emptied so far. Each one's colour moves to the next's column."""
        row, column = chain[-1]
        for target in row_shifts(row).fills.get(column, ()):
            for source in column_shifts(target).empties.get(row, ()):
                is_same_colour = columns[target][source] == columns[column][row]
                if is_same_colour and is_free(row, target) and is_free(source, target):
                    if (source, target) == chain[0]:
                        yield chain
                    elif _may_follow(chain, source, target):
                        yield from cycles([*chain, (source, target)])

    for row in range(solution.height):
        budget.check()
        for column in row_shifts(row).fills:
            for cycle in cycles([(row, column)]):
                return _shifted(solution, cycle)
    return None


def _may_follow(chain: list[Cell], row: int, column: int) -> bool:
    """No line is used twice. A cycle is looked for only from its top row, so only once."""
    is_new = all(row != used_row and column != used_column for used_row, used_column in chain)
    return is_new and row > chain[0][0] and len(chain) < LONGEST_CYCLE


class _Shifts(NamedTuple):
    """A line's shifts, each of which empties one cell and fills one, looked up either way."""

    fills: dict[int, list[int]]
    empties: dict[int, list[int]]


def _shifts(line: Sequence[int]) -> _Shifts:
    shifts, padded, first = _Shifts({}, {}), (*line, UNKNOWN), 0  # index -1 is the padding too
    for last, colour in enumerate(line):
        if padded[last + 1] == colour:
            continue
        if colour != EMPTY:
            for emptied, filled, step in ((first, last + 1, 1), (last, first - 1, -1)):
                if padded[filled] == EMPTY and padded[filled + step] != colour:
                    shifts.fills.setdefault(emptied, []).append(filled)
                    shifts.empties.setdefault(filled, []).append(emptied)
        first = last + 1
    return shifts


def _shifted(solution: Picture, cycle: list[Cell]) -> Picture:
    changes = dict.fromkeys(cycle, EMPTY)
    for (row, column), (_, target) in zip(cycle, cycle[1:] + cycle[:1], strict=True):
        changes[row, target] = solution[row][column]
    return painted(solution, changes)
