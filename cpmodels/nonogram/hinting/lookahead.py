"""Deciding a cell when no single line can, and putting the argument into words.

Lines rule colours out, and when they are stuck, colours are tried until one fails.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board, positions
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.reasoning.chains import (
    Link,
    Move,
    Paint,
    ends_in_contradiction,
    follow,
    position_in,
    prune,
    rule_out,
)
from cpmodels.nonogram.reasoning.wording import (
    cell_name,
    colour_name,
    listed,
    places,
)

SHORTEST_TRIAL = 5  # the supposition, then the four sides of a rectangle: no trial fails sooner
FURTHER_MOVES = 400  # spent on finding a shorter contradiction than the first: about 15 ms


class Argument(NamedTuple):
    """Why a cell has its colour."""

    paint: Paint
    links: list[Link]


def argue(start: Board, solution: Picture, budget: Budget) -> Argument | None:
    """An argument that decides some cell. None if one-step lookahead cannot decide any.

    No colour of the `solution` can lead to a contradiction, so none is tried.
    """
    board, moves = start.copy(), []
    for move in _moves(board, solution, budget):
        moves.append(move)
        if decided := start.open_cells(move.line) & ~board.open_cells(move.line):
            row, column = start.puzzle.lines[move.line].cells[next(positions(decided))]
            colour = solution[row][column]
            others = {(row, column, c) for c in start.colours(row, column) if c != colour}
            return Argument((row, column, colour), prune(start, moves, others, budget))
    return None


def frontier_first(board: Board) -> list[Cell]:
    """The open cells, those beside edges and decided cells first: a wrong try there fails soon."""
    rows = [0, *map(board.open_cells, range(board.puzzle.height)), 0]
    by_open_neighbours: list[list[Cell]] = [[] for _ in range(5)]
    for row, (above, here, below) in enumerate(zip(rows, rows[1:], rows[2:], strict=False)):
        for column in positions(here):
            beside = (here << 1 >> column & 0b101).bit_count()
            count = beside + (above >> column & 1) + (below >> column & 1)
            by_open_neighbours[count].append((row, column))
    return [cell for cells in by_open_neighbours for cell in cells]


def _moves(board: Board, solution: Picture, budget: Budget) -> Iterator[Move]:
    """Narrow the board by line logic, and by a failed trial whenever that is stuck."""
    yield from follow(board, range(len(board.masks)), budget)
    while trial := _shortest_trial(board, solution, budget):
        row, before, _, supposed, _ = trial[0]
        assert supposed is not None
        touched = rule_out(board, supposed)
        yield Move(row, before, board.masks[row], trial=trial)
        yield from follow(board, touched, budget)


def _shortest_trial(board: Board, solution: Picture, budget: Budget) -> list[Move] | None:
    best, best_length, moves_left = None, 0, FURTHER_MOVES
    for trial in _trials(board, solution, budget):
        if best:
            moves_left -= len(trial)
        if ends_in_contradiction(trial):
            length = len(prune(board, trial, set(), budget))
            if best is None or length < best_length:
                best, best_length = trial, length
        if best and (best_length <= SHORTEST_TRIAL or moves_left <= 0):
            break
    return best


def _trials(board: Board, solution: Picture, budget: Budget) -> Iterator[list[Move]]:
    """For each colour that might fail, its supposition and all that line logic makes of it."""
    # Whatever a surviving trial paints would survive too. These are bit masks, as a board's are.
    harmless = [[0] * len(board.puzzle.palette) for _ in range(board.puzzle.height)]
    for row, column in frontier_first(board):
        for colour in board.colours(row, column):
            if colour == solution[row][column] or harmless[row][colour] >> column & 1:
                continue
            branch = board.copy()
            touched = branch.assign(row, column, colour)
            supposition = Move(row, board.masks[row], branch.masks[row], (row, column, colour))
            trial = [supposition, *follow(branch, touched, budget)]
            if not ends_in_contradiction(trial):
                _add_painted(harmless, board, branch)
            yield trial


def _add_painted(painted: list[list[int]], board: Board, branch: Board) -> None:
    for row, masks in enumerate(painted):
        if branch.masks[row] != board.masks[row]:
            decided = ~branch.open_cells(row)
            for colour, mask in enumerate(branch.masks[row]):
                masks[colour] |= mask & decided


def word_chain(board: Board, links: Sequence[Link]) -> Iterator[str]:
    """A sentence for each link. Each follows from the board and the sentences before it."""
    board = board.copy()
    for link in links:
        line = board.puzzle.lines[link.move.line]
        if link.move.supposed:
            board.assign(*link.move.supposed)
            yield f"Suppose that {cell_is(board, link.move.supposed)}."
        elif link.move.after is None:
            yield f"Then {line} cannot meet its clue."
        elif link.trial:
            yield from word_chain(board, link.trial)
            yield f"So {_outcome(board, link, line)}."
        else:
            yield f"By its clue, {_outcome(board, link, line)}."


def cell_is(board: Board, paint: Paint) -> str:
    """`row 4, column 7 is filled`."""
    row, column, colour = paint
    return f"{cell_name(row, column)} is {colour_name(board.puzzle.palette, colour)}"


def _outcome(board: Board, link: Link, line: Line) -> str:
    """Strike the link's colours from the board: `row 3 is empty in columns 1 and 2`."""
    struck: dict[Cell, list[int]] = defaultdict(list)
    for paint in sorted(link.ruled_out):
        rule_out(board, paint)
        struck[paint[:2]].append(paint[2])
    palette = board.puzzle.palette
    states: dict[str, int] = defaultdict(int)
    for cell, colours in struck.items():
        left = board.colours(*cell)
        if len(left) == 1:
            state = f"is {colour_name(palette, left[0])}"
        else:
            state = f"cannot be {listed([colour_name(palette, c) for c in colours], 'or')}"
        states[state] |= 1 << position_in(line, cell)
    clauses = [f"{state} in {places(line, cells)}" for state, cells in states.items()]
    return f"{line} {', and '.join(clauses)}"
