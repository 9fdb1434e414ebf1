"""Clues that were all copied backwards, such as rows listed from the bottom up.

Reversing the rows has the same effect as reversing each column's clue, except that the picture is
upside down. The clues cannot tell the two apart, so one search answers for both, and both are
named. The same goes for the columns and each row's clue. Only givens can tell them apart.
"""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from itertools import product

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.engine import LIGHT, USUAL, solutions
from cpmodels.nonogram.explaining.edits import Place
from cpmodels.nonogram.explaining.result import Order, Reversal, reversed_orders
from cpmodels.nonogram.findings import verify
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

Orders = tuple[Order, ...]

# Within each group, the solutions are mirror images of each other.
VERTICAL: list[Orders] = [("rows",), ("column_clues",)]
HORIZONTAL: list[Orders] = [("columns",), ("row_clues",)]
BOTH = [first + second for first, second in product(VERTICAL, HORIZONTAL)]

SEARCH_WORK = 2.0  # for each group
NOTE_WORK = 0.3  # `solve` has its verdict already, so it spares only a short search
NOTE_SECONDS = 2.0  # for a grid so large that even line logic is slow


def reversal_note(puzzle: Puzzle, budget: Budget) -> str | None:
    """A remark for an impossible puzzle, if a short search solves it with its clues reversed."""
    budget = budget.part(NOTE_SECONDS, workers=1, counted=False)
    for group in (VERTICAL, HORIZONTAL, BOTH):
        if found := list(_solvable(puzzle, group, frozenset(), budget, is_note=True)):
            return f"there is a solution with {reversed_orders(found)}"
    return None


def find_reversals(puzzle: Puzzle, trusted: Set[Place], budget: Budget) -> tuple[Reversal, ...]:
    """The reversals that make the puzzle solvable. One that gives the author's goal comes first."""
    found = [
        *_solvable(puzzle, VERTICAL, trusted, budget),
        *_solvable(puzzle, HORIZONTAL, trusted, budget),
    ] or list(_solvable(puzzle, BOTH, trusted, budget))
    return tuple(sorted(found, key=lambda one: (one.solution != puzzle.goal, not one.unique)))


def _solvable(
    puzzle: Puzzle,
    group: Sequence[Orders],
    trusted: Set[Place],
    budget: Budget,
    is_note: bool = False,
) -> Iterator[Reversal]:
    """The reversals of one group for which a solution is found. A note gets a shorter search."""
    known: Reversal | None = None
    for orders in group:
        turned = _reversed(puzzle, orders)
        if (turned.rows, turned.columns) == (puzzle.rows, puzzle.columns):
            continue
        changed = set(puzzle.lines).difference(turned.lines) if trusted else ()
        if any((line.axis, line.index) in trusted for line in changed):
            continue
        if known and not puzzle.givens:
            verify(turned, mirrored := _mirrored(known, orders))
            yield Reversal((), turned, mirrored, known.unique, orders)
            continue
        wanted, method, work = (1, LIGHT, NOTE_WORK) if is_note else (2, USUAL, SEARCH_WORK)
        found = solutions(Board.start(turned), budget, wanted, method, work=work)
        if solution := next(iter(found.solutions), None):
            yield (known := Reversal((), turned, solution, found.is_unique, orders))
        elif budget.expired or not puzzle.givens:
            return


def _reversed(puzzle: Puzzle, orders: Orders) -> Puzzle:
    rows = puzzle.rows[::-1] if "rows" in orders else puzzle.rows
    columns = puzzle.columns[::-1] if "columns" in orders else puzzle.columns
    if "row_clues" in orders:
        rows = tuple(clue[::-1] for clue in rows)
    if "column_clues" in orders:
        columns = tuple(clue[::-1] for clue in columns)
    return replace(puzzle, rows=rows, columns=columns)


def _mirrored(known: Reversal, orders: Orders) -> Picture:
    """The solution for other `orders` of the same group."""
    cells, differences = known.solution.cells, set(known.reversed) ^ set(orders)
    if "rows" in differences:
        cells = cells[::-1]
    if "columns" in differences:
        cells = tuple(row[::-1] for row in cells)
    return replace(known.solution, cells=cells)
