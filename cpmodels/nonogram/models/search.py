"""Asking CP-SAT for the solutions of a built model."""

from ortools.sat.python import cp_model

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.models.cells import Cells
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.verdict import Findings


def solve_and_forbid(
    cp: cp_model.CpModel,
    cells: Cells,
    findings: Findings,
    budget: Budget,
    parameters: cpsat.Parameters = cpsat.LEAN,
) -> None:
    """Find a solution, forbid its picture in `cp`, and solve again, until `findings` is done."""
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
        else:
            raise GaveUpError(OUT_OF_TIME)


def forbid(cp: cp_model.CpModel, cells: Cells, picture: Picture) -> None:
    """Some cell differs from the picture."""
    cp.proto.constraints.add().bool_or.literals.extend(cells.differing_from(picture))
