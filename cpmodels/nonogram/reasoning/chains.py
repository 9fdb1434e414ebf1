"""Line logic that records its moves, and trims the record to those that a conclusion needs."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from cpmodels.budget import Budget
from cpmodels.nonogram import lines
from cpmodels.nonogram.board import Board, Masks, Paint, positions
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.picture import Cell, Picture

_narrow = lru_cache(maxsize=2**13)(lines.narrow)  # trials meet the same lines again and again


class Move(NamedTuple):
    """One line's masks before and after a step. `after` is None if its clue cannot be met."""

    line: int
    before: Masks
    after: Masks | None
    supposed: Paint | None = None
    """The colour that was supposed, if the move is a supposition rather than a deduction."""
    trial: Sequence[Move] = ()
    """If the move rests on lookahead: a supposition, and the moves to its contradiction."""


class Link(NamedTuple):
    """A move that a conclusion needs, and the colours that it has to rule out for that."""

    move: Move
    ruled_out: set[Paint]
    trial: Sequence[Link] = ()


def follow(
    board: Board, first: Iterable[int], budget: Budget, ignored: Container[int] = ()
) -> Iterator[Move]:
    """The moves of line logic, breadth first from the `first` lines. It skips `ignored` lines."""
    clued = board.puzzle.lines

    def rule(number: int, masks: Masks) -> Masks | None:
        line = clued[number]
        return masks if number in ignored else _narrow(line.blocks, masks, line.size)

    for _, number, before, after, _ in lines.revisions(board, first, rule, budget):
        if after != before:
            yield Move(number, before, after)


def survives(
    board: Board, first: Iterable[int], budget: Budget, ignored: Container[int] = ()
) -> bool:
    """Whether line logic ends with no contradiction. It narrows the board as `follow` does."""
    return all(move.after is not None for move in follow(board, first, budget, ignored))


def ends_in_contradiction(moves: Sequence[Move]) -> bool:
    """Whether the last move found a line that cannot meet its clue."""
    return bool(moves) and moves[-1].after is None


def prune(start: Board, moves: Sequence[Move], needed: set[Paint], budget: Budget) -> list[Link]:
    """The moves that it takes to rule out the `needed` colours, or to reach their contradiction.

    `needed` is changed in place. It ends as the chain's premises: the colours that were ruled out
    after the `start` board but before these moves.
    """
    made_by: dict[Paint, int] = {}
    for number, move in enumerate(moves):
        budget.check()
        line = start.puzzle.lines[move.line]
        made_by |= dict.fromkeys(lost(line, move.before, move.after or move.before), number)
    links = []
    for number, move in reversed(list(enumerate(moves))):
        budget.check()
        ruled_out = {paint for paint in needed if made_by.get(paint) == number}
        if not ruled_out and move.after is not None:
            continue
        needed -= ruled_out
        trial: list[Link] = []
        if move.trial:
            granted: set[Paint] = set()
            trial = prune(start, move.trial, granted, budget)
            needed |= granted
        elif not move.supposed:
            line = start.puzzle.lines[move.line]
            # Drop the latest facts first, since they depend on the most moves.
            known = lost(line, start.masks[move.line], move.before)
            known.sort(key=lambda paint: (paint in needed, -made_by.get(paint, -1)))
            needed.update(_premises(line, move, ruled_out, known, budget))
        links.append(Link(move, ruled_out, trial))
    return links[::-1]


def lost(line: Line, before: Masks, after: Masks) -> list[Paint]:
    """The colours that the cells of a line may take before, and no longer after."""
    return [
        (line.index, position, colour) if line.axis == "row" else (position, line.index, colour)
        for colour, (wide, narrow) in enumerate(zip(before, after, strict=True))
        for position in positions(wide & ~narrow)
    ]


def other_colours(board: Board, solution: Picture) -> list[Paint]:
    """The colours that the board allows its cells, apart from those of the solution."""
    return [
        (row, column, colour)
        for row in range(board.puzzle.height)
        for column in positions(board.open_cells(row))
        for colour in board.colours(row, column)
        if colour != solution[row][column]
    ]


def position_in(line: Line, cell: Cell | Paint) -> int:
    """How far along the line the cell lies."""
    return cell[1] if line.axis == "row" else cell[0]


def _premises(
    line: Line, move: Move, ruled_out: set[Paint], known: list[Paint], budget: Budget
) -> Iterator[Paint]:
    """The `known` facts that the move needs. Each is dropped in turn, to see if it still works."""
    masks = move.before
    for paint in known:
        budget.check()
        wider = list(masks)
        wider[paint[2]] |= 1 << position_in(line, paint)
        after = _narrow(line.blocks, tuple(wider), line.size)
        if after is None or (
            move.after is not None
            and not any(after[other[2]] >> position_in(line, other) & 1 for other in ruled_out)
        ):
            masks = tuple(wider)
        else:
            yield paint
