"""Line logic and probing, on Python integers or in the kernels, whichever is quicker by now.

Both reach the same board, so the choice shows only in the time taken.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from operator import or_
from typing import TYPE_CHECKING, TypeVar

from cpmodels.budget import Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board, positions
from cpmodels.nonogram.clues import Line
from cpmodels.nonogram.presolve import arithmetic, lines
from cpmodels.nonogram.presolve.kernels import kernels_loaded, load_kernels, until_compiled

if TYPE_CHECKING:
    from cpmodels.nonogram.presolve.kernels.packed import PackedBoard

Outcome = TypeVar("Outcome")

# Python does a process's deduction until it has spent what loading the kernels would cost. So an
# easy puzzle never loads them, and a big one or a long batch loses at most this much.
_python_seconds_left = 0.7


def deduce(board: Board, budget: Budget, probe: bool = False) -> bool:
    """Narrow the board as far as line logic goes, or probing too. False on a contradiction."""
    if arithmetic.overlong_line(board.puzzle) or apply_line_logic(board, budget):
        return False
    return not probe or board.is_decided or apply_probing(board, budget)


def apply_line_logic(board: Board, budget: Budget) -> Line | None:
    """Narrow a board whose clues fit their lines. Returns a line that cannot be met, if any."""
    with budget.stage("lines"):
        with suppress(_KernelsAreQuickerError):
            return _in_python(lines.propagate, board, budget)
        return pack(board).propagate(budget)


def apply_probing(board: Board, budget: Budget) -> bool:
    """Probe a board that line logic has finished with. False on a contradiction."""
    with budget.stage("probing"):
        with suppress(_KernelsAreQuickerError):
            return _in_python(probe_in_python, board, budget)
        return pack(board).probe(budget)


class _KernelsAreQuickerError(Exception):
    """The kernels are loaded, and should take over."""


def _in_python(narrow: Callable[[Board, Budget], Outcome], board: Board, budget: Budget) -> Outcome:
    global _python_seconds_left
    if not kernels_loaded():
        allowance = budget.part(max(0.0, _python_seconds_left))
        try:
            return narrow(board, allowance)
        except GaveUpError:
            budget.check()
        finally:
            _python_seconds_left -= allowance.elapsed
        if meanwhile := until_compiled(budget):
            with suppress(GaveUpError):
                return narrow(board, meanwhile)
        if not load_kernels(budget):
            return narrow(board, budget)
    raise _KernelsAreQuickerError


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


def pack(board: Board) -> PackedBoard:
    """The board as the kernels take it. They must be loaded."""
    from cpmodels.nonogram.presolve.kernels.packed import PackedBoard

    return PackedBoard(board)
