"""The slips of the pen that could have made a clue, as far as the totals allow them.

Rows and columns paint the same cells, so the other clues dictate how many cells of each colour
an edited line must paint. That leaves one length for a changed or missing number, unless some
lengths are unknown.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from cpmodels.nonogram.clues import Block, Line
from cpmodels.nonogram.palette import FILLED
from cpmodels.nonogram.presolve.arithmetic import totals
from cpmodels.nonogram.puzzle import Puzzle

Slip = Literal["changed", "recoloured", "missing", "extra", "swapped"]
Blocks = tuple[Block, ...]


class Edit(NamedTuple):
    """A line with a new clue, and the slip that would have turned that into the old one."""

    line: Line
    slip: Slip


class Editor:
    """Lists the edits of a puzzle's lines."""

    def __init__(self, puzzle: Puzzle) -> None:
        self._colours = len(puzzle.palette)
        self.totals = {
            "row": totals(puzzle.lines[: puzzle.height], self._colours),
            "column": totals(puzzle.lines[puzzle.height :], self._colours),
        }

    def edits(self, line: Line) -> Iterator[Edit]:
        """Each different clue, one slip away, that fits the line and balances the totals."""
        wanted, seen = self._wanted(line), {line.blocks}
        for blocks, slip in _slips(line, wanted):
            edited = replace(line, blocks=blocks)
            if blocks not in seen and edited.slack >= 0:
                seen.add(blocks)
                if all(map(_meet, totals((edited,), self._colours), wanted)):
                    yield Edit(edited, slip)

    def _wanted(self, line: Line) -> list[range]:
        """For each colour, the numbers of cells that the other clues leave for this line."""
        along = self.totals[line.axis]
        across = self.totals["column" if line.axis == "row" else "row"]
        return [
            range(other.start - (ours.stop - own.stop), other.stop - (ours.start - own.start))
            for own, ours, other in zip(totals((line,), self._colours), along, across, strict=True)
        ]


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
