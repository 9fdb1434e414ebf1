"""The single edits that the totals and line logic allow.

Rows and columns paint the same cells, so the other clues dictate how many cells of each colour
an edited line must paint. That leaves one length for a changed or missing number, unless some
lengths are unknown. Line logic then clears most lines of blame at little cost.
"""

from collections.abc import Container, Iterator, Sequence, Set
from dataclasses import replace
from functools import partial

from cpmodels.budget import Budget
from cpmodels.limits import MAX_NONOGRAM_SIDE
from cpmodels.nonogram import lines
from cpmodels.nonogram.arithmetic import adds_up, totals
from cpmodels.nonogram.board import Board, Masks
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.explaining.edits import (
    AXES,
    Blocks,
    Edit,
    Place,
    lines_of,
    may_drop,
    may_exchange,
    may_skip,
    mended,
    slips_of,
)
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import survives


def plausible_edits(
    puzzle: Puzzle, trusted: Container[Place], budget: Budget
) -> Iterator[tuple[Edit, Board]]:
    """Each edit of one clue that line logic does not refute, with the board that it leaves."""
    numbers = range(len(puzzle.lines))
    overlong = [number for number in numbers if puzzle.lines[number].slack < 0]
    places = [(line.axis, line.index) for line in puzzle.lines]
    suspects = [number for number in overlong or numbers if places[number] not in trusted]
    if not suspects or len(overlong) > 1:
        return
    others = sorted(set(numbers).difference(suspects))
    rows = totals(puzzle.lines[: puzzle.height], len(puzzle.palette))
    columns = totals(puzzle.lines[puzzle.height :], len(puzzle.palette))
    for number, without in _each_left_out(Board.start(puzzle), suspects, others, budget):
        line = puzzle.lines[number]
        along, across = (rows, columns) if line.axis == "row" else (columns, rows)
        for edit in _balanced_edits(line, along, across):
            budget.check()
            if lines.narrow(edit.blocks, without.masks[number], line.size):
                board = Board(mended(puzzle, [edit]), list(without.masks))
                if survives(board, [number], budget):
                    yield edit, board


def _each_left_out(
    board: Board, suspects: Sequence[int], others: Sequence[int], budget: Budget
) -> Iterator[tuple[int, Board]]:
    """Each suspect line, with what line logic finds without it, unless that is a contradiction.

    If line logic fails with all the suspects left out, no edit to one of them can help. Otherwise
    each half is tried in turn, starting from what has been deduced so far.
    """
    if not survives(board, others, budget, set(suspects)):
        return
    if len(suspects) == 1:
        yield suspects[0], board
        return
    first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
    yield from _each_left_out(board.copy(), first, second, budget)
    yield from _each_left_out(board, second, first, budget)


def _balanced_edits(line: Line, along: Sequence[range], across: Sequence[range]) -> Iterator[Edit]:
    """Each different clue, one slip away, that fits the line and balances the two axes' totals."""
    wanted = [  # for each colour, the numbers of cells that the other clues leave for this line
        range(other.start - (ours.stop - own.stop), other.stop - (ours.start - own.start))
        for own, ours, other in zip(totals((line,), len(along)), along, across, strict=True)
    ]
    seen = {line.blocks}
    for blocks, slip in slips_of(line.blocks, len(wanted), partial(_lengths, wanted, line.size)):
        edited = replace(line, blocks=blocks)
        if blocks not in seen and edited.slack >= 0:
            seen.add(blocks)
            if all(map(_overlap, totals((edited,), len(along)), wanted)):
                yield Edit(slip, line.axis, line.index, blocks, line.blocks)


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _lengths(wanted: Sequence[range], size: int, others: Blocks, colour: int) -> range:
    """The lengths for one more block that could bring its colour to the wanted total."""
    alike = [block for block in others if block.colour == colour]
    painted = sum(block.shortest for block in alike)
    can_stretch = any(block.length is None for block in alike)
    shortest = 1 if can_stretch else max(1, wanted[colour].start - painted)
    return range(shortest, min(size + 1, wanted[colour].stop - painted))


def plausible_moves(
    puzzle: Puzzle, trusted: Set[Place], budget: Budget, may_resize: bool
) -> Iterator[Edit]:
    """Each edit that adds, drops or moves a line, and that line logic does not refute.

    The clue of a skipped line is not known yet, so its edit has no blocks.
    """
    if any(line.slack < -1 for line in puzzle.lines):
        return  # not even a skipped line would make room for that clue
    may_resize &= not puzzle.givens  # they fix the size
    is_exact = all(block.length for line in puzzle.lines for block in line.blocks)
    for axis in AXES:
        own = lines_of(puzzle, axis)
        lacking = surplus(puzzle) * (-1 if axis == "row" else 1)
        for index, line in enumerate(own if may_resize else ()):
            if may_drop(own, index, trusted) and (filled([line]) == -lacking or not is_exact):
                drop = Edit("repeated", axis, index, line.blocks)
                yield from _surviving(puzzle, [drop], None, budget)
        if may_resize and len(own) < MAX_NONOGRAM_SIDE:
            gaps = [index for index in range(len(own) + 1) if may_skip(own, index, trusted)]
            if gaps and (0 <= lacking <= own[0].size or not is_exact):
                skips = [Edit("skipped", axis, index, ()) for index in gaps]
                yield from _surviving(puzzle, skips, None, budget)
        pairs = [index for index in range(len(own)) if may_exchange(own, index, trusted)]
        if pairs and adds_up(puzzle):
            swaps = [Edit("exchanged", axis, index, own[index + 1].blocks) for index in pairs]
            yield from _surviving(puzzle, swaps, None, budget)


def _surviving(
    puzzle: Puzzle, moves: Sequence[Edit], known: list[Masks] | None, budget: Budget
) -> Iterator[Edit]:
    """Those of the `moves`, all of one kind, that line logic does not refute.

    They give the same clues outside the stretch from the first to the last, so a contradiction
    there refutes them all. Otherwise each half is tried in turn.
    """
    moved, first, last = mended(puzzle, moves[:1]), moves[0], moves[-1]
    board = Board(moved, list(known)) if known else Board.start(moved)
    offset = moved.height if first.axis == "column" else 0
    between = range(offset + first.index, offset + last.index + 1 + (first.slip == "exchanged"))
    if not survives(board, range(len(moved.lines)), budget, between):
        return
    if len(moves) == 1:
        yield first
        return
    yield from _surviving(puzzle, moves[: len(moves) // 2], board.masks, budget)
    yield from _surviving(puzzle, moves[len(moves) // 2 :], board.masks, budget)


def surplus(puzzle: Puzzle) -> int:
    """How many more cells the rows fill than the columns."""
    return filled(lines_of(puzzle, "row")) - filled(lines_of(puzzle, "column"))


def filled(own: Sequence[Line]) -> int:
    """The fewest cells that the lines fill."""
    return sum(block.shortest for line in own for block in line.blocks)
