"""A chain of deductions, as sentences that a solver can check one line at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.picture import Cell
from cpmodels.nonogram.reasoning.chains import Link, Paint, position_in, rule_out
from cpmodels.nonogram.reasoning.phrases import (
    cell_name,
    colour_name,
    listed,
    places,
)


def retell(board: Board, links: Sequence[Link]) -> Iterator[str]:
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
            yield from retell(board, link.trial)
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
