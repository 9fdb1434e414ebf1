"""The slips of the pen that could have made a clue, as far as totals and line logic allow them.

Rows and columns paint the same cells, so the other clues dictate how many cells of each colour
an edited line must paint. That leaves one length for a changed or missing number, unless some
lengths are unknown. Line logic then clears most lines of blame at little cost.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Block, Line
from cpmodels.nonogram.palette import FILLED
from cpmodels.nonogram.presolve import lines
from cpmodels.nonogram.presolve.arithmetic import totals
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import ends_in_contradiction, follow

Slip = Literal["changed", "recoloured", "missing", "extra", "swapped"]
Blocks = tuple[Block, ...]


class Edit(NamedTuple):
    """A line with a new clue, and the slip that would have turned that into the old one."""

    line: Line
    slip: Slip


def plausible_edits(puzzle: Puzzle, budget: Budget) -> Iterator[Edit]:
    """The edits that agree with the totals, and with what line logic makes of the other lines."""
    overlong = [number for number, line in enumerate(puzzle.lines) if line.slack < 0]
    if len(overlong) > 1:
        return
    suspects = overlong or range(len(puzzle.lines))
    trusted = sorted(set(range(len(puzzle.lines))).difference(suspects))
    rows = totals(puzzle.lines[: puzzle.height], len(puzzle.palette))
    columns = totals(puzzle.lines[puzzle.height :], len(puzzle.palette))
    for number, board in _each_left_out(Board.start(puzzle), suspects, trusted, budget):
        along, across = (rows, columns) if number < puzzle.height else (columns, rows)
        for edit in _balanced_edits(puzzle.lines[number], along, across):
            budget.check()
            if lines.narrow(edit.line.blocks, board.masks[number], edit.line.size):
                yield edit


def _each_left_out(
    board: Board, suspects: Sequence[int], trusted: Sequence[int], budget: Budget
) -> Iterator[tuple[int, Board]]:
    """Each suspect line, with what line logic finds without it, unless that is a contradiction.

    Halving shares the work: a contradiction without any of the suspects clears them all.
    """
    if ends_in_contradiction(list(follow(board, trusted, budget, set(suspects)))):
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
    for blocks, slip in _slips(line, wanted):
        edited = replace(line, blocks=blocks)
        if blocks not in seen and edited.slack >= 0:
            seen.add(blocks)
            if all(map(_meet, totals((edited,), len(along)), wanted)):
                yield Edit(edited, slip)


def _meet(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def _slips(line: Line, wanted: Sequence[range]) -> Iterator[tuple[Blocks, Slip]]:
    blocks, colours = line.blocks, range(FILLED, len(wanted))
    for index, block in enumerate(blocks):
        before, after = blocks[:index], blocks[index + 1 :]
        for length in _lengths(before + after, block.colour, wanted, line.size):
            yield (*before, Block(length, block.colour), *after), "changed"
        for colour in colours:
            yield (*before, Block(block.length, colour), *after), "recoloured"
        yield before + after, "extra"
        if after:
            yield (*before, after[0], block, *after[1:]), "swapped"
    for colour in colours:
        for length in _lengths(blocks, colour, wanted, line.size):
            for index in range(len(blocks) + 1):
                yield (*blocks[:index], Block(length, colour), *blocks[index:]), "missing"


def _lengths(others: Blocks, colour: int, wanted: Sequence[range], size: int) -> range:
    """The lengths for one more block that could bring its colour to the wanted total."""
    alike = [block for block in others if block.colour == colour]
    painted = sum(block.shortest for block in alike)
    can_stretch = any(block.length is None for block in alike)
    shortest = 1 if can_stretch else max(1, wanted[colour].start - painted)
    return range(shortest, min(size + 1, wanted[colour].stop - painted))
