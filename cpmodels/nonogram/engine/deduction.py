"""Line logic and probing, on Python integers or in the kernels, whichever is quicker by now.

Both reach the same board, and neither counts as work, so the choice shows only in the time taken.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram import arithmetic, lines
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.engine.loading import kernels_loaded, load_kernels, until_compiled
from cpmodels.nonogram.presolve import probing

if TYPE_CHECKING:
    from cpmodels.nonogram.presolve.kernels.packed import PackedBoard

# Python does a process's deduction until it has spent what loading the kernels would cost. So an
# easy puzzle never loads them, and a big one or a long batch loses at most this much.
_python_seconds_left = 0.7


def deduce(board: Board, budget: Budget, probe: bool = False) -> bool:
    """Narrow the board as far as line logic goes, or probing too. False on a contradiction."""
    if arithmetic.overlong_line(board.puzzle) or apply_line_logic(board, budget):
        return False
    if not probe or board.is_decided:
        return True
    with budget.stage("probing"):
        for part in turns_for_python(budget):
            with suppress(GaveUpError):
                return probing.probe(board, part)
        return pack(board).probe(budget.part(counted=False))


def apply_line_logic(board: Board, budget: Budget) -> Line | None:
    """Narrow a board whose clues fit their lines. Returns a line that cannot be met, if any."""
    with budget.stage("lines"):
        for part in turns_for_python(budget):
            with suppress(GaveUpError):
                return lines.propagate(board, part)
        return pack(board).propagate(budget)


def turns_for_python(budget: Budget) -> Iterator[Budget]:
    """The budgets within which Python should try. After the last, the kernels are loaded."""
    global _python_seconds_left
    if kernels_loaded():
        return
    allowance = budget.part(max(0.0, _python_seconds_left))
    try:
        yield allowance
    finally:
        _python_seconds_left -= allowance.elapsed
    budget.check()
    if meanwhile := until_compiled(budget):
        yield meanwhile
    if not load_kernels(budget):
        yield budget
        budget.check()


def pack(board: Board) -> PackedBoard:
    """The board as the kernels take it. They must be loaded."""
    from cpmodels.nonogram.presolve.kernels.packed import PackedBoard

    return PackedBoard(board)
