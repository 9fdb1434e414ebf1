"""All the solutions of a puzzle as one CP-SAT model, and which colours they give each cell."""

from collections.abc import Iterable, Iterator

from cpmodels import cpsat
from cpmodels.budget import OUT_OF_TIME, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram.board import Board
from cpmodels.nonogram.findings import verify
from cpmodels.nonogram.models.clauses import Literal
from cpmodels.nonogram.models.encoding import encode
from cpmodels.nonogram.picture import Picture
from cpmodels.nonogram.presolve.deduction import deduce
from cpmodels.nonogram.reasoning.chains import Paint


class Space:
    """The solutions on a board that is known to have one."""

    def __init__(self, board: Board, budget: Budget) -> None:
        self.board, self._budget = board.copy(), budget
        deduce(self.board, budget)
        self.cp, self._cells = encode(board.puzzle, "runs", budget, self.board)

    def literal(self, paint: Paint) -> Literal:
        """True in the solutions where the cell has the colour."""
        row, column, colour = paint
        return self._cells.literals[row][column][colour]

    def never(self, paints: Iterable[Paint]) -> list[Paint]:
        """Those of the `paints` that no solution has."""
        doubted = list(paints)
        for _, left in self.witnesses(doubted):
            doubted = left
        return doubted

    def witnesses(
        self, doubted: list[Paint], parameters: cpsat.Parameters = cpsat.LEAN
    ) -> Iterator[tuple[Picture, list[Paint]]]:
        """Solutions that each have some of the `doubted` paints, with the paints left in doubt.

        The end is a proof that no solution has any of those that are left.
        """
        while doubted:
            outcome = cpsat.run(self._with_any(doubted), self._budget, parameters)
            if outcome.status == "infeasible":
                return
            if not outcome.found:
                raise GaveUpError(OUT_OF_TIME)
            verify(self.board.puzzle, found := self._cells.picture(outcome.values))
            doubted = [(r, c, colour) for r, c, colour in doubted if found[r][c] != colour]
            yield found, doubted

    def _with_any(self, paints: list[Paint]) -> cpsat.BareModel:
        """The model with at least one of the paints, and a hint to try for many at once."""
        cp, literals = cpsat.BareModel(self.cp), list(map(self.literal, paints))
        cpsat.require_any(cp, literals)
        cpsat.suggest(cp, literals)
        return cp
