"""Changes that let line logic finish, chosen one at a time for how far each takes it."""

import math
from collections.abc import Callable, Iterator

from cpmodels.nonogram.palette import EMPTY
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.repairing.drafts import Changes, Draft, Edits, Flips

Harm = Callable[[Cell, int], float]
"""How much a picture suffers if a cell takes a colour. Always positive."""

Trial = tuple[float, Cell, int, Draft]
"""What a change is worth, its cell and colour, and the draft that it leads to."""

CANDIDATES = 48  # weighed for each change; 8 are three times as quick, and flip a quarter more
HURRIED_CANDIDATES = 8  # hurrying halves the time on 90x90 noise, at three times the flips
HURRIED_SHARE = 0.01  # of the open cells, changed from one listing of them: a listing is dear
TIGHTENING = 2.0  # without it, large drawings take ten times the flips and turn into noise


def complete(edits: Edits, start: Changes, hurry_at: float, harm: Harm = lambda *_: 1.0) -> Changes:
    """`start`, and enough further changes for line logic to finish.

    Once the budget has spent `hurry_at`, they are chosen with less care, so that a huge grid ends.

    A pass keeps what it has deduced from flip to flip, which is quick but hopeful, so the next
    pass starts afresh. It all ends, because a cell flips a second time only to be filled, and a
    line with no gaps solves itself.
    """
    changes = dict(start)
    while not (draft := edits.draft(changes)).board.is_decided:
        while cells := draft.open_cells():
            for sample in _samples(edits, cells, hurry_at):
                if still_open := list(filter(draft.is_open, sample)):
                    if isinstance(edits, Flips):
                        moves = _moves(edits, draft, still_open, changes)
                        trials = (_flipped(draft, *move, harm) for move in moves)
                    else:
                        trials = (_revealed(draft, cell) for cell in still_open)
                    _, cell, colour, draft = max(trials, key=lambda trial: trial[0])
                    changes[cell] = colour
    return {cell: colour for cell, colour in changes.items() if colour in edits.colours(cell)}


def _samples(edits: Edits, cells: list[Cell], hurry_at: float) -> Iterator[list[Cell]]:
    """Some of the open cells for each change to be made before they are listed again."""
    changes, wanted = 1, CANDIDATES
    if edits.budget.spent >= hurry_at:
        changes, wanted = 1 + int(HURRIED_SHARE * len(cells)), HURRIED_CANDIDATES
    return (edits.rng.sample(cells, min(wanted, len(cells))) for _ in range(changes))


def _moves(flips: Flips, draft: Draft, cells: list[Cell], done: Changes) -> list[tuple[Cell, int]]:
    """Flips for those of the cells that have had none, or else fills for some empty open cells."""
    if fresh := [cell for cell in cells if cell not in done]:
        return [(cell, colour) for cell in fresh for colour in _local_colours(flips, draft, cell)]
    empty = [(r, c) for r, c in draft.open_cells() if draft.cells[r][c] == EMPTY]  # never none
    sample = flips.rng.sample(empty, min(len(cells), len(empty)))
    return [(cell, draft.board.colours(*cell)[-1]) for cell in sample]


def _local_colours(flips: Flips, draft: Draft, cell: Cell) -> list[int]:
    """The colours beside a cell. Trying the others too takes longer, and saves few flips."""
    row, column = cell
    above_and_below = [line[column] for line in draft.cells[max(row - 1, 0) : row + 2]]
    local = {EMPTY, *above_and_below, *draft.cells[row][max(column - 1, 0) : column + 2]}
    colours = flips.colours(cell)
    return [colour for colour in colours if colour in local] or colours[:1]


def _revealed(draft: Draft, cell: Cell) -> Trial:
    trial = draft.copy()
    trial.reveal([cell])
    return trial.progress, cell, draft.cells[cell[0]][cell[1]], trial


def _flipped(draft: Draft, cell: Cell, colour: int, harm: Harm) -> Trial:
    trial, numbers = draft.copy(), draft.lines_through(cell)
    trial.paint(cell, colour)
    trial.settle(numbers)
    # Where no flip decides anything yet, tightening the clues is the way forward.
    tightened = sum(_freedom(draft, number) - _freedom(trial, number) for number in numbers)
    gain = max(0, trial.progress - draft.progress) + TIGHTENING * tightened
    worth = gain / harm(cell, colour) if gain > 0 else gain * harm(cell, colour)
    return worth, cell, colour, trial


def _freedom(draft: Draft, number: int) -> float:
    """Roughly the logarithm of the number of ways to place a line's clue."""
    clue = draft.clues[number]
    spare = draft.board.puzzle.lines[number].size - sum([block.length or 1 for block in clue])
    return math.log(math.comb(max(spare + 1, len(clue)), len(clue)))
