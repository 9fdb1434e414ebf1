"""How hard a puzzle is: the weakest kind of reasoning that solves it.

Each kind runs until it is stuck, and then the next takes over. Where it gets stuck does not depend
on the order of its steps, and a round looks at all lines at once, so every count here belongs to
the puzzle and not to the solver.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from operator import and_
from typing import Any, Literal

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram import arithmetic, engine, lines
from cpmodels.nonogram.board import Board, Masks
from cpmodels.nonogram.clues import Block
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.palette import EMPTY
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.result import Status

Level = Literal["overlap", "lines", "lookahead", "search"]
LEVELS: tuple[Level, ...] = ("overlap", "lines", "lookahead", "search")

SEARCH_WORK = 6.0  # a few seconds; the level is known by then, and `solve` can go on

_NEEDS: dict[Level, str] = {
    "overlap": "simple overlap solves it",
    "lines": "it needs full line logic, but no guessing",
    "lookahead": "it needs one-step lookahead",
    "search": "one-step lookahead cannot finish it",
}
_DOUBTS: dict[Status, str] = {
    "multiple": ", because it has several solutions",
    "solved": "; it has a solution, but perhaps not only one",
    "unknown": "; whether it has a solution is undecided",
}


@dataclass(frozen=True, repr=False)
class Grade:
    """The reasoning that a puzzle needs, and how much of it."""

    level: Level | None
    """None if the puzzle is impossible, or if time ran out before the level was known."""
    status: Status
    """As `solve` gives it. Below the level `search`, a puzzle is always unique."""
    cells: dict[Level, int]
    """For each level reached, the cells that it decides and the weaker ones do not."""
    rounds: dict[Level, int]
    """For `overlap` and `lines`, the passes over all lines at once that made progress."""
    seconds: float

    @property
    def proved(self) -> bool:
        """Whether both the level and the status are final."""
        return self.status not in ("solved", "unknown")

    @property
    def rank(self) -> tuple[int, ...]:
        """A key that sorts puzzles from easy to hard, and those with no level last."""
        if self.level is None:
            return (len(LEVELS),)
        beyond_overlap = [self.cells.get(level, 0) for level in LEVELS[:0:-1]]
        return (LEVELS.index(self.level), *beyond_overlap, sum(self.rounds.values()))

    def to_dict(self) -> dict[str, Any]:
        """The grade as `--json` prints it."""
        return {
            "grade": self.level,
            "status": self.status,
            "proved": self.proved,
            "cells": dict(self.cells),
            "rounds": dict(self.rounds),
            "rank": list(self.rank),
            "seconds": round(self.seconds, 6),
        }

    def __str__(self) -> str:
        if self.level is None:
            return "no grade: " + ("the puzzle is impossible" if self.proved else "time ran out")
        return f"{self.level}: {_NEEDS[self.level]}{_DOUBTS.get(self.status, '')}"

    def __repr__(self) -> str:
        return f"<Grade {self}>"


def grade(
    puzzle: Puzzle, *, time_limit: float | None = None, workers: int = 1, seed: int = 0
) -> Grade:
    """Whether a puzzle needs `overlap`, full `lines` logic, one-step `lookahead`, or `search`.

    An ambiguous puzzle needs `search`, since no reasoning finishes it. An impossible one has no
    level. The level and the counts depend on the clues and givens alone.
    """
    require_puzzle(puzzle)
    return grade_within(puzzle, Budget(time_limit, workers, seed))


def grade_within(puzzle: Puzzle, budget: Budget) -> Grade:
    """`grade`, for callers that share a budget or may cancel it."""
    grader, findings, level = Grader(Board.start(puzzle), budget), Findings(puzzle, wanted=2), None
    with suppress(GaveUpError):
        if arithmetic.adds_up(puzzle):
            level = grader.weakest_level()
        if level:
            findings = engine.solutions(grader.board, budget, work=SEARCH_WORK)
        else:
            findings.exhaust("lines")
    if findings.status == "impossible":
        return Grade(None, "impossible", {}, {}, budget.solving_time)
    return Grade(level, findings.status, grader.cells, grader.rounds, budget.solving_time)


@dataclass
class Grader:
    """Applies each level in turn. What it has counted stays valid if time runs out."""

    board: Board
    budget: Budget
    cells: dict[Level, int] = field(default_factory=dict)
    """For each level applied, the cells that it decides and the levels below it do not."""
    rounds: dict[Level, int] = field(default_factory=dict)

    def weakest_level(self) -> Level | None:
        """The weakest level that finishes the board. None if one of them finds a contradiction."""
        left = self.board.undecided
        for level in LEVELS[:-1]:
            if not self._apply(level):
                return None
            before, left = left, self.board.undecided
            self.cells[level] = before - left
            if not left:
                return level
        self.cells["search"] = left
        return "search"

    def _apply(self, level: Level) -> bool:
        if level == "lookahead":
            return engine.deduce(self.board, self.budget, probe=True)
        clued, narrow = self.board.puzzle.lines, overlap if level == "overlap" else lines.narrow

        def rule(number: int, masks: Masks) -> Masks | None:
            return narrow(clued[number].blocks, masks, clued[number].size)

        looks = lines.revisions(self.board, range(len(clued)), rule, self.budget, at_once=True)
        rounds = 0
        for round_, _, before, after, _ in looks:
            if after is None:
                return False
            if after != before:
                rounds = round_
        self.rounds[level] = rounds
        return True


def overlap(blocks: Sequence[Block], masks: Masks, size: int) -> Masks | None:
    """Push the blocks as far as they go each way. Each block, and each gap, stays within that."""
    spans = lines.spans(blocks, masks, size)
    if spans is None:
        return None
    reach, gap_starts = [0] * len(masks), 1
    for block, (starts, ends) in zip(blocks, spans, strict=True):
        reach[EMPTY] |= _first_to_last(gap_starts, starts)
        reach[block.colour] |= _first_to_last(starts, ends)
        gap_starts = ends
    reach[EMPTY] |= _first_to_last(gap_starts, 1 << size)
    return tuple(map(and_, masks, reach))


def _first_to_last(starts: int, ends: int) -> int:
    """The cells from the first of the `starts` to the last of the `ends`."""
    return (1 << ends.bit_length() - 1) - (starts & -starts)
