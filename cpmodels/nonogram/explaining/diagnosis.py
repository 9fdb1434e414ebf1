"""Why the clues of a puzzle cannot be met, and which slips could be to blame."""

from cpmodels.budget import Budget
from cpmodels.nonogram import arithmetic
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.engine import solutions
from cpmodels.nonogram.explaining.closest import find_closest
from cpmodels.nonogram.explaining.edits import lines_of
from cpmodels.nonogram.explaining.result import Cause, Explanation, Fix, ranked
from cpmodels.nonogram.explaining.reversals import find_reversals
from cpmodels.nonogram.explaining.trust import Trust, trusted_places
from cpmodels.nonogram.explaining.typos import find_fixes
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.reasoning.unsatisfiable_cores import Core, find_core
from cpmodels.nonogram.reasoning.wording import cell_names, line_names
from cpmodels.nonogram.solving import solve_within

# Shares of the time that is left, so that each search leaves some for the next.
REVERSAL_SHARE = 0.25
SLIP_SHARE = 0.8

UNIQUENESS_WORK = 6.0  # a proof can take far longer than a solution, and `solve` is there for it


def explain(
    puzzle: Puzzle,
    *,
    trust: Trust = (),
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
) -> Explanation:
    """Why the puzzle is impossible, every edit of one clue that mends it, and the closest puzzle.

    The closest may be several slips away: wrong numbers, or lines skipped, repeated or swapped.
    Clues that have a solution in reverse order, such as rows listed from the bottom, come first.
    No edit touches the lines in `trust`: `"rows 1-5, column 3"`, lines, or `(axis, index)` pairs.
    """
    require_puzzle(puzzle)
    return explain_within(puzzle, trust, Budget(time_limit, workers, seed))


def explain_within(puzzle: Puzzle, trust: Trust, budget: Budget) -> Explanation:
    """`explain`, for callers that share a budget."""
    trusted = trusted_places(puzzle, trust)
    result = solve_within(puzzle, budget, 1)
    if result.solutions:
        board = Board.start(puzzle)
        unique = solutions(board, budget, known=result.solutions, work=UNIQUENESS_WORK).is_unique
        reason = "the clues can all be met"
        return Explanation(puzzle, "solvable", reason, budget.solving_time, unique=unique)
    if result.status == "unknown":
        return Explanation(puzzle, "unknown", str(result.reason), budget.solving_time)

    reversals = find_reversals(puzzle, trusted, budget.part(budget.remaining * REVERSAL_SHARE))
    answers, complete = find_fixes(puzzle, trusted, budget.part(budget.remaining * SLIP_SHARE))
    share = budget.part(budget.remaining * SLIP_SHARE)
    closest = find_closest(puzzle, answers, complete, trusted, share, briefly=bool(reversals))
    fixes = tuple(Fix(one.edits, one.puzzle, one.solution, one.unique) for one in ranked(answers))
    cause: Cause
    if overlong := arithmetic.overlong_line(puzzle):
        cause, reason, core = "overlong", overlong[1], Core([overlong[0]], [], True)
    elif unequal := arithmetic.unequal_totals(puzzle):
        cause, reason, core = "totals", unequal, Core([], [], False)
    else:
        # A line whose edit mends the puzzle is part of every core.
        needed = {lines_of(puzzle, fix.axis)[fix.index] for fix in fixes}
        core = find_core(puzzle, needed, budget)
        cause, reason = "conflict", _describe(core)
    return Explanation(
        puzzle,
        "impossible",
        reason,
        budget.solving_time,
        cause,
        tuple(core.lines),
        tuple(core.givens),
        core.minimal,
        fixes,
        complete,
        closest,
        reversals=reversals,
        _trusted=trusted,
    )


def _describe(core: Core) -> str:
    """`rows 1 and 4, and column 2 cannot all be met`."""
    verb = {1: "cannot be met", 2: "cannot both be met"}.get(len(core.lines), "cannot all be met")
    sentence = f"{line_names(core.lines)} {verb}"
    if not core.givens:
        return sentence
    noun = "cell" if len(core.givens) == 1 else "cells"
    return f"{sentence}, with the given {noun} at {cell_names(core.givens)}"
