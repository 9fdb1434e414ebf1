"""Why the clues of a puzzle cannot be met, and which typo could be to blame."""

from cpmodels.budget import Budget
from cpmodels.nonogram.explaining.result import Cause, Explanation
from cpmodels.nonogram.explaining.typos import find_fixes
from cpmodels.nonogram.presolve import arithmetic
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.reasoning.unsatisfiable_cores import Core, find_core
from cpmodels.nonogram.reasoning.wording import cell_names, numbered
from cpmodels.nonogram.solving import solve_within

FIXING_SHARE = 0.8  # of the time limit, so that some is left for the core


def explain(
    puzzle: Puzzle, *, time_limit: float | None = None, workers: int = 1, seed: int = 0
) -> Explanation:
    """Why the puzzle is impossible, and every single edit of one clue that makes it solvable.

    An edit changes the length or the colour of a block, adds a block, removes one, or swaps two
    neighbours.
    """
    require_puzzle(puzzle)
    budget = Budget(time_limit, workers, seed)
    result = solve_within(puzzle, budget, 1)
    if result.solutions:
        return Explanation(puzzle, "solvable", "the clues can all be met", budget.elapsed)
    if result.status == "unknown":
        return Explanation(puzzle, "unknown", str(result.reason), budget.elapsed)

    cause: Cause
    if overlong := arithmetic.overlong_line(puzzle):
        cause, reason, core = "overlong", overlong[1], Core([overlong[0]], [], True)
        fixes, complete = find_fixes(puzzle, budget)
    elif unequal := arithmetic.unequal_totals(puzzle):
        cause, reason, core = "totals", unequal, Core([], [], False)
        fixes, complete = find_fixes(puzzle, budget)
    else:
        fixes, complete = find_fixes(puzzle, budget.part(budget.remaining * FIXING_SHARE))
        # A line whose edit mends the puzzle is part of every core.
        mendable = {(fix.axis, fix.index) for fix in fixes}
        needed = {line for line in puzzle.lines if (line.axis, line.index) in mendable}
        core = find_core(puzzle, needed, budget)
        cause, reason = "conflict", _describe(core)
    return Explanation(
        puzzle,
        "impossible",
        reason,
        budget.elapsed,
        cause,
        tuple(core.lines),
        tuple(core.givens),
        core.minimal,
        tuple(fixes),
        complete,
    )


def _describe(core: Core) -> str:
    """`rows 1 and 4, and column 2 cannot all be met`."""
    groups = [
        numbered(axis, indices)
        for axis in ("row", "column")
        if (indices := [line.index for line in core.lines if line.axis == axis])
    ]
    verb = {1: "cannot be met", 2: "cannot both be met"}.get(len(core.lines), "cannot all be met")
    sentence = f"{(', and ' if len(core.lines) > 2 else ' and ').join(groups)} {verb}"
    if not core.givens:
        return sentence
    noun = "cell" if len(core.givens) == 1 else "cells"
    return f"{sentence}, with the given {noun} at {cell_names(core.givens)}"
