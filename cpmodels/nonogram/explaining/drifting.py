"""From the solution of one fix to those of others, by moving the fault from line to line.

A fix's solution meets every clue as typed but one. If repainting a single cell mends that line,
the line that crosses there becomes the only faulty one, and what it now shows may be another fix.
Most fixes of a clue that is out by one are found in this way, with no search.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace

from cpmodels.budget import Budget
from cpmodels.nonogram.clues import Line, blocks_of_cells
from cpmodels.nonogram.palette import EMPTY, UNKNOWN
from cpmodels.nonogram.picture import Picture, painted
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import position_in

Fault = tuple[Line, Picture]
"""A line with the clue that it shows, in a picture that meets all the other clues."""

MOST_MOVES = 500  # from one solution; about as long as a call to CP-SAT takes


class Drift:
    """Remembers where the fault has been, so that later walks try only what is new."""

    def __init__(self, puzzle: Puzzle, budget: Budget) -> None:
        self._puzzle, self._budget = puzzle, budget
        self._seen: set[tuple[str, int, tuple[int, ...]]] = set()

    def from_fault(self, line: Line, picture: Picture) -> Iterator[Fault]:
        """Other faults, the nearest first."""
        queue = deque([(line, picture)])
        for _ in range(MOST_MOVES):
            if not queue:
                return
            for fault in self._moves(*queue.popleft()):
                queue.append(fault)
                yield fault

    def _moves(self, line: Line, picture: Picture) -> Iterator[Fault]:
        puzzle, is_row = self._puzzle, line.axis == "row"
        typed = puzzle.lines[line.index + (0 if is_row else puzzle.height)].blocks
        cells = _cells(line, picture)
        for row, column in line.cells:
            self._budget.check()
            if puzzle.givens and puzzle.givens[row][column] != UNKNOWN:
                continue
            at = position_in(line, (row, column))
            for colour in {EMPTY, *(block.colour for block in typed)} - {cells[at]}:
                if blocks_of_cells((*cells[:at], colour, *cells[at + 1 :])) == typed:
                    crossing = puzzle.lines[puzzle.height + column if is_row else row]
                    yield from self._if_new(crossing, painted(picture, {(row, column): colour}))

    def _if_new(self, line: Line, picture: Picture) -> Iterator[Fault]:
        cells = _cells(line, picture)
        if (key := (line.axis, line.index, cells)) not in self._seen:
            self._seen.add(key)
            yield replace(line, blocks=blocks_of_cells(cells)), picture


def _cells(line: Line, picture: Picture) -> tuple[int, ...]:
    if line.axis == "row":
        return picture[line.index]
    return tuple([row[line.index] for row in picture])
