"""From a puzzle to a result: choosing the search. numpy is imported only if that needs it."""

from cpmodels import cpsat
from cpmodels.budget import LOADING, Budget
from cpmodels.tetromino import lone_piece
from cpmodels.tetromino.presolve import arithmetic, exchange
from cpmodels.tetromino.puzzle import Puzzle
from cpmodels.tetromino.result import Result
from cpmodels.tetromino.solver import Solver
from cpmodels.tetromino.verdict import BestAnswers


def solve_within(
    puzzle: Puzzle,
    budget: Budget,
    top: int = 1,
    presolve: bool = True,
    parameters: cpsat.Parameters | None = None,
) -> Result:
    """The `top` best answers, by our own model."""
    best, solver = BestAnswers(puzzle, top), Solver(budget, parameters)
    with best.until_given_up():
        if presolve and (reason := arithmetic.obstacle(puzzle, budget)):
            best.reason = reason
        elif presolve and top == 1 and lone_piece.suits(puzzle):
            lone_piece.find_best(best, solver)
        else:
            _solve_with_arrays(best, solver, presolve)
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
