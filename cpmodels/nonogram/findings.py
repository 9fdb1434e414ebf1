"""From what a search found to a checked `Result`."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from threading import Lock

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, VerificationError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.result import Result, Stage, Status
from cpmodels_reference.nonogram import is_solution


def solves(puzzle: Puzzle, picture: Picture) -> bool:
    """Whether the reference's checker accepts the picture."""
    givens = None if puzzle.givens is None else puzzle.givens.cells
    return is_solution(puzzle.rows, puzzle.columns, picture.cells, givens)


def verify(puzzle: Puzzle, solution: Picture) -> None:
    """Raise unless the solution is one."""
    if not solves(puzzle, solution):
        raise VerificationError("the solver returned a picture that does not meet the clues")


@dataclass
class Findings:
    """What the stages have established so far, on the way to `wanted` solutions."""

    puzzle: Puzzle
    wanted: int
    solutions: dict[Picture, None] = field(default_factory=dict)
    """An ordered set."""
    stage: Stage | None = None
    exhausted: bool = False
    """Whether it is proved that there are no other solutions."""
    reason: str | None = None
    deduced: Picture | None = None
    stopped: str | None = None
    """Why the search gave up, even if that was only short of proving an objective's optimum."""
    fewest_wrong_lines: float = math.inf
    """How near the search came to a solution, if it tried whole pictures."""
    _lock: Lock = field(default_factory=Lock, repr=False, compare=False)  # stages may race

    @property
    def done(self) -> bool:
        """Whether there is nothing more to look for."""
        return self.exhausted or len(self.solutions) >= self.wanted

    def add(self, solution: Picture, stage: Stage) -> None:
        """Record a solution, unless it is known already or enough are."""
        with self._lock:
            if not self.done and solution not in self.solutions:
                verify(self.puzzle, solution)
                self.solutions[solution] = None
                self.stage = stage

    def exhaust(self, stage: Stage, reason: str = "no picture meets all the clues") -> None:
        """Record a proof that there are no other solutions. `reason` is for when there are none."""
        with self._lock:
            self.exhausted = True
            self.stage = stage
            self.reason = None if self.solutions else reason

    def conclude_if_decided(self, board: Board, stage: Stage) -> None:
        """Deduction keeps every solution, so a board with no open cell is the only one."""
        if board.is_decided:
            self.add(board.picture(), stage)
            self.exhaust(stage)

    def adopt(self, other: Findings) -> None:
        """Take in what a separate search of the same puzzle has established."""
        for solution in other.solutions:
            self.add(solution, other.stage or "cpsat")
        if other.exhausted and not self.done:
            self.exhaust(other.stage or "cpsat", other.reason or "")

    def give_up(self, stop: GaveUpError, board: Board) -> None:
        """Record why the work ended early, and what had been deduced by then."""
        self.stopped = str(stop)
        if not self.done:
            self.reason = str(stop)
            self.deduced = None if self.solutions else board.picture()

    @property
    def status(self) -> Status:
        """The strongest claim that the findings support."""
        if len(self.solutions) > 1:
            return "multiple"
        if self.solutions:
            return "unique" if self.exhausted else "solved"
        return "impossible" if self.exhausted else "unknown"

    @property
    def is_unique(self) -> bool | None:
        """Whether there is just one solution. None if that is undecided."""
        return None if self.status in ("solved", "unknown") else self.status == "unique"

    def result(self, budget: Budget) -> Result:
        """The findings as the caller sees them."""
        return Result(
            puzzle=self.puzzle,
            status=self.status,
            solutions=tuple(self.solutions),
            decided_by=self.stage,
            seconds=budget.solving_time,
            reason=self.reason,
            deduced=self.deduced,
            stats=budget.stats,
        )
