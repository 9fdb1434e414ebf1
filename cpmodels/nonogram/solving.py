"""The pipeline from clues to a verdict. Each stage hands on only what is still open."""

from cpmodels.budget import Budget
from cpmodels.checks import one_of, whole_number
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.models import MODEL_NAMES, ModelName
from cpmodels.nonogram.presolve import arithmetic, lines
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.verdict import Findings


def solve(
    puzzle: Puzzle,
    *,
    max_solutions: int = 2,
    model: ModelName = "runs",
    presolve: bool = True,
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
    confirm: bool = False,
) -> Result:
    """Find up to `max_solutions` solutions. The default of two decides uniqueness."""
    require_puzzle(puzzle)
    one_of("model", model, MODEL_NAMES)
    wanted = whole_number("max_solutions", max_solutions, 1)
    return solve_within(puzzle, Budget(time_limit, workers, seed), wanted, model, presolve)


def solve_within(
    puzzle: Puzzle,
    budget: Budget,
    wanted: int = 2,
    model: ModelName = "runs",
    presolve: bool = True,
) -> Result:
    """`solve`, for callers that share a budget or may cancel it."""
    findings, board = Findings(puzzle, wanted), Board.start(puzzle)
    try:
        if fault := arithmetic.overlong_line(puzzle):
            findings.exhaust("clues", fault[1])
        elif reason := arithmetic.unequal_totals(puzzle):
            findings.exhaust("clues", reason)
        elif presolve and (line := lines.propagate(board, budget)):
            findings.exhaust("lines", f"{line} cannot be met")
        elif presolve and board.is_decided:
            findings.add(board.picture(), "lines")
            findings.exhaust("lines")
        else:
            from cpmodels.nonogram.handover import presolved
            from cpmodels.nonogram.models.encoding import encode
            from cpmodels.nonogram.models.search import solve_and_forbid

            cp, cells = encode(
                puzzle, model, budget, presolved(board, budget) if presolve else None
            )
            solve_and_forbid(cp, cells, findings, budget)
    except GaveUpError as stop:
        findings.reason, findings.deduced = str(stop), board.picture()
    return findings.result(budget)
