"""Line logic and probing, on Python integers or in the kernels, whichever is quicker by now.

Both reach the same board, so the choice shows only in the time taken.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from operator import or_
from typing import TYPE_CHECKING

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board, positions
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.presolve import arithmetic, lines
from cpmodels.nonogram.presolve.kernels import kernels_loaded, load_kernels

if TYPE_CHECKING:
    from cpmodels.nonogram.presolve.kernels.packed import PackedBoard

# Python does a process's line logic until it has spent what loading the kernels would cost. So an
# easy puzzle never loads them, and a big one or a long batch loses at most this much.
_python_seconds_left = 0.4


def deduce(board: Board, budget: Budget, probe: bool = False) -> bool:
    """Narrow the board as far as line logic goes, or probing too. False on a contradiction."""
    if arithmetic.overlong_line(board.puzzle) or apply_line_logic(board, budget):
        return False
    return not probe or board.is_decided or apply_probing(board, budget)


def apply_line_logic(board: Board, budget: Budget) -> Line | None:
    """Narrow a board whose clues fit their lines. Returns a line that cannot be met, if any."""
    global _python_seconds_left
    if not kernels_loaded():
        allowance = budget.part(max(0.0, _python_seconds_left))
        try:
            return lines.propagate(board, allowance)
        except GaveUpError:
            budget.check()
        finally:
            _python_seconds_left -= allowance.elapsed
        if not load_kernels(budget):
            return lines.propagate(board, budget)
    with _packed(board) as packed:
        return packed.propagate(budget)


def apply_probing(board: Board, budget: Budget, work: float = math.inf) -> bool:
    """Probe a board that line logic has finished, for about `work`. False on a contradiction."""
    if not load_kernels(budget, needed=True):
        return probe_in_python(board, budget)
    with _packed(board) as packed:
        return packed.probe(budget, work)


def probe_in_python(board: Board, budget: Budget) -> bool:
    """Try each colour of each open cell, and keep what the tries that survive agree on."""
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


@contextmanager
def _packed(board: Board) -> Iterator[PackedBoard]:
    """The board as the kernels take it. What they deduce is kept, even if time runs out."""
    from cpmodels.nonogram.presolve.kernels.packed import PackedBoard

    packed = PackedBoard(board)
    try:
        yield packed
    finally:
        board.masks = packed.masks()
