"""Probing on Python integers, to solve and to prove. `kernels/line_logic.py` has its fast twin."""

from functools import lru_cache
from itertools import chain
from operator import or_

from cpmodels.budget import Budget
from cpmodels.nonogram import lines
from cpmodels.nonogram.board import Board, Masks, Paint, positions
from cpmodels.nonogram.puzzle import Puzzle

REMEMBERED_LINES = 50_000  # neighbouring tries meet the same lines: four in five were seen before

FAILS = 0
"""In place of a gain, for a try that ends in a contradiction. Any other rules out some colour."""


def probe(board: Board, budget: Budget) -> bool:
    """Try each colour of each open cell, and keep what the tries that survive agree on.

    Line logic must have finished with the board. False on a contradiction.
    """
    before = None
    while board.masks != before:
        before = list(board.masks)
        for row in range(board.puzzle.height):
            for column in positions(board.open_cells(row)):
                survivors = []
                for colour in board.colours(row, column):
                    trial = board.copy()
                    if not lines.propagate(trial, budget, trial.assign(row, column, colour)):
                        survivors.append(trial.masks)
                if not survivors:
                    return False
                board.masks = survivors.pop()
                for masks in survivors:
                    pairs = zip(board.masks, masks, strict=True)
                    board.masks = [a if a is b else tuple(map(or_, a, b)) for a, b in pairs]
    return True


class PlainProber:
    """Line logic for the search for proofs. `PackedBoard` has the same methods."""

    def __init__(self, puzzle: Puzzle) -> None:
        @lru_cache(REMEMBERED_LINES)
        def rule(number: int, masks: Masks) -> Masks | None:
            return lines.narrow(puzzle.lines[number].blocks, masks, puzzle.lines[number].size)

        self._rule = rule

    def settle(self, board: Board, changed: list[int], budget: Budget) -> bool:
        """Narrow the `changed` lines, and those that they change. False on a contradiction."""
        revisions = lines.revisions(board, changed, self._rule, budget)
        return all(after for _, _, _, after, _ in revisions)

    def failing(self, board: Board, paints: list[Paint], budget: Budget) -> list[Paint]:
        """The paints from which line logic comes to a contradiction."""
        # Whatever a surviving try paints would survive too. These are masks, as a board's are.
        harmless = [[0] * len(board.puzzle.palette) for _ in range(board.puzzle.height)]
        failing = []
        for row, column, colour in paints:
            if harmless[row][colour] >> column & 1:
                continue
            trial = board.copy()
            if not self.settle(trial, trial.assign(row, column, colour), budget):
                failing.append((row, column, colour))
                continue
            for line, masks in enumerate(harmless):
                if trial.masks[line] is not board.masks[line]:
                    decided = ~trial.open_cells(line)
                    masks[:] = [
                        a | b & decided for a, b in zip(masks, trial.masks[line], strict=True)
                    ]
        return failing

    def gains(self, board: Board, paints: list[Paint], keep: bool, budget: Budget) -> list[int]:
        """How many colours go if each paint is kept, or else ruled out. Or `FAILS`."""
        before, gains = _colours_left(board), []
        for paint in paints:
            trial = board.copy()
            changed = trial.assign(*paint) if keep else trial.rule_out(*paint)
            survives = self.settle(trial, changed, budget)
            gains.append(before - _colours_left(trial) if survives else FAILS)
        return gains


def _colours_left(board: Board) -> int:
    return sum(map(int.bit_count, chain(*board.masks[: board.puzzle.height])))
