"""From presolve's board to what the models take."""

from cpmodels.budget import Budget
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.models.encoding import Presolved
from cpmodels.nonogram.presolve import lines


def presolved(board: Board, budget: Budget) -> Presolved:
    """The open lines of a board on which line logic has run to its end with no contradiction."""
    spans = {}
    for number, line in enumerate(board.puzzle.lines):
        budget.check()
        if board.open_cells(number):
            found = lines.spans(line.blocks, board.masks[number], line.size)
            assert found is not None
            spans[line] = found
    return Presolved(board, spans)
