"""Changes that let line logic finish, chosen one at a time for how far each takes it.

With care, a change is picked from all over the grid, and judged by all that follows from it. That
takes time in proportion to the changes, times the cells that each decides, times a line's length.
So a large grid goes line by line: the line that is nearest to done is finished, by changes that
are judged on that line alone, and only then are the crossing lines looked at.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import starmap

from cpmodels.nonogram.board import Masks, open_in, positions
from cpmodels.nonogram.clues import Block
from cpmodels.nonogram.palette import EMPTY
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.repairing.drafts import Changes, Draft, Edits

Harm = Callable[[Cell, int], float]
"""How much a picture suffers if a cell takes a colour. Always positive."""

Move = tuple[Cell, int]

CANDIDATES = 48  # weighed for each change; 8 are three times as quick, and flip a quarter more
CANDIDATES_IN_LINE = 4  # few, as a large grid needs thousands of changes
MOST_OPEN_CELLS = 5000  # with more, care runs out of work long before the end
TIGHTENING = 2.0  # without it, large drawings take ten times the flips and turn into noise


class TooMuchHarmError(Exception):
    """The changes have done more harm than was allowed."""


def complete(
    edits: Edits,
    start: Changes,
    hurry_at: float,
    harm: Harm = lambda *_: 1.0,
    most_harm: float = math.inf,
) -> Changes:
    """`start`, and enough further changes for line logic to finish.

    Once the budget has spent `hurry_at`, they are chosen line by line.

    A pass keeps what it has deduced from flip to flip, which is quick but hopeful, so the next
    pass starts afresh. It all ends, because a cell flips a second time only to be filled, and a
    line with no gaps solves itself.
    """
    changes, budget = dict(start), edits.budget
    with budget.stage("choosing cells to change"):
        while not (draft := edits.draft(changes)).board.is_decided:
            while undecided := draft.board.undecided:
                if most_harm < math.inf and sum(starmap(harm, changes.items())) > most_harm:
                    raise TooMuchHarmError
                if budget.spent >= hurry_at or undecided > MOST_OPEN_CELLS:
                    _finish_a_line(edits, draft, changes, harm)
                    continue
                moves = _moves(edits, draft, draft.open_cells(), CANDIDATES, changes)
                trials = ((*_followed_up(edits, draft, move, harm), move) for move in moves)
                _, draft, (cell, colour) = max(trials, key=lambda trial: trial[0])
                changes[cell] = colour
    return {cell: colour for cell, colour in changes.items() if colour in edits.colours(cell)}


def _moves(edits: Edits, draft: Draft, cells: list[Cell], most: int, done: Changes) -> list[Move]:
    """Changes for a sample of the open `cells` that have had none, or else fills for empty ones."""
    sample = edits.rng.sample(cells, min(most, len(cells)))
    if fresh := [cell for cell in sample if cell not in done]:
        return [(cell, colour) for cell in fresh for colour in _local_colours(edits, draft, cell)]
    empty = [(row, column) for row, column in cells if draft.cells[row][column] == EMPTY]
    sample = edits.rng.sample(empty, min(most, len(empty)))  # never none: a gap can move
    return [(cell, draft.board.colours(*cell)[-1]) for cell in sample]


def _local_colours(edits: Edits, draft: Draft, cell: Cell) -> list[int]:
    """The colours beside a cell. Trying the others too takes longer, and saves few flips."""
    row, column = cell
    above_and_below = [line[column] for line in draft.cells[max(row - 1, 0) : row + 2]]
    local = {EMPTY, *above_and_below, *draft.cells[row][max(column - 1, 0) : column + 2]}
    colours = edits.colours(cell)
    return [colour for colour in colours if colour in local] or colours[:1]


def _followed_up(edits: Edits, draft: Draft, move: Move, harm: Harm) -> tuple[float, Draft]:
    """What a change is worth to the whole grid, and the draft that it leads to."""
    trial, lines = draft.copy(), draft.board.puzzle.lines
    trial.settle(edits.apply(trial, *move))
    tightened = sum(
        _freedom(draft.clues[n], lines[n].size) - _freedom(trial.clues[n], lines[n].size)
        for n in draft.lines_through(move[0])
    )
    return _worth(max(0, trial.progress - draft.progress), tightened, harm(*move)), trial


def _finish_a_line(edits: Edits, draft: Draft, changes: Changes, harm: Harm) -> None:
    """Add changes until the line with the fewest open cells has none, and follow them up."""
    board = draft.board
    counts = [open_in(masks).bit_count() or math.inf for masks in board.masks]
    number = counts.index(min(counts))
    cells, disturbed = board.puzzle.lines[number].cells, set[int]()
    while still_open := [cells[position] for position in positions(board.open_cells(number))]:
        moves = _moves(edits, draft, still_open, CANDIDATES_IN_LINE, changes)
        trials = map(partial(_within_line, edits, draft, number, harm), moves)
        _, masks, (cell, colour) = max(trials, key=lambda trial: trial[0])
        changes[cell] = colour
        disturbed.update(edits.apply(draft, cell, colour), board.narrow(number, masks))
    draft.settle(disturbed)


def _within_line(
    edits: Edits, draft: Draft, number: int, harm: Harm, move: Move
) -> tuple[float, Masks, Move]:
    """What a change is worth to one line, and how that line then stands."""
    (row, column), colour = move
    position, size = (column if number == row else row), draft.board.puzzle.lines[number].size
    clue, masks = edits.preview(draft, number, position, colour)
    masks = draft.narrowed(clue, masks, size)
    decided = (draft.board.open_cells(number) ^ open_in(masks)).bit_count()
    tightened = _freedom(draft.clues[number], size) - _freedom(clue, size)
    return _worth(decided, tightened, harm(*move)), masks, move


def _worth(decided: int, tightened: float, harm: float) -> float:
    """Where no flip decides anything yet, tightening the clues is the way forward."""
    gain = decided + TIGHTENING * tightened
    return gain / harm if gain > 0 else gain * harm


def _freedom(clue: Sequence[Block], size: int) -> float:
    """Roughly the logarithm of the number of ways to place a clue."""
    spare = size - sum([block.length or 1 for block in clue])
    return math.log(math.comb(max(spare + 1, len(clue)), len(clue)))
