"""Why the clues of a puzzle cannot be met, and which typo could be to blame."""

from cpmodels.budget import Budget
from cpmodels.nonogram.explaining.clashes import Clash, find_clash
from cpmodels.nonogram.explaining.result import Cause, Explanation
from cpmodels.nonogram.explaining.typos import find_fixes
from cpmodels.nonogram.presolve import arithmetic
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.reasoning.wording import cell_names, numbered
from cpmodels.nonogram.solving import solve_within

FIXING_SHARE = 0.8  # of the time limit, so that some is left for the clash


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
        cause, reason, clash = "overlong", overlong[1], Clash([overlong[0]], [], True)
        fixes, complete = find_fixes(puzzle, budget)
    elif unequal := arithmetic.unequal_totals(puzzle):
        cause, reason, clash = "totals", unequal, Clash([], [], False)
        fixes, complete = find_fixes(puzzle, budget)
    else:
        fixes, complete = find_fixes(puzzle, budget.part(budget.remaining * FIXING_SHARE))
        # A line whose edit mends the puzzle is part of every clash.
        mendable = {(fix.axis, fix.index) for fix in fixes}
        needed = {line for line in puzzle.lines if (line.axis, line.index) in mendable}
        clash = find_clash(puzzle, needed, budget)
        cause, reason = "conflict", _describe(clash)
    return Explanation(
        puzzle,
        "impossible",
        reason,
        budget.elapsed,
        cause,
        tuple(clash.lines),
        tuple(clash.givens),
        clash.minimal,
        tuple(fixes),
        complete,
    )


def _describe(clash: Clash) -> str:
    """`rows 1 and 4, and column 2 cannot all be met`."""
    groups = [
        numbered(axis, indices)
        for axis in ("row", "column")
        if (indices := [line.index for line in clash.lines if line.axis == axis])
    ]
    verb = {1: "cannot be met", 2: "cannot both be met"}.get(len(clash.lines), "cannot all be met")
    sentence = f"{(', and ' if len(clash.lines) > 2 else ' and ').join(groups)} {verb}"
    if not clash.givens:
        return sentence
    noun = "cell" if len(clash.givens) == 1 else "cells"
    return f"{sentence}, with the given {noun} at {cell_names(clash.givens)}"
