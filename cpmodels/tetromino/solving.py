"""From a puzzle to a result. Each engine is imported only when it runs."""

from typing import Literal

from cpmodels.budget import Budget
from cpmodels.errors import one_of, whole_number
from cpmodels.tetromino.presolve import arithmetic, exchange
from cpmodels.tetromino.puzzle import Puzzle, require_puzzle
from cpmodels.tetromino.result import Result
from cpmodels.tetromino.verdict import BestAnswers, try_everything

Engine = Literal["cpsat", "reference"]


def solve(
    puzzle: Puzzle,
    *,
    top: int = 1,
    engine: Engine = "cpsat",
    presolve: bool = True,
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
) -> Result:
    """Find the best answer, or the `top` best. Two answers differ if any placement does.

    With `presolve=False`, CP-SAT sees every placement. The `"reference"` engine looks at every
    answer, so with several pieces it suits small grids only.
    """
    require_puzzle(puzzle)
    one_of("engine", engine, ("cpsat", "reference"))
    top = whole_number("top", top, 1)
    budget, best = Budget(time_limit, workers, seed), BestAnswers(puzzle)
    with best.until_given_up():
        if engine == "reference" or not presolve:
            best.tighten(arithmetic.best_cells(puzzle, budget))
        if engine == "reference":
            try_everything(best, top, budget)
        elif presolve and (reason := arithmetic.obstacle(puzzle, budget)):
            best.reason = reason
        else:
            _solve_with_cpsat(best, top, presolve, budget)
    return best.result(budget)


def _solve_with_cpsat(best: BestAnswers, top: int, presolve: bool, budget: Budget) -> None:
    # These load numpy, which the reference engine does without.
    from cpmodels.tetromino.candidates import find_candidates
    from cpmodels.tetromino.presolve.bounding import OptimalityGap, narrow

    is_pruned = presolve and not best.puzzle.cover
    per_shape = exchange.positions_needed(best.puzzle, top) if is_pruned else None
    candidates = find_candidates(best.puzzle, budget, per_shape)
    gap = OptimalityGap(candidates, best)
    dual = narrow(gap, budget) if is_pruned else None
    budget.check()

    # Loading OR-Tools cannot be cut short, so it waits until there is a first answer to give.
    from cpmodels.tetromino import search

    if dual is not None:
        search.Widening(gap, dual, budget).find_best(top)
    elif presolve:
        search.find_tilings(candidates, best, top, budget)
    else:
        search.solve_whole(candidates, best, top, budget)
