"""From a puzzle to a result. Each engine is imported only when it runs."""

from collections.abc import Mapping
from typing import Literal

from cpmodels import cpsat
from cpmodels.budget import LOADING, Budget
from cpmodels.errors import one_of, whole_number
from cpmodels.tetromino import lone_piece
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
    parameters: Mapping[str, object] | None = None,
) -> Result:
    """Find the best answer, or the `top` best. Two answers differ if any placement does.

    With `presolve=False`, CP-SAT sees every placement. The `"reference"` engine looks at every
    answer, so with several pieces it suits small grids only. `parameters` are fields of CP-SAT's
    `SatParameters`, and replace our `PARAMETERS`.
    """
    require_puzzle(puzzle)
    one_of("engine", engine, ("cpsat", "reference"))
    top = whole_number("top", top, 1)
    cpsat.check_parameters(parameters)
    budget, best = Budget(time_limit, workers, seed), BestAnswers(puzzle)
    with best.until_given_up():
        if engine == "reference":
            with budget.stage("reference"):
                best.tighten(arithmetic.best_cells(puzzle, budget))
                try_everything(best, top, budget)
        elif presolve and (reason := arithmetic.obstacle(puzzle, budget)):
            best.reason = reason
        elif presolve and top == 1 and lone_piece.suits(puzzle):
            lone_piece.find_best(best, budget, parameters)
        else:
            _solve_with_cpsat(best, top, presolve, budget, parameters)
    return best.result(budget)


def _solve_with_cpsat(
    best: BestAnswers, top: int, presolve: bool, budget: Budget, parameters: cpsat.Parameters | None
) -> None:
    puzzle = best.puzzle
    with budget.stage("presolve" if presolve else "building"):
        if not presolve:
            best.tighten(arithmetic.best_cells(puzzle, budget))
        with budget.stage(LOADING):  # of numpy, which the other ways do without
            from cpmodels.tetromino import search
            from cpmodels.tetromino.candidates import find_candidates
            from cpmodels.tetromino.encoding import Encoding
            from cpmodels.tetromino.presolve.bounding import OptimalityGap, narrow

        is_pruned = presolve and not puzzle.cover
        per_shape = exchange.positions_needed(puzzle, top) if is_pruned else None
        candidates = find_candidates(puzzle, budget, per_shape)
        gap = OptimalityGap(candidates, best)
        dual = narrow(gap, budget) if is_pruned else None

    # Loading OR-Tools cannot be cut short, so it waits until there is a first answer to give.
    budget.check()
    cpsat.import_solver(budget)
    if dual is not None:
        search.Widening(gap, dual, budget, parameters).find_best(top)
    elif presolve:
        search.find_tilings(candidates, best, top, budget, parameters)
    else:
        cp = Encoding(candidates, budget).cp
        search.solve_whole(cp, candidates, best, top, budget, parameters)
