"""Every single edit of one clue that makes an impossible puzzle solvable.

The cheap ways to find a fix go first, so that a time limit loses as few as it can: line logic, and
CP-SAT on what little that leaves open. Only a puzzle that needs search goes on to load the kernels,
for probing and guesses. CP-SAT is then left mostly edits to refute. It gets many in one model, so
that what refutes one helps to refute the rest.
"""

import math
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram import pipeline
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.explaining.edits import Blocks, Edit, Place, lines_of
from cpmodels.nonogram.explaining.plausible import plausible_edits
from cpmodels.nonogram.explaining.readings import Choices, ReadingModel
from cpmodels.nonogram.explaining.result import Mending
from cpmodels.nonogram.findings import Findings, verify
from cpmodels.nonogram.models.encoding import loading_work
from cpmodels.nonogram.models.search import search
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.presolve.deduction import deduce
from cpmodels.nonogram.presolve.guessing import LONGER_RUNS, Guesser
from cpmodels.nonogram.presolve.kernels import load_kernels
from cpmodels.nonogram.presolve.swaps import nearby_solution
from cpmodels.nonogram.puzzle import Puzzle

PATIENCE = 6  # edits in a row at which longer guessing fails, before CP-SAT takes over
RENEWED_PATIENCE = 30  # once CP-SAT has shown that fixes remain; as dear as one of its runs
GROUP_CELLS = 8000  # in the edited lines of one model: more take longer to load than they save


def find_fixes(
    puzzle: Puzzle, trusted: Container[Place], budget: Budget, plan: pipeline.Plan
) -> tuple[list[Mending], bool]:
    """The answers that edit one clue, and whether it is proved that there are no more."""
    hunt = Hunt(puzzle, budget)
    with suppress(GaveUpError):
        hunt.deduce(trusted)
        hunt.solve_each(plan.head_start)
        if hunt.pending and load_kernels(budget):
            plan = plan._replace(head_start=0)  # the kernels are paid for
            hunt.glance()
            hunt.guess()
        hunt.check_uniqueness(plan)
        hunt.screen()
        hunt.check_uniqueness(plan)
    return hunt.answers, hunt.is_complete


class Hunt:
    """Each stage settles some of the `pending` edits. The answers stay valid if time runs out."""

    def __init__(self, puzzle: Puzzle, budget: Budget) -> None:
        self._puzzle, self._budget = puzzle, budget
        self._wrong_lines: dict[Edit, float] = {}
        self._has_every_edit = False
        self._boards: dict[Edit, Board] = {}
        self.pending: dict[Edit, None] = {}
        self.answers: list[Mending] = []

    @property
    def is_complete(self) -> bool:
        """Whether every edit is settled."""
        return self._has_every_edit and not self.pending

    def deduce(self, trusted: Container[Place]) -> None:
        """Find the edits that line logic allows. It finishes most of those that work."""
        for edit, board in plausible_edits(self._puzzle, trusted, self._budget):
            self._boards[edit], self.pending[edit] = board, None
            if board.is_decided:
                self._add(edit, board.picture(), unique=True)
        self._has_every_edit = True

    def solve_each(self, work: float) -> None:
        """CP-SAT takes one edit at a time, for as long as the `work` might see it to the last."""
        budget = self._budget.part(workers=1)
        loading: dict[Edit, float] = {}
        for edit in self.pending:
            if sum(loading.values()) < work:
                loading[edit] = loading_work(self._boards[edit], budget)
        for edit in sorted(loading, key=loading.__getitem__):
            if (spare := work - budget.spent - sum(loading.values())) <= 0:
                return
            del loading[edit]
            board = self._boards[edit]
            search(findings := Findings(board.puzzle, wanted=2), budget, "runs", board, spare)
            if findings.solutions:
                unique = findings.status == "unique" if findings.done else None
                self._add(edit, next(iter(findings.solutions)), unique)
            elif findings.exhausted:
                del self.pending[edit]

    def glance(self) -> None:
        """Give each edit probing and one short guess."""
        for edit in list(self.pending):
            if not deduce(board := self._boards[edit], self._budget, probe=True):
                del self.pending[edit]
            elif board.is_decided:
                self._add(edit, board.picture(), unique=True)
            else:
                self._guess(edit, 1)

    def guess(self, patience: int = PATIENCE) -> None:
        """Guess for longer, first at the edits where the short guess came closest."""
        failures = 0
        for edit in sorted(self._wrong_lines, key=self._wrong_lines.__getitem__):
            if failures == patience:
                return
            if edit in self.pending:
                self._guess(edit, LONGER_RUNS)
                failures = failures + 1 if edit in self.pending else 0
            del self._wrong_lines[edit]

    def screen(self) -> None:
        """Let CP-SAT decide the rest."""
        size = GROUP_CELLS // max(self._puzzle.width, self._puzzle.height)
        while group := list(self.pending)[:size]:
            for edit, solution in _those_that_work(self._puzzle, group, self.pending, self._budget):
                self._add(edit, solution)
                self.guess(RENEWED_PATIENCE)
            for edit in group:
                self.pending.pop(edit, None)

    def check_uniqueness(self, plan: pipeline.Plan) -> None:
        """Decide it for the answers so far. That can take a search, so finding them comes first."""
        for number, answer in enumerate(self.answers):
            if answer.unique is None:
                board = self._boards[answer.edits[0]]
                unique = is_unique(board, answer.solution, self._budget, plan)
                self.answers[number] = replace(answer, unique=unique)

    def _guess(self, edit: Edit, runs: int) -> None:
        board = self._boards[edit]
        guesser = Guesser(board, found := Findings(board.puzzle, wanted=1), self._budget)
        guesser.try_briefly(runs)
        if solution := next(iter(found.solutions), None):
            self._add(edit, solution)
        elif guesser.fewest_wrong_lines < math.inf:
            self._wrong_lines[edit] = guesser.fewest_wrong_lines

    def _add(self, edit: Edit, solution: Picture, unique: bool | None = None) -> None:
        verify(puzzle := self._boards[edit].puzzle, solution)
        del self.pending[edit]
        self.answers.append(Mending((edit,), puzzle, solution, unique))


def is_unique(board: Board, solution: Picture, budget: Budget, plan: pipeline.Plan) -> bool | None:
    """Whether the board's puzzle has no other solution. None if the plan's rounds cannot tell."""
    if nearby_solution(solution, board.puzzle.givens, budget):
        return False
    findings = Findings(board.puzzle, wanted=2)
    findings.add(solution, "clues")
    pipeline.run(board, findings, budget, plan)
    return findings.status == "unique" if findings.done else None


def _those_that_work(
    puzzle: Puzzle, edits: Sequence[Edit], wanted: Container[Edit], budget: Budget
) -> Iterator[tuple[Edit, Picture]]:
    """Edits that make the puzzle solvable, each with a solution.

    The caller takes each out of `wanted`, with any others that it has no more use for. The end is
    a proof that none of those still wanted works.
    """
    clues: dict[Line, dict[Blocks, int]] = {}
    edited: dict[Line, Edit] = {}
    for edit in edits:
        line = lines_of(puzzle, edit.axis)[edit.index]
        clues.setdefault(line, {line.blocks: 0})[edit.blocks] = 1
        edited[replace(line, blocks=edit.blocks)] = edit
    model = ReadingModel(budget)
    cells = model.add_puzzle(puzzle, {line: Choices(costs) for line, costs in clues.items()})
    while True:
        model.rule_out(line for line, edit in edited.items() if edit not in wanted)
        outcome = model.within(cost=1)
        if outcome.status == "infeasible":
            return
        if not outcome.found:
            raise GaveUpError(OUT_OF_TIME)
        [edit] = (edited[line] for line in model.chosen(outcome) if line in edited)
        yield edit, cells.picture(outcome.values)
