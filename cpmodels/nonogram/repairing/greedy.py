"""Changes that let line logic finish, chosen one at a time for how far each takes it."""

import math
from collections.abc import Callable, Iterator
from random import Random

from cpmodels.nonogram.palette import EMPTY
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.repairing.drafts import Draft
from cpmodels.nonogram.repairing.edits import Changes, Flips, Reveals

Harm = Callable[[Cell, int], float]
"""How much a picture suffers if a cell takes a colour. Always positive."""

CANDIDATES = 48  # weighed for each change; more find hardly fewer changes
HURRIED_CANDIDATES = 8  # once the work is far past its allowance
HURRIED_SHARE = 0.01  # of the open cells, changed from one listing of them: a listing is dear
TIGHTENING = 2.0  # with less weight on it, flips that decide a few cells turn a drawing into noise
KEPT = 0.7  # the share of the best changes from which the next try starts
SOLVES_PER_PASS = 2  # a pass of flips may take the work of this many fresh starts


def most_of(changes: Changes, rng: Random) -> Changes:
    """A random share of the changes, for the next try to start from."""
    return {cell: colour for cell, colour in changes.items() if rng.random() < KEPT}


def reveal_until_solved(reveals: Reveals, start: Changes) -> Changes:
    """`start`, and enough further givens for line logic to finish."""
    changes, draft = dict(start), reveals.draft(start)
    while cells := draft.open_cells():
        for sample in _samples(draft, cells):
            trials = {cell: draft.copy() for cell in sample if draft.is_open(cell)}
            for cell, trial in trials.items():
                trial.reveal([cell])
            if trials:
                best = max(trials, key=lambda cell: trials[cell].progress)
                changes[best], draft = reveals.colours(best)[0], trials[best]
    return changes


def flip_until_solved(flips: Flips, start: Changes, harm: Harm = lambda *_: 1.0) -> Changes:
    """`start`, and enough further flips for line logic to finish.

    A pass keeps what it has deduced from flip to flip, which is quick but hopeful, so the next
    pass starts afresh. It all ends, because a cell flips a second time only to be filled, and a
    line with no gaps solves itself.
    """
    changes, work = dict(start), flips.work
    while True:
        before = work.spent
        draft = flips.draft(changes)
        if draft.board.is_decided:
            return {cell: to for cell, to in changes.items() if to in flips.colours(cell)}
        pass_end = work.spent + SOLVES_PER_PASS * (work.spent - before)
        while work.spent < pass_end and (cells := draft.open_cells()):
            for sample in _samples(draft, cells):
                if still_open := list(filter(draft.is_open, sample)):
                    moves = list(_moves(flips, draft, still_open, changes)) or list(_fills(draft))
                    cell, colour, draft = _best_flip(draft, moves, harm)
                    changes[cell] = colour


def _moves(
    flips: Flips, draft: Draft, cells: list[Cell], flipped: Changes
) -> Iterator[tuple[Cell, int]]:
    """Some open cells and neighbours, not yet flipped, each with the colours found around it."""
    nearby = dict.fromkeys(near for cell in cells for near in _around(draft, cell))
    for cell in _sample(draft, [cell for cell in nearby if cell not in flipped]):
        local = {EMPTY, *(draft.cells[row][column] for row, column in _around(draft, cell))}
        colours = flips.colours(cell)
        yield from ((cell, colour) for colour in [c for c in colours if c in local] or colours[:1])


def _fills(draft: Draft) -> Iterator[tuple[Cell, int]]:
    """Some of the open cells that are empty, as some always are, each with a colour to fill it."""
    empty = [
        (row, column) for row, column in draft.open_cells() if draft.cells[row][column] == EMPTY
    ]
    for cell in _sample(draft, empty):
        yield cell, draft.board.colours(*cell)[-1]


def _best_flip(draft: Draft, moves: list[tuple[Cell, int]], harm: Harm) -> tuple[Cell, int, Draft]:
    def tried(cell: Cell, colour: int) -> tuple[float, Cell, int, Draft]:
        trial, numbers = draft.copy(), draft.lines_through(cell)
        trial.paint(cell, colour)
        trial.settle(numbers)
        # Where no flip decides anything yet, tightening the clues is the way forward.
        tightened = sum(_freedom(draft, number) - _freedom(trial, number) for number in numbers)
        gain = math.sqrt(max(0, trial.progress - draft.progress)) + TIGHTENING * tightened
        worth = gain / harm(cell, colour) if gain > 0 else gain * harm(cell, colour)
        return worth, cell, colour, trial

    return max((tried(*move) for move in moves), key=lambda trial: trial[0])[1:]


def _freedom(draft: Draft, number: int) -> float:
    """Roughly the logarithm of the number of ways to place a line's clue."""
    clue = draft.clues[number]
    spare = draft.board.puzzle.lines[number].size - sum([block.length or 1 for block in clue])
    return math.log(math.comb(max(spare + 1, len(clue)), len(clue)))


def _around(draft: Draft, cell: Cell) -> list[Cell]:
    row, column = cell
    cross = [cell, (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    return [(r, c) for r, c in cross if 0 <= r < len(draft.cells) and 0 <= c < len(draft.cells[0])]


def _samples(draft: Draft, cells: list[Cell]) -> Iterator[list[Cell]]:
    """Some of the open cells for each change to be made before they are listed again."""
    changes = 1 + int(HURRIED_SHARE * len(cells)) if _is_hurried(draft) else 1
    return (_sample(draft, cells) for _ in range(changes))


def _sample(draft: Draft, cells: list[Cell]) -> list[Cell]:
    wanted = HURRIED_CANDIDATES if _is_hurried(draft) else CANDIDATES
    return draft.work.rng.sample(cells, min(wanted, len(cells)))


def _is_hurried(draft: Draft) -> bool:
    return draft.work.spent >= 2 * draft.work.allowance
