"""From a puzzle to a result. Each engine is imported only when it runs."""

from typing import Literal

from cpmodels.budget import Budget
from cpmodels.checks import one_of, whole_number
from cpmodels.tetromino.exhaustive import try_everything
from cpmodels.tetromino.presolve import arithmetic, exchange
from cpmodels.tetromino.puzzle import Puzzle, require_puzzle
from cpmodels.tetromino.result import Result
from cpmodels.tetromino.verdict import Findings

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
    budget, findings = Budget(time_limit, workers, seed), Findings(puzzle)
    with findings.until_given_up():
        if engine == "reference" or not presolve:
            findings.tighten(arithmetic.best_cells(puzzle, budget))
        if engine == "reference":
            try_everything(findings, top, budget)
        elif not presolve:
            _solve_in_full(findings, top, budget)
        elif reason := arithmetic.obstacle(puzzle, budget):
            findings.reason = reason
        elif puzzle.cover:
            _tile(findings, top, budget)
        else:
            _solve_pruned(findings, top, budget)
    return findings.result(budget)


def _solve_pruned(findings: Findings, top: int, budget: Budget) -> None:
    from cpmodels.tetromino.candidates import find_candidates
    from cpmodels.tetromino.presolve.opening import appraise
    from cpmodels.tetromino.standings import Standings

    per_shape = exchange.positions_needed(findings.puzzle, top)
    standings = Standings(find_candidates(findings.puzzle, budget, per_shape), findings)
    appraisal = appraise(standings, budget)
    budget.check()

    from cpmodels.tetromino.search import Search

    Search(standings, appraisal, budget).find_best(top)


def _tile(findings: Findings, top: int, budget: Budget) -> None:
    from cpmodels.tetromino.candidates import find_candidates

    candidates = find_candidates(findings.puzzle, budget)

    from cpmodels.tetromino.tiling import find_tilings

    find_tilings(candidates, findings, top, budget)


def _solve_in_full(findings: Findings, top: int, budget: Budget) -> None:
    from cpmodels.tetromino.candidates import find_candidates

    candidates = find_candidates(findings.puzzle, budget)

    from cpmodels.tetromino.encoding import Encoding
    from cpmodels.tetromino.model import solve_and_forbid

    encoding = Encoding(candidates, budget)
    solve_and_forbid(encoding, encoding.cp, findings, top, budget)
