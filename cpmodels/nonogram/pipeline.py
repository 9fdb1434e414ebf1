"""The stages from clues to a verdict. Each hands on only what is still open.

    arithmetic -> line logic -> a few probes -> one guess -> [ probing -> guesses -> CP-SAT ]

The stages in brackets take turns, with more work allowed each round, since nothing tells in
advance which of them a puzzle needs. Guesses find solutions; only deduction and CP-SAT prove
anything. Work is counted, not timed, so one seed gives one answer.
"""

import itertools
import math
from collections.abc import Set

from cpmodels.budget import MICROSECOND, Budget
from cpmodels.errors import VerificationError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models import ModelName
from cpmodels.nonogram.models.search import search
from cpmodels.nonogram.presolve import arithmetic
from cpmodels.nonogram.presolve.deduction import apply_line_logic, apply_probing
from cpmodels.nonogram.presolve.guessing import Guesser
from cpmodels.nonogram.presolve.kernels import load_kernels
from cpmodels.nonogram.result import Stage

PRESOLVE = frozenset({"lines", "probing", "messages", "swaps"})
"""The optional stages. Tests and benchmarks leave some out; without `lines`, none runs."""

GROWTH = 4  # of each round's work; the rounds before the last then add a third at most
GLANCE_WORK = 300 * MICROSECOND  # enough probing for most published puzzles
PROBING_WORK = 1.0  # in the first round; only huge boards need more


def run(
    board: Board, findings: Findings, budget: Budget, model: ModelName, stages: Set[str]
) -> None:
    """Work until `findings` is done, narrowing `board`. Raises `GaveUpError` if it cannot."""
    if fault := arithmetic.overlong_line(board.puzzle):
        findings.exhaust("clues", fault[1])
    elif reason := arithmetic.unequal_totals(board.puzzle):
        findings.exhaust("clues", reason)
    elif "lines" not in stages:
        search(findings, budget, model)
    elif line := apply_line_logic(board, budget):
        findings.exhaust("lines", f"{line} cannot meet its clue, given what other lines force")
    elif not _conclude_if_decided(board, findings, "lines"):
        _search(board, findings, budget, model, stages)


def _search(
    board: Board, findings: Findings, budget: Budget, model: ModelName, stages: Set[str]
) -> None:
    if not stages & {"probing", "messages"} or not load_kernels(budget):
        search(findings, budget, model, board)
        return
    if "probing" in stages and findings.wanted > 1:
        _probe(board, findings, budget, GLANCE_WORK)
    guesser = Guesser(board, findings, budget, "swaps" in stages) if "messages" in stages else None
    if guesser:
        guesser.try_briefly()
    # This ends when done, or by `GaveUpError`: time is up, or the model is too large for CP-SAT.
    for effort in (GROWTH**n for n in itertools.count()):
        if "probing" in stages and not findings.done:
            _probe(board, findings, budget, effort * PROBING_WORK)
        if guesser:
            guesser.keep_trying(effort)
        if not findings.done:
            # With nothing to take turns with, CP-SAT keeps what it has learnt and carries on.
            work = guesser.allowance if guesser and guesser.is_hopeful else math.inf
            search(findings, budget, model, board, work)
        if findings.done:
            return


def _probe(board: Board, findings: Findings, budget: Budget, work: float) -> None:
    is_consistent = apply_probing(board, budget, work)
    if not all(is_consistent and board.allows(known) for known in findings.solutions):
        raise VerificationError("probing ruled out a picture that meets the clues")
    if is_consistent:
        _conclude_if_decided(board, findings, "probing")
    else:
        findings.exhaust("probing")


def _conclude_if_decided(board: Board, findings: Findings, stage: Stage) -> bool:
    """Deduction keeps every solution, so a board with no open cell is the only one."""
    if decided := board.is_decided:
        findings.add(board.picture(), stage)
        findings.exhaust(stage)
    return decided
