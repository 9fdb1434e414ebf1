"""Changes that let line logic finish, chosen one at a time for how far each takes it.

Normally the candidates for a change come from the whole grid, and each is judged by all that line
logic then deduces. That is too slow for a large grid, which goes line by line instead. The line
with the fewest open cells is finished, by changes that are judged on that line alone. Only then
does line logic look at the crossing lines.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import starmap

from cpmodels.nonogram.board import Masks, open_in, positions
from cpmodels.nonogram.clues import Block
from cpmodels.nonogram.palette import EMPTY
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.repairing.drafts import Changes, Draft, RepairMethod

Harm = Callable[[Cell, int], float]
"""How much a picture suffers if a cell takes a colour. Always positive."""

Change = tuple[Cell, int]

CANDIDATES = 48  # for each change; 8 are three times as quick, but flip a quarter more cells
CANDIDATES_IN_LINE = 4  # few, as a large grid needs thousands of changes
MOST_OPEN_CELLS = 5000  # a grid with more goes line by line from the start

# The reward for leaving a clue fewer placements. Without it, large drawings take ten times the
# flips and turn into noise.
TIGHTENING = 2.0


class TooMuchHarmError(Exception):
    """The changes have done more harm than was allowed."""


def complete(
    method: RepairMethod,
    start: Changes,
    hurry_at: float,
    harm: Harm = lambda *_: 1.0,
    most_harm: float = math.inf,
) -> Changes:
    """`start`, and enough further changes for line logic to finish.

    Once the budget has spent `hurry_at`, they are chosen line by line.

    For speed, a pass keeps its deductions from one flip to the next, although a flip may undo the
    reason for one. So another pass checks the result from scratch. The loop ends, because a cell
    flips a second time only to be filled, and line logic solves any line with no gaps.
    """
    changes, budget = dict(start), method.budget
    with budget.stage("choosing cells to change"):
        while not (draft := method.draft(changes)).board.is_decided:
            while undecided := draft.board.undecided:
                if most_harm < math.inf and sum(starmap(harm, changes.items())) > most_harm:
                    raise TooMuchHarmError
                if budget.spent >= hurry_at or undecided > MOST_OPEN_CELLS:
                    _finish_a_line(method, draft, changes, harm)
                    continue
                candidates = _candidates(method, draft, draft.open_cells(), CANDIDATES, changes)
                trials = (
                    (*_followed_up(method, draft, change, harm), change) for change in candidates
                )
                _, draft, (cell, colour) = max(trials, key=lambda trial: trial[0])
                changes[cell] = colour
    return {cell: colour for cell, colour in changes.items() if colour in method.colours(cell)}


def _candidates(
    method: RepairMethod, draft: Draft, cells: list[Cell], most: int, done: Changes
) -> list[Change]:
    """Changes for a sample of the open `cells`. If all were changed before, fill empty ones."""
    sample = method.rng.sample(cells, min(most, len(cells)))
    if fresh := [cell for cell in sample if cell not in done]:
        return [(cell, colour) for cell in fresh for colour in _local_colours(method, draft, cell)]
    empty = [(row, column) for row, column in cells if draft.cells[row][column] == EMPTY]
    sample = method.rng.sample(empty, min(most, len(empty)))  # an open line always has an open gap
    return [(cell, draft.board.colours(*cell)[-1]) for cell in sample]


def _local_colours(method: RepairMethod, draft: Draft, cell: Cell) -> list[int]:
    """The colours beside a cell. Trying the others too takes longer, and saves few flips."""
    row, column = cell
    above_and_below = [line[column] for line in draft.cells[max(row - 1, 0) : row + 2]]
    local = {EMPTY, *above_and_below, *draft.cells[row][max(column - 1, 0) : column + 2]}
    colours = method.colours(cell)
    return [colour for colour in colours if colour in local] or colours[:1]


def _followed_up(
    method: RepairMethod, draft: Draft, change: Change, harm: Harm
) -> tuple[float, Draft]:
    """What a change is worth to the whole grid, and the draft that it leads to."""
    trial, lines = draft.copy(), draft.board.puzzle.lines
    trial.settle(method.apply(trial, *change))
    tightened = sum(
        _freedom(draft.clues[n], lines[n].size) - _freedom(trial.clues[n], lines[n].size)
        for n in draft.lines_through(change[0])
    )
    return _worth(max(0, trial.progress - draft.progress), tightened, harm(*change)), trial


def _finish_a_line(method: RepairMethod, draft: Draft, changes: Changes, harm: Harm) -> None:
    """Add changes until the line with the fewest open cells has none, and run line logic."""
    board = draft.board
    counts = [open_in(masks).bit_count() or math.inf for masks in board.masks]
    number = counts.index(min(counts))
    cells, disturbed = board.puzzle.lines[number].cells, set[int]()
    while still_open := [cells[position] for position in positions(board.open_cells(number))]:
        candidates = _candidates(method, draft, still_open, CANDIDATES_IN_LINE, changes)
        trials = map(partial(_within_line, method, draft, number, harm), candidates)
        _, masks, (cell, colour) = max(trials, key=lambda trial: trial[0])
        changes[cell] = colour
        disturbed.update(method.apply(draft, cell, colour), board.narrow(number, masks))
    draft.settle(disturbed)


def _within_line(
    method: RepairMethod, draft: Draft, number: int, harm: Harm, change: Change
) -> tuple[float, Masks, Change]:
    """What a change is worth to one line, and how that line then stands."""
    (row, column), colour = change
    position, size = (column if number == row else row), draft.board.puzzle.lines[number].size
    clue, masks = method.preview(draft, number, position, colour)
    masks = draft.narrowed(clue, masks, size)
    decided = (draft.board.open_cells(number) ^ open_in(masks)).bit_count()
    tightened = _freedom(draft.clues[number], size) - _freedom(clue, size)
    return _worth(decided, tightened, harm(*change)), masks, change


def _worth(decided: int, tightened: float, harm: float) -> float:
    """A change's gain for its harm. Tighter clues count too, as often no flip decides a cell."""
    gain = decided + TIGHTENING * tightened
    return gain / harm if gain > 0 else gain * harm


def _freedom(clue: Sequence[Block], size: int) -> float:
    """Roughly the logarithm of the number of ways to place a clue."""
    spare = size - sum([block.length or 1 for block in clue])
    return math.log(math.comb(max(spare + 1, len(clue)), len(clue)))
