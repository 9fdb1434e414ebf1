"""Solving with a user's model, of which nothing is taken on trust.

The model says only which cells are covered. Our own solver cuts those into pieces, which the
reference checks. What the model proves stands only as far as our own proves the same.
"""

import math
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field, replace

from cpmodels import cpsat
from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, ModelError, VerificationError
from cpmodels.tetromino import display
from cpmodels.tetromino.board import Board
from cpmodels.tetromino.own_models import (
    Cells,
    ModelFunction,
    add_objective,
    check_values,
    encode,
    name_of,
)
from cpmodels.tetromino.pipeline import solve_within
from cpmodels.tetromino.puzzle import Puzzle, inventory_of, sign_of
from cpmodels.tetromino.result import Answer, Result, Status, digits
from cpmodels.tetromino.shapes import Cell, Placement
from cpmodels.tetromino.solver import Solver
from cpmodels.tetromino.verdict import BestAnswers

Rows = Sequence[Sequence[int | None]]

PROOFS = ("optimal", "impossible")
SEARCH_SHARE = 0.8  # of a time limit; an answer is lost if no time is left to cut it into pieces


@dataclass
class Claim:
    """What a user's model says."""

    found: list[Cells] = field(default_factory=list)
    """The sets of cells that it covers, best first."""
    bound: int | None = None
    """On the total."""
    stopped: str | None = None
    """Why it gave up. None if it has proved that these are the best."""


def solve_with(puzzle: Puzzle, model: ModelFunction, top: int, solver: Solver) -> Result:
    """`solve`, for a user's model. The `stats` are those of that model alone."""
    budget, name = solver.budget, name_of(model)
    search = replace(solver, budget=budget.part(SEARCH_SHARE * budget.remaining))
    claimed, checking = claim(puzzle, model, top, search), budget.part(counted=False)
    result = as_result(claimed, puzzle, name, top, checking)
    if needs_vetting(result):
        result = vetted(result, solve_within(puzzle, checking, top), name)
    return replace(result, seconds=budget.solving_time, stats=budget.stats)


def claim(puzzle: Puzzle, model: ModelFunction, top: int, solver: Solver) -> Claim:
    """Prove the best set of cells, forbid it, and go on to the next."""
    check_values(puzzle)
    claimed = Claim()
    try:
        with solver.budget.stage("building"):
            add_objective(encoded := encode(puzzle, model, solver.budget), puzzle)
        while len(claimed.found) < top:
            outcome = solver.run(encoded.cp)
            if outcome.status == "infeasible":
                break
            if outcome.found:
                claimed.found.append(cells := encoded.cells_in(outcome.values))
                cpsat.require_any(encoded.cp, [~literal for literal in encoded.showing(cells)])
            if len(claimed.found) == 1 and claimed.bound is None:
                claimed.bound = _bound(outcome, puzzle)
            if outcome.status != "optimal":
                raise solver.stopped()
    except GaveUpError as stop:
        claimed.stopped = str(stop)
    return claimed


def _bound(outcome: cpsat.Outcome, puzzle: Puzzle) -> int | None:
    if outcome.bound is None or outcome.objective is None:
        return None
    # CP-SAT's bound is a float, which past 2**53 may have been rounded down.
    rounded_up = math.ceil(outcome.bound) + int(math.ulp(outcome.bound))
    return sign_of(puzzle) * (int(outcome.objective) if outcome.status == "optimal" else rounded_up)


def as_result(claimed: Claim, puzzle: Puzzle, name: str, top: int, budget: Budget) -> Result:
    """The claim, with its cells cut into pieces. Raises `ModelError` if they cannot be."""
    best = BestAnswers(puzzle, top, bound=claimed.bound)
    with best.until_given_up():
        for cells in claimed.found:
            if len(best.answers) == top:
                break
            ways = cut_into_pieces(cells, puzzle, top - len(best.answers), budget)
            if ways.status == "impossible":
                fault = "it covers these cells, which no answer does"
                raise _at_fault(name, fault, puzzle, as_one_piece(cells))
            for answer in ways.answers:
                best.record(len(best.answers), answer.placements)
            if ways.status != "optimal":
                raise GaveUpError(f"{ways.reason} before the covered cells were cut into pieces")
        if claimed.stopped:
            raise GaveUpError(claimed.stopped)
    return best.result(budget)


def cut_into_pieces(cells: Cells, puzzle: Puzzle, top: int, budget: Budget) -> Result:
    """Up to `top` answers of the puzzle that cover just these cells."""
    if puzzle.cover and len(cells) < inventory_of(puzzle).free_cells:
        return BestAnswers(puzzle, finished=True).result(budget)
    return solve_within(with_grid(puzzle, masked(puzzle.grid, cells), cover=True), budget, top)


def masked(grid: Rows, cells: Set[Cell]) -> Rows:
    """The grid, with all but these cells blocked."""
    return [
        [value if (row, column) in cells else None for column, value in enumerate(values)]
        for row, values in enumerate(grid)
    ]


def with_grid(puzzle: Puzzle, grid: Rows, *, cover: bool) -> Puzzle:
    """A puzzle with the same pieces and rules."""
    first, *_ = quotas = puzzle.quotas
    is_any_kind, count = len(first.pieces) > 1, "any" if first.count is None else first.count
    pieces = count if is_any_kind else {quota.pieces[0]: quota.count for quota in quotas}
    rules = {rule: getattr(puzzle, rule) for rule in ("at_most", "flip", "rotate", "minimize")}
    return Puzzle(grid, pieces, cover=cover, **rules)


def needs_vetting(result: Result) -> bool:
    """Whether the result claims more than its answers show."""
    return result.status == "impossible" or result.bound is not None


def vetted(result: Result, ours: Result, name: str) -> Result:
    """The result, less what `ours` has not proved too. Raises `ModelError` if it is disproved."""
    if lost := _lost_answer(result, ours):
        fault = f"it forbids this answer, with a total of {digits(lost.total)}"
        raise _at_fault(name, fault, result.puzzle, lost.placements)
    if result.status in PROOFS and ours.status in PROOFS:
        if _lost_answer(ours, result):
            raise VerificationError(f"the model {name} found an answer that our own has missed")
        return replace(result, reason=ours.reason)
    looser = min if result.puzzle.minimize else max
    bound = None if result.bound is None or ours.bound is None else looser(result.bound, ours.bound)
    if result.status not in PROOFS:
        return replace(result, bound=bound)
    status: Status = "feasible" if result.answers else "unknown"
    reason = f"{ours.reason} before our own model could agree"
    return replace(result, status=status, bound=bound, reason=reason)


def _lost_answer(result: Result, other: Result) -> Answer | None:
    """An answer of the `other` that could not exist if all that `result` claims were true."""
    sign, limit = sign_of(result.puzzle), result.bound
    if result.status in PROOFS:  # then it has listed all that beat its last, or else all there are
        has_as_many = result.answers and len(result.answers) >= len(other.answers)
        limit = result.answers[-1].total if has_as_many else None
    unlisted = (answer for answer in other.answers if answer not in result.answers)
    return next((one for one in unlisted if limit is None or sign * one.total > sign * limit), None)


def as_one_piece(cells: Cells) -> tuple[Placement, ...]:
    """Cells that are no answer, in a form that can be drawn."""
    return (Placement("covered", tuple(sorted(cells))),) if cells else ()


def _at_fault(name: str, fault: str, puzzle: Puzzle, pieces: Iterable[Placement]) -> ModelError:
    drawing = display.text(Board(puzzle.grid, False, tuple(pieces)), terminal=False)
    advice = "`tetromino.validate` shows the smallest such case"
    return ModelError(f"the model {name} is at fault: {fault}. {advice}\n{drawing}")
