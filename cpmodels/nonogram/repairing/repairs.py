"""Making an ambiguous picture into a puzzle with one solution."""

import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Literal

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, InputError, one_of, whole_number
from cpmodels.files import EXAMPLE
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.figure import Figure
from cpmodels.nonogram.findings import solves, verify
from cpmodels.nonogram.formats import read
from cpmodels.nonogram.picture import Cell, Picture, PictureLike, SelfDrawing
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing.drafts import Flips, Reveals
from cpmodels.nonogram.repairing.hitting_set import RepairSearch
from cpmodels.nonogram.result import palette_field
from cpmodels.nonogram.solving import solve_within
from cpmodels.text import counted

Method = Literal["flip", "reveal"]
METHODS: tuple[Method, ...] = ("flip", "reveal")

WORK = 1.25  # as long as an author will wait for a repair to get smaller
MAX_EFFORT = 100_000


@dataclass(frozen=True, repr=False)
class Repair(SelfDrawing):
    """A repaired puzzle. If time ran out first, `unique` is False and nothing is changed."""

    puzzle: Puzzle
    picture: Picture
    original: Picture
    """The picture before any flips."""
    changes: tuple[Cell, ...]
    """The cells that were flipped or revealed, in reading order."""
    by: Method
    logic: bool
    unique: bool
    """Whether `picture` is proved to be the only solution: with `logic`, by line logic alone."""
    at_least: int
    """It is proved that no repair of this kind has fewer changes."""
    seconds: float

    @property
    def smallest(self) -> bool:
        """Whether it is proved that fewer changes cannot do."""
        return self.unique and len(self.changes) == self.at_least

    def to_dict(self) -> dict[str, Any]:
        """The repair as `--json` prints it."""
        givens = self.puzzle.givens
        return {
            "status": "unique" if self.unique else "unknown",
            "by": self.by,
            "logic": self.logic,
            "changes": [list(cell) for cell in self.changes],
            "smallest": self.smallest,
            "at_least": self.at_least,
            "picture": self.picture.to_strings(),
            **({"givens": givens.to_strings()} if givens else {}),
            "seconds": round(self.seconds, 6),
            **palette_field(self.puzzle.palette),
        }

    def __str__(self) -> str:
        if not self.unique:
            return "unknown: time ran out before a repair was found"
        verdict = "unique with no guessing" if self.logic else "unique"
        if not self.changes:
            return f"{verdict} already: nothing to change"
        done = "flipping" if self.by == "flip" else "revealing"
        proof = "proved the fewest" if self.smallest else "the best found"
        bound = "" if self.smallest or not self.at_least else f"; it takes at least {self.at_least}"
        return f"{verdict} after {done} {counted(len(self.changes), 'cell')} ({proof}{bound})"

    def __repr__(self) -> str:
        return f"<Repair {self}>"

    def _figure_(self) -> Figure:
        changes = frozenset(self.changes)
        figure = Figure(self.puzzle, self.picture, changes, caption=str(self))
        before = None if self.original == self.picture else self.original
        return replace(figure, numbered=bool(changes), before=before)


def repair(
    picture: Puzzle | PictureLike,
    *,
    by: Method = "flip",
    logic: bool = False,
    effort: int = 1,
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
) -> Repair:
    """Make a picture, or a puzzle's goal, the only solution by flipping or revealing few cells.

    With `logic`, line logic alone must solve the result. The search for a smaller repair stops
    after a few seconds' worth of work, times `effort`.
    """
    budget = Budget(time_limit, workers, seed)
    if isinstance(picture, str) and picture.startswith(EXAMPLE):
        picture = read(picture)
    puzzle = picture if isinstance(picture, Puzzle) else Puzzle.from_picture(picture)
    return repair_within(puzzle, budget, by=by, logic=logic, effort=effort)


def repair_within(
    puzzle: Puzzle, budget: Budget, *, by: Method = "flip", logic: bool = False, effort: int = 1
) -> Repair:
    """`repair`, for callers that share a budget or may cancel it."""
    one_of("by", by, METHODS)
    work = WORK * whole_number("effort", effort, 1, MAX_EFFORT)
    picture, search = puzzle.goal or Board.start(puzzle).picture(), None
    with suppress(GaveUpError):
        picture = _goal(puzzle, budget)
        blocks = (block for line in puzzle.lines for block in line.blocks)
        if by == "flip" and any(block.length is None for block in blocks):
            warnings.warn(
                "flipping writes out the lengths that the clues left unknown", stacklevel=3
            )
        kind = Flips if by == "flip" else Reveals
        method = kind(replace(puzzle, goal=picture), picture, budget.part(), Random(budget.seed))
        search = RepairSearch(method, logic)
        with budget.stage("repairing"):
            search.run(work)
    if search is None or search.best is None:
        return Repair(puzzle, picture, picture, (), by, logic, False, 0, budget.solving_time)
    repaired, changes = search.method.puzzle(search.best), tuple(sorted(search.best))
    assert repaired.goal
    verify(repaired, repaired.goal)
    at_least, seconds = search.at_least, budget.solving_time
    return Repair(repaired, repaired.goal, picture, changes, by, logic, True, at_least, seconds)


def _goal(puzzle: Puzzle, budget: Budget) -> Picture:
    """The picture to repair: the puzzle's own, or failing that, one of its solutions."""
    if puzzle.goal and not puzzle.goal.undecided:
        if not solves(puzzle, puzzle.goal):
            raise InputError("the puzzle's goal does not agree with its clues and givens")
        return puzzle.goal
    result = solve_within(puzzle, budget, 1)
    if result.status == "impossible":
        raise InputError(f"there is no picture to repair, since {result.reason}; try `explain`")
    if not result.solutions:
        raise GaveUpError(result.reason)
    warnings.warn("the puzzle has no goal, so one of its solutions is taken", stacklevel=4)
    return result.solution
