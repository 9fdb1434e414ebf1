"""The way from clues to solutions. Most puzzles end here, with line logic."""

import math
from collections.abc import Iterable

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram import arithmetic
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.engine.deduction import apply_line_logic
from cpmodels.nonogram.engine.method import USUAL, Method
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.picture import Picture

OUT_OF_WORK = "the search reached its limit"


def solutions(
    board: Board,
    budget: Budget,
    wanted: int = 2,
    method: Method = USUAL,
    *,
    known: Iterable[Picture] = (),
    work: float = math.inf,
) -> Findings:
    """Up to `wanted` solutions on a board, counting those that are `known` already.

    The findings say whether it is proved that there are no others, or why the search stopped
    short: the time ran out, or it had done about `work`. The board keeps what was deduced.
    """
    findings = Findings(board.puzzle, wanted, dict.fromkeys(known))
    try:
        if not findings.done and not _settled_by_logic(board, findings, budget, method):
            from cpmodels.nonogram.engine.schedule import search  # an easy puzzle needs none of it

            search(board, findings, budget, method, work)
        if not findings.done:
            raise GaveUpError(OUT_OF_WORK)
    except GaveUpError as stop:
        findings.give_up(stop, board)
    return findings


def _settled_by_logic(board: Board, findings: Findings, budget: Budget, method: Method) -> bool:
    if not isinstance(method.model, str) and not callable(method.model):
        return False  # a built model may rule out even a picture that meets the clues
    if "clues" not in method.without and not arithmetic.adds_up(board.puzzle):
        overlong = arithmetic.overlong_line(board.puzzle)
        reason = overlong[1] if overlong else arithmetic.unequal_totals(board.puzzle)
        findings.exhaust("clues", reason or "")
    elif method.presolve:
        if line := apply_line_logic(board, budget):
            findings.exhaust("lines", f"{line} cannot meet its clue, given what other lines force")
        else:
            findings.conclude_if_decided(board, "lines")
    return findings.done
