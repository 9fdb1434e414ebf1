"""Line logic and probing, on Python integers or in the kernels, whichever is quicker by now.

Both reach the same board, so the choice shows only in the time taken.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.presolve import arithmetic, lines
from cpmodels.nonogram.presolve.loading import kernels_loaded, load_kernels

if TYPE_CHECKING:
    from cpmodels.nonogram.presolve.packed import PackedBoard

# Python does a process's line logic until it has spent what loading the kernels would cost. So an
# easy puzzle never loads them, and a big one or a long batch loses at most this much.
_python_seconds_left = 0.4


def deduce(board: Board, budget: Budget, probe: bool = False) -> bool:
    """Narrow the board as far as line logic goes, or probing too. False on a contradiction."""
    if arithmetic.overlong_line(board.puzzle) or apply_line_logic(board, budget):
        return False
    if not probe or board.is_decided:
        return True
    load_kernels(budget, needed=True)
    packed = pack(board)
    try:
        return packed.probe(budget)
    finally:
        board.masks = packed.masks()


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
    packed = pack(board)
    try:
        return packed.propagate(budget)
    finally:
        board.masks = packed.masks()


def pack(board: Board) -> PackedBoard:
    """The board as the kernels take it. They must be loaded."""
    from cpmodels.nonogram.presolve.packed import PackedBoard

    return PackedBoard(board)
