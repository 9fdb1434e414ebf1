"""All the solutions of a puzzle as one CP-SAT model, and which colours they give each cell."""

from collections.abc import Iterable

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.analysis.chains import Paint
from cpmodels.nonogram.board import Board, positions
from cpmodels.nonogram.handover import presolved
from cpmodels.nonogram.models.encoding import encode
from cpmodels.nonogram.models.formula import Literal
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.presolve import lines
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.verdict import verify


class Space:
    """The solutions of a puzzle that is known to have one."""

    def __init__(self, puzzle: Puzzle, solution: Picture, budget: Budget) -> None:
        self.puzzle, self.solution, self.budget = puzzle, solution, budget
        self.board = Board.start(puzzle)
        lines.propagate(self.board, budget)
        self.cp, self.cells = encode(puzzle, "runs", budget, presolved(self.board, budget))

    def literal(self, paint: Paint) -> Literal:
        """True in the solutions where the cell has the colour."""
        row, column, colour = paint
        return self.cells.literals[row][column][colour]

    def never(self, paints: Iterable[Paint]) -> list[Paint]:
        """Those of the `paints` that no solution has."""
        doubted = list(paints)
        while doubted:
            cp = self.cp.clone()
            cp.proto.constraints.add().bool_or.literals.extend(list(map(self.literal, doubted)))
            outcome = cpsat.run(cp, self.budget, cpsat.LEAN)
            if outcome.status == "infeasible":
                break
            if not outcome.found:
                raise GaveUpError(OUT_OF_TIME)
            verify(self.puzzle, found := self.cells.picture(outcome.values))
            doubted = [(r, c, colour) for r, c, colour in doubted if found[r][c] != colour]
        return doubted

    def common(self) -> Picture:
        """The cells that are the same in every solution."""
        board = self.board.copy()
        others = [
            (row, column, colour)
            for row in range(self.puzzle.height)
            for column in positions(board.open_cells(row))
            for colour in board.colours(row, column)
            if colour != self.solution[row][column]
        ]
        for row, column, colour in self.never(others):
            masks = list(board.masks[row])
            masks[colour] &= ~(1 << column)
            board.narrow(row, tuple(masks))
        return board.picture()
