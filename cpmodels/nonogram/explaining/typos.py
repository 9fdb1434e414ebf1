"""Every single edit of one clue that makes an impossible puzzle solvable.

The cheap ways to find a fix go first, so that a time limit loses as few as it can: line logic, and
then short searches. What is left is mostly edits to refute. CP-SAT gets many of those in one model,
so that what refutes one helps to refute the rest.
"""

import math
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from cpmodels.budget import MICROSECOND, OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.engine import LIGHT
from cpmodels.nonogram.explaining.edits import Blocks, Edit, Place, lines_of
from cpmodels.nonogram.explaining.plausible import plausible_edits
from cpmodels.nonogram.explaining.readings import Choices, ReadingModel
from cpmodels.nonogram.explaining.result import Answer
from cpmodels.nonogram.findings import Findings, verify
from cpmodels.nonogram.models.encoding import loading_work
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.puzzle import Puzzle

LIGHT_WORK = 0.5  # shared among all the edits; it settles most puzzles that line logic nearly does
SHORT_WORK, LONGER_WORK = 2 * MICROSECOND, 36 * MICROSECOND  # for each cell, to search one edit
PATIENCE = 6  # edits in a row at which a longer search fails, before they are screened together
RENEWED_PATIENCE = 30  # once screening has found a fix; this costs about as much as its next run
GROUP_CELLS = 8000  # in the edited lines of one model; a larger one is too slow to load


def find_fixes(
    puzzle: Puzzle, trusted: Container[Place], budget: Budget
) -> tuple[list[Answer], bool]:
    """The answers that edit one clue, and whether it is proved that there are no more."""
    search = FixSearch(puzzle, budget)
    with suppress(GaveUpError):
        search.deduce(trusted)
        search.solve_each(LIGHT_WORK)
        search.probe_each()
        search.try_the_nearest(PATIENCE)
        search.check_uniqueness()
        search.screen(GROUP_CELLS)
        search.check_uniqueness()
    return search.answers, search.is_complete


class FixSearch:
    """Decides which of the `pending` edits work. Its answers stay valid if time runs out."""

    def __init__(self, puzzle: Puzzle, budget: Budget) -> None:
        self._puzzle, self._budget = puzzle, budget
        self._wrong_lines: dict[Edit, float] = {}
        self._has_every_edit = False
        self._boards: dict[Edit, Board] = {}
        self.pending: dict[Edit, None] = {}
        self.answers: list[Answer] = []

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
        """Solve each edit's puzzle, smallest first, while the `work` may still cover them all."""
        budget = self._budget.part(workers=1)
        building: dict[Edit, float] = {}
        for edit in self.pending:
            building[edit] = loading_work(self._boards[edit], budget)
            if sum(building.values()) >= work:
                return
        for edit in sorted(building, key=building.__getitem__):
            if budget.spent + sum(building.values()) >= work:
                return
            del building[edit]
            spare = work - budget.spent - sum(building.values())
            self._note(edit, engine.solutions(self._boards[edit], budget, 2, LIGHT, work=spare))

    def probe_each(self) -> None:
        """Probe each edit's puzzle, and give those that survive a very short search."""
        for edit in list(self.pending):
            if not engine.deduce(board := self._boards[edit], self._budget, probe=True):
                del self.pending[edit]
            elif board.is_decided:
                self._add(edit, board.picture(), unique=True)
            else:
                self._try(edit, SHORT_WORK)

    def try_the_nearest(self, patience: int) -> None:
        """Search for longer, first at the edits where the short search came nearest."""
        failures = 0
        for edit in sorted(self._wrong_lines, key=self._wrong_lines.__getitem__):
            if failures == patience:
                return
            if edit in self.pending:
                self._try(edit, LONGER_WORK)
                failures = failures + 1 if edit in self.pending else 0
            del self._wrong_lines[edit]

    def screen(self, group_cells: int) -> None:
        """Decide the remaining edits with CP-SAT, many in one model."""
        size = group_cells // max(self._puzzle.width, self._puzzle.height)
        while group := list(self.pending)[:size]:
            for edit, solution in _those_that_work(self._puzzle, group, self.pending, self._budget):
                self._add(edit, solution)
                self.try_the_nearest(RENEWED_PATIENCE)
            for edit in group:
                self.pending.pop(edit, None)

    def check_uniqueness(self) -> None:
        """Decide whether each answer so far is unique. This can be slow, so it comes late."""
        for number, answer in enumerate(self.answers):
            if answer.unique is None:
                board = self._boards[answer.edits[0]]
                found = engine.solutions(board, self._budget, known=[answer.solution])
                self.answers[number] = replace(answer, unique=found.is_unique)
                self._budget.check()

    def _try(self, edit: Edit, cell_work: float) -> None:
        work = cell_work * self._puzzle.width * self._puzzle.height
        self._note(edit, engine.solutions(self._boards[edit], self._budget, 1, work=work))

    def _note(self, edit: Edit, found: Findings) -> None:
        if found.solutions:
            self._add(edit, next(iter(found.solutions)), found.is_unique)
        elif found.exhausted:
            del self.pending[edit]
        elif found.fewest_wrong_lines < math.inf:
            self._wrong_lines[edit] = found.fewest_wrong_lines
        self._budget.check()

    def _add(self, edit: Edit, solution: Picture, unique: bool | None = None) -> None:
        verify(puzzle := self._boards[edit].puzzle, solution)
        del self.pending[edit]
        self.answers.append(Answer((edit,), puzzle, solution, unique))


def _those_that_work(
    puzzle: Puzzle, edits: Sequence[Edit], wanted: Container[Edit], budget: Budget
) -> Iterator[tuple[Edit, Picture]]:
    """Edits that make the puzzle solvable, each with a solution.

    The caller must remove each from `wanted`, and may remove others. When the iterator ends, it
    is proved that none of those still wanted works.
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
