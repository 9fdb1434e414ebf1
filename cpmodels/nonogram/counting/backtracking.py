"""Lists every solution once, on demand, by backtracking over line logic.

Most solutions lie a few cells from the one before, and backtracking reaches those many times
sooner than CP-SAT's own enumeration. But backtracking can wander for ever in a branch that has no
solution, so after some dead ends the solver decides that branch. Branches never overlap, so the
count is right with any number of workers, and nothing runs between one solution and the next.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, VerificationError
from cpmodels.nonogram import lines
from cpmodels.nonogram.board import Board, Masks, positions
from cpmodels.nonogram.engine import deduce
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.reasoning.chains import survives
from cpmodels.nonogram.solving import solve_within
from cpmodels_reference.nonogram import agrees, meets

PROBE_AFTER = 2  # dead ends in one branch
SOLVE_AFTER = 30  # dead ends in one branch; so many take about as long as a call to the solver
BAND_WIDTHS = (2, 4, 6)  # wider bands leave nearly all of a hard puzzle open, and tell nothing
MOST_BANDS = 32  # of each width and direction, so that a large board is only sampled
LINES_REMEMBERED = 2**14


class _Branch(NamedTuple):
    board: Board
    touched: list[int]
    """The lines that line logic has yet to look at."""
    place: int = 0
    """A position in the order of cells. All cells before it are decided."""


def other_solutions(start: Board, known: Sequence[Picture], budget: Budget) -> Iterator[Picture]:
    """The solutions on a board that line logic has finished with, apart from the `known` ones."""
    puzzle, skipped = start.puzzle, {solution.cells for solution in known}

    # Solutions share most of their lines, so each line is read and checked just once.
    @lru_cache(maxsize=LINES_REMEMBERED)
    def cells_of(masks: Masks) -> tuple[int, ...]:
        colours = {p: colour for colour, mask in enumerate(masks) for p in positions(mask)}
        return tuple(colours[column] for column in range(puzzle.width))

    @lru_cache(maxsize=LINES_REMEMBERED)
    def passes(number: int, cells: tuple[int, ...]) -> bool:
        if puzzle.givens and number < puzzle.height and not agrees(cells, puzzle.givens[number]):
            return False
        return meets(cells, puzzle.lines[number].blocks)

    for board in _Backtracker(start, known[0], budget):
        rows = tuple(map(cells_of, board.masks[: puzzle.height]))
        if not all(map(passes, range(len(board.masks)), (*rows, *zip(*rows, strict=True)))):
            raise VerificationError("backtracking found a picture that does not meet the clues")
        if rows not in skipped:
            yield Picture(rows, puzzle.palette)


class _Backtracker:
    """Depth-first search that tries the colours of a known solution, the guide, first."""

    def __init__(self, start: Board, solution: Picture, budget: Budget) -> None:
        self._start, self._guide, self._budget = start, solution, budget
        self._order = _cell_order(start, solution, budget)

    def __iter__(self) -> Iterator[Board]:
        pending = [_Branch(self._start, [])]
        while pending:
            if solved := self._first_solution(pending.pop(), pending):
                yield solved

    def _first_solution(self, root: _Branch, pending: list[_Branch]) -> Board | None:
        """A solution in the branch, if any. What is left of the branch goes on to `pending`."""
        stack, dead_ends = [root], 0
        while stack:
            board, touched, place = stack.pop()
            if self._survives(board, touched, probe=dead_ends >= PROBE_AFTER):
                if not (branches := self._split(board, place)):
                    pending += stack
                    return board
                stack += branches
            elif (dead_ends := dead_ends + 1) == SOLVE_AFTER and stack:
                stack = [root] if self._find_guide(root.board) else []
        return None

    def _survives(self, board: Board, touched: list[int], probe: bool) -> bool:
        """Narrow a branch. Probing costs more, so it is kept for those that lead to dead ends."""
        if probe:
            return deduce(board, self._budget, probe=True)
        return survives(board, touched, self._budget)

    def _split(self, board: Board, first_place: int) -> list[_Branch]:
        """A branch for each colour of the next open cell, if there is one."""
        for place, (row, cells) in enumerate(self._order[first_place:], first_place):
            if cells := cells & board.open_cells(row):
                return list(self._branches(board, (row, next(positions(cells))), place))
        return []

    def _branches(self, board: Board, cell: Cell, place: int) -> Iterator[_Branch]:
        """A branch for each colour. The guide's comes last, so that the stack tries it first."""
        row, column = cell
        for colour in sorted(board.colours(row, column), key=self._guide[row][column].__eq__):
            branch = board.copy()
            yield _Branch(branch, branch.assign(row, column, colour), place)

    def _find_guide(self, board: Board) -> bool:
        """Whether the board has a solution. If so, that one is followed from now on."""
        if not deduce(board := board.copy(), self._budget, probe=True):
            return False
        result = solve_within(replace(board.puzzle, givens=board.picture()), self._budget, 1)
        if result.status == "unknown":
            raise GaveUpError(result.reason)
        if result.solutions:
            self._guide = result.solution
        return bool(result.solutions)


def _cell_order(start: Board, solution: Picture, budget: Budget) -> list[tuple[int, int]]:
    """The order in which to branch on the open cells, as pairs of a row and a bit mask.

    Cells that can change within a narrow band of lines come last. So each solution that is hard to
    find is followed by all its easy variations. On random grids that are 30% filled, plain reading
    order takes 1.7 times as long.
    """
    rows = range(start.puzzle.height)
    solved = Board.of_picture(start.puzzle, solution)
    fixed = [start.open_cells(row) for row in rows]
    tiers = []
    for width in BAND_WIDTHS:
        before = fixed
        for band in _bands(start, width):
            board = _reopened(start, solved, band, budget)
            fixed = [fixed[row] & ~board.open_cells(row) for row in rows]
        tiers.append([before[row] & ~fixed[row] for row in rows])
    return [(row, tier[row]) for tier in (fixed, *reversed(tiers)) for row in rows if tier[row]]


def _bands(board: Board, width: int) -> Iterator[list[int]]:
    """Runs of neighbours among the open rows, and among the open columns."""
    height = board.puzzle.height
    for axis in (range(height), range(height, len(board.masks))):
        still_open = list(filter(board.open_cells, axis))
        for first in range(0, len(still_open) - width + 1, len(still_open) // MOST_BANDS + 1):
            yield still_open[first : first + width]


def _reopened(start: Board, solved: Board, band: list[int], budget: Budget) -> Board:
    """What line logic leaves open when a band of the solution is rubbed out."""
    height, board = start.puzzle.height, solved.copy()
    is_rows = band[0] < height
    cells = sum(1 << (line if is_rows else line - height) for line in band)
    crossing = range(height, len(start.masks)) if is_rows else range(height)
    for line in band:
        board.masks[line] = start.masks[line]
    for line in crossing:
        pairs = zip(solved.masks[line], start.masks[line], strict=True)
        board.masks[line] = tuple(known | allowed & cells for known, allowed in pairs)
    lines.propagate(board, budget, [*filter(board.open_cells, crossing), *band])
    return board
