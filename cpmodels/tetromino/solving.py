"""From a puzzle to a result: choosing the search. numpy is imported only if that needs it."""

from collections.abc import Mapping
from typing import Literal

from cpmodels import cpsat
from cpmodels.budget import LOADING, Budget
from cpmodels.errors import one_of, whole_number
from cpmodels.tetromino import lone_piece
from cpmodels.tetromino.exhaustive import try_everything
from cpmodels.tetromino.presolve import arithmetic, exchange
from cpmodels.tetromino.puzzle import Puzzle, require_puzzle
from cpmodels.tetromino.result import Result
from cpmodels.tetromino.solver import Solver
from cpmodels.tetromino.verdict import BestAnswers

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
    best = BestAnswers(puzzle, whole_number("top", top, 1))
    cpsat.check_parameters(parameters)
    budget = Budget(time_limit, workers, seed)
    with best.until_given_up():
        if engine == "reference":
            with budget.stage("reference"):
                best.tighten(arithmetic.best_cells(puzzle, budget))
                try_everything(best, budget)
        elif presolve and (reason := arithmetic.obstacle(puzzle, budget)):
            best.reason = reason
        elif presolve and best.top == 1 and lone_piece.suits(puzzle):
            lone_piece.find_best(best, Solver(budget, parameters))
        else:
            _solve_with_arrays(best, Solver(budget, parameters), presolve)
    return best.result(budget)


def _solve_with_arrays(best: BestAnswers, solver: Solver, presolve: bool) -> None:
    """List the placements with numpy, and run the search that suits the puzzle."""
    puzzle, budget = best.puzzle, solver.budget
    with budget.stage("presolve" if presolve else "building"):
        if not presolve:
            best.tighten(arithmetic.best_cells(puzzle, budget))
        with budget.stage(LOADING):  # these import numpy
            from cpmodels.tetromino import search, tilings, widening
            from cpmodels.tetromino.candidates import find_candidates
            from cpmodels.tetromino.presolve.bounding import OptimalityGap, relax

        is_pruned = presolve and not puzzle.cover
        per_shape = exchange.positions_needed(puzzle, best.top) if is_pruned else None
        candidates = find_candidates(puzzle, budget, per_shape)
        gap = OptimalityGap(candidates, best)
        dual = relax(gap, budget) if is_pruned else None

    # Loading OR-Tools cannot be interrupted, so it comes after the greedy answer.
    budget.check()
    cpsat.import_solver(budget)
    if dual is not None:
        search.find_best(gap, widening.Widening(gap, dual, solver).close_gap, solver)
    elif presolve:
        tilings.find_tilings(candidates, best, solver)
    else:
        search.solve_whole(solver.build(candidates), candidates, best, solver)
