"""Every single edit of one clue that makes an impossible puzzle solvable.

The cheap ways to find a fix go first, so that a time limit loses as few as it can: deduction, then
guesses. CP-SAT is left mostly edits to refute. It gets many in one model, so that what refutes one
helps to refute the rest.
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
from cpmodels.nonogram.explaining.edits import Blocks, Slip, plausible_edits
from cpmodels.nonogram.explaining.readings import Choices, ReadingModel, typed_line, with_lines
from cpmodels.nonogram.explaining.result import Fix
from cpmodels.nonogram.findings import Findings, verify
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.presolve.deduction import deduce
from cpmodels.nonogram.presolve.guessing import LONGER_RUNS, Guesser
from cpmodels.nonogram.presolve.kernels import load_kernels
from cpmodels.nonogram.presolve.swaps import nearby_solution
from cpmodels.nonogram.puzzle import Puzzle

PATIENCE = 6  # edits in a row at which longer guessing fails, before CP-SAT takes over
RENEWED_PATIENCE = 30  # once CP-SAT has shown that fixes remain; as dear as one of its runs
GROUP_CELLS = 8000  # in the edited lines of one model: more take longer to load than they save


def find_fixes(puzzle: Puzzle, budget: Budget) -> tuple[list[Fix], bool]:
    """The fixes, unique ones first, and whether it is proved that there are no more."""
    try:
        hunt = Hunt(puzzle, budget)
    except GaveUpError:
        return [], False
    with suppress(GaveUpError):
        hunt.glance()
        hunt.guess()
        hunt.check_uniqueness()
        hunt.screen()
        hunt.check_uniqueness()
    return sorted(hunt.fixes, key=_likeliest_first), not hunt.pending


def _likeliest_first(fix: Fix) -> tuple[int, bool, int]:
    return [True, None, False].index(fix.unique), fix.axis != "row", fix.index


class Hunt:
    """Each stage settles some of the `pending` edits. The fixes stay valid if time runs out."""

    def __init__(self, puzzle: Puzzle, budget: Budget) -> None:
        self._puzzle, self._budget = puzzle, budget
        self._wrong_lines: dict[Line, float] = {}
        self.pending: dict[Line, Slip] = dict(plausible_edits(puzzle, budget))
        self.fixes: list[Fix] = []

    def glance(self) -> None:
        """Give each edit line logic, probing and one short guess."""
        for line in list(self.pending):
            if (board := self._deduced(line)) is None:
                del self.pending[line]
            elif board.is_decided:
                self._add(line, board.puzzle, board.picture(), unique=True)
            else:
                self._guess(line, board, 1)

    def guess(self, patience: int = PATIENCE) -> None:
        """Guess for longer, first at the edits where the short guess came closest."""
        failures = 0
        for line in sorted(self._wrong_lines, key=self._wrong_lines.__getitem__):
            if failures == patience:
                return
            if line in self.pending and (board := self._deduced(line)):
                self._guess(line, board, LONGER_RUNS)
                failures = failures + 1 if line in self.pending else 0
            del self._wrong_lines[line]

    def screen(self) -> None:
        """Let CP-SAT decide the rest."""
        size = GROUP_CELLS // max(self._puzzle.width, self._puzzle.height)
        while group := list(self.pending)[:size]:
            for line, solution in _those_that_work(self._puzzle, group, self.pending, self._budget):
                self._add(line, with_lines(self._puzzle, [line]), solution)
                self.guess(RENEWED_PATIENCE)
            for line in group:
                self.pending.pop(line, None)

    def check_uniqueness(self) -> None:
        """Decide it for the fixes so far. That can take a search, so finding them comes first."""
        for number, fix in enumerate(self.fixes):
            if fix.unique is None:
                unique = _is_unique(fix.puzzle, fix.solution, self._budget)
                self.fixes[number] = replace(fix, unique=unique)

    def _deduced(self, line: Line) -> Board | None:
        """What follows from the edit, unless a contradiction does. Easy puzzles load no kernels."""
        board, budget = Board.start(with_lines(self._puzzle, [line])), self._budget
        if not deduce(board, budget):
            return None
        can_probe = not board.is_decided and load_kernels(budget)
        return None if can_probe and not deduce(board, budget, probe=True) else board

    def _guess(self, line: Line, board: Board, runs: int) -> None:
        guesser = Guesser(board, found := Findings(board.puzzle, wanted=1), self._budget)
        guesser.try_briefly(runs)
        if solution := next(iter(found.solutions), None):
            self._add(line, board.puzzle, solution)
        elif guesser.fewest_wrong_lines < math.inf:
            self._wrong_lines[line] = guesser.fewest_wrong_lines

    def _add(
        self, line: Line, edited: Puzzle, solution: Picture, unique: bool | None = None
    ) -> None:
        verify(edited, solution)
        slip = self.pending.pop(line)
        typed = (self._puzzle.rows if line.axis == "row" else self._puzzle.columns)[line.index]
        self.fixes.append(Fix(line.axis, line.index, slip, unique, edited, solution, typed))


def _is_unique(puzzle: Puzzle, solution: Picture, budget: Budget) -> bool:
    findings = Findings(puzzle, wanted=2)
    findings.add(solution, "clues")
    if neighbour := nearby_solution(solution, puzzle.givens, budget):
        findings.add(neighbour, "swaps")
    else:
        pipeline.run(Board.start(puzzle), findings, budget, pipeline.USUAL)
    return findings.status == "unique"


def _those_that_work(
    puzzle: Puzzle, edited: Sequence[Line], wanted: Container[Line], budget: Budget
) -> Iterator[tuple[Line, Picture]]:
    """Edited lines that make the puzzle solvable, each with a solution.

    The caller takes each out of `wanted`, with any others that it has no more use for. The end is
    a proof that none of those still wanted works.
    """
    clues: dict[Line, dict[Blocks, int]] = {}
    for line in edited:
        typed = typed_line(puzzle, line)
        clues.setdefault(typed, {typed.blocks: 0})[line.blocks] = 1
    model = ReadingModel(budget)
    cells = model.add_puzzle(puzzle, {line: Choices(costs) for line, costs in clues.items()})
    while True:
        model.rule_out(line for line in edited if line not in wanted)
        outcome = model.within(cost=1)
        if outcome.status == "infeasible":
            return
        if not outcome.found:
            raise GaveUpError(OUT_OF_TIME)
        line = next(line for line in model.chosen(outcome) if line in wanted)
        yield line, cells.picture(outcome.values)
