"""Counter-examples: small sets of cells that keep a draft from being a good puzzle.

A *stall* is a set of cells that line logic cannot decide even when it knows all the others. A
*rival* is a set of cells that can be repainted to give a second solution. Every rival is a
stall, and most of the smallest stalls are rivals, so CP-SAT is seldom needed to find one.
"""

import math
from collections.abc import Callable, Iterator

from cpmodels.nonogram.board import Board
from cpmodels.nonogram.findings import Findings
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing.bounded import search
from cpmodels.nonogram.repairing.drafts import Draft
from cpmodels.nonogram.repairing.work import SECOND

Obstacle = list[Cell]

SEEKING_WORK = SECOND  # for a first obstacle, before CP-SAT is asked
GATHERING_WORK = SECOND // 20  # a very ambiguous draft has more stalls than are worth listing


def stalls(draft: Draft) -> Iterator[Obstacle]:
    """Stalls that share no cell. There are none just when line logic finishes."""
    return _gathered(draft, Draft.open_cells)


def easy_rivals(draft: Draft) -> Iterator[Obstacle]:
    """Rivals that share no cell. Finding none proves nothing."""
    return _gathered(draft, _repainted)


def hard_rivals(draft: Draft, puzzle: Puzzle) -> list[Obstacle] | None:
    """A rival from CP-SAT, or none if the draft's `puzzle` is unique. None if that is too hard."""
    assert puzzle.goal
    work, findings = draft.work, Findings(puzzle, wanted=2)
    findings.add(puzzle.goal, "clues")
    allowance = max(work.allowance - work.spent, SECOND / 10)
    search(Board(puzzle, draft.board.masks), findings, work, allowance)
    rivals = [puzzle.goal.differences(other) for other in list(findings.solutions)[1:]]
    return rivals if findings.done else None


def _gathered(draft: Draft, obstacle_in: Callable[[Draft], Obstacle | None]) -> Iterator[Obstacle]:
    """The obstacles in one smallest stall after another."""
    rest, start, patience = draft.copy(), draft.work.spent, SEEKING_WORK
    while cells := rest.open_cells():
        stall = _shrunk(rest, cells)
        if obstacle := obstacle_in(stall):
            yield obstacle
            patience = GATHERING_WORK
        if draft.work.spent - start > patience:
            return
        rest.reveal(stall.open_cells())


def _shrunk(draft: Draft, cells: list[Cell]) -> Draft:
    """The draft with as many cells revealed as can be without letting line logic finish.

    Cells are revealed from afar toward a random one, in batches that halve when they finish it.
    """
    centre = draft.work.rng.choice(cells)
    cells.sort(key=lambda cell: math.dist(cell, centre), reverse=True)
    batch = len(cells)
    while cells:
        batch = max(1, min(batch, len(cells) // 2))
        trial = draft.copy()
        trial.reveal(cells[:batch])
        if still_open := set(trial.open_cells()):
            draft, cells = trial, [cell for cell in cells if cell in still_open]
        elif batch > 1:
            batch //= 2
        else:
            del cells[0]
    return draft


def _repainted(stall: Draft) -> Obstacle | None:
    """The cells that change if wrong colours in the stall lead to a solution."""
    trial, cells = stall.copy(), stall.open_cells()
    for row, column in cells:
        wrong = [c for c in trial.board.colours(row, column) if c != stall.cells[row][column]]
        if trial.is_open((row, column)) and not trial.assume((row, column), wrong[0]):
            return None
    return [(r, c) for r, c in cells if trial.board.colours(r, c) != [stall.cells[r][c]]]
