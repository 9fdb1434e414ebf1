"""The kinds of reasoning by which puzzles are graded, from the weakest up.

Each kind runs until it is stuck, and then the next takes over. Where it gets stuck does not depend
on the order of its steps, and a round looks at all lines at once, so every count here belongs to
the puzzle and not to the solver.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import and_
from typing import Literal

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board, Masks
from cpmodels.nonogram.clues import Block
from cpmodels.nonogram.deduction import deduce
from cpmodels.nonogram.palette import EMPTY
from cpmodels.nonogram.presolve import lines

Level = Literal["overlap", "lines", "lookahead", "search"]
LEVELS: tuple[Level, ...] = ("overlap", "lines", "lookahead", "search")


@dataclass
class Ascent:
    """A climb through the levels. What it has counted stays valid if time runs out."""

    board: Board
    budget: Budget
    cells: dict[Level, int] = field(default_factory=dict)
    """For each level climbed, the cells that it decides and the levels below it do not."""
    rounds: dict[Level, int] = field(default_factory=dict)

    def climb(self) -> Level | None:
        """The weakest level that finishes the board. None if one of them finds a contradiction."""
        left = self._undecided()
        for level in LEVELS[:-1]:
            if not self._apply(level):
                return None
            before, left = left, self._undecided()
            self.cells[level] = before - left
            if not left:
                return level
        self.cells["search"] = left
        return "search"

    def _apply(self, level: Level) -> bool:
        if level == "lookahead":
            return deduce(self.board, self.budget, probe=True)
        clued, narrow = self.board.puzzle.lines, overlap if level == "overlap" else lines.narrow

        def rule(number: int, masks: Masks) -> Masks | None:
            return narrow(clued[number].blocks, masks, clued[number].size)

        looks = lines.revisions(self.board, range(len(clued)), rule, self.budget, at_once=True)
        rounds = 0
        for round_, _, before, after, _ in looks:
            if after is None:
                return False
            if after != before:
                rounds = round_
        self.rounds[level] = rounds
        return True

    def _undecided(self) -> int:
        rows = range(self.board.puzzle.height)
        return sum(self.board.open_cells(row).bit_count() for row in rows)


def overlap(blocks: Sequence[Block], masks: Masks, size: int) -> Masks | None:
    """Push the blocks as far as they go each way. Each block, and each gap, stays within that."""
    spans = lines.spans(blocks, masks, size)
    if spans is None:
        return None
    reach, gap_starts = [0] * len(masks), 1
    for block, (starts, ends) in zip(blocks, spans, strict=True):
        reach[EMPTY] |= _first_to_last(gap_starts, starts)
        reach[block.colour] |= _first_to_last(starts, ends)
        gap_starts = ends
    reach[EMPTY] |= _first_to_last(gap_starts, 1 << size)
    return tuple(map(and_, masks, reach))


def _first_to_last(starts: int, ends: int) -> int:
    """The cells from the first of the `starts` to the last of the `ends`."""
    return (1 << ends.bit_length() - 1) - (starts & -starts)
