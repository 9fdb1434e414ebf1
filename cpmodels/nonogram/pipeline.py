"""The stages from clues to a verdict. Each hands on only what is still open.

    arithmetic -> line logic -> CP-SAT's head start -> probing -> [ guesses -> CP-SAT ]

Probing and guesses need the kernels, which take longer to load than CP-SAT takes on most puzzles.
Hence its head start. The stages in brackets then take turns. Guesses find solutions; only
deduction and CP-SAT prove anything. Work is counted, not timed, and the order never depends on
what happens to be loaded, so one seed gives one answer.
"""

from __future__ import annotations

import math
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from cpmodels import cpsat
from cpmodels.budget import LOADING, MICROSECOND, Budget, Stats
from cpmodels.errors import GaveUpError, VerificationError
from cpmodels.nonogram.board import Board, Masks
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.models import ModelLike
from cpmodels.nonogram.models.encoding import encode, loading_work
from cpmodels.nonogram.models.search import Search
from cpmodels.nonogram.presolve import arithmetic
from cpmodels.nonogram.presolve.deduction import apply_line_logic, pack
from cpmodels.nonogram.presolve.guessing import (
    FIRST_TURN,
    GROWTH,
    LONGER_RUNS,
    SMALL_BOARD,
    Guesser,
)
from cpmodels.nonogram.presolve.kernels import load_kernels, until_compiled
from cpmodels.nonogram.result import Stage

if TYPE_CHECKING:
    from cpmodels.nonogram.presolve.kernels.packed import PackedBoard

PRESOLVE = frozenset({"lines", "probing", "messages", "swaps"})
"""The optional stages. Tests and benchmarks leave some out; without `lines`, none runs."""

# CP-SAT's head start, in work, building its model included.
COMMAND_HEAD_START = 0.6  # about what a new process would spend on loading the kernels
CALL_HEAD_START = 0.12  # a program may have loaded them already, and may solve many puzzles

GLANCE_WORK = 600 * MICROSECOND  # enough probing for most published puzzles
LEAST_CELL_WORK = 3 * cpsat.CONSTRAINT_WORK  # spares a large board the closer estimate
PROBING_SHARE = 1 / 3  # of the turn of CP-SAT that follows: it carries on where it stopped
LONGEST_PROBING = 6.0  # stands in for a turn with no end


class Plan(NamedTuple):
    """How to go about a puzzle."""

    model: ModelLike = "runs"
    stages: Set[str] = PRESOLVE
    parameters: cpsat.Parameters | None = None
    head_start: float = CALL_HEAD_START
    rounds: int | None = None
    """Of turns. If given, the work may end with no verdict."""


USUAL = Plan()
FOR_A_COMMAND = Plan(head_start=COMMAND_HEAD_START)


def run(board: Board, findings: Findings, budget: Budget, plan: Plan) -> None:
    """Work until `findings` is done, narrowing `board`. Raises `GaveUpError` if it cannot."""
    if not arithmetic.adds_up(board.puzzle):
        overlong = arithmetic.overlong_line(board.puzzle)
        reason = overlong[1] if overlong else arithmetic.unequal_totals(board.puzzle)
        findings.exhaust("clues", reason or "")
    elif "lines" not in plan.stages:
        _built(findings, None, budget, plan).run(findings, budget)
    elif line := apply_line_logic(board, budget):
        findings.exhaust("lines", f"{line} cannot meet its clue, given what other lines force")
    elif not _conclude_if_decided(board, findings, "lines"):
        OpenBoard(board, findings, plan).decide(budget)


@dataclass
class OpenBoard:
    """The stages after line logic, and what they keep between their turns."""

    board: Board
    findings: Findings
    plan: Plan
    _search: tuple[list[Masks], Search] | None = None
    _searched: float = 0.0
    """The longest turn that CP-SAT has had on the model as it stands."""
    _packed: PackedBoard | None = None

    def decide(self, budget: Budget) -> None:
        """Give each stage its turns."""
        stages = self.plan.stages
        if stages & {"probing", "messages"}:
            self._cpsat(budget, self.plan.head_start)
        if self.findings.done:
            return
        if not stages & {"probing", "messages"} or not self._wait_for_kernels(budget):
            rounds = self.plan.rounds
            self._cpsat(budget, math.inf if rounds is None else FIRST_TURN * GROWTH**rounds)
            return
        if self.findings.wanted > 1:
            self._probe(budget, GLANCE_WORK)
        guesser = Guesser(self.board, self.findings, budget, stages)
        guesser.try_briefly(LONGER_RUNS if self.board.undecided <= SMALL_BOARD else 1)
        self._probe(budget, FIRST_TURN)
        guesser.take_turns(self._probe_then_cpsat, self.plan.rounds)

    def _wait_for_kernels(self, budget: Budget) -> bool:
        """Whether they can be used. While they are compiled, CP-SAT carries on.

        Its proof of a verdict stands at once. But its choice among several solutions would differ
        from a later run's, so that is used only if time runs out. With `rounds`, a later run
        might reach no verdict at all, so this one just waits.
        """
        spare = Findings(self.board.puzzle, self.findings.wanted)
        if self.plan.rounds is None and (meanwhile := until_compiled(budget)):
            with suppress(GaveUpError):  # built apart, so as to leave no trace on later turns
                _built(spare, self.board, meanwhile, self.plan).run(spare, meanwhile)
            if spare.exhausted and len(spare.solutions) <= 1:
                budget.record(meanwhile.stats)
                self.findings.adopt(spare)
                return False
            budget.record(Stats(stages={LOADING: meanwhile.elapsed}))
        try:
            return load_kernels(budget)
        except GaveUpError:
            self.findings.adopt(spare)
            raise

    def _probe_then_cpsat(self, budget: Budget, work: float) -> None:
        self._probe(budget, PROBING_SHARE * min(work, LONGEST_PROBING))
        self._cpsat(budget, work)

    def _probe(self, budget: Budget, work: float) -> None:
        board, findings = self.board, self.findings
        if findings.done or "probing" not in self.plan.stages:
            return
        self._packed = self._packed or pack(board)
        if self._packed.is_probed:
            return
        with budget.stage("probing"):
            is_consistent = self._packed.probe(budget, work)
        if not all(is_consistent and board.allows(known) for known in list(findings.solutions)):
            raise VerificationError("probing ruled out a picture that meets the clues")
        if is_consistent:
            _conclude_if_decided(board, findings, "probing")
        else:
            findings.exhaust("probing")

    def _cpsat(self, budget: Budget, work: float) -> None:
        """A turn for CP-SAT, unless it is too short to build the model, or to get any further."""
        if self.findings.done or work <= LEAST_CELL_WORK * self.board.undecided:
            return
        if not self._is_built:
            self._searched = 0.0
            if work < math.inf:
                work -= loading_work(self.board, budget)
        if work > self._searched:
            self._searched = work
            self._model(budget).run(self.findings, budget, work)

    @property
    def _is_built(self) -> bool:
        return self._search is not None and self._search[0] == self.board.masks

    def _model(self, budget: Budget) -> Search:
        if self._search is None or not self._is_built:
            self._search = None  # a large model's memory is freed before the next is built
            built = _built(self.findings, self.board, budget, self.plan)
            self._search = list(self.board.masks), built
        return self._search[1]


def _built(findings: Findings, board: Board | None, budget: Budget, plan: Plan) -> Search:
    return Search(*encode(findings.puzzle, plan.model, budget, board), plan.model, plan.parameters)


def _conclude_if_decided(board: Board, findings: Findings, stage: Stage) -> bool:
    """Deduction keeps every solution, so a board with no open cell is the only one."""
    if decided := board.is_decided:
        findings.add(board.picture(), stage)
        findings.exhaust(stage)
    return decided
