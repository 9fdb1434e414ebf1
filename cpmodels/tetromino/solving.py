"""The public `solve`: by our own solver, by a user's model, or by the reference."""

from collections.abc import Callable, Mapping
from typing import Any, Literal

from cpmodels import cpsat
from cpmodels.budget import LOADING, Budget
from cpmodels.errors import InputError, one_of, whole_number
from cpmodels.tetromino.exhaustive import try_everything
from cpmodels.tetromino.pipeline import solve_within
from cpmodels.tetromino.presolve import arithmetic
from cpmodels.tetromino.puzzle import Puzzle, require_puzzle
from cpmodels.tetromino.result import Result
from cpmodels.tetromino.solver import Solver
from cpmodels.tetromino.verdict import BestAnswers

Engine = Literal["cpsat", "reference"]

OUR_MODEL = "placements"


def solve(
    puzzle: Puzzle,
    *,
    top: int = 1,
    model: str | Callable[[Any, Puzzle, Any], object] = OUR_MODEL,
    engine: Engine = "cpsat",
    presolve: bool = True,
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
    parameters: Mapping[str, object] | None = None,
) -> Result:
    """Find the best answer, or the `top` best. Two answers differ if any placement does.

    `model` may be a function `(cp, puzzle, covered)` of your own, which always gets the whole
    puzzle. With `presolve=False` ours does too. The `"reference"` engine looks at every answer, so
    with several pieces it suits small grids only. `parameters` are fields of CP-SAT's
    `SatParameters`, and replace our `PARAMETERS`.
    """
    require_puzzle(puzzle)
    one_of("engine", engine, ("cpsat", "reference"))
    top = whole_number("top", top, 1)
    cpsat.check_parameters(parameters)
    budget = Budget(time_limit, workers, seed)
    if model != OUR_MODEL:
        if engine == "reference":
            raise InputError("engine: the reference runs no model; leave out one or the other")
        with budget.stage(LOADING):  # these import `cp_model`, and with it pandas
            from cpmodels.tetromino import own_models, vetting
        return vetting.solve_with(
            puzzle, own_models.as_model(model), top, Solver(budget, parameters)
        )
    if engine == "reference":
        return _solve_by_reference(puzzle, budget, top)
    return solve_within(puzzle, budget, top, presolve, parameters)


def _solve_by_reference(puzzle: Puzzle, budget: Budget, top: int) -> Result:
    best = BestAnswers(puzzle, top)
    with best.until_given_up(), budget.stage("reference"):
        best.tighten(arithmetic.best_cells(puzzle, budget))
        try_everything(best, budget)
    return best.result(budget)
