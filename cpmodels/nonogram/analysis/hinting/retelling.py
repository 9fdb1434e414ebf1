"""A chain of deductions, as sentences that a solver can check one line at a time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from cpmodels.nonogram.analysis.chains import Link, Paint, position_in
from cpmodels.nonogram.analysis.phrases import (
    capitalised,
    cell_name,
    colour_name,
    listed,
    places,
    places_are,
)
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line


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
            yield f"So in {line}, {_rule_out(board, link, line)}."
        else:
            yield capitalised(f"{line}'s clue means that {_rule_out(board, link, line)}.")


def cell_is(board: Board, paint: Paint) -> str:
    """`row 4, column 7 is filled`."""
    row, column, colour = paint
    return f"{cell_name(row, column)} is {colour_name(board.puzzle.palette, colour)}"


def _rule_out(board: Board, link: Link, line: Line) -> str:
    """Strike the link's colours from the board, and say what that does to its cells."""
    masks = list(board.masks[link.move.line])
    struck: dict[int, list[int]] = defaultdict(list)
    for paint in sorted(link.ruled_out):
        masks[paint[2]] &= ~(1 << position_in(line, paint))
        struck[position_in(line, paint)].append(paint[2])
    board.narrow(link.move.line, tuple(masks))

    decided: dict[str, int] = defaultdict(int)
    narrowed: dict[str, int] = defaultdict(int)
    palette = board.puzzle.palette
    for position, colours in struck.items():
        left = [colour for colour, mask in enumerate(masks) if mask >> position & 1]
        if len(left) == 1:
            decided[colour_name(palette, left[0])] |= 1 << position
        else:
            narrowed[listed([colour_name(palette, c) for c in colours], "or")] |= 1 << position
    clauses = [places_are(line, cells, state) for state, cells in decided.items()]
    clauses += [f"{places(line, cells)} cannot be {state}" for state, cells in narrowed.items()]
    return ", and ".join(clauses)
