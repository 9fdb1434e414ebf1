"""Listing and counting the solutions of a puzzle, and finding the cells that they share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, whole_number
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.counting.backbone import Seen, find_backbone
from cpmodels.nonogram.counting.enumeration import other_solutions
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.picture import Cell, Picture, SelfDrawing
from cpmodels.nonogram.presolve.deduction import deduce
from cpmodels.nonogram.presolve.kernels import kernels_loaded
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.result import palette_field
from cpmodels.nonogram.solving import solve_within
from cpmodels.text import counted

DEFAULT_LIMIT = 10_000


@dataclass(frozen=True, repr=False)
class Count(SelfDrawing):
    """There are `count` solutions if that is `exact`, and otherwise at least so many."""

    puzzle: Puzzle
    count: int
    exact: bool
    common: Picture | None
    """The cells proved to be the same in every solution, counted or not. None if there is none."""
    varying: tuple[Cell, ...]
    """The cells on which two solutions were seen to differ."""
    seconds: float
    reason: str | None = None
    """Why the count is not exact, or why there is no solution."""

    @property
    def common_exact(self) -> bool:
        """Whether every cell is proved to be either `common` or `varying`."""
        return self.common is None or self.common.undecided == len(self.varying)

    def to_dict(self) -> dict[str, Any]:
        """The count as `--json` prints it."""
        record = {
            "count": self.count,
            "exact": self.exact,
            "common": self.common and self.common.to_strings(),
            "varying": [list(cell) for cell in self.varying],
            "common_exact": self.common_exact,
            "seconds": round(self.seconds, 6),
        }
        reason = {"reason": self.reason} if self.reason else {}
        return record | reason | palette_field(self.puzzle.palette)

    def __str__(self) -> str:
        if not self.count:
            return f"no solution{'' if self.exact else ' found'}: {self.reason}"
        solutions = counted(self.count, "solution")
        return f"exactly {solutions}" if self.exact else f"at least {solutions}: {self.reason}"

    def __repr__(self) -> str:
        return f"<Count {self}>"

    def _figure_(self) -> Figure:
        return Figure(self.puzzle, self.common, frozenset(self.varying), caption=str(self))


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
                find_backbone(board, seen, max(1, limit // DEFAULT_LIMIT), budget)
                break
            found += 1
    except GaveUpError as stop:
        reason = reason or str(stop)
    common = (board if reason else seen.board).picture()
    return Count(puzzle, found, not reason, common, seen.varying(), budget.elapsed, reason)
