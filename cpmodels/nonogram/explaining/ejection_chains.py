"""From the solution of one fix to those of others, by passing the fault from line to line.

A fix's solution meets every clue as typed but one. If repainting a single cell mends that line,
the line that crosses there becomes the only faulty one, and what it now shows may be another fix.
Most fixes of a clue that is out by one are found in this way, with no search.
"""

from collections import deque
from collections.abc import Iterator

from cpmodels.budget import Budget
from cpmodels.nonogram.clues import Axis, Line, blocks_of_cells
from cpmodels.nonogram.explaining.edits import Blocks
from cpmodels.nonogram.models.cells import along
from cpmodels.nonogram.palette import EMPTY, UNKNOWN
from cpmodels.nonogram.picture import Picture, painted
from cpmodels.nonogram.puzzle import Puzzle

Fault = tuple[Axis, int, Blocks]
"""A line, and the clue that it shows in a picture that meets all the other clues."""

MOST_MOVES = 500  # from one solution; about as long as a call to CP-SAT takes


def other_faults(
    puzzle: Puzzle, faulty: Line, solution: Picture, seen: set[object], budget: Budget
) -> Iterator[tuple[Fault, Picture]]:
    """The nearest first. Lines whose cells have been `seen`, in any call, lead no further."""
    queue = deque([(faulty, solution)])
    for _ in range(MOST_MOVES):
        if not queue:
            return
        budget.check()
        for line, picture in _moves(puzzle, *queue.popleft()):
            cells = tuple(along(line, picture.cells))
            if (line.axis, line.index, cells) not in seen:
                seen.add((line.axis, line.index, cells))
                queue.append((line, picture))
                yield (line.axis, line.index, blocks_of_cells(cells)), picture


def _moves(puzzle: Puzzle, line: Line, picture: Picture) -> Iterator[tuple[Line, Picture]]:
    cells, colours = along(line, picture.cells), {EMPTY, *(block.colour for block in line.blocks)}
    for at, (row, column) in enumerate(line.cells):
        if not puzzle.givens or puzzle.givens[row][column] == UNKNOWN:
            for colour in colours - {cells[at]}:
                if blocks_of_cells((*cells[:at], colour, *cells[at + 1 :])) == line.blocks:
                    crossing = puzzle.lines[puzzle.height + column if line.axis == "row" else row]
                    yield crossing, painted(picture, {(row, column): colour})
