"""Listing and counting the solutions of a puzzle, and finding the cells that they share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, whole_number
from cpmodels.nonogram.building import Model
from cpmodels.nonogram.counting.backbone import ColoursSeen, find_backbone
from cpmodels.nonogram.counting.listing import Listing
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.picture import Cell, Picture, SelfDrawing
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import palette_field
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
    puzzle: Puzzle | Model, *, time_limit: float | None = None, workers: int = 1, seed: int = 0
) -> Iterator[Picture]:
    """Every solution of a puzzle, or picture that a model admits, once. Work is done on demand.

    The iterator ends only when there are no more. It raises `TimeoutError` if it cannot tell
    within the time limit, which starts with this call.
    """
    listing = Listing(puzzle, Budget(time_limit, workers, seed))

    def pictures() -> Iterator[Picture]:
        try:
            yield from listing
        except GaveUpError as stop:
            raise TimeoutError(str(stop)) from None

    return pictures()


def count(
    puzzle: Puzzle | Model,
    *,
    limit: int | None = DEFAULT_LIMIT,
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
) -> Count:
    """Count the solutions up to `limit`, or all if that is None, and find the cells they share.

    Of a `Model`, it counts the pictures that meet all its constraints, whatever its objective.
    """
    limit = None if limit is None else whole_number("limit", limit, 1)
    return count_within(puzzle, limit, Budget(time_limit, workers, seed))


def count_within(subject: Puzzle | Model, limit: int | None, budget: Budget) -> Count:
    """`count`, for callers that share a budget."""
    listing = Listing(subject, budget)
    puzzle, seen, found, reason = listing.board.puzzle, None, 0, None
    try:
        for solution in listing:
            seen = seen or ColoursSeen(puzzle, solution)
            seen.add(solution)
            if found == limit:
                reason = "the limit was reached"
                effort = max(1, limit // DEFAULT_LIMIT)
                find_backbone(listing.board, seen, effort, budget, listing.model)
                break
            found += 1
    except GaveUpError as stop:
        reason = reason or str(stop)
    if reason:
        common, varying = listing.board.picture(), seen.varying() if seen else ()
        return Count(puzzle, found, False, common, varying, budget.solving_time, reason)
    if seen:
        return Count(puzzle, found, True, seen.board.picture(), seen.varying(), budget.solving_time)
    return Count(puzzle, 0, True, None, (), budget.solving_time, listing.findings.reason)
