"""Counterexamples: small sets of cells that keep a draft from being a good puzzle.

A *stall* is a set of cells that line logic cannot decide even when it knows all the others. An
*ambiguity* is a set of cells that can be repainted to give a second solution. Every ambiguity is a
stall, and most of the smallest stalls are ambiguities, so CP-SAT is seldom needed to find one.
Using CP-SAT for all of them gives repairs with a quarter more flips in the same time.
"""

import math
from collections.abc import Callable, Iterator
from random import Random

from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.models.encoding import loading_work
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.repairing.drafts import Draft

Counterexample = list[Cell]

SEEKING_WORK = 0.5  # for a first counterexample, before CP-SAT is asked
SHRINKING_WORK = 1.0  # with no limit, shrinking a stall that spans a large grid takes minutes
GATHERING_WORK = 0.025  # for further counterexamples; a few at once save 5% of the changes
LEAST_SEARCH_WORK = 0.05  # CP-SAT gets this much even if the repair has none left
MOST_LOADING_WORK = 1.25  # a model that costs more is built only if the repair has that much left


def stalls(draft: Draft, rng: Random) -> Iterator[Counterexample]:
    """Stalls that share no cell. There are none if and only if line logic finishes."""
    return _gathered(draft, rng, Draft.open_cells)


def quick_ambiguities(draft: Draft, rng: Random) -> Iterator[Counterexample]:
    """Ambiguities that share no cell, found by line logic. Finding none proves nothing."""
    return _gathered(draft, rng, _repainted)


def searched_ambiguities(draft: Draft, puzzle: Puzzle, work: float) -> list[Counterexample] | None:
    """One ambiguity, or an empty list if the draft's `puzzle` is unique. None if undecided."""
    assert puzzle.goal
    board = Board(puzzle, list(draft.board.masks))
    loading = loading_work(board, draft.budget)
    if loading > max(work, MOST_LOADING_WORK):
        return None
    work = loading + max(work, LEAST_SEARCH_WORK)
    findings = engine.solutions(
        board, draft.budget, 2, engine.LIGHT, known=[puzzle.goal], work=work
    )
    found = [puzzle.goal.differences(other) for other in list(findings.solutions)[1:]]
    return found if findings.done else None


def _gathered(
    draft: Draft, rng: Random, find: Callable[[Draft], Counterexample | None]
) -> Iterator[Counterexample]:
    """The counterexamples that `find` sees in a series of minimal stalls that share no cell."""
    rest, start, patience = draft.copy(), draft.budget.spent, SEEKING_WORK
    while cells := rest.open_cells():
        stall = _shrunk(rest, cells, rng.choice(cells), start + SHRINKING_WORK)
        if found := find(stall):
            yield found
            patience = GATHERING_WORK
        if draft.budget.spent - start > patience:
            return
        rest.reveal(stall.open_cells())


def _shrunk(draft: Draft, cells: list[Cell], centre: Cell, until: float) -> Draft:
    """The draft with as many cells revealed as can be without letting line logic finish.

    The cells furthest from the centre go first, since a random order leaves scattered stalls and
    gives repairs with a tenth more flips. A batch that lets line logic finish is taken back and
    halved. It stops early once the budget has spent `until`; the open cells are still a stall.
    """
    cells.sort(key=lambda cell: math.dist(cell, centre), reverse=True)
    batch = len(cells)
    while cells and draft.budget.spent < until:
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


def _repainted(stall: Draft) -> Counterexample | None:
    """The cells that differ in a second solution, if giving the stall other colours finds one."""
    trial, cells = stall.copy(), stall.open_cells()
    for row, column in cells:
        wrong = [c for c in trial.board.colours(row, column) if c != stall.cells[row][column]]
        if trial.is_open((row, column)) and not trial.assume((row, column), wrong[0]):
            return None
    return [(r, c) for r, c in cells if trial.board.colours(r, c) != [stall.cells[r][c]]]
