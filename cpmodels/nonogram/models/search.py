"""Asking CP-SAT for the solutions of a puzzle."""

import math
from collections.abc import Sequence

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models import ModelName
from cpmodels.nonogram.models.cells import Cells
from cpmodels.nonogram.models.encoding import encode
from cpmodels.nonogram.picture import Picture


def search(
    findings: Findings,
    budget: Budget,
    model: ModelName = "runs",
    board: Board | None = None,
    work: float = math.inf,
) -> None:
    """Add solutions to `findings` until it is done, or CP-SAT has searched for `work`.

    CP-SAT gets what line logic has left open on the `board`, or else the whole puzzle. Raises
    `GaveUpError` at the deadline.
    """
    cp, cells = encode(findings.puzzle, model, budget, board)
    if budget.workers == 1:
        _enumerate(cp, cells, findings, budget, work)
    else:
        solve_and_forbid(cp, cells, findings, budget, {**cpsat.LEAN, **_team(budget)}, work)
    # CP-SAT keeps its own clock, and may stop a moment before ours does.
    if not findings.done and (work == math.inf or budget.expired):
        raise GaveUpError(OUT_OF_TIME)


def solve_and_forbid(
    cp: cpsat.HasProto,
    cells: Cells,
    findings: Findings,
    budget: Budget,
    parameters: cpsat.Parameters = cpsat.LEAN,
    work: float = math.inf,
) -> bool:
    """Find a solution, forbid its picture in `cp`, and solve again, until `findings` is done.

    False if a limit stopped CP-SAT first, even if only short of proving an objective's optimum.
    """
    for known in findings.solutions:
        forbid(cp, cells, known)
    while not findings.done:
        outcome = cpsat.run(cp, budget, parameters, work)
        work -= outcome.work
        if outcome.found:
            solution = cells.picture(outcome.values)
            findings.add(solution, "cpsat")
            forbid(cp, cells, solution)
        elif outcome.status == "infeasible":
            findings.exhaust("cpsat")
        if outcome.status in ("feasible", "unknown"):
            return False
    return True


def forbid(cp: cpsat.HasProto, cells: Cells, picture: Picture) -> None:
    """Some cell differs from the picture."""
    cpsat.require_any(cp, cells.differing_from(picture))


def _enumerate(
    cp: cpsat.HasProto, cells: Cells, findings: Findings, budget: Budget, work: float
) -> None:
    """One search for all the solutions wanted, so that the proof reuses what the finding learnt."""

    def record(values: Sequence[int]) -> bool:
        findings.add(cells.picture(values), "cpsat")
        return not findings.done

    for known in findings.solutions:
        forbid(cp, cells, known)
    if cpsat.enumerate_solutions(cp, budget, record, cpsat.LEAN, work):
        findings.exhaust("cpsat")


def _team(budget: Budget) -> cpsat.Parameters:
    """SAT searches that share clauses often. CP-SAT's usual mix spends cores on local search."""
    workers = min(budget.workers, cpsat.MOST_WORKERS)
    return {
        "num_full_subsolvers": workers,
        "subsolvers": ["no_lp"] * workers,
        "share_glue_clauses_dtime": 0.05,
        "minimize_shared_clauses": False,
    }
