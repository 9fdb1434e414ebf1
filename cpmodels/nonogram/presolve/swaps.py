"""A second solution near the first, by shifting blocks one cell.

Shifting a block in a row empties one cell and fills another, and the row still meets its clue. A
shift in the filled cell's column can undo the damage there, and empties a further cell; a shift in
that cell's row mends that; and so on. If the chain closes without using a line twice, every line
meets its clue again. The shortest such cycle swaps the diagonals of a 2×2 square.
"""

from collections.abc import Iterator, Sequence

from cpmodels.budget import Budget
from cpmodels.nonogram.palette import EMPTY, UNKNOWN
from cpmodels.nonogram.picture import Cell, Picture

LONGEST_CYCLE = 4  # rows; the search is exponential in this, and longer cycles are rare


def nearby_solution(solution: Picture, givens: Picture | None, budget: Budget) -> Picture | None:
    """Another picture with the same clues and givens, if a short cycle of shifts leads to one."""
    rows, columns = solution.cells, tuple(zip(*solution.cells, strict=True))

    def is_free(row: int, column: int) -> bool:
        return givens is None or givens[row][column] == UNKNOWN

    def cycles(chain: list[Cell]) -> Iterator[list[Cell]]:
        """`chain` has the cells emptied so far. Each one's colour moves to the next's column."""
        row, column = chain[-1]
        colour = rows[row][column]
        for target in _destinations(rows[row], column):
            for source in _origins(columns[target], row, colour) if is_free(row, target) else ():
                if (source, target) == chain[0]:
                    yield chain
                elif is_free(source, target) and _may_follow(chain, source, target):
                    yield from cycles([*chain, (source, target)])

    for row, cells in enumerate(rows):
        for column, colour in enumerate(cells):
            if colour != EMPTY and is_free(row, column):
                budget.check()
                for cycle in cycles([(row, column)]):
                    return _shifted(solution, cycle)
    return None


def _may_follow(chain: list[Cell], row: int, column: int) -> bool:
    """No line is used twice. A cycle is looked for only from its top row, so only once."""
    is_new = all(row != used_row and column != used_column for used_row, used_column in chain)
    return is_new and row > chain[0][0] and len(chain) < LONGEST_CYCLE


def _destinations(line: Sequence[int], cell: int) -> Iterator[int]:
    """The empty cells that can be filled, instead of this one, by shifting its block."""
    colour = line[cell]
    for step in (1, -1):
        if _at(line, cell - step) != colour:  # the cell is the block's trailing end
            ahead = cell + step
            while _at(line, ahead) == colour:
                ahead += step
            if _at(line, ahead) == EMPTY and _at(line, ahead + step) != colour:
                yield ahead


def _origins(line: Sequence[int], cell: int, colour: int) -> Iterator[int]:
    """The cells of this colour that are emptied when a block shifts onto the empty `cell`."""
    for step in (1, -1):
        if _at(line, cell + step) == colour and _at(line, cell - step) != colour:
            end = cell + step
            while _at(line, end + step) == colour:
                end += step
            yield end


def _at(line: Sequence[int], position: int) -> int:
    return line[position] if 0 <= position < len(line) else UNKNOWN


def _shifted(solution: Picture, cycle: list[Cell]) -> Picture:
    rows = [list(row) for row in solution]
    for (row, column), (_, target) in zip(cycle, cycle[1:] + cycle[:1], strict=True):
        rows[row][column], rows[row][target] = EMPTY, rows[row][column]
    return Picture(tuple(map(tuple, rows)), solution.palette)
