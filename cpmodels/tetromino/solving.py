"""From a puzzle to a result: arithmetic, then pruning, CP-SAT and the reference's checker."""

from typing import Literal

from cpmodels.budget import Budget
from cpmodels.checks import one_of, whole_number
from cpmodels.errors import GaveUpError
from cpmodels.tetromino.exhaustive import try_everything
from cpmodels.tetromino.puzzle import Puzzle, require_puzzle
from cpmodels.tetromino.result import Result
from cpmodels.tetromino.verdict import Findings


def solve(puzzle: Puzzle, *, top: int = 1, time_limit: float | None = None) -> Result:
    require_puzzle(puzzle)
    budget, findings = Budget(time_limit), Findings(puzzle)
    try_everything(findings, top, budget)
    findings.finished = True
    return findings.result(budget)
