"""Running CP-SAT for a fixed amount of work, where `solve` would go on until it has a verdict."""

from __future__ import annotations

from typing import TYPE_CHECKING

from cpmodels.nonogram.board import Board
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models.search import search as search_open_cells
from cpmodels.nonogram.repairing.work import SECOND, Work

if TYPE_CHECKING:
    from ortools.sat.python import cp_model

    from cpmodels import cpsat

DETERMINISTIC_SECOND = 2 * SECOND  # CP-SAT's own unit of work
RUN_WORK = 2000  # starting a solver
CONSTRAINT_WORK = 10  # building a constraint and loading it


def run(
    cp: cp_model.CpModel, work: Work, allowance: float, parameters: cpsat.Parameters
) -> cpsat.Outcome:
    """Solve `cp` with at most `allowance` of work, and count what it took."""
    from cpmodels import cpsat

    limit = {"max_deterministic_time": allowance / DETERMINISTIC_SECOND}
    outcome = cpsat.run(cp, work.budget, {**parameters, **limit})
    loading = RUN_WORK + CONSTRAINT_WORK * len(cp.proto.constraints)
    solving = allowance if outcome.status == "unknown" else outcome.work * DETERMINISTIC_SECOND
    work.spend(loading + solving)
    return outcome


def search(board: Board, findings: Findings, work: Work, allowance: float) -> None:
    """Add solutions to `findings` until it is done, or one takes more than `allowance` to find."""
    before = work.budget.spent
    search_open_cells(findings, work.budget, "runs", board, allowance / DETERMINISTIC_SECOND)
    work.spend((work.budget.spent - before) * DETERMINISTIC_SECOND)
