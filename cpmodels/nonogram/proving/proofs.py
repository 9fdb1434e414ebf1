"""Finding a proof, and having the reference check it."""

import math
from contextlib import suppress
from dataclasses import replace

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError, VerificationError
from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board, Paint
from cpmodels.nonogram.engine import Step
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.proving.result import Proof
from cpmodels.nonogram.puzzle import Puzzle, require_puzzle
from cpmodels.nonogram.result import Result
from cpmodels.nonogram.solving import solve_within
from cpmodels_reference import proof as checker

QUICK_WORK = 0.025  # before solving: about what Python can do while the kernels would be loading
MOST_WORK = 20.0  # with no time limit: about as long as someone will wait for an answer


def prove(
    puzzle: Puzzle, *, time_limit: float | None = None, workers: int = 1, seed: int = 0
) -> Proof:
    """The verdict on a puzzle, with a proof that the reference has checked.

    If no proof is found, `proved` is false and the verdict is that of `solve`. The search for one
    goes on until `time_limit`, in seconds for the whole call. Without that it ends by itself.
    """
    require_puzzle(puzzle)
    return prove_within(puzzle, Budget(time_limit, workers, seed))


def prove_within(puzzle: Puzzle, budget: Budget, result: Result | None = None) -> Proof:
    """`prove`, for callers that share a budget, or have the `result` of seeking two solutions."""
    proof = None if result else _without_solving(puzzle, budget)
    result = proof.result if proof else result or solve_within(puzzle, budget)
    try:
        proof = proof or _proof_of(result, budget)
        with budget.stage("checking"):
            checker.check(proof.to_dict(), budget.check)
    except GaveUpError as stop:
        proof = Proof(result, reason=str(stop))
    except checker.ProofError as error:
        raise VerificationError(f"the reference refuses our proof: {error}") from error
    return replace(proof, seconds=budget.solving_time)


def refute(board: Board, paint: Paint, budget: Budget, work: float = math.inf) -> Step | None:
    """A step that rules a colour out for an open cell. None if none is found within `work`."""
    supposed = board.copy()
    supposed.assign(*paint)
    try:
        steps = engine.suppositions(supposed, budget, work=work)
    except GaveUpError:
        budget.check()
        return None
    return None if steps is None or _take(supposed, steps, budget) else Step(paint, steps)


def _without_solving(puzzle: Puzzle, budget: Budget) -> Proof | None:
    """The proof, if it is short. Then the solver and its libraries are not needed."""
    board = Board.start(puzzle)
    with suppress(GaveUpError):
        if not engine.deduce(board, budget):
            return None  # the solver ends as soon, and words the fault
        # The plain verdict matters more, so most of the time is left for it.
        part = budget.part(budget.remaining / 4)
        steps = () if board.is_decided else engine.suppositions(board, part, work=QUICK_WORK)
        if steps is not None:
            findings = Findings(puzzle, wanted=2)
            if not steps or _take(board, steps, budget):
                findings.conclude_if_decided(board, "probing" if steps else "lines")
            else:
                findings.exhaust("probing")
            return Proof(findings.result(budget), steps)
    return None


def _proof_of(result: Result, budget: Budget) -> Proof:
    if result.status == "multiple":
        return Proof(result)
    if result.status not in ("unique", "impossible"):
        raise GaveUpError(result.reason or "no second solution was sought")
    work = MOST_WORK if budget.remaining == math.inf else math.inf
    solution = result.solution if result.solutions else None
    steps = engine.suppositions(Board.start(result.puzzle), budget, solution, work=work)
    if steps is None:
        raise VerificationError(f"the verdict was {result.status}, but there is another picture")
    return Proof(result, steps)


def _take(board: Board, steps: tuple[Step, ...], budget: Budget) -> bool:
    """Narrow the board by what the steps conclude. False on a contradiction."""
    for step in steps:
        board.rule_out(*step.suppose)
    return engine.deduce(board, budget)
