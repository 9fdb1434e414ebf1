"""Listing and counting the solutions of a puzzle, and finding the cells that they share."""

from collections.abc import Iterator

from cpmodels.budget import Budget
from cpmodels.checks import whole_number
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.counting.backbone import Seen, settle
from cpmodels.nonogram.counting.enumeration import other_solutions
from cpmodels.nonogram.counting.tally import Count
from cpmodels.nonogram.deduction import deduce
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.presolve.loading import kernels_loaded
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.solving import solve_within

DEFAULT_LIMIT = 10_000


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
    board, seen = Board.start(puzzle), Seen(puzzle, first)
    found, reason = 1, None
    try:
        deduce(board, budget, probe=kernels_loaded())
        for solution in other_solutions(board, first, budget):
            seen.add(solution)
            if found == limit:
                reason = "the limit was reached"
                settle(board, seen, max(1, limit // DEFAULT_LIMIT), budget)
                break
            found += 1
    except GaveUpError as stop:
        reason = reason or str(stop)
    common = (board if reason else seen.board).picture()
    return Count(puzzle, found, not reason, common, seen.varying(), budget.elapsed, reason)
