"""Probing on Python integers. `kernels/line_logic.py` has its fast twin."""

from operator import or_

from cpmodels.budget import Budget
from cpmodels.nonogram import lines
from cpmodels.nonogram.board import Board, positions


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
