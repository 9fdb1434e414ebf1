"""Solving a nonogram: the public call, and second opinions from another model or the reference."""

from collections.abc import Mapping
from dataclasses import replace
from operator import and_
from typing import cast

from cpmodels.budget import Budget
from cpmodels.errors import (
    GaveUpError,
    InputError,
    ModelError,
    VerificationError,
    whole_number,
)
from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.engine import USUAL, Method
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models import ModelLike, ModelName, as_model, is_built_in, name_of
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.result import Result
from cpmodels_reference import nonogram as reference

MOST_LISTED_CELLS = 100_000_000  # in all the reference's placements, at eight bytes each


def solve(
    puzzle: Puzzle,
    *,
    max_solutions: int = 2,
    model: ModelLike = "runs",
    presolve: bool = True,
    time_limit: float | None = None,
    workers: int = 1,
    seed: int = 0,
    confirm: bool = False,
    parameters: Mapping[str, object] | None = None,
) -> Result:
    """Find up to `max_solutions` solutions. The default of two decides uniqueness.

    `model` is `"runs"`, `"automaton"`, or a function `(cp, line, cells)` that constrains one line.
    With `presolve=False`, CP-SAT gets the whole puzzle. `time_limit` is in seconds, for the whole
    call. With one worker and no time limit, one seed gives one answer. `confirm=True` has another
    model prove `unique` or `impossible` again, and raises `VerificationError` if it disagrees.
    `parameters` are fields of CP-SAT's `SatParameters`, and replace our `PARAMETERS`.
    """
    require_puzzle(puzzle)
    wanted = whole_number("max_solutions", max_solutions, 1)
    if parameters is not None:
        from cpmodels import cpsat  # an easy puzzle needs none of it

        cpsat.check_parameters(parameters)
    method = Method(as_model(model), presolve, parameters)
    return solve_within(puzzle, Budget(time_limit, workers, seed), wanted, method, confirm)


def solve_within(
    puzzle: Puzzle, budget: Budget, wanted: int = 2, method: Method = USUAL, confirm: bool = False
) -> Result:
    """`solve`, for callers that share a budget or may cancel it."""
    model = cast("ModelLike", method.model)
    result = vetted(claim(puzzle, budget, wanted, method), model, budget, wanted)
    result = _saved_game_first(result, budget)
    return confirmed(result, budget, model) if confirm else result


def claim(puzzle: Puzzle, budget: Budget, wanted: int = 2, method: Method = USUAL) -> Result:
    """What the method's model says. What a user's says must be `vetted` before it is reported."""
    return engine.solutions(Board.start(puzzle), budget, wanted, method).result(budget)


def vetted(result: Result, model: ModelLike, budget: Budget, wanted: int = 2) -> Result:
    """The result, once our own model agrees that a user's has lost no solution.

    Raises `ModelError`, which shows the picture, if it has. If time runs out first, the result
    claims no more than its pictures. Its `stats` stay those of the user's model.
    """
    found = len(result.solutions)
    claims_all = result.status == "impossible" or (0 < found < wanted and not result.reason)
    if is_built_in(model) or result.decided_by != "cpsat" or not claims_all:
        return result
    ours = claim(result.puzzle, budget.part(counted=False), found + 1)
    if lost := next((one for one in ours.solutions if one not in result.solutions), None):
        raise ModelError(
            f"the model {name_of(model)} is at fault: it forbids this picture, "
            f"which meets the clues:\n{lost}"
        )
    if ours.status != "impossible" and ours.reason:
        reason = f"{ours.reason} before our own model could agree"
        if found:
            return replace(result, status="solved" if found == 1 else "multiple", reason=reason)
        return replace(ours, reason=reason, stats=result.stats)
    return replace(result, reason=ours.reason)


def _saved_game_first(result: Result, budget: Budget) -> Result:
    """The result, led by a solution that fits the player's marks, if any does."""
    puzzle, solutions = result.puzzle, result.solutions
    if not puzzle.saved or result.status not in ("multiple", "solved"):
        return result
    board = Board.start(puzzle)
    for line, masks in enumerate(Board.of_picture(puzzle, puzzle.saved).masks):
        board.masks[line] = tuple(map(and_, board.masks[line], masks))
    fitting = engine.solutions(board, budget, 1, known=filter(board.allows, solutions))
    ordered = tuple(dict.fromkeys([*fitting.solutions, *solutions]))
    return replace(result, solutions=ordered[: len(solutions)], seconds=budget.solving_time)


def confirmed(result: Result, budget: Budget, model: ModelLike) -> Result:
    """The result, once a model other than `model` has proved the same with no presolve."""
    if result.status not in ("unique", "impossible"):
        return result  # it claims only that its pictures meet the clues, which has been checked
    other: ModelName = "automaton" if as_model(model) is as_model("runs") else "runs"
    method = engine.MODEL_ALONE._replace(model=other)
    again = engine.solutions(Board.start(result.puzzle), budget, 2, method)
    reason = result.reason
    if not again.done:
        reason = "; ".join(filter(None, [reason, f"not confirmed, since {again.reason}"]))
    found, claimed = set(again.solutions), set(result.solutions)
    if found - claimed or (again.exhausted and found != claimed):
        dispute = f"the verdict was {result.status}, but the {other} model says {again.status}"
        dispute += ", with another picture" if again.status == result.status else ""
        raise VerificationError(dispute)
    return replace(
        result,
        confirmed=again.exhausted,
        reason=reason,
        seconds=budget.solving_time,
        stats=budget.stats,
    )


def solve_by_reference(puzzle: Puzzle, budget: Budget, wanted: int) -> Result:
    """Up to `wanted` solutions. Raises `InputError` if there are too many placements to list."""
    _check_placements(puzzle)
    findings = Findings(puzzle, wanted)
    givens = None if puzzle.givens is None else puzzle.givens.cells
    try:
        for grid in reference.solutions(puzzle.rows, puzzle.columns, givens, budget.check):
            findings.add(Picture(tuple(map(tuple, grid)), puzzle.palette), "reference")
            if findings.done:
                break
        else:
            findings.exhaust("reference")
    except GaveUpError as stop:
        findings.give_up(stop, Board.start(puzzle))
    return findings.result(budget)


def _check_placements(puzzle: Puzzle) -> None:
    counts = {line: reference.count_placements(line.blocks, line.size) for line in puzzle.lines}
    if sum(count * line.size for line, count in counts.items()) > MOST_LISTED_CELLS:
        worst = max(counts, key=counts.__getitem__)
        many = f"{counts[worst]:,}" if counts[worst] < 10**15 else "over 10^15"
        raise InputError(
            f"too many placements for the reference to list: {worst} alone has {many}. "
            "Use --engine cpsat"
        )
