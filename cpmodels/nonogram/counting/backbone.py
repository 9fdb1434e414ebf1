"""The backbone: the cells that are the same in every solution, found without listing them all.

A cell is settled by two solutions that differ on it, or by a proof that it has no other colour.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress

from cpmodels.budget import MICROSECOND, Budget
from cpmodels.errors import GaveUpError
from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board, Masks, Paint, positions
from cpmodels.nonogram.models.clauses import Literal
from cpmodels.nonogram.models.encoding import encode, loading_work
from cpmodels.nonogram.models.search import Search
from cpmodels.nonogram.picture import Cell, Picture
from cpmodels.nonogram.puzzle import Puzzle
from cpmodels.nonogram.reasoning.chains import other_colours

# Finding the backbone can take far longer than counting to the limit, so each way has a limit of
# work. The last two grow with the effort.
FIRST_WORK = 0.3  # asking about all the cells at once, which settles an easy board
ONE_BY_ONE_WORK = 1.0
LAST_WORK = 2.5  # asking about all the rest at once, which alone can prove much

# For each cell of the board, when one cell is asked about.
SETTING_UP_WORK, TRIAL_WORK = 4 * MICROSECOND, 36 * MICROSECOND


class ColoursSeen:
    """The colours that each cell has had in the solutions so far, as a `board`."""

    def __init__(self, puzzle: Puzzle, first: Picture) -> None:
        self.board, self._last = Board.of_picture(puzzle, first), first

    def add(self, solution: Picture) -> None:
        """Note the colours of one more solution."""
        masks, height = self.board.masks, solution.height
        for row, (cells, before) in enumerate(zip(solution, self._last, strict=True)):
            if cells != before:
                for column, colour in enumerate(cells):
                    if not masks[row][colour] >> column & 1:
                        masks[row] = _allowing(masks[row], colour, column)
                        masks[height + column] = _allowing(masks[height + column], colour, row)
        self._last = solution

    def varying(self) -> tuple[Cell, ...]:
        """The cells that have had more than one colour."""
        rows = range(self.board.puzzle.height)
        return tuple((row, c) for row in rows for c in positions(self.board.open_cells(row)))

    def lacks(self, paint: Paint) -> bool:
        """Whether the cell has had just one colour so far, and not this one."""
        colours = self.board.colours(*paint[:2])
        return len(colours) == 1 and paint[2] not in colours

    def doubted(self, board: Board) -> list[Paint]:
        """The other colours that the board allows the cells which have not varied."""
        return list(filter(self.lacks, other_colours(board, self._last)))


def _allowing(masks: Masks, colour: int, position: int) -> Masks:
    return (*masks[:colour], masks[colour] | 1 << position, *masks[colour + 1 :])


def find_backbone(
    board: Board, seen: ColoursSeen, effort: int, budget: Budget, model: Search | None = None
) -> None:
    """Add solutions that change more cells to `seen`, and take what none has from the `board`.

    The solutions are the puzzle's, or those of a user's `model`.
    """
    if not model:
        engine.deduce(board, budget)
        if loading_work(board, budget) < FIRST_WORK:
            _ask_about_all(board, seen, SolutionSpace(board, budget), FIRST_WORK)
        _ask_one_by_one(board, seen, budget, effort * ONE_BY_ONE_WORK)
    if seen.doubted(board):
        _ask_about_all(board, seen, SolutionSpace(board, budget, model), effort * LAST_WORK)


def _ask_one_by_one(board: Board, seen: ColoursSeen, budget: Budget, work: float) -> None:
    """Force each doubted colour in turn. A solution found afresh changes many other cells too."""
    cells, last_work = board.puzzle.width * board.puzzle.height, budget.spent + work
    for paint in filter(seen.lacks, seen.doubted(board)):
        budget.check()
        budget.spend(SETTING_UP_WORK * cells)
        if budget.spent > last_work:
            return
        trial = board.copy()
        trial.assign(*paint)
        found = engine.solutions(trial, budget, 1, work=TRIAL_WORK * cells)
        for solution in found.solutions:
            seen.add(solution)
        if found.status == "impossible":
            board.rule_out(*paint)


def _ask_about_all(board: Board, seen: ColoursSeen, space: SolutionSpace, work: float) -> None:
    doubted = seen.doubted(board)
    with suppress(GaveUpError):  # what is left unsettled is reported as such
        for solution, _ in space.witnesses(doubted, work):
            seen.add(solution)
        for paint in filter(seen.lacks, doubted):
            board.rule_out(*paint)


class SolutionSpace:
    """The solutions on a board that is known to have one, or those of a user's model."""

    def __init__(self, board: Board, budget: Budget, search: Search | None = None) -> None:
        self.board, self._budget = board.copy(), budget
        engine.deduce(self.board, budget)
        self._search = search or Search(*encode(board.puzzle, "runs", budget, self.board), "runs")
        self.cp = self._search.cp

    def literal(self, paint: Paint) -> Literal:
        """True in the solutions where the cell has the colour."""
        row, column, colour = paint
        return self._search.cells.literals[row][column][colour]

    def never(self, paints: Iterable[Paint]) -> list[Paint]:
        """Those of the `paints` that no solution has."""
        doubted = list(paints)
        for _, left in self.witnesses(doubted):
            doubted = left
        return doubted

    def witnesses(
        self, doubted: list[Paint], work: float = math.inf
    ) -> Iterator[tuple[Picture, list[Paint]]]:
        """Solutions that each have some of the `doubted` paints, with the paints left in doubt.

        The end is a proof that no solution has any of those that are left. Raises
        `GaveUpError` if time runs out first, or the `work` does.
        """
        budget = self._budget.part()
        while doubted:
            question = self._search.requiring_any(list(map(self.literal, doubted)))
            method = engine.Method(question, presolve=False)
            found = engine.solutions(self.board, budget, 1, method, work=work - budget.spent)
            if not found.done:
                raise GaveUpError(found.reason)
            if not found.solutions:
                return
            [solution] = found.solutions
            doubted = [(r, c, colour) for r, c, colour in doubted if solution[r][c] != colour]
            yield solution, doubted
