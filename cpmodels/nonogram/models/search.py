"""Asking CP-SAT for the solutions of a built model."""

from collections.abc import Sequence

from ortools.sat.python import cp_model

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models.cells import Cells
from cpmodels.nonogram.picture import Picture

STEERED: cpsat.Parameters = {"use_phase_saving": False}
"""Always try false first, which a steered model has made the hoped-for value."""


def search(
    cp: cp_model.CpModel,
    cells: Cells,
    findings: Findings,
    budget: Budget,
    steered: bool = False,
    work: float | None = None,
) -> None:
    """Add the solutions of one of our own models to `findings`, until it is done.

    Returns early after `work` of CP-SAT's deterministic time. Raises `GaveUpError` at the deadline.
    """
    parameters = {**cpsat.LEAN, **(STEERED if steered else {})}
    if work is not None:
        parameters["max_deterministic_time"] = work
    if budget.workers == 1:
        _enumerate(cp, cells, findings, budget, parameters)
    else:
        solve_and_forbid(cp, cells, findings, budget, parameters | _team(budget.workers))
    # CP-SAT keeps its own clock, and may stop a moment before ours does.
    if not findings.done and (work is None or budget.expired):
        raise GaveUpError(OUT_OF_TIME)


def _team(workers: int) -> dict[str, object]:
    """SAT searches that share clauses often. CP-SAT's usual mix spends cores on local search."""
    workers = min(workers, cpsat.MOST_WORKERS)
    return {
        "num_workers": workers,
        "num_full_subsolvers": workers,
        "subsolvers": ["no_lp"] * workers,
        "share_glue_clauses_dtime": 0.05,
        "minimize_shared_clauses": False,
    }


def _enumerate(
    cp: cp_model.CpModel,
    cells: Cells,
    findings: Findings,
    budget: Budget,
    parameters: cpsat.Parameters,
) -> None:
    """One search for all the solutions wanted, so that the proof reuses what the finding learnt."""

    def record(values: Sequence[int]) -> bool:
        findings.add(cells.picture(values), "cpsat")
        return not findings.done

    for known in findings.solutions:
        forbid(cp, cells, known)
    if cpsat.enumerate_solutions(cp, budget, record, parameters):
        findings.exhaust("cpsat")


def solve_and_forbid(
    cp: cp_model.CpModel,
    cells: Cells,
    findings: Findings,
    budget: Budget,
    parameters: cpsat.Parameters = cpsat.LEAN,
) -> bool:
    """Find a solution, forbid its picture in `cp`, and solve again, until `findings` is done.

    False if a limit stopped CP-SAT first, even if only short of proving an objective's optimum.
    """
    for known in findings.solutions:
        forbid(cp, cells, known)
    while not findings.done:
        outcome = cpsat.run(cp, budget, parameters)
        if outcome.found:
            solution = cells.picture(outcome.values)
            findings.add(solution, "cpsat")
            forbid(cp, cells, solution)
        elif outcome.status == "infeasible":
            findings.exhaust("cpsat")
        if outcome.status in ("feasible", "unknown"):
            return False
    return True


def forbid(cp: cp_model.CpModel, cells: Cells, picture: Picture) -> None:
    """Some cell differs from the picture."""
    cp.proto.constraints.add().bool_or.literals.extend(cells.differing_from(picture))
