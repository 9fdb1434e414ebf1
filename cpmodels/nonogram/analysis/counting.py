"""Listing and counting the solutions of a puzzle, and finding the cells that they share."""

from collections.abc import Iterator

from cpmodels.budget import Budget
from cpmodels.checks import whole_number
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.analysis.chains import Paint, lost, rule_out
from cpmodels.nonogram.analysis.enumeration import other_solutions
from cpmodels.nonogram.analysis.tally import Count
from cpmodels.nonogram.board import Board, Masks, positions
from cpmodels.nonogram.deduction import deduce
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.presolve.loading import kernels_loaded
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.solving import solve_within

DEFAULT_LIMIT = 10_000

# Settling the common cells can take far longer than counting to the limit. These allow it about
# a second, and more in step with a higher limit. They count work, so that answers repeat.
PROOF_CLAUSES = 300_000  # loaded into CP-SAT, over all its runs
PROOF_CONFLICTS = 20_000  # in one run


def solutions(
    puzzle: Puzzle, *, time_limit: float | None = None, workers: int = 1, seed: int = 0
) -> Iterator[Picture]:
    """Every solution once, each found only when it is asked for.

    The iterator ends only when there are no more. It raises `TimeoutError` if it cannot tell
    within the time limit, which starts with this call.
    """
    require_puzzle(puzzle)
    return _solutions(puzzle, Budget(time_limit, workers, seed))


def _solutions(puzzle: Puzzle, budget: Budget) -> Iterator[Picture]:
    result = solve_within(puzzle, budget, 1)
    if result.status == "unknown":
        raise TimeoutError(result.reason)
    try:
        yield from result.solutions
        if result.status == "solved":
            board = Board.start(puzzle)
            deduce(board, budget, probe=kernels_loaded())
            yield from other_solutions(board, result.solution, budget)
    except GaveUpError as stop:
        raise TimeoutError(str(stop)) from None


def count(
    puzzle: Puzzle,
    *,
    limit: int | None = DEFAULT_LIMIT,
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
) -> Count:
    """Count the solutions up to `limit`, or all if that is None, and find the cells they share."""
    require_puzzle(puzzle)
    limit = None if limit is None else whole_number("limit", limit, 1)
    budget = Budget(time_limit, workers, seed)
    result = solve_within(puzzle, budget, 1)
    if not result.solutions:
        exact = result.status == "impossible"
        common = None if exact else result.deduced or Board.start(puzzle).picture()
        return Count(puzzle, 0, exact, common, (), budget.elapsed, result.reason)
    if result.status == "unique":
        return Count(puzzle, 1, True, result.solution, (), budget.elapsed)
    return _count_from(puzzle, result.solution, limit, budget)


def _count_from(puzzle: Puzzle, first: Picture, limit: int | None, budget: Budget) -> Count:
    board, seen = Board.start(puzzle), _Seen(puzzle, first)
    found, reason = 1, None
    try:
        deduce(board, budget, probe=kernels_loaded())
        for solution in other_solutions(board, first, budget):
            seen.add(solution)
            if found == limit:
                reason = "the limit was reached"
                _settle(board, seen, max(1, limit // DEFAULT_LIMIT), budget)
                break
            found += 1
    except GaveUpError as stop:
        reason = reason or str(stop)
    common = (board if reason else seen.board).picture()
    return Count(puzzle, found, not reason, common, seen.varying(), budget.elapsed, reason)


class _Seen:
    """A board that allows each cell just the colours that the solutions so far gave it."""

    def __init__(self, puzzle: Puzzle, first: Picture) -> None:
        self.board, self._last = Board.of_picture(puzzle, first), first

    def add(self, solution: Picture) -> None:
        masks, height = self.board.masks, solution.height
        for row, (cells, before) in enumerate(zip(solution, self._last, strict=True)):
            if cells != before:
                for column, colour in enumerate(cells):
                    if not masks[row][colour] >> column & 1:
                        masks[row] = _allowing(masks[row], colour, column)
                        masks[height + column] = _allowing(masks[height + column], colour, row)
        self._last = solution

    def varying(self) -> tuple[Cell, ...]:
        rows = range(self.board.puzzle.height)
        return tuple((row, c) for row in rows for c in positions(self.board.open_cells(row)))

    def missing(self, board: Board) -> list[Paint]:
        """The colours that the board allows, but that no solution has shown."""
        rows = zip(
            board.puzzle.lines[: board.puzzle.height], board.masks, self.board.masks, strict=False
        )
        return [paint for row in rows for paint in lost(*row)]


def _allowing(masks: Masks, colour: int, position: int) -> Masks:
    return (*masks[:colour], masks[colour] | 1 << position, *masks[colour + 1 :])


def _settle(board: Board, seen: _Seen, effort: int, budget: Budget) -> None:
    """Look for solutions that change the cells which have not varied, or prove there are none."""
    varying = set(seen.varying())
    doubted = [paint for paint in seen.missing(board) if paint[:2] not in varying]
    if not doubted:
        return
    from cpmodels import cpsat
    from cpmodels.nonogram.analysis.space import Space

    space = Space(board, budget)
    runs = 1 + effort * PROOF_CLAUSES // len(space.cp.proto.constraints)
    parameters = {**cpsat.LEAN, "max_number_of_conflicts": effort * PROOF_CONFLICTS}
    for run, (solution, _) in enumerate(space.witnesses(doubted, parameters), 1):
        seen.add(solution)
        if run > runs:
            return
    for paint in set(doubted).intersection(seen.missing(board)):
        rule_out(board, paint)
